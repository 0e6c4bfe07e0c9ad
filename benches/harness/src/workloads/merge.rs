use std::cell::LazyCell;

use prost::Message;
use prost_reflect::{DynamicMessage, Value};

use super::{Expected, Task, Workload};
use crate::reference::{self, Unknown};
use crate::samples::Sample;

pub const WORKLOAD: Workload = Workload {
    name: "merge",
    summary: "From the bytes of each process's local topology to those of the global one, with \
              partitions and device ids given by XLA's rules.",
    target_mean: 2.0,
    target_floor: |_| 2.0,
    reports_memory: true,
    task,
};

fn task(sample: &Sample) -> Option<Task<'_>> {
    let locals = LazyCell::new(|| {
        let processes = reference::children(sample.decoded(), "processes");
        &*Vec::from_iter(processes.map(as_published)).leak()
    });
    let task = Task::new(
        move |contender| contender.merge(*locals),
        || Expected::Output(sample.decoded().clone(), Unknown::Compared),
    );
    (sample.name == "global_topology_gpu_2048x8").then_some(task)
}

/// A process's topology before the merge.
fn as_published(process: &DynamicMessage) -> &'static [u8] {
    let mut process = process.clone();
    let devices = process.get_field_by_name_mut("devices").and_then(Value::as_list_mut);
    for device in devices.into_iter().flatten().filter_map(Value::as_message_mut) {
        device.clear_field_by_name("global_device_id");
        device.clear_field_by_name("partition_index");
    }
    process.encode_to_vec().leak()
}
