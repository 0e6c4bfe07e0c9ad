//! The steps that call cuDNN.

use crate::autotune::AlgorithmProto;
use crate::cpu::{BufferAllocationSliceProto, ShapedSliceProto};
use crate::data::{ConvolutionDimensionNumbers, ShapeProto, Window};
use crate::message;

message! {
    /// A step that runs a compiled cuDNN graph.
    pub struct CudnnThunkProto = "xla.gpu.CudnnThunkProto" {
        1 fingerprint: string,
        2 args: repeated ShapedSliceProto,
        3 sdpa_dropout_seed: optional int64,
        4 output_args: repeated bool,
        5 should_memzero: bool,
        6 target_device: CudnnTargetDeviceProto,
    }

    /// The device that such a graph was compiled for.
    pub struct CudnnTargetDeviceProto = "xla.gpu.CudnnTargetDeviceProto" {
        1 core_count: int32,
        2 serialized_device_properties: string,
    }

    /// A step that computes a convolution.
    pub struct ConvolutionThunkProto = "xla.gpu.ConvolutionThunkProto" {
        1 conv_descriptor: GpuConvDescriptorProto,
        2 operand_buffers: repeated ShapedSliceProto,
        3 result_buffers: repeated ShapedSliceProto,
        4 scratch_buffer: BufferAllocationSliceProto,
    }

    /// The shapes and the window of a convolution.
    pub struct GpuConvDescriptorProto = "xla.gpu.GpuConvDescriptorProto" {
        1 kind: enum ConvolutionKind,
        2 backend_config: CudnnConvBackendConfig,
        3 operand0_shape: ShapeProto,
        4 operand1_shape: ShapeProto,
        5 result_shape: ShapeProto,
        6 scratch_size: int64,
        7 window: Window,
        8 dnums: ConvolutionDimensionNumbers,
        9 feature_group_count: int64,
    }

    /// The algorithm, the scales and the activation of a convolution.
    pub struct CudnnConvBackendConfig = "xla.gpu.CudnnConvBackendConfig" {
        3 activation_mode: enum ActivationMode,
        4 conv_result_scale: double,
        5 side_input_scale: double,
        6 algorithm: AlgorithmProto,
        oneof filter_and_bias_reordering_oneof {
            7 reordered_int8_nchw_vect: bool,
        },
        8 leakyrelu_alpha: double,
        9 serialized_graph: optional string,
    }

    /// Whether a convolution is a forward pass or one of its gradients.
    pub enum ConvolutionKind = "stream_executor.dnn.ConvolutionKind" {
        INVALID = 0,
        FORWARD = 1,
        BACKWARD_FILTER = 2,
        BACKWARD_DATA = 3,
        FORWARD_BIAS_ACTIVATION = 4,
        FORWARD_GRAPH = 5,
    }

    /// The functions that can follow a convolution.
    pub enum ActivationMode = "stream_executor.dnn.ActivationMode" {
        kNone = 0,
        kSigmoid = 1,
        kRelu = 2,
        kRelu6 = 3,
        kReluX = 4,
        kTanh = 5,
        kBandPass = 6,
        kElu = 7,
        kLeakyRelu = 8,
        kGeluExact = 9,
    }

    /// A step that reorders a filter for an 8-bit convolution.
    pub struct ConvolutionReorderThunkProto = "xla.gpu.ConvolutionReorderThunkProto" {
        1 filter_input: ShapedSliceProto,
        2 filter_output: ShapedSliceProto,
        3 biases: ConvolutionReorderBiasBuffers,
    }

    /// The bias that is reordered with a filter.
    pub struct ConvolutionReorderBiasBuffers = "xla.gpu.ConvolutionReorderBiasBuffers" {
        1 bias_input: ShapedSliceProto,
        2 bias_output: ShapedSliceProto,
    }

    /// A step that computes a layer norm or its gradient.
    pub struct NormThunkProto = "xla.gpu.NormThunkProto" {
        1 norm_descriptor: GpuNormDescriptorProto,
        2 x: BufferAllocationSliceProto,
        3 scale: BufferAllocationSliceProto,
        4 y_or_dx: BufferAllocationSliceProto,
        5 bias: BufferAllocationSliceProto,
        6 expectation: BufferAllocationSliceProto,
        7 norm_factor: BufferAllocationSliceProto,
        8 dy: BufferAllocationSliceProto,
        9 dscale: BufferAllocationSliceProto,
        10 dbias: BufferAllocationSliceProto,
        11 scratch: BufferAllocationSliceProto,
    }

    /// The shapes of a norm's operands and results.
    pub struct GpuNormDescriptorProto = "xla.gpu.GpuNormDescriptorProto" {
        1 backend_config: CudnnNormBackendConfig,
        2 x_shape: ShapeProto,
        3 scale_shape: ShapeProto,
        4 bias_shape: ShapeProto,
        5 y_or_dx_shape: ShapeProto,
        6 expectation_shape: ShapeProto,
        7 norm_factor_shape: ShapeProto,
        8 dy_shape: ShapeProto,
        9 dscale_shape: ShapeProto,
        10 dbias_shape: ShapeProto,
        11 scratch_shape: ShapeProto,
    }

    /// The algorithm and the epsilon of a norm.
    pub struct CudnnNormBackendConfig = "xla.gpu.CudnnNormBackendConfig" {
        1 epsilon: double,
        2 algorithm: AlgorithmProto,
        3 kind: enum cudnn_norm_backend_config::Kind,
    } nested {
        /// The passes of a layer norm.
        pub enum Kind = "xla.gpu.CudnnNormBackendConfig.Kind" {
            LAYER_FWD_INFER = 0,
            LAYER_FWD_TRAIN = 1,
            LAYER_BWD = 2,
        }
    }
}
