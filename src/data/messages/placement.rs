//! Which devices hold a value or take part in an operation.

use super::{OpMetadata, ShapeProto};
use crate::message;

message! {
    /// The device on which each replica of each computation, or partition, runs.
    pub struct DeviceAssignmentProto = "xla.DeviceAssignmentProto" {
        /// How many replicas there are.
        1 replica_count: int32,
        /// How many computations each replica has.
        2 computation_count: int32,
        /// One list of devices for each computation.
        3 computation_devices: repeated device_assignment_proto::ComputationDevice,
    } nested {
        /// The devices on which one computation runs.
        pub struct ComputationDevice = "xla.DeviceAssignmentProto.ComputationDevice" {
            /// The device of each replica.
            1 replica_device_ids: repeated int64,
        }
    }

    /// How a value is spread over devices.
    pub struct OpSharding = "xla.OpSharding" {
        /// The kind of sharding, which says which other fields apply.
        1 r#type: enum op_sharding::Type,
        2 tile_shape: ShapeProto,
        /// How many tiles each dimension is cut into.
        3 tile_assignment_dimensions: repeated int64,
        /// The device of each tile, unless the two `iota` fields give them.
        4 tile_assignment_devices: repeated int64,
        /// The sharding of each leaf of a tuple.
        5 tuple_shardings: repeated OpSharding,
        /// Whether the last tile dimension counts copies, not pieces.
        6 replicate_on_last_tile_dim: bool,
        7 metadata: repeated OpMetadata,
        /// What each trailing tile dimension that is not the array's stands for.
        8 last_tile_dims: repeated enum op_sharding::Type,
        /// The shape that the device ids are put in before they are transposed.
        9 iota_reshape_dims: repeated int64,
        /// The transpose that then gives the devices' order.
        10 iota_transpose_perm: repeated int32,
        11 is_shard_group: bool,
        12 shard_group_id: int64,
        13 shard_group_type: enum op_sharding::ShardGroupType,
        14 named_sharding: optional NamedShardingProto,
    } nested {
        /// The kinds of sharding.
        pub enum Type = "xla.OpSharding.Type" {
            /// Every device holds the whole value.
            REPLICATED = 0,
            /// One device holds the whole value.
            MAXIMAL = 1,
            /// Each leaf of a tuple has its own sharding.
            TUPLE = 2,
            /// The value is cut into tiles.
            OTHER = 3,
            /// The program is already written for a single shard.
            MANUAL = 4,
            /// Left for the compiler to choose.
            UNKNOWN = 5,
            /// Every device holds a partial result.
            UNREDUCED = 6,
        }

        /// Whether a group of instructions must, or only should, be sharded alike.
        pub enum ShardGroupType = "xla.OpSharding.ShardGroupType" {
            AS = 0,
            LIKE = 1,
        }
    }

    /// Devices arranged along named axes.
    pub struct MeshProto = "xla.MeshProto" {
        1 axes: repeated mesh_proto::MeshAxis,
        2 device_ids: repeated int64,
        3 iota_transform: optional mesh_proto::IotaTransform,
    } nested {
        /// The name and extent of one axis of a mesh.
        pub struct MeshAxis = "xla.MeshProto.MeshAxis" {
            1 name: string,
            2 size: int64,
        }

        /// An order of devices, given as a reshape and a transpose of 0, 1, 2 and so on.
        pub struct IotaTransform = "xla.MeshProto.IotaTransform" {
            1 reshape_dims: repeated int64,
            2 transpose_perm: repeated int64,
        }
    }

    /// One axis of a mesh, or a factor of one.
    pub struct AxisRefProto = "xla.AxisRefProto" {
        1 mesh_axis_index | axis_index: int64,
        2 sub_axis_info: optional axis_ref_proto::SubAxis,
    } nested {
        /// A factor of an axis: its size, and the product of the factors before it.
        pub struct SubAxis = "xla.AxisRefProto.SubAxis" {
            1 pre_size: int64,
            2 size: int64,
        }
    }

    /// How an array is split over the axes of a mesh.
    pub struct NamedShardingProto = "xla.NamedShardingProto" {
        1 tuple_shardings: repeated NamedShardingProto [retired = "0.8.0"],
        2 mesh: MeshProto,
        3 dim_shardings: repeated named_sharding_proto::DimensionSharding,
        4 replicated_axes: repeated AxisRefProto,
        5 unreduced_axes: repeated AxisRefProto,
        6 metadata: repeated OpMetadata,
        7 manual_axes: repeated AxisRefProto,
        8 reduction_op: enum named_sharding_proto::ReductionOpProto,
    } nested {
        /// The mesh axes over which one dimension is split.
        pub struct DimensionSharding = "xla.NamedShardingProto.DimensionSharding" {
            1 axes: repeated AxisRefProto,
            2 is_closed: bool,
        }

        /// The reduction that is still to be done over unreduced axes.
        pub enum ReductionOpProto = "xla.NamedShardingProto.ReductionOpProto" {
            SUM = 0,
            MAX = 1,
            MIN = 2,
        }
    }

    /// The participants in one instance of a collective.
    pub struct ReplicaGroup = "xla.ReplicaGroup" {
        1 replica_ids: repeated int64,
    }

    /// The groups of a collective, given as axes of a mesh.
    pub struct MeshAxesReplicaGroupListProto = "xla.MeshAxesReplicaGroupListProto" {
        1 mesh: MeshProto,
        2 axes: repeated AxisRefProto,
    }

    /// The groups of a collective, given as a reshape and a transpose of 0, 1, 2 and so on.
    pub struct IotaReplicaGroupListProto = "xla.IotaReplicaGroupListProto" {
        1 num_replica_groups: int64,
        2 num_devices_per_group: int64,
        3 iota_reshape_dims: repeated int64,
        4 iota_transpose_perm: repeated int32,
    }

    /// The groups of a collective, listed in full.
    pub struct CollectiveDeviceListProto = "xla.CollectiveDeviceListProto" {
        1 replica_groups: repeated ReplicaGroup,
        2 iota_replica_group_list: IotaReplicaGroupListProto [retired = "0.9.0"],
    }

    /// One sender and its receiver in a collective permute.
    pub struct SourceTarget = "xla.SourceTarget" {
        1 source: int64,
        2 target: int64,
    }

    /// Which leaves of a parameter are the same on every replica.
    pub struct ParameterReplication = "xla.ParameterReplication" {
        1 replicated_at_leaf_buffers: repeated bool,
    }
}
