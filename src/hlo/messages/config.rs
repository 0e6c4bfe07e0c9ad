//! The settings with which a module is compiled.

use super::HloModuleProto;
use crate::compile::{DebugOptions, execution_options};
use crate::data::{DeviceAssignmentProto, OpSharding, ProgramShapeProto, precision_config};
use crate::message;

message! {
    /// A module with the settings that it is compiled with.
    pub struct HloModuleProtoWithConfig = "xla.HloModuleProtoWithConfig" {
        /// The program.
        1 hlo_module: HloModuleProto,
        /// The settings.
        2 config: HloModuleConfigProto,
    }

    /// The settings with which one module is compiled.
    pub struct HloModuleConfigProto = "xla.HloModuleConfigProto" {
        1 entry_computation_layout: ProgramShapeProto,
        2 seed: uint64,
        3 launch_id: int32,
        4 replica_count: int64,
        5 num_partitions: int64,
        6 param_requires_broadcast_via_collectives: repeated bool,
        7 use_spmd_partitioning: bool,
        8 use_auto_spmd_partitioning: bool,
        9 auto_spmd_partitioning_mesh_shape: repeated int64,
        10 auto_spmd_partitioning_mesh_ids: repeated int64,
        11 deduplicate_hlo: bool,
        12 intra_op_parallelism_threads: int64,
        13 device_type: string,
        14 debug_options: DebugOptions,
        15 static_device_assignment: DeviceAssignmentProto,
        16 shardable_value_update_pairs: repeated ShardableValueUpdatePairProto,
        17 alias_passthrough_params: bool,
        18 content_aware_computation_sorting: bool,
        19 fusion_config_collection: enum hlo_module_config_proto::FusionConfigCollection,
        20 fusion_config: repeated hlo_module_config_proto::BoolList,
        21 dot_config: map<string, hlo_module_config_proto::Int64List>,
        22 layout_config: repeated hlo_module_config_proto::Int64ListList,
        23 memory_space_assignment_config: repeated uint64,
        24 phase_ordering_config: repeated hlo_module_config_proto::BoolList,
        25 phase_index: int32,
        27 allow_spmd_sharding_propagation_to_output: repeated bool,
        28 analysis_allowance_map: map<string, int64>,
        29 matrix_unit_operand_precision: enum precision_config::Precision,
        30 allow_separate_sharding_programs: bool,
        31 fdo_profile: bytes,
        32 device_memory_size: int64,
        33 allow_spmd_sharding_propagation_to_parameters: repeated bool,
        34 use_shardy_partitioner: bool,
        35 pre_simulation_device_assignment: DeviceAssignmentProto,
        36 exec_time_optimization_effort: float,
        37 memory_fitting_effort: float,
        38 sharding_config: ShardingConfigProto,
        39 optimization_level: enum execution_options::EffortLevel,
        40 memory_fitting_level: enum execution_options::EffortLevel,
        41 schedule_config: ScheduleConfigProto,
        42 partition_size: int64,
        43 page_size_kib: int64,
    } nested {
        /// A list of flags.
        pub struct BoolList = "xla.HloModuleConfigProto.BoolList" {
            1 vals: repeated bool,
        }

        /// A list of integers.
        pub struct Int64List = "xla.HloModuleConfigProto.Int64List" {
            1 vals: repeated int64,
        }

        /// A list of lists of integers.
        pub struct Int64ListList = "xla.HloModuleConfigProto.Int64ListList" {
            1 lists: repeated Int64List,
        }

        /// Whether fusion decisions are recorded, and for edges or for nodes.
        pub enum FusionConfigCollection = "xla.HloModuleConfigProto.FusionConfigCollection" {
            OFF = 0,
            PER_EDGE = 1,
            PER_NODE = 2,
        }
    }

    /// A part of a parameter, and the part of the output that is its updated value.
    pub struct ShardableValueUpdatePairProto = "xla.ShardableValueUpdatePairProto" {
        1 input_parameter_number: int64,
        2 parameter_shape_index: repeated int64,
        3 output_shape_index: repeated int64,
    }

    /// The sharding of one instruction, and of those nested in it.
    pub struct NodeShardingConfigProto = "xla.NodeShardingConfigProto" {
        1 sharding: OpSharding,
        2 nodes: repeated NodeShardingConfigProto,
    }

    /// The shardings chosen for a module's instructions.
    pub struct ShardingConfigProto = "xla.ShardingConfigProto" {
        1 nodes: repeated NodeShardingConfigProto,
    }

    /// An order chosen for a module's instructions.
    pub struct ScheduleConfigProto = "xla.ScheduleConfigProto" {
        1 sequence: repeated schedule_config_proto::Instruction,
    } nested {
        /// An instruction, by name.
        pub struct Instruction = "xla.ScheduleConfigProto.Instruction" {
            1 name: string,
        }
    }
}
