//! The steps that exchange data among devices.

use super::{BoolOptional, ResourceOptional, ShapeBufferAllocationSliceProto};
use crate::data::ReplicaGroup;
use crate::message;

message! {
    /// A step that exchanges data among devices.
    pub struct CollectiveThunkProto = "xla.cpu.CollectiveThunkProto" {
        1 op_params: OpParamsProto,
        2 op_buffers: OpBuffersProto,
        3 op_resources: OpResourcesProto,
        oneof r#impl {
            4 all_gather_thunk: AllGatherThunkProto,
            5 all_reduce_thunk: AllReduceThunkProto,
            6 all_to_all_thunk: AllToAllThunkProto,
            7 reduce_scatter_thunk: ReduceScatterThunkProto,
            8 collective_permute_thunk: CollectivePermuteThunkProto,
        },
    }

    /// The identity and the participants of a collective.
    pub struct OpParamsProto = "xla.cpu.OpParamsProto" {
        1 op_id: int64,
        2 has_channel_id: bool,
        3 use_global_device_ids: BoolOptional,
        4 replica_group: repeated ReplicaGroup,
    }

    /// The buffers that a collective reads and writes.
    pub struct OpBuffersProto = "xla.cpu.OpBuffersProto" {
        1 source_shapes_buffer_slices: repeated ShapeBufferAllocationSliceProto,
        2 destination_shapes_buffer_slices: repeated ShapeBufferAllocationSliceProto,
    }

    /// The communicator that a collective uses.
    pub struct OpResourcesProto = "xla.cpu.OpResourcesProto" {
        1 communicator_resource: ResourceOptional,
    }

    /// Marks a collective as an all-gather.
    pub struct AllGatherThunkProto = "xla.cpu.AllGatherThunkProto" {}

    /// The settings of an all-reduce.
    pub struct AllReduceThunkProto = "xla.cpu.AllReduceThunkProto" {
        1 reduction_kind: string,
        2 single_replica: bool,
    }

    /// Marks a collective as an all-to-all.
    pub struct AllToAllThunkProto = "xla.cpu.AllToAllThunkProto" {}

    /// The settings of a reduce-scatter.
    pub struct ReduceScatterThunkProto = "xla.cpu.ReduceScatterThunkProto" {
        1 reduction_kind: string,
    }

    /// The routes of a collective permute.
    pub struct CollectivePermuteThunkProto = "xla.cpu.CollectivePermuteThunkProto" {
        1 source_target_pairs: repeated collective_permute_thunk_proto::SourceTargetPairProto,
    } nested {
        /// One sender and its receiver.
        pub struct SourceTargetPairProto =
            "xla.cpu.CollectivePermuteThunkProto.SourceTargetPairProto"
        {
            1 source: int64,
            2 target: int64,
        }
    }
}
