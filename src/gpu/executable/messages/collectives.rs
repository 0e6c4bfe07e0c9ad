//! The steps that exchange data among devices.

use super::{LaunchDimensionsProto, ThunkKindProto, ThunkProto};
use crate::compile::debug_options;
use crate::cpu::ShapedSliceProto;
use crate::data::{PrimitiveType, ReplicaGroup, SourceTarget};
use crate::message;

message! {
    /// The participants and the element types of a collective.
    pub struct CollectiveConfigProto = "xla.gpu.CollectiveConfigProto" {
        1 operand_element_type: repeated enum PrimitiveType,
        2 replica_groups: repeated ReplicaGroup,
        3 group_mode: enum CollectiveOpGroupMode,
        4 use_symmetric_buffer: bool,
    }

    /// The source and the destination of one operand of a collective.
    pub struct CollectiveBufferProto = "xla.gpu.CollectiveBufferProto" {
        1 element_count: int64,
        2 source_buffer: ShapedSliceProto,
        3 destination_buffer: ShapedSliceProto,
        4 source_memory_space: int64,
        5 destination_memory_space: int64,
    }

    /// What the ids in replica groups stand for.
    pub enum CollectiveOpGroupMode = "xla.CollectiveOpGroupMode" {
        COLLECTIVE_OP_GROUP_MODE_CROSS_REPLICA = 0,
        COLLECTIVE_OP_GROUP_MODE_CROSS_PARTITION = 1,
        COLLECTIVE_OP_GROUP_MODE_CROSS_REPLICA_AND_PARTITION = 2,
        COLLECTIVE_OP_GROUP_MODE_FLATTENED_ID = 3,
    }

    /// How values from several devices are combined.
    pub enum ReductionKindProto = "xla.ReductionKindProto" {
        REDUCTION_KIND_UNSPECIFIED = 0,
        REDUCTION_KIND_SUM = 1,
        REDUCTION_KIND_PRODUCT = 2,
        REDUCTION_KIND_MIN = 3,
        REDUCTION_KIND_MAX = 4,
    }

    /// A step that gives every device the values of all.
    pub struct AllGatherThunkProto = "xla.gpu.AllGatherThunkProto" {
        2 collective_config: CollectiveConfigProto,
        3 buffers: repeated CollectiveBufferProto,
        4 collectives_mode: enum debug_options::CollectivesMode,
        5 enable_gxl: bool,
    }

    /// A step that gives every device the reduction of all values.
    pub struct AllReduceThunkProto = "xla.gpu.AllReduceThunkProto" {
        2 collective_config: CollectiveConfigProto,
        3 buffers: repeated CollectiveBufferProto,
        4 reduction_kind: enum ReductionKindProto,
        5 is_multimem_enabled: bool [retired = "0.10.2"],
        6 shmem_bytes: int32 [retired = "0.10.2"],
        7 kernel_name: string [retired = "0.10.2"],
        8 collective_kernel_enabled: bool [retired = "0.10.2"],
        9 is_async: bool [retired = "0.10.2"],
        10 launch_dimensions: LaunchDimensionsProto [retired = "0.10.2"],
        11 use_pdl: bool [retired = "0.10.2"],
        12 cubin: optional bytes [retired = "0.10.2"],
    }

    /// A step that gives each device a part of the reduction.
    pub struct ReduceScatterThunkProto = "xla.gpu.ReduceScatterThunkProto" {
        2 collective_config: CollectiveConfigProto,
        3 buffers: repeated CollectiveBufferProto,
        4 reduction_kind: enum ReductionKindProto,
    }

    /// A step that gives one device the reduction.
    pub struct CollectiveReduceThunkProto = "xla.gpu.CollectiveReduceThunkProto" {
        1 collective_config: CollectiveConfigProto,
        2 buffers: repeated CollectiveBufferProto,
        3 reduction_kind: enum ReductionKindProto,
        4 has_dynamic_root: bool,
    }

    /// A step in which each device sends a part to every other.
    pub struct AllToAllThunkProto = "xla.gpu.AllToAllThunkProto" {
        2 collective_config: CollectiveConfigProto,
        3 buffers: repeated CollectiveBufferProto,
        4 has_split_dimension: bool,
        5 p2p_memcpy_enabled: bool,
    }

    /// An all-to-all whose parts differ in size.
    pub struct RaggedAllToAllThunkProto = "xla.gpu.RaggedAllToAllThunkProto" {
        2 collective_config: CollectiveConfigProto,
        3 buffers: repeated CollectiveBufferProto,
        4 num_total_updates: int64,
        5 num_input_rows: int64,
        6 num_row_elements: int64,
        7 one_shot_kernel_enabled: bool,
        9 use_multi_gpu_barrier_with_nccl_in_one_shot_kernel: bool,
        10 fast_interconnect_slice_size_override: int64,
        11 zero_copy_in_one_shot_kernel: bool [retired = "0.10.2"],
        12 collectives_mode: enum debug_options::CollectivesMode,
        13 use_device_kernel: bool,
        14 allow_fallback_to_nccl: bool,
        15 enable_gxl: bool,
        16 fabric_cost_weight: float,
    }

    /// A step that sends values along fixed routes.
    pub struct CollectivePermuteThunkProto = "xla.gpu.CollectivePermuteThunkProto" {
        2 buffers: repeated CollectiveBufferProto,
        3 collective_config: CollectiveConfigProto,
        4 source_target_pairs: repeated SourceTarget,
        7 connected_components_enabled: bool,
        8 collectives_mode: enum debug_options::CollectivesMode,
    }

    /// A step that gives every device the value of one.
    pub struct CollectiveBroadcastThunkProto = "xla.gpu.CollectiveBroadcastThunkProto" {
        2 buffers: repeated CollectiveBufferProto,
        3 collective_config: CollectiveConfigProto,
        4 has_dynamic_root: bool,
    }

    /// A step that sends to another device.
    pub struct SendThunkProto = "xla.gpu.SendThunkProto" {
        2 buffer: CollectiveBufferProto,
        3 collective_config: CollectiveConfigProto,
        4 source_target_pairs: repeated SourceTarget,
        6 instruction_name: string,
    }

    /// A step that receives from another device.
    pub struct RecvThunkProto = "xla.gpu.RecvThunkProto" {
        2 buffer: CollectiveBufferProto,
        3 collective_config: CollectiveConfigProto,
        4 source_target_pairs: repeated SourceTarget,
        6 instruction_name: string,
    }

    /// A step that launches several collectives together.
    pub struct CollectiveGroupThunkProto = "xla.gpu.CollectiveGroupThunkProto" {
        1 thunk_kind: enum ThunkKindProto,
        2 thunks: repeated ThunkProto,
    }

    /// A collective that a generated kernel carries out.
    pub struct CollectiveKernelThunkProto = "xla.gpu.CollectiveKernelThunkProto" {
        1 collective_config: CollectiveConfigProto,
        2 reduction_kind: enum ReductionKindProto [retired = "0.10.2"],
        3 is_async: bool [retired = "0.11.0"],
        4 buffers: repeated CollectiveBufferProto,
        5 collective_kernel_enabled: bool,
        6 kernel_name: string,
        7 launch_dimensions: LaunchDimensionsProto,
        8 shmem_bytes: int32,
        9 is_multimem_enabled: bool [retired = "0.10.2"],
        10 cubin: optional bytes,
        11 use_pdl: bool,
        12 kernel_spec: CollectiveKernelSpecProto,
    }

    /// The buffers and the arguments of such a kernel.
    pub struct CollectiveKernelSpecProto = "xla.gpu.CollectiveKernelSpecProto" {
        1 input_buffer_specs: repeated IoBufferSpecProto,
        2 output_buffer_specs: repeated IoBufferSpecProto,
        3 scratch_buffers: repeated ScratchBufferSpecProto,
        4 argument_descriptors: repeated KernelArgDescriptorProto,
        5 invocation_count_increment: int32,
        6 copy_input_to_scratch: bool,
        7 device_sync_count: bool,
    }

    /// The memory that an input or an output must be in.
    pub struct IoBufferSpecProto = "xla.gpu.IoBufferSpecProto" {
        1 requires_multimem: bool,
        2 symmetric_memory_type: enum SymmetricMemoryTypeProto,
    }

    /// The size and the memory of a scratch buffer.
    pub struct ScratchBufferSpecProto = "xla.gpu.ScratchBufferSpecProto" {
        1 size_bytes: int64,
        2 requires_multimem: bool,
        3 symmetric_memory_type: enum SymmetricMemoryTypeProto,
        4 should_memzero: bool,
        5 should_double_buffer: bool,
    }

    /// What one argument of a collective kernel is.
    pub struct KernelArgDescriptorProto = "xla.gpu.KernelArgDescriptorProto" {
        1 r#type: enum KernelArgTypeProto,
        2 index: optional int32,
        3 named_type: enum KernelArgTypeProto,
    }

    /// The kinds of argument of a collective kernel.
    pub enum KernelArgTypeProto = "xla.gpu.KernelArgTypeProto" {
        KERNEL_ARG_TYPE_UNSPECIFIED = 0,
        KERNEL_ARG_TYPE_INPUT_BUFFER = 1,
        KERNEL_ARG_TYPE_OUTPUT_BUFFER = 2,
        KERNEL_ARG_TYPE_RUNTIME_RANK = 3,
        KERNEL_ARG_TYPE_INVOCATION_COUNT = 4,
        KERNEL_ARG_TYPE_SCRATCH_BUFFER = 5,
        KERNEL_ARG_TYPE_INPUT_TABLE = 6,
        KERNEL_ARG_TYPE_OUTPUT_TABLE = 7,
    }

    /// The ways in which devices reach each other's memory.
    pub enum SymmetricMemoryTypeProto = "xla.gpu.SymmetricMemoryTypeProto" {
        SYMMETRIC_MEMORY_TYPE_NONE = 0,
        SYMMETRIC_MEMORY_TYPE_LOAD_STORE_ACCESSIBLE = 1,
        SYMMETRIC_MEMORY_TYPE_XLA_RENDEZVOUS = 2,
    }
}
