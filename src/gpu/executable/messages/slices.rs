//! The steps that run others on slices of their buffers.

use super::ThunkSequenceProto;
use crate::cpu::BufferAllocationSliceProto;
use crate::data::{PrimitiveType, ShapeProto};
use crate::hlo::{BufferAllocationProto, HloModuleProtoWithConfig};
use crate::message;

message! {
    /// A step that runs others on slices whose offsets are known only at run time.
    pub struct DynamicSliceFusionThunkProto = "xla.gpu.DynamicSliceFusionThunkProto" {
        1 parameters: repeated dynamic_slice_fusion_thunk_proto::ParameterProto,
        2 results: repeated dynamic_slice_fusion_thunk_proto::ResultProto,
        3 parameter_buffers: repeated BufferAllocationSliceProto,
        4 result_buffers: repeated BufferAllocationSliceProto,
        5 slice_allocations: repeated BufferAllocationProto,
        6 embedded_thunks: ThunkSequenceProto,
        7 verify_offsets: bool,
    } nested {
        /// An expression that gives an offset.
        pub struct OffsetExprProto = "xla.gpu.DynamicSliceFusionThunkProto.OffsetExprProto" {
            1 kind: enum offset_expr_proto::Kind,
            2 value: int64,
            3 compare_direction: enum offset_expr_proto::CompareDirection,
            4 operands: repeated OffsetExprProto,
        } nested {
            /// The operations of such an expression.
            pub enum Kind = "xla.gpu.DynamicSliceFusionThunkProto.OffsetExprProto.Kind" {
                KIND_UNKNOWN = 0,
                CONSTANT = 1,
                PARAMETER = 2,
                ADD = 3,
                SUBTRACT = 4,
                MULTIPLY = 5,
                COMPARE = 6,
                SELECT = 7,
                DIVIDE = 8,
                REMAINDER = 9,
                MINIMUM = 10,
                MAXIMUM = 11,
            }

            /// The relation that a comparison tests.
            pub enum CompareDirection =
                "xla.gpu.DynamicSliceFusionThunkProto.OffsetExprProto.CompareDirection"
            {
                COMPARE_DIRECTION_UNKNOWN = 0,
                EQ = 1,
                NE = 2,
                GE = 3,
                GT = 4,
                LE = 5,
                LT = 6,
            }
        }

        /// The offset of a slice in one dimension.
        pub struct OffsetProto = "xla.gpu.DynamicSliceFusionThunkProto.OffsetProto" {
            1 dimension_number: int64,
            4 offset: OffsetExprProto,
        }

        /// A parameter and the slice of it that is read.
        pub struct ParameterProto = "xla.gpu.DynamicSliceFusionThunkProto.ParameterProto" {
            1 parameter_number: int64,
            2 parameter_shape: ShapeProto,
            3 slice_shape: ShapeProto,
            4 slice_config: DynamicSliceConfig,
            5 slice_offsets: repeated OffsetProto,
        }

        /// A result and the slice of it that is written.
        pub struct ResultProto = "xla.gpu.DynamicSliceFusionThunkProto.ResultProto" {
            1 parameter_number: optional int64,
            2 result_number: int64,
            3 result_shape: ShapeProto,
            4 update_shape: ShapeProto,
            5 update_config: DynamicSliceConfig,
            6 update_offsets: repeated OffsetProto,
        }
    }

    /// How the offset of a slice follows from a loop's iteration.
    pub struct DynamicSliceConfig = "xla.gpu.DynamicSliceConfig" {
        1 loop_index: optional int64,
        2 byte_offset: int64,
        3 byte_stride: int64,
        oneof offsets {
            4 table: dynamic_slice_config::Table,
            5 linear: dynamic_slice_config::Linear,
        },
    } nested {
        /// An offset that grows by a fixed stride.
        pub struct Linear = "xla.gpu.DynamicSliceConfig.Linear" {
            1 byte_offset: int64,
            2 byte_stride: int64,
        }

        /// An offset for each iteration.
        pub struct Table = "xla.gpu.DynamicSliceConfig.Table" {
            1 offsets: repeated int64,
        }
    }

    /// A step that runs others on slices, as releases up to 0.11.0 gave it.
    pub struct DynamicSliceThunkProto = "xla.gpu.DynamicSliceThunkProto" {
        1 embedded_thunk: ThunkSequenceProto,
        2 arguments: repeated OptionalBufferAllocationSliceProto,
        3 offsets: repeated OptionalDynamicSliceOffsetsProto,
        4 orig_shapes: repeated OptionalShapeProto,
        5 sliced_shapes: repeated OptionalShapeProto,
        6 offset_primitive_types: repeated OptionalPrimitiveType,
        7 offset_as_function_of_indvar_modules_metadata: OffsetAsFunctionOfIndvarModulesMetadataProto,
        8 fake_allocations: repeated BufferAllocationProto,
    }

    /// A range of a buffer, or none.
    pub struct OptionalBufferAllocationSliceProto = "xla.gpu.OptionalBufferAllocationSliceProto" {
        1 slice: BufferAllocationSliceProto,
    }

    /// The offsets of a slice, or none.
    pub struct OptionalDynamicSliceOffsetsProto = "xla.gpu.OptionalDynamicSliceOffsetsProto" {
        1 offsets: optional_dynamic_slice_offsets_proto::DynamicSliceOffsetsProto,
    } nested {
        /// An offset: constant, in a buffer or computed by a module.
        pub struct DynamicSliceOffsetProto =
            "xla.gpu.OptionalDynamicSliceOffsetsProto.DynamicSliceOffsetProto"
        {
            oneof offset {
                1 const_offset: int64,
                2 slice_offset: BufferAllocationSliceProto,
                3 hlo_module_offset_idx: int64,
            },
        }

        /// An offset for each dimension.
        pub struct DynamicSliceOffsetsProto =
            "xla.gpu.OptionalDynamicSliceOffsetsProto.DynamicSliceOffsetsProto"
        {
            1 offsets: repeated DynamicSliceOffsetProto,
        }
    }

    /// A shape, or none.
    pub struct OptionalShapeProto = "xla.gpu.OptionalShapeProto" {
        1 shape: ShapeProto,
    }

    /// An element type, or none.
    pub struct OptionalPrimitiveType = "xla.gpu.OptionalPrimitiveType" {
        1 value: optional enum PrimitiveType,
    }

    /// The modules that compute offsets from a loop's counter.
    pub struct OffsetAsFunctionOfIndvarModulesMetadataProto =
        "xla.gpu.OffsetAsFunctionOfIndvarModulesMetadataProto"
    {
        1 indvar_init: HloModuleProtoWithConfig,
        2 indvar_update: HloModuleProtoWithConfig,
        3 extracted_offset_modules: repeated HloModuleProtoWithConfig,
    }
}
