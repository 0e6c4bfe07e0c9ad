//! The message declarations.

use crate::autotune::AutotuneResults;
use crate::cpu::TargetMachineOptionsProto;
use crate::message;

message! {
    /// The size and the hardware of a GPU cluster. The three counts are -1 if it is not symmetric.
    pub struct GpuTopologyProto = "xla.GpuTopologyProto" {
        1 device_ids: repeated int32 [retired = "0.7.0"],
        2 gpu_version: enum GpuVersionProto [retired = "0.4.31"],
        3 platform_version: string,
        4 num_partitions | num_slices: int32,
        5 num_hosts_per_partition | num_hosts_per_slice: int32,
        6 num_devices_per_host: int32,
        7 core_count_per_chip: int32 [retired = "0.4.31"],
        8 gpu_target_config: GpuTargetConfigProto,
        9 host_target_machine_options: TargetMachineOptionsProto,
        10 num_devices_per_process: optional int32,
    }

    /// What the compiler needs to know of a GPU to compile for it without having one.
    pub struct GpuTargetConfigProto = "stream_executor.GpuTargetConfigProto" {
        1 gpu_device_info: GpuDeviceInfoProto,
        4 platform_name: string,
        5 dnn_version_info: DnnVersionInfoProto [retired = "0.11.0"],
        6 autotune_results: AutotuneResults,
        7 device_description_str: string,
        8 runtime_version: RuntimeVersionProto,
    }

    /// The limits, speeds and software versions of a GPU.
    pub struct GpuDeviceInfoProto = "stream_executor.GpuDeviceInfoProto" {
        1 threads_per_block_limit: int32,
        2 threads_per_warp: int32,
        3 shared_memory_per_block: int32,
        4 shared_memory_per_core: int32,
        5 threads_per_core_limit: int32,
        6 core_count: int32,
        7 fpus_per_core: int64,
        8 block_dim_limit_x: int64,
        9 block_dim_limit_y: int64,
        10 block_dim_limit_z: int64,
        11 memory_bandwidth: int64,
        12 l2_cache_size: int64,
        13 clock_rate_ghz: float,
        14 device_memory_size: int64,
        15 shared_memory_per_block_optin: int32,
        oneof compute_capability {
            16 cuda_compute_capability: CudaComputeCapabilityProto,
            17 rocm_compute_capability: RocmComputeCapabilityProto,
            22 oneapi_compute_capability: OneApiComputeCapabilityProto,
        },
        18 registers_per_core_limit: int64,
        19 registers_per_block_limit: int64,
        20 scalar_unit_description: ExecutionUnitDescriptionProto,
        21 matrix_unit_description: ExecutionUnitDescriptionProto,
        23 driver_version: string,
        24 kernel_mode_driver_version: string,
        25 runtime_version: string,
        26 compile_time_toolkit_version: string,
        27 dnn_version: string,
        28 cub_version: string,
        29 device_interconnect_info: DeviceInterconnectInfoProto,
        30 device_vendor: string,
        31 platform_version: string,
        32 pci_bus_id: string,
        34 name: string,
        35 model_str: string,
        36 numa_node: int32,
        37 thread_dim_limit_x: int64,
        38 thread_dim_limit_y: int64,
        39 thread_dim_limit_z: int64,
        40 device_address_bits: int64,
        41 pcie_bandwidth: int64,
        42 ecc_enabled: bool,
        43 mem_clock_ghz: float,
        44 reserved_shared_memory_per_block: int64,
        45 max_blocks_per_multiprocessor: int64,
        46 collective_memory_granularity: int64,
        47 oversized_shared_memory_per_block: int64,
        48 confidential_computing_enabled: bool,
        49 locality_domain_count: int32,
        50 memory_bus_width: optional int64,
    }

    /// The generation of an NVIDIA GPU, such as 9.0 for Hopper.
    pub struct CudaComputeCapabilityProto = "stream_executor.CudaComputeCapabilityProto" {
        1 major: int32,
        2 minor: int32,
        3 feature_extension: enum cuda_compute_capability_proto::FeatureExtension,
    } nested {
        /// Which features beyond the portable ones a CUDA target may use.
        pub enum FeatureExtension = "stream_executor.CudaComputeCapabilityProto.FeatureExtension" {
            UNSPECIFIED = 0,
            NONE = 1,
            ACCELERATED_FEATURES = 2,
            FAMILY_COMPATIBLE_FEATURES | FORWARD_COMPATIBLE_FEATURES = 3,
        }
    }

    /// The architecture of an Intel GPU.
    pub struct OneApiComputeCapabilityProto = "stream_executor.OneAPIComputeCapabilityProto" {
        1 architecture: string,
        2 variant: string [retired = "0.12.0"],
        3 generation: optional uint32,
    }

    /// The architecture of an AMD GPU.
    pub struct RocmComputeCapabilityProto = "stream_executor.RocmComputeCapabilityProto" {
        1 gcn_arch_name: string,
    }

    /// The throughput of one kind of arithmetic unit, for each element type.
    pub struct ExecutionUnitDescriptionProto = "stream_executor.ExecutionUnitDescriptionProto" {
        1 rate_infos: map<int32, execution_unit_description_proto::RateInfoProto>,
    } nested {
        /// The throughput of an arithmetic unit on one element type.
        pub struct RateInfoProto = "stream_executor.ExecutionUnitDescriptionProto.RateInfoProto" {
            1 clock_rate_ghz: float,
            2 units_per_core: int32,
            3 ops_per_clock: int32,
        }
    }

    /// How a GPU is linked to its peers.
    pub struct DeviceInterconnectInfoProto = "stream_executor.DeviceInterconnectInfoProto" {
        1 active_links: int32,
        2 cluster_uuid: string,
        3 clique_id: string,
    }

    /// The version of a GPU runtime.
    pub struct RuntimeVersionProto = "stream_executor.RuntimeVersionProto" {
        1 major: int32,
        2 minor: int32,
        3 patch: int32,
    }

    /// The version of cuDNN or MIOpen, as releases up to 0.11.0 gave it.
    pub struct DnnVersionInfoProto = "stream_executor.DnnVersionInfoProto" {
        1 major: int32,
        2 minor: int32,
        3 patch: int32,
    }

    /// The models of GPU that releases up to 0.4.31 told apart.
    pub enum GpuVersionProto = "xla.GpuVersionProto" {
        GPU_VERSION_UNSPECIFIED = 0,
        GPU_VERSION_A100 = 1,
        GPU_VERSION_H100 = 2,
    }
}
