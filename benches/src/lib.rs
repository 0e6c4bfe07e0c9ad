//! xlawire as a contender, and the list of all of them.
//!
//! | folder | holds |
//! | --- | --- |
//! | `model/` | what is asked of a contender |
//! | `codegen/` | the generator of every contender's checksum code |
//! | `peers/` | the other contenders |
//! | `harness/` | inputs, workloads, checks, timing and reports |

use std::hint::black_box;

use bench_model::plain::Values;
use bench_model::{Contender, Job, Query, Sink, digest, reading, tally, writing};
use messages::{
    CompileOptionsProto, DeviceAssignmentProto, ExecutableAndOptionsProto, GlobalTopologyProto,
    HloModuleProto, LocalTopologyProto, TopologyProto,
};
use xlawire::distributed::DeviceIds;
use xlawire::{Encoded, Message, WriteError, Writer};

include!(concat!(env!("OUT_DIR"), "/generated.rs"));

/// One namespace, so that generated code need not know which module holds a type.
mod messages {
    pub use xlawire::{
        autotune::*, compile::*, cpu::*, data::*, distributed::*, gpu::*, hlo::*, pjrt::*,
        tensorflow::*, tma::*, tpu::*, well_known::*, xrt::*,
    };
}

/// xlawire, and then its peers.
#[cfg(feature = "peers")]
pub fn contenders() -> Vec<Box<dyn Contender>> {
    vec![
        Box::new(Xlawire),
        Box::new(peer_prost::Prost),
        Box::new(peer_buffa::Buffa),
        #[cfg(feature = "cpp")]
        Box::new(peer_cpp::Native::classes()),
        #[cfg(feature = "cpp")]
        Box::new(peer_cpp::Native::upb()),
    ]
}

/// The subject of the benchmark.
pub struct Xlawire;

const PARSES: &str = "xlawire parses the input";
const WRITES: &str = "xlawire writes the message";

/// A job that parses a view and answers with `$answer`. A macro, as the view's type varies with the
/// input's lifetime.
macro_rules! asking {
    (|$view:ident: $type:ident| $answer:expr) => {
        reading(move |input| match &$type::parse(input) {
            Ok(view) => {
                let $view = black_box(view);
                $answer
            }
            Err(error) => panic!("{PARSES}: {error}"),
        })
    };
}

/// Hands over `encoded` in one piece: the writer's own buffer if it is all there, or else `buffer`.
#[inline(always)]
fn put_whole<M: Message>(
    encoded: Result<Encoded<'_, M>, WriteError>,
    buffer: &mut Vec<u8>,
    sink: &mut Sink,
) {
    let encoded = encoded.expect(WRITES);
    if let Some(bytes) = encoded.as_slice() {
        return sink.put(bytes);
    }
    buffer.clear();
    encoded.write_to(buffer).expect(WRITES);
    sink.put(buffer);
}

impl Contender for Xlawire {
    fn name(&self) -> &'static str {
        bench_model::SUBJECT
    }

    fn parse(&self, message: &str) -> Option<Job> {
        with_checksum!(message, View, checksum => asking!(|_view: View| 0))
    }

    fn read(&self, message: &str) -> Option<Job> {
        with_checksum!(message, View, checksum => asking!(|view: View| checksum(view).0))
    }

    fn read_with_for(&self, message: &str) -> Option<Job> {
        with_checksum_with_for!(message, View, checksum => asking!(|view: View| checksum(view).0))
    }

    fn query(&self, query: Query) -> Option<Job> {
        Some(match query {
            Query::DeviceIds => asking!(|options: CompileOptionsProto| {
                let build = options.executable_build_options();
                build.and_then(|build| build.device_assignment()).map_or(0, |assignment| {
                    let computations = assignment.computation_devices().iter();
                    digest(computations.flat_map(|computation| computation.replica_device_ids()))
                })
            }),
            Query::PayloadAndReplicas => asking!(|executable: ExecutableAndOptionsProto| {
                let options = executable.compile_options();
                let build = options.and_then(|options| options.executable_build_options());
                let payload = black_box(executable.serialized_executable());
                digest([payload.len() as i64, build.map_or(0, |build| build.num_replicas())])
            }),
            Query::Coordinates(device) => asking!(|topology: TopologyProto| {
                let rank = topology.mesh_shape().len();
                digest(topology.device_coordinates().iter().skip(device * rank).take(rank))
            }),
            Query::ProcessDevices(id) => asking!(|topology: GlobalTopologyProto| {
                let process = topology.processes().iter().find(|p| p.process_id() == id);
                process.map_or(0, |p| digest(p.devices().iter().map(|d| d.global_device_id())))
            }),
            Query::Opcodes => asking!(|module: HloModuleProto| {
                let instructions = module.computations().iter().flat_map(|c| c.instructions());
                tally(instructions.map(|instruction| instruction.opcode()))
            }),
        })
    }

    fn build(&self, message: &str, values: Values) -> Option<Job> {
        let (mut writer, mut buffer) = (Writer::default(), Vec::new());
        with_builder!(message, View, build => {
            let values = values.get();
            writing(move |_, sink| {
                let encoded = writer.build::<View>(|editor| build(editor, black_box(values)));
                put_whole(encoded, &mut buffer, sink);
            })
        })
    }

    fn edit(&self, assignment: &'static [u8]) -> Option<Job> {
        let assignment = DeviceAssignmentProto::parse(assignment).expect(PARSES);
        let mut writer = Writer::default();
        Some(writing(move |input, sink| {
            let executable = ExecutableAndOptionsProto::parse(input).expect(PARSES);
            let edited = writer.edit(&executable, |executable| {
                let mut options = executable.compile_options_mut();
                options.executable_build_options_mut().device_assignment(&assignment);
            });
            edited.expect(WRITES).chunks().for_each(|chunk| sink.put(chunk));
        }))
    }

    fn merge(&self, locals: &'static [&'static [u8]]) -> Option<Job> {
        Some(writing(move |_, sink| {
            let locals = locals.iter().map(|local| LocalTopologyProto::parse(local).expect(PARSES));
            let global = GlobalTopologyProto::merge(&Vec::from_iter(locals), DeviceIds::Assign);
            global.expect(WRITES).chunks().for_each(|chunk| sink.put(chunk));
        }))
    }

    fn canonical(&self, message: &str) -> Option<Job> {
        let (mut writer, mut buffer) = (Writer::default(), Vec::new());
        with_checksum!(message, View, checksum => writing(move |input, sink| {
            let view = View::parse(input).expect(PARSES);
            put_whole(writer.canonical(&view), &mut buffer, sink);
        }))
    }
}
