use bench_model::{Query, digest, tally};
use prost_reflect::{DynamicMessage, Value};

use super::{Expected, Task, Workload};
use crate::reference::{children, get, list, term};
use crate::samples::{Origin, Sample};

pub const WORKLOAD: Workload = Workload {
    name: "query",
    summary: "Parse, then answer what a runtime asks: the assigned devices, the payload and \
              replica count, one device's coordinates, one process's devices, or the count of \
              each opcode.",
    target_mean: 4.0,
    target_floor: |_| 2.0,
    reports_memory: false,
    task,
};

fn task(sample: &Sample) -> Option<Task<'_>> {
    let query = question(sample)?;
    let expected = move || Expected::Answer(answer(query, sample.decoded()));
    Some(Task::new(move |contender| contender.query(query), expected))
}

/// What is asked of `sample`. A lookup is for the item in the middle, which is the average case.
pub fn question(sample: &Sample) -> Option<Query> {
    Some(match sample.message.as_str() {
        _ if matches!(sample.origin, Origin::Payload(_)) => return None,
        "xla.CompileOptionsProto" => Query::DeviceIds,
        "xla.ExecutableAndOptionsProto" => Query::PayloadAndReplicas,
        "xla.HloModuleProto" => Query::Opcodes,
        "tensorflow.tpu.TopologyProto" => {
            let len = |name| list(sample.decoded(), name).len();
            Query::Coordinates(len("device_coordinates") / len("mesh_shape") / 2)
        }
        "xla.GlobalTopologyProto" => {
            let processes: Vec<_> = children(sample.decoded(), "processes").collect();
            Query::ProcessDevices(get(processes[processes.len() / 2], &["process_id"]).as_i32()?)
        }
        _ => return None,
    })
}

/// The reference decoder's answer.
pub fn answer(query: Query, message: &DynamicMessage) -> u64 {
    let number = |value: &Value| term(value).0;
    match query {
        Query::DeviceIds => {
            let assignment = get(message, &["executable_build_options", "device_assignment"]);
            let assignment = assignment.as_message().expect("a message");
            let computations = children(assignment, "computation_devices");
            digest(computations.flat_map(|c| list(c, "replica_device_ids")).map(number))
        }
        Query::PayloadAndReplicas => {
            let payload = get(message, &["serialized_executable"]);
            let path = ["compile_options", "executable_build_options", "num_replicas"];
            digest([number(&payload), number(&get(message, &path))])
        }
        Query::Coordinates(device) => {
            let rank = list(message, "mesh_shape").len();
            digest(list(message, "device_coordinates")[device * rank..][..rank].iter().map(number))
        }
        Query::ProcessDevices(id) => {
            let devices = children(message, "processes")
                .find(|process| get(process, &["process_id"]) == Value::I32(id))
                .into_iter()
                .flat_map(|process| children(process, "devices"));
            digest(devices.map(|device| number(&get(device, &["global_device_id"]))))
        }
        Query::Opcodes => {
            let opcodes: Vec<_> = children(message, "computations")
                .flat_map(|computation| children(computation, "instructions"))
                .map(|instruction| get(instruction, &["opcode"]))
                .collect();
            tally(opcodes.iter().filter_map(Value::as_str))
        }
    }
}
