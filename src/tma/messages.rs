//! The message declarations.

use crate::message;

message! {
    /// The TMA descriptors of one GPU kernel.
    pub struct TmaMetadataProto = "stream_executor.gpu.TmaMetadataProto" {
        /// The descriptor of each argument that has one, by the argument's index.
        1 arg_index_to_tma_info: map<int64, TmaDescriptorProto>,
    }

    /// How NVIDIA's Tensor Memory Accelerator copies boxes of one tensor to and from shared memory.
    ///
    /// In every list, index 0 is the dimension that varies fastest.
    pub struct TmaDescriptorProto = "stream_executor.gpu.TmaDescriptorProto" {
        /// Bytes in one element: 1, 2, 4 or 8.
        1 element_size: int64,
        /// The tensor's extent along each of its 1 to 5 dimensions, in elements.
        2 global_dims: repeated int64,
        /// Entry `i` is the step along dimension `i + 1`, in bytes.
        3 global_strides: repeated int64,
        /// The extent of one copied box along each dimension, in elements.
        4 box_dims: repeated int32,
        /// The step between copied elements along each dimension, in elements.
        5 element_strides: repeated int32,
        /// The tensor's interleaved layout, if it has one.
        6 interleave: enum tma_descriptor_proto::TmaInterleave,
        /// How a box is spread over the banks of shared memory.
        7 swizzle: enum tma_descriptor_proto::TmaSwizzle,
        /// How much the L2 cache fetches at a time.
        8 l2_promotion: enum tma_descriptor_proto::TmaL2Promotion,
        /// What an element outside the tensor reads as.
        9 float_oob_fill: enum tma_descriptor_proto::TmaFloatOobFill,
    } nested {
        /// The interleaved layouts of a tensor in global memory.
        pub enum TmaInterleave = "stream_executor.gpu.TmaDescriptorProto.TmaInterleave" {
            /// Not interleaved.
            INTERLEAVE_NONE = 0,
            /// Interleaved in units of 16 bytes.
            INTERLEAVE_BYTES16 = 1,
            /// Interleaved in units of 32 bytes. Needs the 32-byte swizzle.
            INTERLEAVE_BYTES32 = 2,
        }

        /// The patterns in which a box is spread over the banks of shared memory.
        pub enum TmaSwizzle = "stream_executor.gpu.TmaDescriptorProto.TmaSwizzle" {
            /// Stored in order.
            SWIZZLE_NONE = 0,
            /// Shuffled within spans of 32 bytes.
            SWIZZLE_BYTES32 = 1,
            /// Shuffled within spans of 64 bytes.
            SWIZZLE_BYTES64 = 2,
            /// Shuffled within spans of 128 bytes.
            SWIZZLE_BYTES128 = 3,
        }

        /// The sizes in which the L2 cache fetches from global memory.
        pub enum TmaL2Promotion = "stream_executor.gpu.TmaDescriptorProto.TmaL2Promotion" {
            /// Fetches are not widened.
            L2_PROMOTION_NONE = 0,
            /// 64 bytes at a time.
            L2_PROMOTION_BYTES64 = 1,
            /// 128 bytes at a time.
            L2_PROMOTION_BYTES128 = 2,
            /// 256 bytes at a time.
            L2_PROMOTION_BYTES256 = 3,
        }

        /// What a floating-point element outside the tensor reads as.
        pub enum TmaFloatOobFill = "stream_executor.gpu.TmaDescriptorProto.TmaFloatOobFill" {
            /// Zero.
            FLOAT_OOB_FILL_NONE = 0,
            /// A special NaN.
            FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA = 1,
        }
    }
}
