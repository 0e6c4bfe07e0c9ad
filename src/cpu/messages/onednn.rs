//! The steps that oneDNN runs.

use super::ShapeBufferAllocationSliceProto;
use crate::message;

message! {
    /// A step run by oneDNN.
    pub struct OneDnnCustomCallProto = "xla.cpu.OneDnnCustomCallProto" {
        oneof r#impl {
            1 onednn_matmul_thunk: OneDnnMatmulThunkProto,
            2 onednn_convolution_thunk: OneDnnConvolutionThunkProto,
            3 onednn_softmax_thunk: OneDnnSoftmaxThunkProto,
            4 onednn_layernorm_thunk: OneDnnLayerNormThunkProto,
        },
    }

    /// Which dimensions of an activation are batch, feature and space.
    pub struct OneDnnDataLayoutProto = "xla.cpu.OneDnnDataLayoutProto" {
        1 batch_dim: uint64,
        2 feature_dim: uint64,
        3 spatial_dims: repeated uint64,
    }

    /// Which dimensions of a filter are features and space.
    pub struct OneDnnFilterLayoutProto = "xla.cpu.OneDnnFilterLayoutProto" {
        1 input_feature_dim: uint64,
        2 output_feature_dim: uint64,
        3 spatial_dims: repeated uint64,
        4 shape: repeated uint64,
    }

    /// The dimensions and shape of a matrix multiplication's operand or result.
    pub struct OneDnnFactorLayoutProto = "xla.cpu.OneDnnFactorLayoutProto" {
        1 dimensions: repeated uint64,
        2 shape: repeated uint64,
    }

    /// The optimizations applied to a oneDNN call.
    pub struct OneDnnOptimizationConfig = "xla.cpu.OneDnnOptimizationConfig" {
        1 weights_prepacked: bool,
        2 user_scratchpad: bool,
        3 bias_broadcast: bool,
    }

    /// The operations fused onto the end of a oneDNN call.
    pub struct OneDnnFusionConfig = "xla.cpu.OneDnnFusionConfig" {
        1 ops: repeated enum one_dnn_fusion_config::FusionKind,
        2 alpha_typecast: repeated int32 [retired = "0.8.0"],
        3 alpha: repeated float,
    } nested {
        /// The operations that oneDNN can fuse onto a call.
        pub enum FusionKind = "xla.cpu.OneDnnFusionConfig.FusionKind" {
            UNDEFINED = 0,
            BIAS = 1,
            RELU = 2,
            TANH = 3,
            GELU_ERF = 4,
            GELU_TANH = 5,
            BINARY_ADD = 6,
            LINEAR = 7,
            ELU = 8,
            RELU6 = 9,
            SIGMOID = 10,
            SUM = 11,
            SWISH = 12,
        }
    }

    /// The rank and layout of a tensor passed to oneDNN.
    pub struct OneDnnTensorLayoutProto = "xla.cpu.OneDnnTensorLayoutProto" {
        1 dims: uint64,
        oneof layout {
            2 data: OneDnnDataLayoutProto,
            3 filter: OneDnnFilterLayoutProto,
            4 tensor: OneDnnFactorLayoutProto,
        },
    }

    /// The settings of a oneDNN softmax.
    pub struct OneDnnSoftmaxConfig = "xla.cpu.OneDnnSoftmaxConfig" {
        1 softmax_axis: int32,
    }

    /// The settings of a oneDNN matrix multiplication.
    pub struct OneDnnMatMulConfig = "xla.cpu.OneDnnMatMulConfig" {
        1 transpose_a: bool,
        2 transpose_b: bool,
        3 fusions: OneDnnFusionConfig,
        4 bias_broadcast: bool [retired = "0.4.30"],
        5 alpha_typecast: int32 [retired = "0.4.30"],
        6 weights_prepacked: bool [retired = "0.4.30"],
        7 user_scratchpad: bool [retired = "0.4.30"],
        8 optimization_config: OneDnnOptimizationConfig,
        9 lhs: OneDnnTensorLayoutProto,
        10 rhs: OneDnnTensorLayoutProto,
        11 result: OneDnnTensorLayoutProto,
    }

    /// The window of a oneDNN convolution.
    pub struct OneDnnWindowProto = "xla.cpu.OneDnnWindowProto" {
        1 size: repeated uint64,
        2 pad_left: repeated uint64,
        3 pad_right: repeated uint64,
        4 strides: repeated uint64,
        5 window_dilations: repeated uint64,
    }

    /// The settings of a oneDNN layer normalization.
    pub struct OneDnnNormConfig = "xla.cpu.OneDnnNormConfig" {
        1 rescale: enum one_dnn_norm_config::ScaleAndShift,
        2 epsilon_typecast: int32,
        3 fusions: OneDnnFusionConfig,
    } nested {
        /// Whether a normalized value is then scaled, shifted or both.
        pub enum ScaleAndShift = "xla.cpu.OneDnnNormConfig.ScaleAndShift" {
            UNDEFINED = 0,
            SCALE = 1,
            SHIFT = 2,
            SCALE_AND_SHIFT = 3,
        }
    }

    /// The settings of a oneDNN convolution.
    pub struct OneDnnConvolutionConfig = "xla.cpu.OneDnnConvolutionConfig" {
        1 dims: uint64,
        2 input: OneDnnTensorLayoutProto,
        3 kernel: OneDnnTensorLayoutProto,
        4 output: OneDnnTensorLayoutProto,
        5 window: OneDnnWindowProto,
        6 fusions: OneDnnFusionConfig,
        7 feature_groups: uint64,
        8 optimization_config: OneDnnOptimizationConfig,
    }

    /// The buffers that a oneDNN call reads and writes.
    pub struct OneDnnOpBuffersProto = "xla.cpu.OneDnnOpBuffersProto" {
        1 arguments_shapes: repeated ShapeBufferAllocationSliceProto,
        2 results_shapes: repeated ShapeBufferAllocationSliceProto,
        3 is_tuple_result: bool,
    }

    /// A matrix multiplication run by oneDNN.
    pub struct OneDnnMatmulThunkProto = "xla.cpu.OneDnnMatmulThunkProto" {
        1 config: OneDnnMatMulConfig,
        2 op_buffers: OneDnnOpBuffersProto,
    }

    /// A convolution run by oneDNN.
    pub struct OneDnnConvolutionThunkProto = "xla.cpu.OneDnnConvolutionThunkProto" {
        1 config: OneDnnConvolutionConfig,
        2 op_buffers: OneDnnOpBuffersProto,
    }

    /// A layer normalization run by oneDNN.
    pub struct OneDnnLayerNormThunkProto = "xla.cpu.OneDnnLayerNormThunkProto" {
        1 config: OneDnnNormConfig,
        2 op_buffers: OneDnnOpBuffersProto,
    }

    /// A softmax run by oneDNN.
    pub struct OneDnnSoftmaxThunkProto = "xla.cpu.OneDnnSoftmaxThunkProto" {
        1 config: OneDnnSoftmaxConfig,
        2 op_buffers: OneDnnOpBuffersProto,
    }
}
