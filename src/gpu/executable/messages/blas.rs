//! The steps that call BLAS and other numerical libraries.

use crate::autotune::BlasLtMatmulAlgorithmProto;
use crate::cpu::{BufferAllocationSliceProto, ShapedSliceProto};
use crate::data::{FftType, PrimitiveType, ShapeProto, TriangularSolveOptions, precision_config};
use crate::message;

message! {
    /// A step that multiplies matrices with cuBLAS.
    pub struct GemmThunkProto = "xla.gpu.GemmThunkProto" {
        1 gemm_config: GemmConfigProto,
        2 lhs_buffer: BufferAllocationSliceProto,
        3 rhs_buffer: BufferAllocationSliceProto,
        4 output_buffer: BufferAllocationSliceProto,
        5 workspace: BufferAllocationSliceProto,
        6 deterministic: bool,
    }

    /// A step that multiplies matrices with cuBLASLt.
    pub struct CublasLtMatmulThunkProto = "xla.gpu.CublasLtMatmulThunkProto" {
        oneof r#impl {
            1 gemm_config: GemmConfigProto,
            19 grouped_gemm_config: GroupedGemmConfigProto,
        },
        2 epilogue: enum BlasLtEpilogueProto,
        3 algorithm_idx: int64,
        4 canonical_hlo: string,
        5 a: ShapedSliceProto,
        6 b: ShapedSliceProto,
        7 c: ShapedSliceProto,
        8 d: ShapedSliceProto,
        9 bias: ShapedSliceProto,
        10 aux: ShapedSliceProto,
        11 a_scale: ShapedSliceProto,
        12 b_scale: ShapedSliceProto,
        13 c_scale: ShapedSliceProto,
        14 d_scale: ShapedSliceProto,
        15 d_amax: ShapedSliceProto,
        16 workspace: ShapedSliceProto,
        17 autotune_workspace_size: int64,
        18 group_sizes: ShapedSliceProto,
        20 algorithm_proto: BlasLtMatmulAlgorithmProto,
        21 require_exact_algorithm: bool,
    }

    /// The layouts, the factors and the precision of a matrix product.
    pub struct GemmConfigProto = "xla.GemmConfigProto" {
        1 lhs_layout: gemm_config_proto::MatrixLayout,
        2 rhs_layout: gemm_config_proto::MatrixLayout,
        3 c_layout: gemm_config_proto::MatrixLayout,
        4 output_layout: gemm_config_proto::MatrixLayout,
        5 alpha_real: double,
        6 alpha_imag: double,
        7 beta: double,
        8 compute_precision: int64,
        9 precision_algorithm: enum precision_config::Algorithm,
        10 algorithm: optional int64,
        11 grad_x: bool,
        12 grad_y: bool,
        13 compute_type: enum BlasComputationTypeProto,
        14 scale_mode: int32,
        15 has_d_scale: bool,
    } nested {
        /// How a batch of matrices lies in memory.
        pub struct MatrixLayout = "xla.GemmConfigProto.MatrixLayout" {
            1 order: enum matrix_layout::Order,
            2 num_rows: int64,
            3 num_cols: int64,
            4 batch_size: int64,
            5 leading_dim_stride: int64,
            6 batch_stride: int64,
            7 transpose: enum BlasTransposeProto,
            8 dtype: enum PrimitiveType,
        } nested {
            /// Whether rows or columns are contiguous.
            pub enum Order = "xla.GemmConfigProto.MatrixLayout.Order" {
                ORDER_UNKNOWN = 0,
                ORDER_ROW_MAJOR = 1,
                ORDER_COLUMN_MAJOR = 2,
            }
        }
    }

    /// The same for a product over groups of different sizes.
    pub struct GroupedGemmConfigProto = "xla.GroupedGemmConfigProto" {
        1 m: uint64,
        2 n: uint64,
        3 k: uint64,
        4 batch_count: uint64,
        5 group_count: uint64,
        6 lhs_leading_dim_stride: int64,
        7 rhs_leading_dim_stride: int64,
        8 c_leading_dim_stride: int64,
        9 output_leading_dim_stride: int64,
        10 trans_a: enum BlasTransposeProto,
        11 trans_b: enum BlasTransposeProto,
        12 must_swap_operands: bool,
        13 alpha_real: double,
        14 alpha_imag: double,
        15 beta: double,
        16 type_a: enum PrimitiveType,
        17 type_b: enum PrimitiveType,
        18 type_c: enum PrimitiveType,
        19 type_d: enum PrimitiveType,
        20 stride_ragged_dim: int64,
        21 stride_group_dim: int64,
        22 output_stride_ragged_dim: int64,
        23 precision_algorithm: enum precision_config::Algorithm,
        24 compute_precision: int64,
        25 ragged_mode: enum RaggedDotModeProto,
        26 compute_type: enum BlasComputationTypeProto,
        27 c_stride_ragged_dim: int64,
    }

    /// Which kind of dimension is cut into groups.
    pub enum RaggedDotModeProto = "xla.RaggedDotModeProto" {
        RAGGED_NON_CONTRACTING = 0,
        RAGGED_CONTRACTING = 1,
        RAGGED_BATCH = 2,
    }

    /// What is applied to a product before it is stored.
    pub enum BlasLtEpilogueProto = "xla.BlasLtEpilogueProto" {
        EPILOGUE_DEFAULT = 0,
        EPILOGUE_RELU = 1,
        EPILOGUE_BIAS = 2,
        EPILOGUE_BIAS_THEN_RELU = 3,
        EPILOGUE_GELU = 4,
        EPILOGUE_SILU = 5,
        EPILOGUE_SILU_WITH_AUX = 6,
        EPILOGUE_GELU_WITH_AUX = 7,
        EPILOGUE_BIAS_THEN_GELU = 8,
        EPILOGUE_BIAS_THEN_SILU = 9,
        EPILOGUE_BIAS_THEN_GELU_WITH_AUX = 10,
        EPILOGUE_BIAS_THEN_SILU_WITH_AUX = 11,
    }

    /// Whether an operand is transposed.
    pub enum BlasTransposeProto = "xla.BlasTransposeProto" {
        BLAS_NO_TRANSPOSE = 0,
        BLAS_TRANSPOSE = 1,
        BLAS_CONJUGATE_TRANSPOSE = 2,
    }

    /// The type in which a product is computed.
    pub enum BlasComputationTypeProto = "xla.BlasComputationTypeProto" {
        BLAS_COMPUTATION_TYPE_UNSET = 0,
        BLAS_COMPUTATION_TYPE_F16 = 1,
        BLAS_COMPUTATION_TYPE_F32 = 2,
        BLAS_COMPUTATION_TYPE_F64 = 3,
        BLAS_COMPUTATION_TYPE_I32 = 4,
        BLAS_COMPUTATION_TYPE_F16_AS_F32 = 5,
        BLAS_COMPUTATION_TYPE_BF16_AS_F32 = 6,
        BLAS_COMPUTATION_TYPE_TF32_AS_F32 = 7,
    }

    /// A step that solves a triangular system.
    pub struct TriangularSolveThunkProto = "xla.gpu.TriangularSolveThunkProto" {
        1 options: TriangularSolveOptions,
        2 a_buffer: ShapedSliceProto,
        3 b_buffer: ShapedSliceProto,
        4 temp_buffer: ShapedSliceProto,
    }

    /// A step that computes a Fourier transform.
    pub struct FftThunkProto = "xla.gpu.FftThunkProto" {
        1 fft_type: enum FftType,
        2 fft_length: repeated int64,
        3 input_buffer: BufferAllocationSliceProto,
        4 output_buffer: BufferAllocationSliceProto,
        5 input_shape: ShapeProto,
        6 output_shape: ShapeProto,
    }

    /// A step that finds the `k` largest values of each row.
    pub struct SelectKThunkProto = "xla.gpu.SelectKThunkProto" {
        1 args: repeated BufferAllocationSliceProto,
        3 batch_size: uint32,
        4 num_elements: uint32,
        5 k: uint32,
        6 dtype: enum PrimitiveType,
    }
}
