//! One HLO operation.

use crate::data::{
    BlockScalingConfig, CholeskyOptions, CollectiveDeviceListProto, ConvolutionDimensionNumbers,
    DotDimensionNumbers, FftType, FrontendAttributes, GatherDimensionNumbers,
    IotaReplicaGroupListProto, LiteralProto, MeshAxesReplicaGroupListProto, OpMetadata, OpSharding,
    OriginalValueProto, OutputOperandAliasing, PaddingConfig, PaddingType, ParameterReplication,
    Payload, PrecisionConfig, RaggedDotDimensionNumbers, RandomAlgorithm, RandomDistribution,
    ReplicaGroup, ResultAccuracy, ScatterDimensionNumbers, ShapeProto, ShuffleMode, SourceTarget,
    SparsityConfig, SparsityDescriptor, StatisticsViz, TriangularSolveOptions, Window,
};
use crate::message;

message! {
    /// One operation of an HLO computation.
    ///
    /// Most fields are attributes that only some opcodes use.
    pub struct HloInstructionProto = "xla.HloInstructionProto" {
        /// The instruction's name, as in HLO text.
        1 name: string,
        /// The operation, spelled as in HLO text, such as `add` or `get-tuple-element`.
        2 opcode: string,
        /// The type of the result.
        3 shape: ShapeProto,
        /// Where it came from in the user's program.
        7 metadata: OpMetadata,
        /// The value of a `constant`.
        8 literal: LiteralProto,
        /// The position of a `parameter`.
        9 parameter_number: int64,
        /// The kind of a `fusion`, such as `kLoop`.
        11 fusion_kind: string,
        /// The element that a `get-tuple-element` takes.
        13 tuple_index: int64,
        /// The dimensions that a `broadcast`, `reduce`, `transpose` or the like works on.
        14 dimensions: repeated int64,
        /// The window of a convolution or a windowed reduction.
        15 window: Window,
        16 convolution_dimension_numbers: ConvolutionDimensionNumbers,
        /// The range that a `slice` takes of each dimension.
        17 slice_dimensions: repeated hlo_instruction_proto::SliceDimensions,
        18 exponent_bits: int32,
        19 mantissa_bits: int32,
        20 dynamic_slice_sizes: repeated int64,
        21 padding_config: PaddingConfig,
        22 outfeed_config: bytes,
        23 distribution: enum RandomDistribution,
        24 epsilon: float,
        25 feature_index: int64,
        /// Pairs up instructions that communicate across devices.
        26 channel_id: int64,
        27 infeed_config: bytes,
        /// The function that a `custom-call` calls.
        28 custom_call_target: string,
        29 outfeed_shape: ShapeProto,
        /// The dimensions that a `dot` contracts and batches over.
        30 dot_dimension_numbers: DotDimensionNumbers,
        31 fft_type: enum FftType,
        32 fft_length: repeated int64,
        33 gather_dimension_numbers: GatherDimensionNumbers,
        34 gather_slice_sizes: repeated int64,
        /// The number by which other instructions refer to this one.
        35 id: int64,
        /// The instructions whose results are its operands, in order.
        36 operand_ids: repeated int64,
        /// Instructions that must run first, although it does not use their results.
        37 control_predecessor_ids: repeated int64,
        /// The computations that it calls, such as the body of a fusion.
        38 called_computation_ids: repeated int64,
        /// How the result is spread over devices.
        40 sharding: OpSharding,
        /// Settings that only the backend understands.
        43 backend_config: bytes,
        45 all_reduce_id: int64,
        47 is_host_transfer: bool,
        48 scatter_dimension_numbers: ScatterDimensionNumbers,
        /// The groups of a collective, as older releases list them.
        49 replica_groups: repeated ReplicaGroup,
        50 feature_group_count: int64,
        51 precision_config: PrecisionConfig,
        /// The routes of a `collective-permute`.
        52 source_target_pairs: repeated SourceTarget,
        54 domain_entry_sharding: OpSharding [retired = "0.12.0"],
        55 domain_exit_sharding: OpSharding [retired = "0.12.0"],
        56 constrain_layout: bool,
        57 operand_shapes_with_layout: repeated ShapeProto,
        58 batch_group_count: int64,
        59 triangular_solve_options: TriangularSolveOptions,
        60 is_stable: bool,
        61 parameter_replication: ParameterReplication,
        62 cholesky_options: CholeskyOptions,
        /// The relation that a `compare` tests, such as `LT`.
        63 comparison_direction: string,
        65 custom_call_has_side_effect: bool,
        66 delta: int64,
        67 indices_are_sorted: bool,
        /// Named strings from the framework.
        68 frontend_attributes: FrontendAttributes,
        69 unique_indices: bool,
        70 rng_algorithm: enum RandomAlgorithm,
        71 use_global_device_ids: bool,
        72 comparison_type: string,
        73 is_cross_program_prefetch: bool,
        74 output_operand_aliasing: repeated OutputOperandAliasing,
        75 padding_type: enum PaddingType,
        76 custom_call_schedule: enum CustomCallSchedule,
        77 custom_call_api_version: enum CustomCallApiVersion,
        79 async_execution_thread: string,
        oneof optional_cross_program_prefetch_index {
            80 cross_program_prefetch_index: int32,
        },
        81 k: int64,
        82 statistics_viz: StatisticsViz,
        85 largest: bool,
        /// The groups of a collective, in whichever form.
        oneof replica_group_list {
            87 collective_device_list: CollectiveDeviceListProto,
            92 iota_collective_device_list: IotaReplicaGroupListProto,
            93 mesh_axes_replica_group_list: MeshAxesReplicaGroupListProto,
        },
        86 dot_sparsity: repeated SparsityDescriptor [retired = "0.7.0"],
        88 original_value: OriginalValueProto,
        89 is_composite: bool,
        90 ragged_dot_dimension_numbers: RaggedDotDimensionNumbers,
        91 result_accuracy: ResultAccuracy,
        94 is_reverse: bool,
        95 num_carries: int64,
        96 is_associative: enum TriState,
        97 conv_kind: enum ConvolutionKind,
        98 sparsity_config: SparsityConfig,
        99 backend_config_payload: Payload,
        100 has_dynamic_root: bool,
        101 block_scaling_config: BlockScalingConfig,
        102 comparison_order: string,
        103 shuffle_mode: ShuffleMode,
    } nested {
        /// The range that a slice takes of one dimension. The limit is excluded.
        pub struct SliceDimensions = "xla.HloInstructionProto.SliceDimensions" {
            1 start: int64,
            2 limit: int64,
            3 stride: int64,
        }
    }

    /// Whether a custom call should be scheduled early or late.
    pub enum CustomCallSchedule = "xla.CustomCallSchedule" {
        SCHEDULE_NONE = 0,
        SCHEDULE_LATEST = 1,
        SCHEDULE_EARLIEST = 2,
    }

    /// True, false or not said.
    pub enum TriState = "xla.TriState" {
        TRI_STATE_UNSPECIFIED = 0,
        TRI_STATE_TRUE = 1,
        TRI_STATE_FALSE = 2,
    }

    /// Whether a convolution is a forward pass or one of its gradients.
    pub enum ConvolutionKind = "xla.ConvolutionKind" {
        CONVOLUTION_KIND_UNSET = 0,
        CONVOLUTION_KIND_FPROP = 1,
        CONVOLUTION_KIND_DGRAD = 2,
        CONVOLUTION_KIND_WGRAD = 3,
    }

    /// The calling conventions of a custom call.
    pub enum CustomCallApiVersion = "xla.CustomCallApiVersion" {
        API_VERSION_UNSPECIFIED = 0,
        API_VERSION_ORIGINAL = 1,
        API_VERSION_STATUS_RETURNING = 2,
        API_VERSION_STATUS_RETURNING_UNIFIED = 3,
        API_VERSION_TYPED_FFI = 4,
    }
}
