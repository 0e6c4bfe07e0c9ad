//! A compiled program and its machine code.

use super::{TargetMachineOptionsProto, ThunkSequenceProto};
use crate::data::{PrimitiveType, ShapeProto};
use crate::hlo::{BufferAssignmentProto, HloModuleProtoWithConfig};
use crate::message;

message! {
    /// A compiled CPU program: the payload of an executable from the CPU client.
    pub struct CompilationResultProto = "xla.cpu.CompilationResultProto" {
        /// The optimized program and its configuration.
        1 hlo_module: HloModuleProtoWithConfig,
        /// Where each of its values lives in memory.
        2 buffer_assignment: BufferAssignmentProto,
        3 entry_function_name: string,
        4 obj_files | obj_file: repeated bytes [retired = "0.6.1"],
        5 obj_files_kind | obj_file_kind: enum compilation_result_proto::ObjFileKind,
        /// The steps that run it.
        6 thunk_sequence: ThunkSequenceProto,
        /// The functions that the object files define.
        7 compiled_symbols: repeated SymbolProto,
        /// The machine code.
        8 object_files: repeated ObjFileProto,
        /// The CPU that the code is for.
        9 target_machine_options: TargetMachineOptionsProto,
        10 data_layout: string,
        12 shared_object: SharedObjectProto,
    } nested {
        /// Whether the object files hold one whole program or separate kernels.
        pub enum ObjFileKind = "xla.cpu.CompilationResultProto.ObjFileKind" {
            UNKNOWN = 0,
            CLASSIC = 1,
            KERNELS = 2,
        }
    }

    /// A range of bytes within one buffer allocation.
    pub struct BufferAllocationSliceProto = "xla.buffer_assignment.BufferAllocationSliceProto" {
        1 offset: int64,
        2 size: int64,
        3 buffer_allocation_index: int64,
        4 element_type: enum PrimitiveType,
    }

    /// A range of a buffer, with the shape of the value in it.
    pub struct ShapedSliceProto = "xla.ShapedSliceProto" {
        1 slice: BufferAllocationSliceProto,
        2 shape: ShapeProto,
        /// The `offset` of a CPU kernel's buffer, which was a bare slice. See [`Self::range`].
        101 offset: int64 [retired = "0.9.0"],
        102 size: int64 [retired = "0.9.0"],
        103 buffer_allocation_index: int64 [retired = "0.9.0"],
        104 element_type: enum PrimitiveType [retired = "0.9.0"],
    }

    /// A compiled function.
    pub struct SymbolProto = "xla.cpu.SymbolProto" {
        1 function_type_id: enum symbol_proto::FunctionTypeId,
        2 name: string,
    } nested {
        /// What a compiled function is called as.
        pub enum FunctionTypeId = "xla.cpu.SymbolProto.FunctionTypeId" {
            UNKNOWN = 0,
            KERNEL = 1,
            COMPARATOR = 2,
        }
    }

    /// A named object file.
    pub struct ObjFileProto = "xla.cpu.ObjFileProto" {
        1 contents: bytes,
        2 name: string,
    }

    /// A shared library and what it imports.
    pub struct SharedObjectProto = "xla.cpu.SharedObjectProto" {
        1 contents: bytes,
        2 imports: repeated string,
    }
}
