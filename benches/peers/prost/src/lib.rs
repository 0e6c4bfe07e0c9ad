//! prost, decoding from a `Bytes` so that bytes fields are shared with the input.

use std::hint::black_box;

use bench_model::plain::Values;
use bench_model::{Contender, Job, Query, Sink, digest, place, reading, tally, writing};
use bytes::Bytes;
use messages::tensorflow::tpu::TopologyProto;
use messages::xla::{
    CompileOptionsProto, DeviceAssignmentProto, ExecutableAndOptionsProto, GlobalTopologyProto,
    HloModuleProto, LocalTopologyProto,
};
use prost::Message;

include!(concat!(env!("OUT_DIR"), "/generated.rs"));

/// The contender.
pub struct Prost;

fn decode<M: Message + Default>(input: &Bytes) -> M {
    M::decode(input.clone()).expect("prost decodes the input")
}

fn encode(message: &impl Message, buffer: &mut Vec<u8>, sink: &mut Sink) {
    buffer.clear();
    // `encode` would measure the whole message every time, though a reused buffer has room.
    if buffer.capacity() == 0 {
        buffer.reserve(message.encoded_len());
    }
    message.encode_raw(buffer);
    sink.put(buffer);
}

fn asking<M: Message + Default>(ask: impl Fn(&M) -> u64 + 'static) -> Job {
    reading(move |input| ask(black_box(&decode(input))))
}

impl Contender for Prost {
    fn name(&self) -> &'static str {
        "prost"
    }

    fn keeps_unknown_fields(&self) -> bool {
        false
    }

    fn parse(&self, message: &str) -> Option<Job> {
        with_checksum!(message, M, checksum => asking(|_: &M| 0))
    }

    fn read(&self, message: &str) -> Option<Job> {
        with_checksum!(message, M, checksum => asking(|message| checksum(message).0))
    }

    fn query(&self, query: Query) -> Option<Job> {
        Some(match query {
            Query::DeviceIds => asking(|options: &CompileOptionsProto| {
                let build = options.executable_build_options.as_ref();
                let assignment = build.and_then(|build| build.device_assignment.as_ref());
                assignment.map_or(0, |assignment| {
                    let computations = assignment.computation_devices.iter();
                    digest(computations.flat_map(|c| &c.replica_device_ids).copied())
                })
            }),
            Query::PayloadAndReplicas => asking(|executable: &ExecutableAndOptionsProto| {
                let options = executable.compile_options.as_ref();
                let build = options.and_then(|options| options.executable_build_options.as_ref());
                let payload = black_box(&executable.serialized_executable[..]);
                digest([payload.len() as i64, build.map_or(0, |build| build.num_replicas)])
            }),
            Query::Coordinates(device) => asking(move |topology: &TopologyProto| {
                let rank = topology.mesh_shape.len();
                digest(topology.device_coordinates[device * rank..][..rank].iter().copied())
            }),
            Query::ProcessDevices(id) => asking(move |topology: &GlobalTopologyProto| {
                let process = topology.processes.iter().find(|process| process.process_id == id);
                process.map_or(0, |p| digest(p.devices.iter().map(|d| d.global_device_id)))
            }),
            Query::Opcodes => asking(|module: &HloModuleProto| {
                let instructions = module.computations.iter().flat_map(|c| &c.instructions);
                tally(instructions.map(|instruction| instruction.opcode.as_str()))
            }),
        })
    }

    fn build(&self, message: &str, values: Values) -> Option<Job> {
        let mut buffer = Vec::new();
        with_builder!(message, M, build => {
            let values = values.get();
            writing(move |_, sink| encode(&build(black_box(values)), &mut buffer, sink))
        })
    }

    fn edit(&self, assignment: &'static [u8]) -> Option<Job> {
        let mut assignment = Some(decode::<DeviceAssignmentProto>(&assignment.into()));
        let mut buffer = Vec::new();
        Some(writing(move |input, sink| {
            let mut executable: ExecutableAndOptionsProto = decode(input);
            // Lent to the message and taken back, which spares a copy.
            std::mem::swap(assignment_in(&mut executable), &mut assignment);
            encode(&executable, &mut buffer, sink);
            std::mem::swap(assignment_in(&mut executable), &mut assignment);
        }))
    }

    fn merge(&self, locals: &'static [&'static [u8]]) -> Option<Job> {
        let mut buffer = Vec::new();
        Some(writing(move |_, sink| {
            let mut processes: Vec<LocalTopologyProto> =
                locals.iter().map(|local| decode(&Bytes::from_static(local))).collect();
            assert!(processes.iter().all(|process| process.partition_index.is_none()));
            processes.sort_by(|a, b| a.network_nodes.iter().cmp(b.network_nodes.iter()));
            let places = place(processes.iter().flat_map(|process| {
                process.devices.iter().map(|device| (&*process.boot_id, &*device.fabric_uuid))
            }));
            let devices = processes.iter_mut().flat_map(|process| process.devices.iter_mut());
            for (device, place) in devices.zip(places) {
                (device.partition_index, device.global_device_id) = place;
            }
            let global = GlobalTopologyProto { processes };
            encode(&global, &mut buffer, sink);
        }))
    }

    fn canonical(&self, message: &str) -> Option<Job> {
        let mut buffer = Vec::new();
        with_checksum!(message, M, checksum => {
            writing(move |input, sink| encode(&decode::<M>(input), &mut buffer, sink))
        })
    }
}

fn assignment_in(executable: &mut ExecutableAndOptionsProto) -> &mut Option<DeviceAssignmentProto> {
    let options = executable.compile_options.get_or_insert_default();
    &mut options.executable_build_options.get_or_insert_default().device_assignment
}
