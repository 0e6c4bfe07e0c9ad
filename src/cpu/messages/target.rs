//! The CPU to compile for.

use crate::message;

message! {
    /// The CPU to generate code for, in LLVM's terms.
    pub struct TargetMachineOptionsProto = "xla.cpu.TargetMachineOptionsProto" {
        1 triple: string,
        2 cpu: string,
        3 features: string,
    }
}
