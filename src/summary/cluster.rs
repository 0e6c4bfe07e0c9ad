//! The devices of a distributed job, and of one of its processes.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::Summary;
use super::layout::{clip, commas, count, ranges, table};
use crate::distributed::{DeviceProto, GlobalTopologyProto, LocalTopologyProto};

const MAX_ROWS: usize = 16;

/// What one host has in one partition.
#[derive(Default)]
struct Share<'a> {
    processes: BTreeSet<i32>,
    ids: BTreeSet<i32>,
    devices: usize,
    models: BTreeSet<&'a str>,
}

impl Summary {
    pub(super) fn cluster(&mut self, topology: &GlobalTopologyProto<'_>) {
        let mut shares = BTreeMap::<(i32, &str), Share<'_>>::new();
        for process in topology.processes() {
            for device in process.devices() {
                let share =
                    shares.entry((device.partition_index(), process.boot_id())).or_default();
                share.processes.insert(process.process_id());
                share.ids.insert(device.global_device_id());
                share.models.insert(model(&device));
                share.devices += 1;
            }
        }
        let partitions: BTreeSet<_> = shares.keys().map(|&(partition, _)| partition).collect();
        let hosts: BTreeSet<_> = topology.processes().iter().map(|each| each.boot_id()).collect();
        let totals = [
            count(partitions.len(), "partition"),
            count(hosts.len(), "host"),
            count(topology.processes().len(), "process"),
            count(shares.values().map(|share| share.devices).sum::<usize>(), "device"),
        ];
        self.row("cluster", commas(totals));
        if let Err(error) = topology.validate() {
            self.row("invalid", error);
        } else if !shares.is_empty() && topology.gpu_counts().is_none() {
            self.row("", "asymmetric: its partitions or its processes differ in size");
        }

        let mut shares: Vec<_> = shares.into_iter().collect();
        shares
            .sort_by_key(|((partition, _), share)| (*partition, share.processes.first().copied()));
        let rows = shares.iter().map(|((partition, host), share)| {
            let (processes, ids) = (ranges(&share.processes), ranges(&share.ids));
            let devices = format!("{} × {}", share.devices, commas(&share.models));
            [partition.to_string(), clip(host, 14), processes, ids, devices]
        });
        self.headed(
            "hosts",
            "><",
            ["partition", "boot id", "processes", "device ids", "devices"],
            rows,
        );
    }

    pub(super) fn process(&mut self, process: &LocalTopologyProto<'_>) {
        self.row("process", process.process_id());
        self.row("boot id", process.boot_id());
        self.rows("partition", process.partition_index());
        self.row("network", commas(process.network_nodes()));
        let rows = process.devices().iter().map(|device| {
            let [ordinal, id] = [device.local_device_ordinal(), device.global_device_id()];
            [
                ordinal.to_string(),
                id.to_string(),
                model(&device).into(),
                device.fabric_uuid().into(),
            ]
        });
        self.headed("devices", ">><", ["ordinal", "id", "model", "fabric"], rows);
    }

    fn headed<const N: usize>(
        &mut self,
        label: &'static str,
        alignment: &str,
        heads: [&str; N],
        mut rows: impl Iterator<Item = [String; N]>,
    ) {
        let shown = [heads.map(String::from)].into_iter().chain(rows.by_ref().take(MAX_ROWS));
        self.rows(label, table(alignment, &shown.collect::<Vec<_>>()));
        self.more(rows.count());
    }
}

fn model<'a>(device: &DeviceProto<'a>) -> &'a str {
    let names = [device.name(), device.device_kind()];
    names.into_iter().find(|name| !name.is_empty()).unwrap_or("unnamed")
}
