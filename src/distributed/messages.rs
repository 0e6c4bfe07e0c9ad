//! The message declarations.

use crate::message;

message! {
    /// The devices of a whole distributed job, merged from what each process published.
    pub struct GlobalTopologyProto = "xla.GlobalTopologyProto" {
        /// Each process's devices, with their global ids and partitions filled in.
        1 processes | nodes: repeated LocalTopologyProto,
    }

    /// The devices of one process, which it publishes when a distributed job starts.
    pub struct LocalTopologyProto = "xla.LocalTopologyProto" {
        /// The process's number in the job.
        1 process_id | node_id: int32,
        /// Identifies the running host, so processes on one host share it.
        2 boot_id: string,
        /// The devices that the process drives.
        3 devices: repeated DeviceProto,
        /// The partition of all these devices. Either every process sets it or none does.
        4 partition_index | slice_index: optional int32,
        /// The host's place in the network. Processes are sorted by it before partitions are
        /// numbered.
        5 network_nodes: repeated string,
    }

    /// One device, as its process describes it to the others.
    pub struct DeviceProto = "xla.DeviceProto" {
        /// The device's number within its process.
        1 local_device_ordinal: int32,
        /// The device's model name.
        2 name: string,
        /// Who made the device.
        3 vendor: string,
        /// The device's number among all processes, given when the topologies are merged.
        4 global_device_id: int32,
        /// The group of devices, joined by a fast interconnect, that this one belongs to.
        5 partition_index | slice_index: int32,
        /// The architecture's version, such as `9.0`.
        6 compute_capability: string,
        /// How many cores the device has. On an NVIDIA GPU these are multiprocessors.
        7 core_count: int32,
        /// The kind of device, as PJRT reports it.
        8 device_kind: string,
        /// A short description for users.
        9 to_string: string,
        /// A fuller description for logs.
        10 debug_string: string,
        /// Properties that only some platforms have, by name.
        11 attributes: map<string, DeviceAttributeProto>,
        /// The NVLink fabric that the device is on, as `<cluster uuid>/<clique id>`.
        12 fabric_uuid: string,
        /// The most shared memory that a block of threads can ask for, in bytes.
        13 shared_memory_per_block_optin: int32,
        /// The host's NUMA node nearest to the device.
        14 numa_node: int32,
        /// The limit on the device's memory, in bytes.
        15 device_memory_bytes_limit: int64,
        /// Whether the device supports DMA-BUF, if that is known.
        16 dma_buf_supported: optional bool,
    }

    /// The value of one device attribute.
    pub struct DeviceAttributeProto = "xla.DeviceAttributeProto" {
        /// The value, of whichever type. A false or zero one is still present.
        oneof attribute {
            /// Text.
            1 string_value: string,
            /// A flag.
            2 bool_value: bool,
            /// An integer.
            3 int_value: int64,
            /// A list of integers, such as coordinates.
            4 int_values: IntValuesProto,
            /// A number in single precision.
            5 float_value: float,
        },
    }

    /// A list of integers, as the value of a device attribute.
    pub struct IntValuesProto = "xla.IntValuesProto" {
        /// The integers.
        1 values: repeated int64,
    }
}
