//! An executable: its program, as far as that can be seen, and its options.

use alloc::format;
use alloc::string::{String, ToString};

use super::Summary;
use super::layout::{commas, count, size};
use crate::compile::ExecutableAndOptionsProto;
use crate::container::{Container, ContainerError, Layer};
use crate::cpu::CompilationResultProto;
use crate::document::{CpuExecutable, Document, GpuProgram};
use crate::ifrt::SerializedXlaExecutableMetadata;
use crate::reflect::Dynamic;

impl Summary {
    /// Says whether the message is an executable.
    pub(super) fn executable(&mut self, document: &Document<'_>, message: Dynamic<'_>) -> bool {
        let (client, options) = if let Some(executable) = message.downcast::<CpuExecutable>() {
            self.cpu_program(&executable.serialized_executable().unwrap_or_default());
            (executable.pjrt_client_name(), executable.compile_options())
        } else if let Some(executable) = message.downcast::<ExecutableAndOptionsProto>() {
            self.payload(document, &executable);
            (executable.pjrt_client_name(), executable.compile_options())
        } else {
            return false;
        };
        self.row("client", client);
        let options = options.unwrap_or_default();
        if !self.rows.iter().any(|(label, _)| *label == "result") {
            self.layouts(&options);
        }
        self.settings(&options);
        true
    }

    pub(super) fn cpu_program(&mut self, program: &CompilationResultProto<'_>) {
        self.configured_module(&program.hlo_module().unwrap_or_default());
        self.memory(program.buffer_assignment());
        let thunks = program.thunk_sequence().unwrap_or_default().thunks().len();
        let objects = program.object_files();
        if thunks > 0 || !objects.is_empty() {
            let code = size(objects.iter().map(|object| object.contents().len()).sum::<usize>());
            let (objects, thunks) = (count(objects.len(), "object file"), count(thunks, "thunk"));
            self.row("code", format_args!("{code} in {objects}, {thunks}"));
        }
        let target = program.target_machine_options().unwrap_or_default();
        self.row("target", commas([target.triple(), target.cpu()]));
    }

    fn payload(&mut self, document: &Document<'_>, executable: &ExecutableAndOptionsProto<'_>) {
        let len = size(executable.serialized_executable().len());
        let split = document.split_payload(executable.reflect());
        self.row("payload", format_args!("{len}{}", describe_split(split.as_ref())));

        let gpu = split.and_then(Result::ok);
        let gpu = gpu.filter(|split| split.type_name() == Some(GpuProgram::DESCRIPTOR.name()));
        if let Some(program) = gpu.as_ref().and_then(|gpu| GpuProgram::parse(gpu.message()).ok()) {
            return self.gpu_program(&program);
        }
        for layer in document.layers() {
            if let Layer::Ifrt(metadata) = layer {
                self.ifrt_program(&metadata.view());
            }
        }
    }

    fn gpu_program(&mut self, program: &GpuProgram<'_>) {
        self.configured_module(&program.module().unwrap_or_default());
        self.memory(program.buffer_assignment());
        let code = [(program.binary(), "device code"), (program.assembly(), "assembly")];
        let code = code.iter().filter(|(bytes, _)| !bytes.is_empty());
        self.row(
            "code",
            commas(code.map(|(bytes, kind)| format!("{} of {kind}", size(bytes.len())))),
        );
        self.gpu_target(program.topology(), None);
    }

    fn ifrt_program(&mut self, metadata: &SerializedXlaExecutableMetadata<'_>) {
        let parameters = metadata.parameter_specs();
        let donated = match parameters.iter().filter(|spec| spec.donated_input()).count() {
            0 => "".into(),
            donated => format!(" ({donated} donated)"),
        };
        let parts = [
            metadata.computation_name().to_string(),
            count(parameters.len(), "parameter") + &donated,
            count(metadata.output_specs().len(), "output"),
        ];
        self.row("program", commas(parts));
    }
}

fn describe_split(split: Option<&Result<Container<'_>, ContainerError>>) -> String {
    match split {
        Some(Ok(split)) => {
            let name = split.type_name().unwrap_or_default();
            format!(", a split container of {name}, {} unpacked", size(split.message().len()))
        }
        Some(Err(error)) => format!(", unreadable: {error}"),
        None => " (if it is for a CPU, --payload cpu shows its HLO)".into(),
    }
}
