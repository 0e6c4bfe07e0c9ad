//! The steps that XNNPACK and YNNPACK run.

use super::ShapeBufferAllocationSliceProto;
use crate::data::{ConvolutionDimensionNumbers, DotDimensionNumbers, Window};
use crate::message;

message! {
    /// How to run a fusion with XNNPACK.
    pub struct XnnFusionOptions = "xla.cpu.XnnFusionOptions" {
        1 use_threadpool: bool,
    }

    /// How to run a fusion with YNNPACK.
    pub struct YnnFusionOptions = "xla.cpu.YnnFusionOptions" {
        1 use_threadpool: bool,
    }

    /// A dot product run by XNNPACK.
    pub struct XnnDotThunkProto = "xla.cpu.XnnDotThunkProto" {
        1 dot_dimensions: DotDimensionNumbers,
        2 lhs_buffer_shape: ShapeBufferAllocationSliceProto,
        3 rhs_buffer_shape: ShapeBufferAllocationSliceProto,
        4 out_buffer_shape: ShapeBufferAllocationSliceProto,
        5 capture_rhs: bool,
    }

    /// A convolution run by XNNPACK.
    pub struct XnnConvolutionThunkProto = "xla.cpu.XnnConvolutionThunkProto" {
        1 dimension_numbers: ConvolutionDimensionNumbers,
        2 window: Window,
        3 feature_group_count: int64,
        4 input_buffer_shape: ShapeBufferAllocationSliceProto,
        5 kernel_buffer_shape: ShapeBufferAllocationSliceProto,
        6 output_buffer_shape: ShapeBufferAllocationSliceProto,
    }

    /// The buffers of a general fusion run by XNNPACK.
    pub struct XnnFusionThunkProtoImpl = "xla.cpu.XnnFusionThunkProtoImpl" {
        1 arguments_shapes: repeated ShapeBufferAllocationSliceProto,
        2 results_shapes: repeated ShapeBufferAllocationSliceProto,
    }

    /// A step run by XNNPACK.
    pub struct XnnFusionThunkProto = "xla.cpu.XnnFusionThunkProto" {
        1 options: XnnFusionOptions,
        oneof r#impl {
            2 xnn_dot_thunk: XnnDotThunkProto,
            3 xnn_convolution_thunk: XnnConvolutionThunkProto,
            4 xnn_fusion_thunk: XnnFusionThunkProtoImpl,
        },
    }

    /// A step run by YNNPACK.
    pub struct YnnFusionThunkProto = "xla.cpu.YnnFusionThunkProto" {
        1 options: YnnFusionOptions,
        2 instruction_id: int64,
        3 arguments_shapes: repeated ShapeBufferAllocationSliceProto,
        4 results_shapes: repeated ShapeBufferAllocationSliceProto,
    }
}
