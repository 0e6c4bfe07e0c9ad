//! The steps of a compiled program, and those that hold other steps.

use super::{
    AllGatherThunkProto, AllReduceThunkProto, AllToAllThunkProto, CollectiveBroadcastThunkProto,
    CollectiveGroupThunkProto, CollectiveKernelThunkProto, CollectivePermuteThunkProto,
    CollectiveReduceThunkProto, ConvolutionReorderThunkProto, ConvolutionThunkProto,
    CopyThunkProto, CublasLtMatmulThunkProto, CudnnThunkProto, CustomCallThunkProto,
    CustomKernelThunkProto, DeviceToDeviceCopyThunkProto, DeviceToHostCopyThunkProto,
    DynamicSliceFusionThunkProto, DynamicSliceThunkProto, FftThunkProto, GemmThunkProto,
    HostExecuteDoneThunkProto, HostExecuteStartThunkProto, HostRecvDoneThunkProto,
    HostRecvThunkProto, HostSendDoneThunkProto, HostSendThunkProto, HostToDeviceCopyThunkProto,
    InfeedThunkProto, KernelThunkProto, Memset32BitValueThunkProto, MemzeroThunkProto,
    NormThunkProto, OutfeedThunkProto, PartitionIdThunkProto, RaggedAllToAllThunkProto,
    RecvThunkProto, ReduceScatterThunkProto, ReplicaIdThunkProto, RngGetAndUpdateStateThunkProto,
    RngSeedThunkProto, SelectKThunkProto, SendThunkProto, TriangularSolveThunkProto,
};
use crate::cpu::{BufferAllocationSliceProto, ShapedSliceProto};
use crate::message;

message! {
    /// One step of a compiled GPU program.
    pub struct ThunkProto = "xla.gpu.ThunkProto" {
        1 thunk_info: ThunkInfoProto,
        oneof r#impl {
            2 sequential_thunk: SequentialThunkProto,
            3 copy_thunk: CopyThunkProto,
            4 device_to_host_copy_thunk: DeviceToHostCopyThunkProto,
            5 host_to_device_copy_thunk: HostToDeviceCopyThunkProto,
            6 conditional_thunk: ConditionalThunkProto,
            7 while_thunk: WhileThunkProto,
            8 kernel_thunk: KernelThunkProto,
            9 gemm_thunk: GemmThunkProto,
            11 triangular_solve_thunk: TriangularSolveThunkProto,
            12 replica_id_thunk: ReplicaIdThunkProto,
            13 device_to_device_copy_thunk: DeviceToDeviceCopyThunkProto,
            14 partition_id_thunk: PartitionIdThunkProto,
            15 cudnn_thunk: CudnnThunkProto,
            16 host_execute_start_thunk: HostExecuteStartThunkProto,
            17 host_execute_done_thunk: HostExecuteDoneThunkProto,
            18 dynamic_slice_thunk: DynamicSliceThunkProto [retired = "0.11.0"],
            19 memzero_thunk: MemzeroThunkProto,
            20 select_k_thunk: SelectKThunkProto,
            21 infeed_thunk: InfeedThunkProto,
            22 cublas_lt_matmul_thunk: CublasLtMatmulThunkProto,
            23 outfeed_thunk: OutfeedThunkProto,
            24 norm_thunk: NormThunkProto,
            25 convolution_thunk: ConvolutionThunkProto,
            26 convolution_reorder_thunk: ConvolutionReorderThunkProto,
            27 fft_thunk: FftThunkProto,
            28 memset32bit_value_thunk: Memset32BitValueThunkProto,
            30 custom_call_thunk: CustomCallThunkProto,
            32 host_send_thunk: HostSendThunkProto,
            33 host_send_done_thunk: HostSendDoneThunkProto,
            34 host_recv_thunk: HostRecvThunkProto,
            35 host_recv_done_thunk: HostRecvDoneThunkProto,
            36 custom_kernel_thunk: CustomKernelThunkProto,
            38 all_gather_thunk: AllGatherThunkProto,
            39 all_reduce_thunk: AllReduceThunkProto,
            40 reduce_scatter_thunk: ReduceScatterThunkProto,
            41 all_to_all_thunk: AllToAllThunkProto,
            42 ragged_all_to_all_thunk: RaggedAllToAllThunkProto,
            43 collective_permute_thunk: CollectivePermuteThunkProto,
            44 send_thunk: SendThunkProto,
            45 recv_thunk: RecvThunkProto,
            46 collective_broadcast_thunk: CollectiveBroadcastThunkProto,
            47 collective_group_thunk: CollectiveGroupThunkProto,
            57 async_start_thunk: AsyncStartThunkProto,
            58 async_done_thunk: AsyncDoneThunkProto,
            59 collective_kernel_thunk: CollectiveKernelThunkProto,
            60 dynamic_slice_fusion_thunk: DynamicSliceFusionThunkProto,
            61 rng_seed_thunk: RngSeedThunkProto,
            62 collective_reduce_thunk: CollectiveReduceThunkProto,
            63 rng_get_and_update_state_thunk: RngGetAndUpdateStateThunkProto,
        },
    }

    /// The identity of a step, and its name in a profile.
    pub struct ThunkInfoProto = "xla.gpu.ThunkInfoProto" {
        1 profile_annotation: string,
        3 thunk_id: int64,
        4 concurrent_region_id: optional int64,
    }

    /// Steps, in order.
    pub struct ThunkSequenceProto = "xla.gpu.ThunkSequenceProto" {
        1 thunks: repeated ThunkProto,
    }

    /// A step that runs other steps in order.
    pub struct SequentialThunkProto = "xla.gpu.SequentialThunkProto" {
        1 thunks: repeated ThunkProto,
    }

    /// A step that runs one of several branches.
    pub struct ConditionalThunkProto = "xla.gpu.ConditionalThunkProto" {
        1 branch_index_buffer: ShapedSliceProto,
        2 branch_thunks: repeated ThunkSequenceProto,
    }

    /// A step that repeats a body while a condition holds.
    pub struct WhileThunkProto = "xla.gpu.WhileThunkProto" {
        1 condition_result_buffer_index: BufferAllocationSliceProto,
        2 condition_thunk_sequence: ThunkSequenceProto,
        3 body_thunk_sequence: ThunkSequenceProto,
        4 trip_count: optional int64,
    }

    /// A step that starts other steps on another stream.
    pub struct AsyncStartThunkProto = "xla.gpu.AsyncStartThunkProto" {
        1 async_execution_id: uint64,
        3 thunks: ThunkSequenceProto,
        oneof execution_stream_id {
            4 computation_stream_id: uint64,
            5 communication_stream_id: uint64,
            6 memcpy_stream_id: uint64,
            7 locality_domain_stream_id: uint64,
        },
    }

    /// A step that waits for those that an asynchronous start began.
    pub struct AsyncDoneThunkProto = "xla.gpu.AsyncDoneThunkProto" {
        1 async_execution_id: uint64,
    }

    /// The kinds of step.
    pub enum ThunkKindProto = "xla.gpu.ThunkKindProto" {
        THUNK_KIND_UNSPECIFIED = 0,
        THUNK_KIND_ALL_GATHER = 1,
        THUNK_KIND_ALL_REDUCE = 4,
        THUNK_KIND_ALL_TO_ALL = 7,
        THUNK_KIND_BUFFERS_DEBUG_CHECKSUM = 10,
        THUNK_KIND_BUFFERS_DEBUG_FLOAT_CHECK = 11,
        THUNK_KIND_COLLECTIVE_BROADCAST = 12,
        THUNK_KIND_COLLECTIVE_KERNEL = 15,
        THUNK_KIND_COLLECTIVE_METADATA = 16,
        THUNK_KIND_COLLECTIVE_PERMUTE = 17,
        THUNK_KIND_COMMAND_BUFFER = 20,
        THUNK_KIND_CONDITIONAL = 21,
        THUNK_KIND_CONVOLUTION = 22,
        THUNK_KIND_CONVOLUTION_REORDER = 23,
        THUNK_KIND_COPY = 24,
        THUNK_KIND_CU_DNN = 26,
        THUNK_KIND_CUBLAS_LT_MATMUL = 28,
        THUNK_KIND_CUSTOM_CALL = 29,
        THUNK_KIND_CUSTOM_KERNEL = 30,
        THUNK_KIND_DYNAMIC_SLICE = 31 [retired = "0.11.0"],
        THUNK_KIND_FFT = 32,
        THUNK_KIND_GEMM = 33,
        THUNK_KIND_GROUP = 34,
        THUNK_KIND_HOST_EXECUTE_DONE = 36,
        THUNK_KIND_HOST_EXECUTE_START = 37,
        THUNK_KIND_HOST_RECV = 38,
        THUNK_KIND_HOST_RECV_DONE = 39,
        THUNK_KIND_HOST_SEND = 40,
        THUNK_KIND_HOST_SEND_DONE = 41,
        THUNK_KIND_INFEED = 42,
        THUNK_KIND_KERNEL = 43,
        THUNK_KIND_MEMSET32_BIT_VALUE = 44,
        THUNK_KIND_MEMZERO = 45,
        THUNK_KIND_NORM = 46,
        THUNK_KIND_OUTFEED = 56,
        THUNK_KIND_PARTITION_ID = 57,
        THUNK_KIND_RAGGED_ALL_TO_ALL = 58,
        THUNK_KIND_RECV = 61,
        THUNK_KIND_REDUCE_SCATTER = 63,
        THUNK_KIND_REPLICA_ID = 66,
        THUNK_KIND_SELECT_K = 67 [retired = "0.11.1"],
        THUNK_KIND_SEND = 68,
        THUNK_KIND_SEQUENTIAL = 70,
        THUNK_KIND_TRIANGULAR_SOLVE = 71,
        THUNK_KIND_WHILE = 73,
        THUNK_KIND_ASYNC_DONE = 74,
        THUNK_KIND_ASYNC_START = 75,
        THUNK_KIND_DYNAMIC_SLICE_FUSION = 77,
        THUNK_KIND_RNG_SEED = 78,
        THUNK_KIND_COLLECTIVE_REDUCE = 79,
        THUNK_KIND_RNG_GET_AND_UPDATE_STATE = 80,
    }
}
