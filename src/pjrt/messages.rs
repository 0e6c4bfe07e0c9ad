//! The message declarations.

use crate::cpu::TargetMachineOptionsProto;
use crate::message;
use crate::well_known::Any;

message! {
    /// The devices of any PJRT platform, with the details in a message of the platform's own.
    pub struct PjRtTopologyDescriptionProto = "xla.PjRtTopologyDescriptionProto" {
        1 platform_id: uint64,
        2 platform_name: string,
        3 platform_version: string,
        4 is_subslice_topology: bool,
        9 platform_specific_topology: Any,
    }

    /// The devices of the CPU platform.
    pub struct CpuTopologyProto = "xla.CpuTopologyProto" {
        1 cpu_devices: repeated cpu_topology_proto::CpuDevice,
        4 machine_attributes: repeated string [retired = "0.9.0"],
        5 target_machine_options: TargetMachineOptionsProto,
    } nested {
        /// One CPU device and the process that it belongs to.
        pub struct CpuDevice = "xla.CpuTopologyProto.CpuDevice" {
            2 process_index: int32,
            3 local_hardware_id: int32,
        }
    }
}
