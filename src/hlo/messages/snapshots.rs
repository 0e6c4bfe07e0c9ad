//! Programs as XLA dumps them.

use super::{BufferAssignmentProto, HloModuleProto};
use crate::data::LiteralProto;
use crate::message;

message! {
    /// A module with its buffer assignment: the content of a dumped `.hlo.pb` file.
    pub struct HloProto = "xla.HloProto" {
        /// The program.
        1 hlo_module: HloModuleProto,
        /// Where its values live in memory, once that is decided.
        3 buffer_assignment: BufferAssignmentProto,
    }

    /// A program with the arguments and the result of one run.
    pub struct HloSnapshot = "xla.HloSnapshot" {
        /// The program.
        1 hlo: HloProto,
        /// The values that it was given.
        2 arguments: repeated LiteralProto,
        /// The value that it returned.
        3 result: LiteralProto,
        /// The name of the platform that it ran on.
        4 execution_platform: string,
    }

    /// The arguments of one partition.
    pub struct HloInputs = "xla.HloInputs" {
        1 arguments: repeated LiteralProto,
        2 arguments_descriptors: repeated hlo_inputs::LiteralDescriptor,
    } nested {
        /// The version and size of an argument that is stored after the message.
        pub struct LiteralDescriptor = "xla.HloInputs.LiteralDescriptor" {
            1 version: int32,
            2 argument_size_bytes: uint64,
        }
    }

    /// A program before optimization, with the arguments of each partition.
    pub struct HloUnoptimizedSnapshot = "xla.HloUnoptimizedSnapshot" {
        1 hlo_module: HloModuleProto,
        2 partitions: repeated HloInputs,
        3 version: int32,
    }
}
