//! A compiled program as a whole.

use super::ThunkProto;
use crate::cpu::TargetMachineOptionsProto;
use crate::data::ProgramShapeProto;
use crate::gpu::{
    CudaComputeCapabilityProto, GpuTopologyProto, OneApiComputeCapabilityProto,
    RocmComputeCapabilityProto,
};
use crate::hlo::{
    BufferAllocationProto, BufferAssignmentProto, HloModuleProtoWithConfig,
    hlo_input_output_alias_proto,
};
use crate::message;

message! {
    /// A compiled GPU program: the payload of an executable from the GPU client.
    pub struct GpuExecutableProto = "xla.gpu.GpuExecutableProto" {
        1 hlo_module_with_config: HloModuleProtoWithConfig,
        2 buffer_assignment: BufferAssignmentProto,
        3 asm_text: string,
        4 binary: bytes,
        5 dnn_compiled_graphs: map<string, bytes>,
        6 gpu_compute_capability: GpuComputeCapabilityProto,
        8 module_name: string,
        9 program_shape: ProgramShapeProto,
        10 buffer_allocations: gpu_executable_proto::RepeatedBufferAllocations,
        11 output_info_map: repeated gpu_executable_proto::OutputInfoMapEntry,
        12 constants: repeated gpu_executable_proto::ConstantInfoProto,
        13 thunks: repeated ThunkProto,
        14 executable_abi_version: ExecutableAbiVersionProto,
        15 cpu_target_machine_options: TargetMachineOptionsProto,
        16 buffer_allocations_debug_summary: string,
        17 gpu_topology: GpuTopologyProto,
    } nested {
        /// The buffers that a program needs.
        pub struct RepeatedBufferAllocations =
            "xla.gpu.GpuExecutableProto.RepeatedBufferAllocations"
        {
            1 values: repeated BufferAllocationProto,
        }

        /// The buffer of one output, and the parameter that it aliases.
        pub struct OutputInfoProto = "xla.gpu.GpuExecutableProto.OutputInfoProto" {
            1 allocation_index: int64,
            2 passthrough: bool,
            3 alias_config: hlo_input_output_alias_proto::AliasEntryProto,
        }

        /// One leaf of the result and its buffer.
        pub struct OutputInfoMapEntry = "xla.gpu.GpuExecutableProto.OutputInfoMapEntry" {
            1 shape_index: ShapeIndexProto,
            2 output_info: OutputInfoProto,
        }

        /// A constant that is copied to the device.
        pub struct ConstantInfoProto = "xla.gpu.GpuExecutableProto.ConstantInfoProto" {
            1 symbol_name: string,
            2 content: DenseDataIntermediateProto,
            3 allocation_index: int64,
        }
    }

    /// The bytes of a constant.
    pub struct DenseDataIntermediateProto = "xla.gpu.DenseDataIntermediateProto" {
        1 data: bytes,
    }

    /// The path to a part of a tuple.
    pub struct ShapeIndexProto = "xla.ShapeIndexProto" {
        1 indexes: repeated int64,
    }

    /// The generation of a GPU of any maker.
    pub struct GpuComputeCapabilityProto = "stream_executor.GpuComputeCapabilityProto" {
        oneof compute_capability {
            1 cuda_compute_capability: CudaComputeCapabilityProto,
            2 rocm_compute_capability: RocmComputeCapabilityProto,
            3 oneapi_compute_capability: OneApiComputeCapabilityProto,
        },
    }

    /// The platform and the libraries that a program was compiled against.
    pub struct ExecutableAbiVersionProto = "stream_executor.ExecutableAbiVersionProto" {
        1 platform_name: string,
        oneof platform_specific_version {
            3 cuda_platform_version: executable_abi_version_proto::CudaPlatformVersion,
        },
    } nested {
        /// The versions of CUDA and its libraries.
        pub struct CudaPlatformVersion =
            "stream_executor.ExecutableAbiVersionProto.CudaPlatformVersion"
        {
            1 cuda_toolkit_version: bytes,
            2 cudnn_version: bytes,
            3 cub_version: bytes,
        }
    }
}
