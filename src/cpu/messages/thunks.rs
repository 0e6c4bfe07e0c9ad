//! The steps of a compiled program.

use super::{
    BufferAllocationSliceProto, CollectiveThunkProto, OneDnnCustomCallProto, ShapedSliceProto,
    XnnFusionThunkProto, YnnFusionThunkProto,
};
use crate::data::{ConvolutionDimensionNumbers, DotDimensionNumbers, ShapeProto, Window};
use crate::hlo::CustomCallApiVersion;
use crate::message;

message! {
    /// The steps of a compiled CPU computation, in order.
    pub struct ThunkSequenceProto = "xla.cpu.ThunkSequenceProto" {
        1 thunks: repeated ThunkProto,
        2 thunk_resources: repeated thunk_sequence_proto::ResourceUsersProto,
    } nested {
        /// A resource and the steps that use it.
        pub struct ResourceUsersProto = "xla.cpu.ThunkSequenceProto.ResourceUsersProto" {
            1 thunk_indices: repeated int64,
            2 resource: ResourceProto,
        }
    }

    /// One step of a compiled CPU program.
    pub struct ThunkProto = "xla.cpu.ThunkProto" {
        1 kind: string,
        2 info: InfoProto,
        oneof r#impl {
            3 call_thunk: CallThunkProto,
            4 conditional_thunk: ConditionalThunkProto,
            5 sort_thunk: SortThunkProto,
            6 xnn_fusion_thunk: XnnFusionThunkProto,
            7 dot_thunk: DotThunkProto,
            8 rng_get_and_update_state_thunk: RngGetAndUpdateStateThunkProto,
            9 top_k_thunk: TopKThunkProto,
            10 while_thunk: WhileThunkProto,
            11 kernel_thunk: KernelThunkProto,
            12 copy_thunk: CopyThunkProto,
            13 fft_thunk: FftThunkProto,
            14 infeed_thunk: InfeedThunkProto,
            15 outfeed_thunk: OutfeedThunkProto,
            16 custom_call_thunk: CustomCallThunkProto,
            17 convolution_thunk: ConvolutionThunkProto,
            18 collective_thunk: CollectiveThunkProto,
            19 partition_id_thunk: PartitionIdThunkProto,
            20 replica_id_thunk: ReplicaIdThunkProto,
            21 ynn_fusion_thunk: YnnFusionThunkProto,
            22 rng_seed_thunk: RngSeedThunkProto,
            23 onednn_custom_call_thunk: OneDnnCustomCallProto,
        },
    }

    /// Something other than memory whose users must run in order.
    pub struct ResourceProto = "xla.cpu.ResourceProto" {
        1 kind: enum resource_proto::Kind,
    } nested {
        /// The kinds of resource.
        pub enum Kind = "xla.cpu.ResourceProto.Kind" {
            UNKNOWN = 0,
            TOKEN = 1,
            COLLECTIVE_COMMUNICATOR = 2,
            RNG_STATE = 3,
        }
    }

    /// A `bool`, and whether it is set.
    pub struct BoolOptional = "xla.cpu.BoolOptional" {
        1 value: bool,
        2 contains_value: bool,
    }

    /// A resource, and whether it is set.
    pub struct ResourceOptional = "xla.cpu.ResourceOptional" {
        1 value: ResourceProto,
        2 contains_value: bool,
    }

    /// An `int64`, and whether it is set.
    pub struct Int64Optional = "xla.cpu.Int64Optional" {
        1 value: int64,
        2 contains_value: bool,
    }

    /// A sort direction, and whether it is set.
    pub struct SortDirectionOptional = "xla.cpu.SortDirectionOptional" {
        1 value: enum SortDirectionProto,
        2 contains_value: bool,
    }

    /// A range of a buffer, with the shape of the value in it.
    pub struct ShapeBufferAllocationSliceProto = "xla.cpu.ShapeBufferAllocationSliceProto" {
        1 shape: ShapeProto,
        2 slice: BufferAllocationSliceProto,
    }

    /// A step that runs another sequence of steps.
    pub struct CallThunkProto = "xla.cpu.CallThunkProto" {
        1 called_sequence: ThunkSequenceProto,
    }

    /// A step that runs one of several branches.
    pub struct ConditionalThunkProto = "xla.cpu.ConditionalThunkProto" {
        1 branch_sequences: repeated ThunkSequenceProto,
        2 branch_index_buffer: BufferAllocationSliceProto,
    }

    /// A step that computes a convolution.
    pub struct ConvolutionThunkProto = "xla.cpu.ConvolutionThunkProto" {
        1 dimension_numbers: ConvolutionDimensionNumbers,
        2 window: Window,
        3 feature_group_count: int64,
        4 input_buffer_shape: ShapeBufferAllocationSliceProto,
        5 kernel_buffer_shape: ShapeBufferAllocationSliceProto,
        6 output_buffer_shape: ShapeBufferAllocationSliceProto,
        7 options: convolution_thunk_proto::Options,
    } nested {
        /// How to run a convolution.
        pub struct Options = "xla.cpu.ConvolutionThunkProto.Options" {
            1 multi_threaded: bool,
        }
    }

    /// A step that sorts arrays along one dimension.
    pub struct SortThunkProto = "xla.cpu.SortThunkProto" {
        1 dimension: int64,
        2 is_stable: bool,
        3 direction: SortDirectionOptional,
        4 comparator_name: string,
        5 inputs_shapes: repeated ShapeBufferAllocationSliceProto,
    }

    /// A step that computes a dot product.
    pub struct DotThunkProto = "xla.cpu.DotThunkProto" {
        1 dot_dimensions: DotDimensionNumbers,
        2 lhs_buffer_shape: ShapeBufferAllocationSliceProto,
        3 rhs_buffer_shape: ShapeBufferAllocationSliceProto,
        4 out_buffer_shape: ShapeBufferAllocationSliceProto,
    }

    /// A step that reads the random generator's state and advances it.
    pub struct RngGetAndUpdateStateThunkProto = "xla.cpu.RngGetAndUpdateStateThunkProto" {
        1 delta: int64,
        2 state_buffer: BufferAllocationSliceProto,
    }

    /// A step that finds the `k` largest values of each row, and their indices.
    pub struct TopKThunkProto = "xla.cpu.TopKThunkProto" {
        1 batch_size: int64,
        2 input_size: int64,
        3 k: int64,
        4 values_buffer: BufferAllocationSliceProto,
        5 output_buffer: BufferAllocationSliceProto,
        6 indices_buffer: BufferAllocationSliceProto,
    }

    /// A step that repeats a body while a condition holds.
    pub struct WhileThunkProto = "xla.cpu.WhileThunkProto" {
        1 cond_sequence: ThunkSequenceProto,
        2 body_sequence: ThunkSequenceProto,
        3 trip_count: Int64Optional,
        4 cond_buffer: BufferAllocationSliceProto,
    }

    /// A step that calls a compiled kernel.
    pub struct KernelThunkProto = "xla.cpu.KernelThunkProto" {
        1 kernel_name: string,
        2 num_workgroups | thread_dim: kernel_thunk_proto::NumWorkGroups,
        3 invariant_arguments: repeated int64,
        4 min_alignment: Int64Optional,
        5 arguments_buffers: repeated ShapedSliceProto,
        6 results_buffers: repeated ShapedSliceProto,
    } nested {
        /// The grid of work groups that a kernel runs over.
        pub struct NumWorkGroups = "xla.cpu.KernelThunkProto.NumWorkGroups" {
            1 x: int64,
            2 y: int64,
            3 z: int64,
        }
    }

    /// A step that copies one buffer to another.
    pub struct CopyThunkProto = "xla.cpu.CopyThunkProto" {
        1 src_buffer_shape: ShapeBufferAllocationSliceProto,
        2 dst_buffer_shape: ShapeBufferAllocationSliceProto,
    }

    /// A step that computes a Fourier transform.
    pub struct FftThunkProto = "xla.cpu.FftThunkProto" {
        1 is_multi_thread_eigen: bool,
        2 fft_type: int32,
        3 fft_length: repeated int64,
        4 input_buffer_shape: ShapeBufferAllocationSliceProto,
        5 output_buffer_shape: ShapeBufferAllocationSliceProto,
    }

    /// A step that takes values from the host's infeed queue.
    pub struct InfeedThunkProto = "xla.cpu.InfeedThunkProto" {
        1 infeed_resources: infeed_thunk_proto::InfeedResource,
        2 infeed_buffers_shapes: repeated ShapeBufferAllocationSliceProto,
    } nested {
        /// The tokens that order an infeed among other steps.
        pub struct InfeedResource = "xla.cpu.InfeedThunkProto.InfeedResource" {
            1 consume_token: ResourceOptional,
            2 produce_token: ResourceOptional,
        }
    }

    /// A step that puts values on the host's outfeed queue.
    pub struct OutfeedThunkProto = "xla.cpu.OutfeedThunkProto" {
        1 outfeed_resources: outfeed_thunk_proto::OutfeedResource,
        2 outfeed_buffers_shapes: repeated ShapeBufferAllocationSliceProto,
    } nested {
        /// The tokens that order an outfeed among other steps.
        pub struct OutfeedResource = "xla.cpu.OutfeedThunkProto.OutfeedResource" {
            1 consume_token: ResourceOptional,
            2 produce_token: ResourceOptional,
        }
    }

    /// A step that calls a function registered by name.
    pub struct CustomCallThunkProto = "xla.cpu.CustomCallThunkProto" {
        1 api_version: enum CustomCallApiVersion,
        2 target_name: string,
        3 backend_config: string,
        4 op_buffers: custom_call_thunk_proto::OpBuffers,
    } nested {
        /// The buffers that a custom call reads and writes.
        pub struct OpBuffers = "xla.cpu.CustomCallThunkProto.OpBuffers" {
            1 arguments_shapes: repeated ShapeBufferAllocationSliceProto,
            2 results_shapes: repeated ShapeBufferAllocationSliceProto,
            3 is_tuple_result: bool,
        }
    }

    /// A step that stores the running partition's id.
    pub struct PartitionIdThunkProto = "xla.cpu.PartitionIdThunkProto" {
        1 logical_id_buffer: BufferAllocationSliceProto,
    }

    /// A step that stores the running replica's id.
    pub struct ReplicaIdThunkProto = "xla.cpu.ReplicaIdThunkProto" {
        1 logical_id_buffer: BufferAllocationSliceProto,
    }

    /// A step that stores a random seed.
    pub struct RngSeedThunkProto = "xla.cpu.RngSeedThunkProto" {
        1 dest_buffer: BufferAllocationSliceProto,
    }

    /// The instruction and module that a step came from.
    pub struct InfoProto = "xla.cpu.InfoProto" {
        1 op_name: string,
        2 module_name: string,
        3 module_id: int64,
    }

    /// The order that a sort produces.
    pub enum SortDirectionProto = "xla.cpu.SortDirectionProto" {
        UNKNOWN = 0,
        ASCENDING = 1,
        DESCENDING = 2,
    }
}
