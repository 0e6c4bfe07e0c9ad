//! Kernels, their code and their launches.

use super::ShapeIndexProto;
use crate::cpu::{BufferAllocationSliceProto, ShapedSliceProto};
use crate::data::ShapeProto;
use crate::message;
use crate::tma::TmaMetadataProto;

message! {
    /// A step that launches a kernel of the executable's own binary.
    pub struct KernelThunkProto = "xla.gpu.KernelThunkProto" {
        1 args: repeated BufferAllocationSliceProto,
        2 written: repeated bool,
        3 kernel_name: string,
        4 launch_dimensions: LaunchDimensionsProto,
        5 cluster_dim: ClusterDimProto,
        6 shmem_bytes: int64,
        7 tma_metadata: TmaMetadataProto,
        8 args_shape: repeated ShapeProto,
        9 zeroed_output_buffer_indices: repeated int64,
        10 use_pdl: bool,
    }

    /// A step that launches a kernel that brings its own code.
    pub struct CustomKernelThunkProto = "xla.gpu.CustomKernelThunkProto" {
        1 args: repeated ShapedSliceProto,
        2 written: repeated bool,
        3 custom_kernel: CustomKernelProto,
        4 use_pdl: bool,
        5 zeroed_output_buffer_indices: repeated int64,
        6 tma_metadata: TmaMetadataProto,
    }

    /// A kernel's code and the grid that it runs over.
    pub struct CustomKernelProto = "xla.gpu.CustomKernelProto" {
        1 name: string,
        2 kernel_spec: KernelLoaderSpecProto,
        3 block_dims: BlockDimProto,
        4 thread_dims: ThreadDimProto,
        5 cluster_dim: ClusterDimProto,
        6 shared_memory_bytes: int64,
        7 spec: GpuKernelSpecProto,
    }

    /// How a kernel is launched. It repeats the TMA metadata of its step.
    pub struct GpuKernelSpecProto = "xla.gpu.GpuKernelSpecProto" {
        1 name: string,
        2 launch_dimensions: LaunchDimensionsProto,
        3 kernel_arguments: KernelArgumentsProto,
        4 scratch_bytes: optional int64,
        5 use_pdl: bool,
        6 tma_metadata: TmaMetadataProto,
        7 cluster_dim: ClusterDimProto [retired = "0.12.1"],
    }

    /// A kernel's code, name and arguments.
    pub struct KernelLoaderSpecProto = "stream_executor.KernelLoaderSpecProto" {
        oneof payload {
            1 ptx: CudaPtxProto,
            2 cubin: CudaCubinProto,
            6 in_process_symbol: InProcessSymbolProto,
        },
        3 arity: int32,
        4 kernel_name: string,
        5 kernel_args_packing_spec: KernelArgsPackingSpecProto,
    }

    /// A kernel as PTX text.
    pub struct CudaPtxProto = "stream_executor.CudaPtxProto" {
        1 data: string,
    }

    /// A kernel as machine code.
    pub struct CudaCubinProto = "stream_executor.CudaCubinProto" {
        1 data: bytes,
    }

    /// A kernel that is linked into the runtime.
    pub struct InProcessSymbolProto = "stream_executor.InProcessSymbolProto" {
        1 persistent_name: string,
    }

    /// How to make each of a kernel's arguments.
    pub struct KernelArgsPackingSpecProto = "stream_executor.KernelArgsPackingSpecProto" {
        1 kernel_arguments: repeated KernelArgPackingSpecProto,
    }

    /// The bytes of one argument, and the addresses to put in them.
    pub struct KernelArgPackingSpecProto = "stream_executor.KernelArgPackingSpecProto" {
        1 relocations: repeated KernelArgPackingRelocationProto,
        2 data: bytes,
    }

    /// A buffer whose address goes into an argument.
    pub struct KernelArgPackingRelocationProto = "stream_executor.KernelArgPackingRelocationProto" {
        1 kind: enum kernel_arg_packing_relocation_proto::Kind,
        2 argument_index: int32,
    } nested {
        /// How an address is written.
        pub enum Kind = "stream_executor.KernelArgPackingRelocationProto.Kind" {
            KIND_UNSPECIFIED = 0,
            KIND_BITS64_ABSOLUTE = 1,
        }
    }

    /// The buffers that a kernel takes.
    pub struct KernelArgumentsProto = "xla.emitters.KernelArgumentsProto" {
        1 args: repeated KernelArgumentProto,
        2 positions: kernel_arguments_proto::ArgumentPositionsProto,
    } nested {
        /// Which arguments the operands and the results are.
        pub struct ArgumentPositionsProto =
            "xla.emitters.KernelArgumentsProto.ArgumentPositionsProto"
        {
            1 operands: repeated int64,
            2 results: repeated argument_positions_proto::ResultPositionProto,
        } nested {
            /// The argument that holds one leaf of the result.
            pub struct ResultPositionProto =
                "xla.emitters.KernelArgumentsProto.ArgumentPositionsProto.ResultPositionProto"
            {
                1 shape_index: ShapeIndexProto,
                2 position: int64,
            }
        }
    }

    /// One buffer that a kernel takes.
    pub struct KernelArgumentProto = "xla.emitters.KernelArgumentProto" {
        1 shape: ShapeProto,
        2 slice: BufferAllocationSliceProto,
        3 aliased: bool,
        4 alignment: int64,
        5 written: bool,
        6 invariant: bool,
        7 slice_index: int64,
    }

    /// The blocks, threads and clusters of a launch.
    pub struct LaunchDimensionsProto = "xla.gpu.LaunchDimensionsProto" {
        1 block_counts: BlockDimProto,
        2 thread_counts_per_block: ThreadDimProto,
        3 cluster_dims: ClusterDimProto,
    }

    /// Three extents.
    pub struct Dim3DProto = "stream_executor.Dim3DProto" {
        1 x: int64,
        2 y: int64,
        3 z: int64,
    }

    /// The threads in a block.
    pub struct ThreadDimProto = "stream_executor.ThreadDimProto" {
        1 coordinates: Dim3DProto,
    }

    /// The blocks in a grid.
    pub struct BlockDimProto = "stream_executor.BlockDimProto" {
        2 coordinates: Dim3DProto,
    }

    /// The blocks in a cluster.
    pub struct ClusterDimProto = "stream_executor.ClusterDimProto" {
        3 coordinates: Dim3DProto,
    }
}
