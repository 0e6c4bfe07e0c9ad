//! What is inside an executable's `serialized_executable`.

use crate::compile::CompileOptionsProto;
use crate::cpu::CompilationResultProto;
use crate::gpu::GpuTopologyProto;
use crate::hlo::{BufferAssignmentProto, HloModuleProtoWithConfig};

/// What an executable's payload is. Nothing in the file says so.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Payload {
    /// An `xla.cpu.CompilationResultProto`. Paths go on into it from `serialized_executable`.
    Cpu,
}

crate::message! {
    /// An executable whose payload is declared as a message, which is the same on the wire.
    pub struct CpuExecutable = "xla.ExecutableAndOptionsProto" {
        1 serialized_executable: CompilationResultProto,
        2 compile_options: CompileOptionsProto,
        3 pjrt_client_name: string,
    }

    /// Those fields of a GPU executable's payload that a summary shows.
    pub struct GpuProgram = "xla.gpu.GpuExecutableProto" {
        1 hlo_module_with_config: HloModuleProtoWithConfig,
        2 buffer_assignment: BufferAssignmentProto,
        3 asm_text: string,
        4 binary: bytes,
        17 gpu_topology: GpuTopologyProto,
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;
    use alloc::string::String;
    use alloc::vec::Vec;

    use super::*;
    use crate::compile::ExecutableAndOptionsProto;
    use crate::reflect::MessageDescriptor;

    fn fields(message: &MessageDescriptor) -> Vec<String> {
        let fields = message.fields().iter();
        fields.map(|field| format!("{}\t{}\t{field}", field.number(), field.name())).collect()
    }

    /// The schema test holds `ExecutableAndOptionsProto` to XLA's schema.
    #[test]
    fn a_cpu_executable_is_an_executable_but_for_the_type_of_its_payload() {
        let mut expected = fields(ExecutableAndOptionsProto::DESCRIPTOR);
        expected[0] = expected[0].replace("bytes", CompilationResultProto::DESCRIPTOR.name());
        assert_eq!(fields(CpuExecutable::DESCRIPTOR), expected);
        assert_eq!(CpuExecutable::DESCRIPTOR.name(), ExecutableAndOptionsProto::DESCRIPTOR.name());
    }

    #[test]
    fn a_gpu_program_has_only_fields_that_jaxlib_declares() {
        let declared = std::fs::read_to_string("tests/container/gpu_executable.tsv").unwrap();
        for field in fields(GpuProgram::DESCRIPTOR) {
            assert!(declared.lines().any(|line| line == field), "{field}");
        }
    }
}
