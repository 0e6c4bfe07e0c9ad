//! XLA's `BuildGlobalTopology`.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::iter;

use super::topology::sets_partitions;
use super::{GlobalTopologyProto, LocalTopologyProto, TopologyError};
use crate::{Encoded, WriteError};

/// What the driver reports for a device that is on no fabric.
const NO_FABRIC: &str = "00000000-0000-0000-0000-000000000000/0";

/// What a merge does about global device ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DeviceIds {
    /// Numbers the devices from 0, a partition at a time, as XLA's GPU client does.
    Assign,
    /// Keeps the ids that the processes chose, as XLA's CPU client does.
    Keep,
}

impl GlobalTopologyProto<'_> {
    /// Merges what each process published, given in process order, by XLA's rules.
    ///
    /// Unless the processes choose their partitions, they are sorted by `network_nodes`, and each
    /// fabric becomes a partition; or each host, if any device is on no fabric. Only the partitions
    /// and ids of devices change. Every other byte is kept, unknown fields included.
    ///
    /// ```
    /// use xlawire::distributed::{DeviceIds, GlobalTopologyProto, LocalTopologyProto};
    ///
    /// let first = std::fs::read("tests/data/local_topology_gpu_0.binpb")?;
    /// let second = std::fs::read("tests/data/local_topology_gpu_2.binpb")?;
    /// let locals = [LocalTopologyProto::parse(&first)?, LocalTopologyProto::parse(&second)?];
    ///
    /// let global = GlobalTopologyProto::merge(&locals, DeviceIds::Assign)?.into_owned();
    /// let (process, device) = global.view().device(7).unwrap();
    /// assert_eq!((process, device.partition_index()), (2, 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If there is no process, only some set their partition, or the result is too large.
    pub fn merge(
        locals: &[LocalTopologyProto<'_>],
        ids: DeviceIds,
    ) -> Result<Encoded<'static, GlobalTopologyProto<'static>>, TopologyError> {
        let mut processes: Vec<_> = locals.iter().collect();
        let partitions = if sets_partitions(locals)? {
            by_process(&processes, |process| process.partition_index().unwrap_or_default())
        } else {
            processes.sort_by_cached_key(|process| Vec::from_iter(process.network_nodes()));
            by_fabric(&processes).unwrap_or_else(|| {
                let mut hosts = Numbering::default();
                by_process(&processes, |process| hosts.number(process.boot_id()))
            })
        };
        i32::try_from(partitions.len()).map_err(|_| WriteError::TooLarge)?;
        let mut ids = (ids == DeviceIds::Assign).then(|| ranks(&partitions)).into_iter().flatten();

        let mut partitions = partitions.into_iter();
        Ok(GlobalTopologyProto::build(|global| {
            for local in processes {
                let mut process = global.processes_mut().add();
                process.copy_from(local);
                for (index, partition) in (0..local.devices().len()).zip(&mut partitions) {
                    let mut device = process.devices_mut().at(index);
                    if let Some(id) = ids.next() {
                        device.global_device_id(id);
                    }
                    device.partition_index(partition);
                }
            }
        })?)
    }

    /// The topology of a job of one process, for which XLA merges nothing: each device's id is its
    /// local ordinal, and its partition stays.
    ///
    /// # Errors
    ///
    /// If the result is too large.
    pub fn of_single_process(
        local: &LocalTopologyProto<'_>,
    ) -> Result<Encoded<'static, GlobalTopologyProto<'static>>, WriteError> {
        GlobalTopologyProto::build(|global| {
            let mut process = global.processes_mut().add();
            process.copy_from(local);
            for (index, device) in local.devices().iter().enumerate() {
                process.devices_mut().at(index).global_device_id(device.local_device_ordinal());
            }
        })
    }
}

/// Numbers keys from 0 in the order in which they first appear.
#[derive(Default)]
struct Numbering<'a> {
    numbers: BTreeMap<&'a str, i32>,
    /// Neighbouring devices mostly share a key.
    last: Option<(&'a str, i32)>,
}

impl<'a> Numbering<'a> {
    fn number(&mut self, key: &'a str) -> i32 {
        let next = self.numbers.len() as i32;
        let number = match self.last {
            Some((last, number)) if last == key => number,
            _ => *self.numbers.entry(key).or_insert(next),
        };
        self.last = Some((key, number));
        number
    }
}

/// Each device's partition, asked once of each process that has devices.
fn by_process<'a>(
    processes: &[&LocalTopologyProto<'a>],
    mut partition: impl FnMut(&LocalTopologyProto<'a>) -> i32,
) -> Vec<i32> {
    let with_devices = processes.iter().filter(|process| !process.devices().is_empty());
    with_devices
        .flat_map(|process| iter::repeat_n(partition(process), process.devices().len()))
        .collect()
}

/// Each device's partition, if every device is on a fabric.
fn by_fabric(processes: &[&LocalTopologyProto<'_>]) -> Option<Vec<i32>> {
    let mut fabrics = Numbering::default();
    let devices = processes.iter().flat_map(|process| process.devices());
    devices
        .map(|device| match device.fabric_uuid() {
            "" | NO_FABRIC => None,
            fabric => Some(fabrics.number(fabric)),
        })
        .collect()
}

/// Where each device would come if they were sorted, stably, by partition.
fn ranks(partitions: &[i32]) -> Vec<i32> {
    let mut order = Vec::from_iter(0..partitions.len());
    order.sort_by_key(|device| partitions[*device]);
    let mut ranks = alloc::vec![0; order.len()];
    for (device, rank) in order.into_iter().zip(0..) {
        ranks[device] = rank;
    }
    ranks
}
