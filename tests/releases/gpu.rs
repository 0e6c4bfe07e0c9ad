//! GPU programs that XLA wrote.

use xlawire::compile::ExecutableAndOptionsProto;
use xlawire::container::Container;
use xlawire::gpu::GpuExecutableProto;
use xlawire::release::Releases;
use xlawire_testkit::prost_reflect::prost::Message;
use xlawire_testkit::{corpus, oracle};

use crate::files::assert_converts;
use crate::schema::{SCHEMAS, is_since};

fn program(name: &str) -> Vec<u8> {
    let file = corpus::read(name);
    let outer = Container::open(&file).unwrap();
    let payload =
        ExecutableAndOptionsProto::parse(outer.message()).unwrap().serialized_executable();
    Container::open(payload).unwrap().message().into()
}

#[test]
fn every_program_reads_whole_and_as_in_an_independent_decoder() {
    for name in [
        "releases/0.10.2/gpu_nested.bin",
        "releases/0.12.2/gpu_nested.bin",
        "gpu_ifrt_executable_add.bin",
        "gpu_ifrt_executable_sharded.bin",
        "gpu_ifrt_executable_tma.bin",
    ] {
        let bytes = program(name);
        assert_converts(GpuExecutableProto::DESCRIPTOR, &bytes);
        let decoded = oracle::decode(&oracle::descriptor("xla.gpu.GpuExecutableProto"), &bytes);
        let expected = decoded.encode_to_vec();
        assert!(
            GpuExecutableProto::parse(&bytes) == GpuExecutableProto::parse(&expected),
            "{name}"
        );
    }
}

#[test]
fn thunks_nest() {
    for version in ["0.10.2", "0.12.2"] {
        let bytes = program(&format!("releases/{version}/gpu_nested.bin"));
        let program = GpuExecutableProto::parse(&bytes).unwrap();
        let body =
            program.thunks().iter().find_map(|thunk| thunk.while_thunk()?.body_thunk_sequence());
        assert!(!body.unwrap().thunks().is_empty());
        assert!(Releases::of(program.reflect()).unwrap().known().any(|known| known == version));
    }
}

/// So an older program parses, and gives its module and its buffers.
#[test]
fn no_number_of_an_older_release_has_another_type() {
    let mut pending = Vec::new();
    for schema in SCHEMAS.iter().filter(|schema| !is_since(schema.version, "0.10.2")) {
        pending.push((GpuExecutableProto::DESCRIPTOR, ".xla.gpu.GpuExecutableProto"));
        let mut seen = std::collections::BTreeSet::new();
        while let Some((ours, name)) = pending.pop() {
            let is_new = oracle::needs_gpu(ours.name()) && seen.insert(name);
            for theirs in
                schema.messages.get(name).filter(|_| is_new).iter().flat_map(|own| &own.field)
            {
                let Some(own) = ours.field_by_number(theirs.number() as u32) else { continue };
                assert_eq!(format!("{:?}", own.ty()), format!("{:?}", theirs.r#type()), "{own:?}");
                // Collectives lost the word "start" from their names.
                assert_eq!(own.name().replace("_start", ""), theirs.name().replace("_start", ""));
                pending.extend(own.message().map(|child| (child, theirs.type_name())));
            }
        }
    }
}
