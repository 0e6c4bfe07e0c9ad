//! What process 0 of a distributed job does with the topologies that the processes publish.
//!
//!     cargo run --example coordinator tests/data/local_topology_gpu_{0,1,2}.binpb

use xlawire::distributed::{DeviceIds, GlobalTopologyProto, LocalTopologyProto, StoreKey};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A real coordinator reads these from its store, each under its `StoreKey::Local`.
    let files = std::env::args_os().skip(1).map(std::fs::read).collect::<Result<Vec<_>, _>>()?;
    let locals = files.iter().map(|bytes| LocalTopologyProto::parse(bytes));
    let locals = locals.collect::<Result<Vec<_>, _>>()?;

    let merged = GlobalTopologyProto::merge(&locals, DeviceIds::Assign)?.into_owned();
    println!("{}: {} bytes", StoreKey::Global { platform: "cuda" }, merged.to_bytes().len());

    let global = merged.view();
    for (process, device) in global.devices() {
        let (id, partition) = (device.global_device_id(), device.partition_index());
        println!("device {id}: process {process}, partition {partition}");
    }
    match global.gpu_counts() {
        Some(counts) => println!("{counts:?}"),
        None => println!("the job is not symmetric"),
    }
    Ok(())
}
