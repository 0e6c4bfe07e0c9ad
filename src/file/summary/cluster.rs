//! The devices of a distributed job, and of one of its processes.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::distributed::{DeviceProto, GlobalTopologyProto, LocalTopologyProto};

plain_data! {
    /// The devices of a distributed job.
    pub struct Cluster {
        /// How many partitions it has.
        pub partitions: usize,
        /// How many hosts.
        pub hosts: usize,
        /// How many processes.
        pub processes: usize,
        /// How many devices.
        pub devices: usize,
        /// Why it is invalid, if it is.
        pub error: Option<String>,
        /// Whether it is valid, and its partitions or its processes differ in size.
        pub is_asymmetric: bool,
        /// What each host has in each partition, by partition and then by first process.
        pub by_host: Vec<Host>,
    }

    /// What one host has in one partition.
    pub struct Host {
        /// The partition.
        pub partition: i32,
        /// The host's boot id.
        pub boot_id: String,
        /// The ids of the processes.
        pub process_ids: BTreeSet<i32>,
        /// The global ids of the devices.
        pub device_ids: BTreeSet<i32>,
        /// How many devices there are.
        pub devices: usize,
        /// Their models.
        pub models: BTreeSet<String>,
    }

    /// One process of a distributed job.
    pub struct Process {
        /// Its id.
        pub id: i32,
        /// Its host's boot id.
        pub boot_id: String,
        /// The partition that it asks for.
        pub partition: Option<i32>,
        /// Its place in the network.
        pub network_nodes: Vec<String>,
        /// Its devices.
        pub devices: Vec<Device>,
    }

    /// A device of a process.
    pub struct Device {
        /// Its number within the process.
        pub ordinal: i32,
        /// Its global id.
        pub id: i32,
        /// Its name or else its kind.
        pub model: String,
        /// The id of its fabric.
        pub fabric: String,
    }
}

impl Cluster {
    pub(super) fn of(topology: &GlobalTopologyProto<'_>) -> Self {
        let mut by_host = BTreeMap::new();
        for process in topology.processes() {
            for device in process.devices() {
                let (partition, boot_id) = (device.partition_index(), process.boot_id());
                let new = || Host { partition, boot_id: boot_id.into(), ..Host::default() };
                let host = by_host.entry((partition, boot_id)).or_insert_with(new);
                host.process_ids.insert(process.process_id());
                host.device_ids.insert(device.global_device_id());
                host.models.insert(model(&device));
                host.devices += 1;
            }
        }
        let mut by_host = Vec::from_iter(by_host.into_values());
        by_host.sort_by_key(|host| (host.partition, host.process_ids.first().copied()));
        let error = topology.validate().err().map(|error| error.to_string());
        Self {
            partitions: by_host.chunk_by(|a, b| a.partition == b.partition).count(),
            hosts: BTreeSet::from_iter(topology.processes().iter().map(|each| each.boot_id()))
                .len(),
            processes: topology.processes().len(),
            devices: by_host.iter().map(|host| host.devices).sum(),
            is_asymmetric: error.is_none()
                && !by_host.is_empty()
                && topology.gpu_counts().is_none(),
            error,
            by_host,
        }
    }
}

impl Process {
    pub(super) fn of(process: &LocalTopologyProto<'_>) -> Self {
        let devices = process.devices().iter().map(|device| Device {
            ordinal: device.local_device_ordinal(),
            id: device.global_device_id(),
            model: model(&device),
            fabric: device.fabric_uuid().into(),
        });
        Self {
            id: process.process_id(),
            boot_id: process.boot_id().into(),
            partition: process.partition_index(),
            network_nodes: process.network_nodes().iter().map(String::from).collect(),
            devices: devices.collect(),
        }
    }
}

fn model(device: &DeviceProto<'_>) -> String {
    if device.name().is_empty() { device.device_kind() } else { device.name() }.into()
}
