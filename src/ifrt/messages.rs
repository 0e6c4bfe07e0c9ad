//! The message declarations.

use crate::data::OpSharding;
use crate::message;

message! {
    /// The header that IFRT writes before a serialized executable.
    pub struct SerializedXlaExecutableMetadata = "xla.ifrt.SerializedXlaExecutableMetadata" {
        /// The version of IFRT's serialization format.
        1 ifrt_version_number: int32,
        /// The runtime that wrote the executable, such as `pjrt_ifrt`.
        2 runtime_name: string,
        /// What each output looks like.
        5 output_specs: repeated serialized_xla_executable_metadata::OutputSpec,
        /// What each parameter looks like.
        6 parameter_specs: repeated serialized_xla_executable_metadata::ParameterSpec,
        /// The name of the compiled computation.
        7 computation_name: string,
        8 portable: bool,
        9 executable_version: SerializedXlaExecutableVersion,
        10 outputs_bundle_slice_sizes: repeated int32,
        11 has_outputs_bundle_slice_sizes: bool,
    } nested {
        /// The type, shape and placement of one output.
        pub struct OutputSpec = "xla.ifrt.SerializedXlaExecutableMetadata.OutputSpec" {
            1 shard_shape: ShapeProto,
            2 dtype: DTypeProto,
            3 layout: LayoutProto,
            4 memory_kind: string,
            5 op_sharding: OpSharding,
            6 shape: ShapeProto,
        }

        /// The type, shape and placement of one parameter.
        pub struct ParameterSpec = "xla.ifrt.SerializedXlaExecutableMetadata.ParameterSpec" {
            1 layout: LayoutProto,
            2 op_sharding: OpSharding,
            3 donated_input: bool,
            4 shape: ShapeProto,
            5 dtype: DTypeProto,
            6 memory_kind: string,
        }
    }

    /// The dimensions of an IFRT array.
    pub struct ShapeProto = "xla.ifrt.ShapeProto" {
        1 dims: repeated int64,
        2 version_number: int32,
    }

    /// The memory layout of an IFRT array, in serialized form.
    pub struct LayoutProto = "xla.ifrt.LayoutProto" {
        1 serialized_layout: Serialized,
    }

    /// The element type of an IFRT array.
    pub struct DTypeProto = "xla.ifrt.DTypeProto" {
        1 kind: enum d_type_proto::Kind,
        2 version_number: int32,
    } nested {
        /// The element types that IFRT knows.
        pub enum Kind = "xla.ifrt.DTypeProto.Kind" {
            KIND_UNSPECIFIED = 0,
            KIND_PRED = 1,
            KIND_S1 = 32,
            KIND_S2 = 26,
            KIND_S4 = 21,
            KIND_S8 = 2,
            KIND_S16 = 3,
            KIND_S32 = 4,
            KIND_S64 = 5,
            KIND_U1 = 33,
            KIND_U2 = 27,
            KIND_U4 = 22,
            KIND_U8 = 6,
            KIND_U16 = 7,
            KIND_U32 = 8,
            KIND_U64 = 9,
            KIND_F16 = 10,
            KIND_F32 = 11,
            KIND_F64 = 12,
            KIND_BF16 = 16,
            KIND_C64 = 15,
            KIND_C128 = 18,
            KIND_TOKEN = 17,
            KIND_OPAQUE = 14,
            KIND_F8E3M4 = 29,
            KIND_F8E4M3 = 28,
            KIND_F8E4M3FN = 20,
            KIND_F8E4M3B11FNUZ = 23,
            KIND_F8E4M3FNUZ = 25,
            KIND_F8E5M2 = 19,
            KIND_F8E5M2FNUZ = 24,
            KIND_F8E5M3FNU = 36,
            KIND_F8E8M0FNU = 31,
            KIND_F4E2M1FN = 30,
            KIND_F6E2M3FN = 34,
            KIND_F6E3M2FN = 35,
            KIND_STRING = 99,
            KIND_BYTES = 100,
        }
    }

    /// An IFRT object in serialized form, with the name of its type.
    pub struct Serialized = "xla.ifrt.Serialized" {
        1 type_name: string,
        2 data: bytes,
    }

    /// The platform and runtime that an executable was compiled for.
    pub struct SerializedXlaExecutableVersion = "xla.ifrt.SerializedXlaExecutableVersion" {
        1 version_number: int32,
        2 platform_id: fixed64,
        3 runtime_abi_version: bytes,
    }
}
