//! The devices of a whole job, and what makes its topology valid.

use core::borrow::Borrow;

use super::{DeviceProto, GlobalTopologyProto, LocalTopologyProto};

/// Why the topologies of some processes do not make a job.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum TopologyError {
    /// A job has at least one process.
    #[error("there is no process")]
    NoProcess,
    /// Either every process sets its partition, or none does.
    #[error("process {with} sets its partition index, and process {without} does not")]
    MixedPartitions { with: i32, without: i32 },
    /// A GPU topology needs at least one device.
    #[error("no process has a device")]
    NoDevice,
    /// The topology is too large for a message.
    #[cfg(feature = "alloc")]
    #[error(transparent)]
    Write(#[from] crate::WriteError),
}

impl<'a> GlobalTopologyProto<'a> {
    /// Checks that XLA could have merged these processes. As there, a repeated id passes.
    ///
    /// # Errors
    ///
    /// If there is no process, or only some set their partition.
    pub fn validate(&self) -> Result<(), TopologyError> {
        sets_partitions(self.processes()).map(drop)
    }

    /// Every device, with the id of its process.
    pub fn devices(&self) -> impl Iterator<Item = (i32, DeviceProto<'a>)> + use<'a> {
        self.processes().into_iter().flat_map(|process| {
            let id = process.process_id();
            process.devices().into_iter().map(move |device| (id, device))
        })
    }

    /// The device with this global id, and the id of its process. Linear in the number of devices.
    pub fn device(&self, global_device_id: i32) -> Option<(i32, DeviceProto<'a>)> {
        self.devices().find(|(_, device)| device.global_device_id() == global_device_id)
    }

    /// The process with this id. Linear in the number of processes.
    pub fn process(&self, process_id: i32) -> Option<LocalTopologyProto<'a>> {
        self.processes().iter().find(|process| process.process_id() == process_id)
    }
}

/// Whether the processes choose their own partitions, if they agree on that.
pub(super) fn sets_partitions<'a>(
    processes: impl IntoIterator<Item: Borrow<LocalTopologyProto<'a>>>,
) -> Result<bool, TopologyError> {
    let (mut with, mut without) = (None, None);
    for process in processes {
        let process = process.borrow();
        let first = if process.partition_index().is_some() { &mut with } else { &mut without };
        first.get_or_insert(process.process_id());
    }
    match (with, without) {
        (None, None) => Err(TopologyError::NoProcess),
        (Some(with), Some(without)) => Err(TopologyError::MixedPartitions { with, without }),
        _ => Ok(with.is_some()),
    }
}
