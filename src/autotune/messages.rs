//! The message declarations.

use crate::message;
use crate::well_known::{Any, Duration, UInt64Value};

message! {
    /// The autotuner's choices, saved so that a later compilation can reuse them.
    pub struct AutotuneResults = "xla.AutotuneResults" {
        1 version: int32,
        4 results: repeated autotune_results::Entry,
    } nested {
        /// The choice made for one instruction on one kind of device.
        pub struct Entry = "xla.AutotuneResults.Entry" {
            1 device: string,
            2 hlo: string,
            3 result: AutotuneResult,
            4 version: int32,
        }
    }

    /// One candidate implementation of an operation, and how it fared.
    pub struct AutotuneResult = "xla.AutotuneResult" {
        oneof key {
            5 conv: autotune_result::ConvKey,
            6 gemm: autotune_result::GemmKey,
            15 cuda_conv_plan: autotune_result::CudaConvPlanKey,
            16 algorithm: AlgorithmProto,
            17 triton: autotune_result::TritonGemmKey,
            18 custom_kernel_fusion: autotune_result::CustomKernelFusionKey,
            19 other: autotune_result::BackendConfigKey,
        },
        7 failure: autotune_result::FailureResult,
        8 scratch_bytes: int64,
        9 run_time: Duration,
    } nested {
        /// Why a candidate was rejected, and what it was compared with.
        pub struct FailureResult = "xla.AutotuneResult.FailureResult" {
            1 kind: enum FailureKind,
            2 msg: string,
            oneof key {
                11 reference_conv: ConvKey,
                12 reference_gemm: GemmKey,
                14 reference_cuda_conv_plan: CudaConvPlanKey,
                15 reference_algorithm: AlgorithmProto,
            },
            13 buffer_address: int64,
        }

        /// Names a convolution algorithm.
        pub struct ConvKey = "xla.AutotuneResult.ConvKey" {
            1 algorithm: int64,
            2 tensor_ops_enabled: bool,
        }

        /// Names a matrix multiplication algorithm of a BLAS library.
        pub struct GemmKey = "xla.AutotuneResult.GemmKey" {
            1 algorithm: int64,
            2 autotune_workspace_size: int64,
            3 unfuse_fp8_output: bool,
            4 algorithm_proto: BlasLtMatmulAlgorithmProto,
        }

        /// Names a cuDNN execution plan for a convolution.
        pub struct CudaConvPlanKey = "xla.AutotuneResult.CudaConvPlanKey" {
            1 exec_plan_id: string,
        }

        /// The tiling and launch settings of a Triton matrix multiplication.
        pub struct TritonGemmKey = "xla.AutotuneResult.TritonGemmKey" {
            1 block_m: int64,
            2 block_n: int64,
            3 block_k: int64,
            4 split_k: int64,
            5 num_stages: int64,
            6 num_warps: int64,
            7 num_ctas: int64,
            8 is_tma_allowed: bool,
            9 is_warp_specialization_allowed: bool,
            10 waves_per_eu: int64,
            11 group_size: int64,
            12 mfma_size: int64,
            13 kpack: int64,
        }

        /// Names one of the kernels that implement a custom fusion.
        pub struct CustomKernelFusionKey = "xla.AutotuneResult.CustomKernelFusionKey" {
            1 kernel_index: int64,
        }

        /// Names any other backend, with its own settings.
        pub struct BackendConfigKey = "xla.AutotuneResult.BackendConfigKey" {
            1 name: string,
            2 config: Any,
        }

        /// The reasons for rejecting a candidate.
        pub enum FailureKind = "xla.AutotuneResult.FailureKind" {
            UNKNOWN = 0,
            REDZONE_MODIFIED = 1,
            WRONG_RESULT = 2,
            DISQUALIFIED = 3,
        }
    }

    /// A cuBLASLt matrix multiplication algorithm and its settings.
    pub struct CublasLtMatmulAlgorithmProto = "stream_executor.cuda.CublasLtMatmulAlgorithmProto" {
        1 algo_id: int32,
        2 tile_id: int32,
        3 split_k: int32,
        4 reduction_scheme: int32,
        5 cta_swizzling: int32,
        6 custom_option: int32,
        7 stages_id: int32,
        8 inner_shape_id: int32,
        9 cluster_shape_id: int32,
        10 numerical_impl_flags: int64,
    }

    /// A matrix multiplication algorithm of a BLASLt library, with the library's version.
    pub struct BlasLtMatmulAlgorithmProto = "stream_executor.gpu.BlasLtMatmulAlgorithmProto" {
        1 library_version: int64,
        oneof algorithm {
            2 cublaslt: CublasLtMatmulAlgorithmProto,
        },
    }

    /// An algorithm of a DNN library such as cuDNN, with its tuning knobs.
    pub struct AlgorithmProto = "stream_executor.dnn.AlgorithmProto" {
        1 algo_id: int64,
        2 math_type: enum algorithm_proto::MathType,
        4 tuning_knobs: map<int64, int64>,
        5 is_cudnn_frontend: bool,
        6 workspace_size: UInt64Value,
    } nested {
        /// Whether an algorithm uses tensor cores.
        pub enum MathType = "stream_executor.dnn.AlgorithmProto.MathType" {
            DEFAULT_MATH = 0,
            TENSOR_OP_MATH = 1,
        }
    }

    /// The libraries and code generators among which the autotuner chooses.
    pub enum Backend = "xla.autotuner.Backend" {
        UNSPECIFIED_BACKEND = 0,
        CUDNN | AUTOTUNE_BACKEND_CUDNN = 1,
        TRITON | AUTOTUNE_BACKEND_TRITON = 2,
        CUBLAS | AUTOTUNE_BACKEND_CUBLAS = 3 [retired = "0.10.1"],
        CUBLASLT | AUTOTUNE_BACKEND_CUBLASLT = 4,
        ROCBLAS | AUTOTUNE_BACKEND_ROCBLAS = 5 [retired = "0.10.1"],
        HIPBLASLT | AUTOTUNE_BACKEND_HIPBLASLT = 6,
        MIOPEN | AUTOTUNE_BACKEND_MIOPEN = 7,
        CUSTOM_KERNEL = 8,
        BLOCK_LEVEL_EMITTER = 9,
        NATIVE_EMITTER = 10,
        LLVM_KERNEL_EMITTER = 11,
        CUBLAS_FISSION = 12 [retired = "0.10.1"],
        CUBLASLT_FISSION = 13,
        CUSTOM_KERNEL_FISSION = 14,
        ROCBLAS_FISSION = 15 [retired = "0.10.1"],
        HIPBLASLT_FISSION = 16,
        YNNPACK = 17,
        BLOCK_LEVEL_EMITTER_CPU = 18,
        TENSOR_IR = 19,
        CUDNN_FISSION = 20,
        /// It was number 0, which now means something else. See [`crate::release`].
        AUTOTUNE_BACKEND_ALL = 100 [retired = "0.9.0"],
    }
}
