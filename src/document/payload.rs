//! What is inside an executable's `serialized_executable`.

use super::{Document, DocumentError, Format};
use crate::compile::{CompileOptionsProto, ExecutableAndOptionsProto};
use crate::container::{Signature, Undeclared};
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
        1 module: HloModuleProtoWithConfig,
        2 buffer_assignment: BufferAssignmentProto,
        3 assembly: bytes,
        4 binary: bytes,
        17 topology: GpuTopologyProto,
    }
}

impl Document<'_> {
    pub(super) fn enter(&mut self, Payload::Cpu: Payload) -> Result<(), DocumentError> {
        let message = self.message()?;
        let executable = message.downcast::<ExecutableAndOptionsProto>();
        let payload = executable.ok_or(DocumentError::NoPayload)?.serialized_executable();
        if Signature::of(payload).is_some() {
            return Err(DocumentError::NoPayload);
        }
        // Of several payloads the last one counts, whereas several messages would merge.
        let records = Undeclared::parse(&self.bytes).unwrap_or_default().unknown_fields();
        if records.filter(|record| record.number() == 1).count() > 1 {
            self.bytes = Format::Binary.encode(message)?.into();
        }
        self.descriptor = CpuExecutable::DESCRIPTOR;
        Ok(())
    }
}
