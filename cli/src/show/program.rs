//! A program: its payload, its HLO, its memory and its code.

use xlawire::summary::{
    Code, IfrtProgram, Memory, Module, Payload, Signature, Snapshot, Target, Uses, Xrt,
};

use super::layout::{WIDTH, clip, commas, count, size, table};
use super::rows::Rows;

const MAX_SHAPES: usize = 5;
const MAX_OPCODES: usize = 8;
const BAR: usize = 24;

impl Rows {
    pub(super) fn payload(&mut self, payload: &Payload) {
        let detail = match (&payload.split, &payload.error) {
            (Some(split), _) => format!(
                ", a split container of {}, {} unpacked",
                split.type_name,
                size(split.bytes)
            ),
            (_, Some(_)) => ", which cannot be opened:".into(),
            _ if let Some(type_name) = &payload.type_name => format!(", an {type_name}"),
            _ => ", not recognized as a CPU or a GPU program".into(),
        };
        self.row("payload", format_args!("{}{detail}", size(payload.bytes)));
        self.wrapped("", payload.error.as_deref().unwrap_or_default());
    }

    pub(super) fn ifrt_program(&mut self, program: &IfrtProgram) {
        let donated = match program.donated {
            0 => String::new(),
            donated => format!(" ({donated} donated)"),
        };
        let parameters = count(program.parameters, "parameter") + &donated;
        self.row(
            "program",
            commas([&program.name, &parameters, &count(program.outputs, "output")]),
        );
    }

    pub(super) fn xrt(&mut self, xrt: &Xrt) {
        self.row(
            "devices",
            format_args!("{} × {}", count(xrt.replicas, "replica"), count(xrt.cores, "core")),
        );
    }

    pub(super) fn module(&mut self, module: &Module) {
        let parts: [&str; 4] = [
            &clip(&module.name, WIDTH / 2),
            &count(module.computations, "computation"),
            &count(module.instructions, "instruction"),
            if module.is_scheduled { "scheduled" } else { "" },
        ];
        self.row("module", commas(parts));
        self.signature(&module.signature);

        let most = module.opcodes.first().map_or(1, |opcode| opcode.count);
        let bars = module.opcodes.iter().take(MAX_OPCODES).map(|Uses { name, count, .. }| {
            [name.clone(), count.to_string(), "▇".repeat(count.div_ceil(most.div_ceil(BAR)))]
        });
        self.rows("opcodes", table("<><", &Vec::from_iter(bars)));
        self.more(module.opcodes.len().saturating_sub(MAX_OPCODES));

        let times = |uses: &Uses| format!("{} × {}", uses.count, uses.name);
        self.row("collectives", commas(module.collectives.iter().map(times)));
        self.row("calls", commas(module.custom_calls.iter().map(times)));
    }

    pub(super) fn signature(&mut self, signature: &Signature) {
        self.list("parameters", &signature.parameters, MAX_SHAPES);
        if signature.returns_tuple {
            self.row(
                "result",
                format_args!("a tuple of {}", count(signature.results.len(), "element")),
            );
            self.list("", &signature.results, MAX_SHAPES);
        } else {
            self.rows("result", &signature.results);
        }
    }

    pub(super) fn memory(&mut self, memory: &Memory) {
        let &Memory { parameters, outputs, constants, temporary, .. } = memory;
        let totals = [
            (parameters, "parameters"),
            (outputs, "outputs"),
            (constants, "constants"),
            (temporary, "temporary"),
        ];
        self.row("memory", sizes(totals));
    }

    pub(super) fn code(&mut self, code: &Code) {
        let objects =
            format!("{} in {}", size(code.object_bytes), count(code.object_files, "object file"));
        let own =
            [(code.device_code_bytes, "of device code"), (code.assembly_bytes, "of assembly")];
        let own = sizes(own.map(|(bytes, kind)| (bytes as u64, kind)));
        let parts = [
            (code.object_files, objects),
            (own.len(), own),
            (code.thunks, count(code.thunks, "thunk")),
        ];
        self.row("code", commas(parts.iter().filter(|part| part.0 > 0).map(|part| &part.1)));
    }

    pub(super) fn target(&mut self, target: &Target) {
        self.row("target", commas([&target.platform, &target.device, &target.architecture]));
    }

    pub(super) fn snapshot(&mut self, snapshot: &Snapshot) {
        self.row("platform", &snapshot.platform);
        self.row("given", commas(&snapshot.arguments));
        let partitions = snapshot.partitions.map(|partitions| count(partitions, "partition"));
        self.rows("given", partitions.map(|partitions| format!("the arguments of {partitions}")));
        self.rows("returned", &snapshot.result);
    }
}

/// Each size that is not zero, before its words.
fn sizes(parts: impl IntoIterator<Item = (u64, &'static str)>) -> String {
    let parts = parts.into_iter().filter(|&(bytes, _)| bytes > 0);
    commas(parts.map(|(bytes, words)| format!("{} {words}", size(bytes))))
}
