//! An HLO module: its signature, what it is made of, and its memory.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::Summary;
use super::layout::{WIDTH, clip, commas, count, size, table};
use crate::data::{LiteralProto, PrimitiveType, ShapeProto};
use crate::hlo::{
    BufferAssignmentProto, HloModuleProto, HloModuleProtoWithConfig, HloProto, HloSnapshot,
    HloUnoptimizedSnapshot,
};
use crate::xrt::XlaComputation;

const MAX_SHAPES: usize = 5;
const MAX_OPCODES: usize = 8;
const BAR: usize = 24;

/// What the opcodes that communicate between devices start with.
const COLLECTIVES: [&str; 4] = ["all-", "collective-", "ragged-all-", "reduce-scatter"];

impl Summary {
    pub(super) fn module(&mut self, module: &HloModuleProto<'_>) {
        let (mut opcodes, mut targets) = (Tally::default(), Tally::default());
        for instruction in module.computations().iter().flat_map(|each| each.instructions()) {
            opcodes.add(instruction.opcode());
            if instruction.opcode() == "custom-call" {
                targets.add(instruction.custom_call_target());
            }
        }
        let parts: [&str; 4] = [
            &clip(module.name(), WIDTH / 2),
            &count(module.computations().len(), "computation"),
            &count(opcodes.0.values().sum::<usize>(), "instruction"),
            if module.schedule().is_some() { "scheduled" } else { "" },
        ];
        self.row("module", commas(parts));

        let signature = module.host_program_shape().unwrap_or_default();
        self.list("parameters", signature.parameters(), MAX_SHAPES);
        self.result(signature.result());

        let opcodes = opcodes.commonest();
        let most = opcodes.first().map_or(1, |&(_, most)| most);
        let bars = opcodes.iter().take(MAX_OPCODES).map(|&(opcode, uses)| {
            [opcode.into(), uses.to_string(), "▇".repeat(uses.div_ceil(most.div_ceil(BAR)))]
        });
        self.rows("opcodes", table("<><", &bars.collect::<Vec<_>>()));
        self.more(opcodes.len().saturating_sub(MAX_OPCODES));

        let collectives = opcodes.iter().filter(|(opcode, _)| {
            COLLECTIVES.iter().any(|collective| opcode.starts_with(collective))
        });
        self.row("collectives", commas(collectives.map(times)));
        self.row("calls", commas(targets.commonest().iter().map(times)));
    }

    pub(super) fn configured_module(&mut self, module: &HloModuleProtoWithConfig<'_>) {
        self.module(&module.hlo_module().unwrap_or_default());
    }

    pub(super) fn hlo(&mut self, hlo: &HloProto<'_>) {
        self.module(&hlo.hlo_module().unwrap_or_default());
        self.memory(hlo.buffer_assignment());
    }

    pub(super) fn snapshot(&mut self, snapshot: &HloSnapshot<'_>) {
        self.hlo(&snapshot.hlo().unwrap_or_default());
        let shape =
            |literal: LiteralProto<'_>| format!("{:#}", literal.shape().unwrap_or_default());
        self.row("platform", snapshot.execution_platform());
        self.row("given", commas(snapshot.arguments().iter().map(shape)));
        self.rows("returned", snapshot.result().map(shape));
    }

    pub(super) fn unoptimized_snapshot(&mut self, snapshot: &HloUnoptimizedSnapshot<'_>) {
        self.module(&snapshot.hlo_module().unwrap_or_default());
        let partitions = count(snapshot.partitions().len(), "partition");
        self.row("given", format_args!("the arguments of {partitions}"));
    }

    pub(super) fn xrt_computation(&mut self, computation: &XlaComputation<'_>) {
        let config = computation.config().unwrap_or_default();
        let (replicas, cores) = (config.replica_count(), config.core_count());
        self.row("devices", format!("{} × {}", count(replicas, "replica"), count(cores, "core")));
        self.snapshot(&computation.hlo_snapshot().unwrap_or_default());
    }

    /// A tuple gets a line for each element.
    pub(super) fn result(&mut self, shape: Option<ShapeProto<'_>>) {
        match shape {
            Some(tuple) if tuple.element_type() == PrimitiveType::TUPLE => {
                let elements = count(tuple.tuple_shapes().len(), "element");
                self.row("result", format_args!("a tuple of {elements}"));
                self.list("", tuple.tuple_shapes(), MAX_SHAPES);
            }
            _ => self.rows("result", shape),
        }
    }

    pub(super) fn memory(&mut self, assignment: Option<BufferAssignmentProto<'_>>) {
        let mut totals = ["parameters", "outputs", "constants", "temporary"].map(|kind| (kind, 0));
        for buffer in assignment.unwrap_or_default().buffer_allocations() {
            let kinds = [
                buffer.is_entry_computation_parameter(),
                buffer.maybe_live_out(),
                buffer.is_constant(),
                !buffer.is_thread_local(),
            ];
            if let Some(kind) = kinds.iter().position(|&is_so| is_so) {
                totals[kind].1 += i128::from(buffer.size());
            }
        }
        let totals = totals.iter().filter(|(_, bytes)| *bytes > 0);
        self.row("memory", commas(totals.map(|&(kind, bytes)| format!("{} {kind}", size(bytes)))));
    }
}

#[derive(Default)]
struct Tally<'a>(BTreeMap<&'a str, usize>);

impl<'a> Tally<'a> {
    fn add(&mut self, name: &'a str) {
        *self.0.entry(name).or_default() += 1;
    }

    fn commonest(self) -> Vec<(&'a str, usize)> {
        let mut counts: Vec<_> = self.0.into_iter().collect();
        counts.sort_by_key(|&(_, uses)| Reverse(uses));
        counts
    }
}

fn times((name, uses): &(&str, usize)) -> String {
    format!("{uses} × {name}")
}
