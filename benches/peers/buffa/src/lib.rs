//! buffa's views, which borrow strings and bytes both when reading and when writing.
//!
//! A view's maps are lists of entries in wire order. They are neither sorted nor rid of repeated
//! keys here, which can only favour buffa.

use std::hint::black_box;

use bench_model::plain::Values;
use bench_model::{Contender, Job, Query, Sink, digest, place, reading, tally, writing};
use buffa::{DecodeOptions, MessageFieldView, MessageView, Rope, SizeCache, ViewEncode};
use messages::tensorflow::tpu::TopologyProtoView;
use messages::xla::{
    CompileOptionsProtoView, DeviceAssignmentProtoView, ExecutableAndOptionsProtoView,
    GlobalTopologyProtoView, HloModuleProtoView, LocalTopologyProtoView,
};

include!(concat!(env!("OUT_DIR"), "/generated.rs"));

/// The contender.
pub struct Buffa;

fn decode<'a, V: MessageView<'a>>(input: &'a [u8]) -> V {
    let options = DecodeOptions::new()
        .with_element_memory_limit(usize::MAX)
        .with_unknown_field_limit(usize::MAX);
    options.decode_view(input).expect("buffa decodes the input")
}

/// What encoding reuses.
#[derive(Default)]
struct Encoder {
    sizes: SizeCache,
    buffer: Vec<u8>,
}

impl Encoder {
    fn encode<'a>(&mut self, view: &impl ViewEncode<'a>, sink: &mut Sink) {
        self.buffer.clear();
        view.encode_with_cache(&mut self.sizes, &mut self.buffer);
        sink.put(&self.buffer);
    }
}

/// A job that decodes a view and answers with `$answer`. A macro, as the view's type varies with
/// the input's lifetime.
macro_rules! asking {
    (|$view:ident: $type:ty| $answer:expr) => {
        reading(move |input| {
            let view: $type = decode(input);
            let $view = black_box(&view);
            $answer
        })
    };
}

impl Contender for Buffa {
    fn name(&self) -> &'static str {
        "buffa"
    }

    fn parse(&self, message: &str) -> Option<Job> {
        with_checksum!(message, View, checksum => asking!(|_view: View| 0))
    }

    fn read(&self, message: &str) -> Option<Job> {
        with_checksum!(message, View, checksum => asking!(|view: View| checksum(view).0))
    }

    fn query(&self, query: Query) -> Option<Job> {
        Some(match query {
            Query::DeviceIds => asking!(|options: CompileOptionsProtoView| {
                let assignment = &options.executable_build_options.device_assignment;
                let computations = assignment.computation_devices.iter();
                digest(computations.flat_map(|c| &c.replica_device_ids).copied())
            }),
            Query::PayloadAndReplicas => asking!(|executable: ExecutableAndOptionsProtoView| {
                let payload = black_box(executable.serialized_executable);
                let build = &executable.compile_options.executable_build_options;
                digest([payload.len() as i64, build.num_replicas])
            }),
            Query::Coordinates(device) => asking!(|topology: TopologyProtoView| {
                let rank = topology.mesh_shape.len();
                digest(topology.device_coordinates[device * rank..][..rank].iter().copied())
            }),
            Query::ProcessDevices(id) => asking!(|topology: GlobalTopologyProtoView| {
                let process = topology.processes.iter().find(|process| process.process_id == id);
                process.map_or(0, |p| digest(p.devices.iter().map(|d| d.global_device_id)))
            }),
            Query::Opcodes => asking!(|module: HloModuleProtoView| {
                let instructions = module.computations.iter().flat_map(|c| &c.instructions);
                tally(instructions.map(|instruction| instruction.opcode))
            }),
        })
    }

    fn build(&self, message: &str, values: Values) -> Option<Job> {
        let mut encoder = Encoder::default();
        with_builder!(message, View, build => {
            let values = values.get();
            writing(move |_, sink| encoder.encode(&build(black_box(values)), sink))
        })
    }

    fn edit(&self, assignment: &'static [u8]) -> Option<Job> {
        let assignment: DeviceAssignmentProtoView = decode(assignment);
        let mut sizes = SizeCache::new();
        Some(writing(move |input, sink| {
            let mut executable: ExecutableAndOptionsProtoView = decode(input);
            let options = present(&mut executable.compile_options);
            present(&mut options.executable_build_options).device_assignment =
                assignment.clone().into();
            let mut rope = Rope::new().with_backing(input.clone());
            executable.encode_with_cache(&mut sizes, &mut rope);
            rope.into_segments().iter().for_each(|segment| sink.put(segment));
        }))
    }

    fn merge(&self, locals: &'static [&'static [u8]]) -> Option<Job> {
        let mut encoder = Encoder::default();
        Some(writing(move |_, sink| {
            let mut processes: Vec<LocalTopologyProtoView> =
                locals.iter().map(|local| decode(local)).collect();
            assert!(processes.iter().all(|process| process.partition_index.is_none()));
            processes.sort_by(|a, b| a.network_nodes.iter().cmp(b.network_nodes.iter()));
            let places = place(processes.iter().flat_map(|process| {
                process.devices.iter().map(|device| (process.boot_id, device.fabric_uuid))
            }));
            let devices = processes.iter_mut().flat_map(|process| process.devices.as_mut_vec());
            for (device, place) in devices.zip(places) {
                (device.partition_index, device.global_device_id) = place;
            }
            let global =
                GlobalTopologyProtoView { processes: processes.into(), ..Default::default() };
            encoder.encode(&global, sink);
        }))
    }

    fn canonical(&self, message: &str) -> Option<Job> {
        let mut encoder = Encoder::default();
        with_checksum!(message, View, checksum => {
            writing(move |input, sink| encoder.encode(&decode::<View>(input), sink))
        })
    }
}

/// The message in `field`, which is made if it was absent.
fn present<V: Default>(field: &mut MessageFieldView<V>) -> &mut V {
    if field.is_unset() {
        *field = V::default().into();
    }
    field.as_mut().expect("just set")
}
