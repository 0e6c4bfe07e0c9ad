//! How the time that xlawire takes to merge local topologies grows with the number of hosts.

use std::time::{Duration, Instant};

use anyhow::Result;
use xlawire::distributed::{DeviceIds, GlobalTopologyProto, LocalTopologyProto};

const HOST: &[u8] = include_bytes!("../../../tests/data/local_topology_gpu_0.binpb");

fn main() -> Result<()> {
    println!("| hosts of 8 devices | time | for each host |\n| ---: | ---: | ---: |");
    for hosts in [1_000, 10_000, 100_000] {
        let published = (0..hosts).map(host).collect::<Result<Vec<_>>>()?;
        let mut best = Duration::MAX;
        for _ in 0..5 {
            let start = Instant::now();
            let locals = published.iter().map(|bytes| LocalTopologyProto::parse(bytes));
            let locals = locals.collect::<Result<Vec<_>, _>>()?;
            std::hint::black_box(GlobalTopologyProto::merge(&locals, DeviceIds::Assign)?);
            best = best.min(start.elapsed());
        }
        println!("| {hosts} | {best:.1?} | {:.1?} |", best / hosts);
    }
    Ok(())
}

/// A host on a fabric of its own, whose place in the network is unrelated to its id.
fn host(id: u32) -> Result<Vec<u8>> {
    let template = LocalTopologyProto::parse(HOST)?;
    let name = format!("{:08x}", id.wrapping_mul(0x9e37_79b9));
    let local = LocalTopologyProto::build(|local| {
        local.process_id(id as i32).boot_id(&name);
        for device in template.devices().iter().cycle().take(8) {
            local.devices_mut().add().copy_from(device).fabric_uuid(&name);
        }
        local.network_nodes([&name]);
    })?;
    Ok(local.into_vec())
}
