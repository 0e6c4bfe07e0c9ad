//! XLA's `BuildGpuTopology`.

use alloc::vec::Vec;

use super::{GlobalTopologyProto, TopologyError};
use crate::Owned;
use crate::gpu::GpuTopologyProto;

/// The dimensions of a symmetric job. Where XLA says host, it counts processes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GpuCounts {
    /// How many partitions have a device.
    pub partitions: usize,
    /// How many processes each partition spans.
    pub hosts_per_partition: usize,
    /// How many devices each process has.
    pub devices_per_host: usize,
}

impl GlobalTopologyProto<'_> {
    /// The job's dimensions, if it has devices and is symmetric: every partition spans the same
    /// number of processes, and every process has the same number of devices.
    ///
    /// ```
    /// # use xlawire::distributed::GlobalTopologyProto;
    /// let bytes = std::fs::read("tests/data/global_topology_gpu_8x8.binpb")?;
    /// let counts = GlobalTopologyProto::parse(&bytes)?.gpu_counts().unwrap();
    /// assert_eq!(counts.partitions * counts.hosts_per_partition, 8);
    /// assert_eq!(counts.devices_per_host, 8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn gpu_counts(&self) -> Option<GpuCounts> {
        let devices_per_host = only(self.processes().iter().map(|host| host.devices().len()))?;
        let members = self.devices().map(|(process, device)| (device.partition_index(), process));
        let mut members = Vec::from_iter(members);
        members.sort_unstable();
        members.dedup();
        let hosts_per_partition = only(members.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len))?;
        let partitions = members.len() / hosts_per_partition;
        Some(GpuCounts { partitions, hosts_per_partition, devices_per_host })
    }

    /// Builds the GPU topology as XLA does: the first device name, and [`Self::gpu_counts`], or -1
    /// for each if the job is not symmetric.
    ///
    /// # Errors
    ///
    /// If there is no device.
    pub fn gpu_topology(&self) -> Result<Owned<GpuTopologyProto<'static>>, TopologyError> {
        self.devices().next().ok_or(TopologyError::NoDevice)?;
        let name = self.devices().map(|(_, device)| device.name()).find(|name| !name.is_empty());
        // Each count is less than the size of the message.
        let [partitions, hosts, devices] = self.gpu_counts().map_or([-1; 3], |counts| {
            [counts.partitions, counts.hosts_per_partition, counts.devices_per_host]
                .map(|n| n as i32)
        });
        let topology = GpuTopologyProto::build(|topology| {
            topology
                .platform_version(name.unwrap_or_default())
                .num_partitions(partitions)
                .num_hosts_per_partition(hosts)
                .num_devices_per_host(devices);
        })?;
        Ok(topology.into_owned())
    }
}

/// The value of all the counts, if there are some and they agree.
fn only(mut counts: impl Iterator<Item = usize>) -> Option<usize> {
    counts.next().filter(|first| counts.all(|count| count == *first))
}
