use bench_model::{Contender, Job};

use super::{Expected, Task, Workload};
use crate::reference;
use crate::samples::{Origin, Sample};

pub const WITH_FOLD: Workload = Workload {
    name: "read",
    summary: "Parse, then call every accessor to full depth, walking repeated fields with `fold`.",
    target_mean: 2.5,
    // Summing its floats goes at the speed of memory.
    target_floor: |sample| if sample.name == "literal_f32_1m" { 1.2 } else { 2.0 },
    reports_memory: false,
    task: |sample| task(sample, |contender, message| contender.read(message)),
};

pub const WITH_FOR: Workload = Workload {
    name: "read-for",
    summary: "As *read*, with plain `for` loops in xlawire.",
    task: |sample| task(sample, |contender, message| contender.read_with_for(message)),
    ..WITH_FOLD
};

fn task(sample: &Sample, read: fn(&dyn Contender, &str) -> Option<Job>) -> Option<Task<'_>> {
    let expected = || Expected::Answer(reference::checksum(sample.decoded()).0);
    let task = Task::new(move |contender| read(contender, &sample.message), expected);
    (!matches!(sample.origin, Origin::Payload(_))).then_some(task)
}
