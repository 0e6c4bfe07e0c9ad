//! The attributes of particular operations.

use crate::message;

message! {
    /// How a pad instruction extends each dimension.
    pub struct PaddingConfig = "xla.PaddingConfig" {
        1 dimensions: repeated padding_config::PaddingConfigDimension,
    } nested {
        /// The padding before, after and between the elements of one dimension.
        pub struct PaddingConfigDimension = "xla.PaddingConfig.PaddingConfigDimension" {
            1 edge_padding_low: int64,
            2 edge_padding_high: int64,
            3 interior_padding: int64,
        }
    }

    /// The size, step, padding and dilation of a window along one dimension.
    pub struct WindowDimension = "xla.WindowDimension" {
        1 size: int64,
        2 stride: int64,
        3 padding_low: int64,
        4 padding_high: int64,
        5 window_dilation: int64,
        6 base_dilation: int64,
        7 window_reversal: bool,
    }

    /// The region that a convolution or a windowed reduction slides over its input.
    pub struct Window = "xla.Window" {
        1 dimensions: repeated WindowDimension,
    }

    /// The role of each dimension in a gather.
    pub struct GatherDimensionNumbers = "xla.GatherDimensionNumbers" {
        1 offset_dims: repeated int64,
        2 collapsed_slice_dims: repeated int64,
        3 start_index_map: repeated int64,
        4 index_vector_dim: int64,
        5 operand_batching_dims: repeated int64,
        6 start_indices_batching_dims: repeated int64,
    }

    /// The role of each dimension in a scatter.
    pub struct ScatterDimensionNumbers = "xla.ScatterDimensionNumbers" {
        1 update_window_dims: repeated int64,
        2 inserted_window_dims: repeated int64,
        3 scatter_dims_to_operand_dims: repeated int64,
        4 index_vector_dim: int64,
        5 input_batching_dims: repeated int64,
        6 scatter_indices_batching_dims: repeated int64,
    }

    /// The role of each dimension of a convolution's input, kernel and output.
    pub struct ConvolutionDimensionNumbers = "xla.ConvolutionDimensionNumbers" {
        3 kernel_input_feature_dimension: int64,
        4 kernel_output_feature_dimension: int64,
        6 kernel_spatial_dimensions: repeated int64,
        7 input_batch_dimension: int64,
        8 input_feature_dimension: int64,
        9 output_batch_dimension: int64,
        10 output_feature_dimension: int64,
        11 input_spatial_dimensions: repeated int64,
        12 output_spatial_dimensions: repeated int64,
    }

    /// The structured sparsity of an instruction's two operands.
    pub struct SparsityConfig = "xla.SparsityConfig" {
        1 lhs: sparsity_config::TensorSparsityConfig,
        2 rhs: sparsity_config::TensorSparsityConfig,
    } nested {
        /// How many elements in each block of one operand may be other than zero.
        pub struct TensorSparsityConfig = "xla.SparsityConfig.TensorSparsityConfig" {
            1 num_non_zero: int64,
            2 block_size: int64,
            3 dimension: int64,
            4 stride: int64,
            5 idx: int32,
        }
    }

    /// How blocks of an instruction's two operands are scaled.
    pub struct BlockScalingConfig = "xla.BlockScalingConfig" {
        1 lhs: block_scaling_config::TensorBlockScalingConfig,
        2 rhs: block_scaling_config::TensorBlockScalingConfig,
    } nested {
        /// A list of subdimensions of a scale.
        pub struct ScaleSubdimensions = "xla.BlockScalingConfig.ScaleSubdimensions" {
            1 dimensions: repeated int64,
        }

        /// The blocks of one operand, and where their scales and zero points are.
        pub struct TensorBlockScalingConfig = "xla.BlockScalingConfig.TensorBlockScalingConfig" {
            1 scale_idx: int32,
            2 zero_idx: optional int32,
            3 strides: repeated int64,
            4 steps: repeated int64,
            5 block_sizes: repeated int64,
            6 scale_subdimensions: repeated ScaleSubdimensions,
        }
    }

    /// Which dimensions a dot product contracts, and which it batches over.
    pub struct DotDimensionNumbers = "xla.DotDimensionNumbers" {
        1 lhs_contracting_dimensions: repeated int64,
        2 rhs_contracting_dimensions: repeated int64,
        3 lhs_batch_dimensions: repeated int64,
        4 rhs_batch_dimensions: repeated int64,
    }

    /// The role of each dimension in a dot product over groups of uneven size.
    pub struct RaggedDotDimensionNumbers = "xla.RaggedDotDimensionNumbers" {
        1 dot_dimension_numbers: DotDimensionNumbers,
        2 lhs_ragged_dimensions: repeated int64,
        3 rhs_group_dimensions: repeated int64,
    }

    /// How a shuffle rearranges its operand.
    pub struct ShuffleMode = "xla.ShuffleMode" {
        oneof mode {
            1 rotate: shuffle_mode::Rotate,
        },
    } nested {
        /// A rotation by the given shifts.
        pub struct Rotate = "xla.ShuffleMode.Rotate" {
            1 shifts: repeated int64,
        }
    }

    /// The form of a triangular system of equations.
    pub struct TriangularSolveOptions = "xla.TriangularSolveOptions" {
        1 left_side: bool,
        2 lower: bool,
        3 unit_diagonal: bool,
        4 transpose_a: enum triangular_solve_options::Transpose,
    } nested {
        /// What is done to the triangular matrix before solving.
        pub enum Transpose = "xla.TriangularSolveOptions.Transpose" {
            TRANSPOSE_INVALID = 0,
            NO_TRANSPOSE = 1,
            TRANSPOSE = 2,
            ADJOINT = 3,
        }
    }

    /// Which triangle a Cholesky decomposition uses.
    pub struct CholeskyOptions = "xla.CholeskyOptions" {
        1 lower: bool,
    }

    /// How accurate the result of a mathematical function must be.
    pub struct ResultAccuracy = "xla.ResultAccuracy" {
        oneof specs {
            1 mode: enum result_accuracy::Mode,
            2 tolerance: result_accuracy::Tolerance,
        },
    } nested {
        /// The error allowed: absolute, relative and in units of the last place.
        pub struct Tolerance = "xla.ResultAccuracy.Tolerance" {
            1 atol: double,
            2 rtol: double,
            3 ulps: int64,
        }

        /// The named levels of accuracy.
        pub enum Mode = "xla.ResultAccuracy.Mode" {
            DEFAULT = 0,
            HIGHEST = 1,
        }
    }

    /// How precisely a dot product or a convolution is computed.
    pub struct PrecisionConfig = "xla.PrecisionConfig" {
        1 operand_precision: repeated enum precision_config::Precision,
        2 algorithm: enum precision_config::Algorithm,
    } nested {
        /// The levels of precision for an operand.
        pub enum Precision = "xla.PrecisionConfig.Precision" {
            DEFAULT = 0,
            HIGH = 1,
            HIGHEST = 2,
            PACKED_NIBBLE = 3 [retired = "0.5.3"],
        }

        /// The types in which a dot product multiplies and accumulates.
        pub enum Algorithm = "xla.PrecisionConfig.Algorithm" {
            ALG_UNSET = 0,
            ALG_DOT_ANY_F8_ANY_F8_F32 = 1,
            ALG_DOT_ANY_F8_ANY_F8_F32_FAST_ACCUM = 2,
            ALG_DOT_F16_F16_F16 = 3,
            ALG_DOT_F16_F16_F32 = 4,
            ALG_DOT_BF16_BF16_BF16 = 5,
            ALG_DOT_BF16_BF16_F32 = 6,
            ALG_DOT_BF16_BF16_F32_X3 = 7,
            ALG_DOT_BF16_BF16_F32_X6 = 8,
            ALG_DOT_TF32_TF32_F32 = 9,
            ALG_DOT_TF32_TF32_F32_X3 = 10,
            ALG_DOT_F32_F32_F32 = 11,
            ALG_DOT_F64_F64_F64 = 12,
            ALG_DOT_BF16_BF16_F32_X9 = 13,
            ALG_DOT_BF16_BF16_FP8X3 = 14,
            ALG_DOT_BF16_BF16_FP8X4 = 15,
        }
    }

    /// A part of an instruction's output that shares its buffer with part of an operand.
    pub struct OutputOperandAliasing = "xla.OutputOperandAliasing" {
        1 output_shape_index: repeated int64,
        2 operand_index: int64,
        3 operand_shape_index: repeated int64,
    }

    /// How a dynamic convolution pads its input.
    pub enum PaddingType = "xla.PaddingType" {
        PADDING_INVALID = 0,
        PADDING_VALID = 1,
        PADDING_SAME = 2,
    }

    /// The direction of a Fourier transform, and whether one side of it is real.
    pub enum FftType = "xla.FftType" {
        FFT = 0,
        IFFT = 1,
        RFFT = 2,
        IRFFT = 3,
    }

    /// The distributions that random numbers can be drawn from.
    pub enum RandomDistribution = "xla.RandomDistribution" {
        RNG_INVALID = 0,
        RNG_UNIFORM = 1,
        RNG_NORMAL = 2,
    }

    /// The generators of random bits.
    pub enum RandomAlgorithm = "xla.RandomAlgorithm" {
        RNG_DEFAULT = 0,
        RNG_THREE_FRY = 1,
        RNG_PHILOX = 2,
    }

    /// How an operand of a `dot` is sparse, as releases up to 0.7.0 gave it.
    pub struct SparsityDescriptor = "xla.SparsityDescriptor" {
        1 r#type: enum SparsityType,
        2 index: int32,
        3 dimension: int32,
        4 n: int32,
        5 m: int32,
    }

    /// The kinds of sparsity in a [`SparsityDescriptor`].
    pub enum SparsityType = "xla.SparsityType" {
        SPARSITY_INVALID = 0,
        SPARSITY_STRUCTURED_N_M = 1,
    }
}
