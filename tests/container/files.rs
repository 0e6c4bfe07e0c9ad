//! The files that XLA and JAX wrote.

use xlawire::compile::{CompileOptionsProto, ExecutableAndOptionsProto};
use xlawire::container::{
    self, CacheCompression, Container, ContainerError, Layer, Options, RecordCompression,
    Signature, type_by_name,
};
use xlawire::hlo::{HloProto, HloUnoptimizedSnapshot};
use xlawire::reflect::{Dynamic, MessageDescriptor};
use xlawire::types;

use crate::{CACHE_ENTRIES, CONTAINERS, RIEGELI, data};

fn expecting(message_type: &'static MessageDescriptor) -> Options {
    Options::default().with_message_type(message_type)
}

fn rewritten(container: &Container<'_>) -> Vec<u8> {
    container::wrap(container.layers(), container.message().to_vec()).unwrap()
}

#[test]
fn each_container_holds_the_message_that_was_taken_from_it() {
    for (name, bare) in CONTAINERS {
        let (file, bare) = (data(name), data(bare));
        let container = Container::open(&file).unwrap();
        let descriptor = types::find(container.type_name().unwrap()).unwrap();
        let [found, expected] =
            [container.message(), &bare].map(|bytes| Dynamic::parse(descriptor, bytes).unwrap());
        assert!(found == expected, "{name}");
    }
}

#[test]
fn rewriting_keeps_every_layer_and_the_message() {
    for name in CONTAINERS.map(|(name, _)| name).into_iter().chain(CACHE_ENTRIES).chain([RIEGELI]) {
        let file = data(name);
        let container = Container::open(&file).unwrap();
        let file = rewritten(&container);
        let again = Container::open(&file).unwrap();
        assert!(again.into_parts() == container.into_parts(), "{name}");
    }
}

#[test]
fn an_uncompressed_executable_is_rewritten_byte_for_byte() {
    for (name, _) in CONTAINERS {
        let file = data(name);
        assert!(rewritten(&Container::open(&file).unwrap()) == file, "{name}");
    }
}

#[test]
fn a_cache_entry_has_a_time_and_ifrt_metadata() {
    for (name, kind) in [
        ("cache_entry_mlp_zstd.bin", CacheCompression::Zstd),
        ("cache_entry_add_zlib.bin", CacheCompression::Zlib),
    ] {
        let file = data(name);
        let container = Container::open(&file).unwrap();
        let [entry, Layer::Ifrt(metadata)] = container.layers() else { panic!("{container:?}") };
        assert_eq!(*entry, Layer::CacheEntry { compression: kind, compile_seconds: 0 });
        assert_eq!(metadata.view().ifrt_version_number(), 4);
        let executable = ExecutableAndOptionsProto::parse(container.message()).unwrap();
        let build = executable.compile_options().unwrap().executable_build_options().unwrap();
        assert_eq!((build.num_replicas(), executable.unknown_fields().count()), (1, 0));
    }
}

#[test]
fn a_zstd_entry_is_written_with_its_size_a_checksum_and_a_big_endian_time() {
    let executable = data("executable_mlp_jaxlib_0_4_30.binpb");
    let entry = Layer::CacheEntry { compression: CacheCompression::Zstd, compile_seconds: 0x0102 };
    let file = container::wrap(&[entry], executable.clone()).unwrap();

    let mut stream = ruzstd::decoding::StreamingDecoder::new(&file[..]).unwrap();
    assert_eq!(stream.decoder.content_size(), 4 + executable.len() as u64);
    let mut content = Vec::new();
    std::io::copy(&mut stream, &mut content).unwrap();
    let checksum = stream.decoder.get_checksum_from_data();
    assert!(checksum.is_some() && checksum == stream.decoder.get_calculated_checksum());
    assert!(content == [&[0, 0, 1, 2], &executable[..]].concat());
}

#[test]
fn the_message_is_borrowed_where_it_lies_unbroken() {
    for name in ["ifrt_executable_mlp.bin", "executable_mlp.binpb"] {
        let file = data(name);
        let container = Container::open(&file).unwrap();
        assert_eq!(container.message().as_ptr_range().end, file.as_ptr_range().end);
    }
}

#[test]
fn a_gpu_payload_is_a_split_container_of_its_own() {
    let file = data("gpu_executable_large.binpb");
    let payload = ExecutableAndOptionsProto::parse(&file).unwrap().serialized_executable();
    let container = Container::open(payload).unwrap();
    let [Layer::Split(split)] = container.layers() else { panic!("{:?}", container.layers()) };
    assert_eq!(split.type_name(), "xla.gpu.GpuExecutableProto");
    assert_eq!(split.compression(), RecordCompression::Snappy);
    assert!(container.message().len() > 2 * 48 * 1024);
    assert!(Container::open(&rewritten(&container)).unwrap().message() == container.message());
}

#[test]
fn gzip_holds_any_message_or_container() {
    let file = data("dump/module_0000.jit_f.cpu_after_optimizations.hlo.pb.gz");
    let container = Container::open(&file).unwrap();
    assert_eq!((container.layers(), container.type_name()), (&[Layer::Gzip][..], None));
    let module = HloProto::parse(container.message()).unwrap().hlo_module().unwrap();
    assert_eq!(module.name(), "jit_f");

    let file = container::wrap(&[Layer::Gzip], data("gpu_split_add.bin")).unwrap();
    assert!(Container::open(&file).unwrap().message() == data("gpu_executable_add.binpb"));
}

#[test]
fn an_unoptimized_snapshot_keeps_its_arguments() {
    let file = data("dump/module_0000.jit_f.hlo_unoptimized_snapshot.pb");
    let options = expecting(HloUnoptimizedSnapshot::DESCRIPTOR);
    let container = Container::open_with(&file, options).unwrap();
    let [Layer::UnoptimizedSnapshot { arguments }] = container.layers() else { panic!() };
    assert_eq!(arguments.as_ptr_range(), file[2 + 728..].as_ptr_range());
    assert_eq!(rewritten(&container), file);

    let bare = Container::open_with(container.message(), options).unwrap();
    assert_eq!(bare.layers(), []);
    let zipped = container::wrap(&[Layer::Gzip], file.clone()).unwrap();
    assert_eq!(Container::open_with(&zipped, options).unwrap().layers()[1..], *container.layers());
}

#[test]
fn no_bare_message_has_a_signature() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let bare: Vec<_> = paths.filter(|path| path.extension() == Some("binpb".as_ref())).collect();
    assert!(bare.len() > 40);
    for path in bare {
        assert_eq!(Signature::of(&std::fs::read(&path).unwrap()), None, "{path:?}");
    }
}

#[test]
fn a_named_type_settles_two_bytes_that_look_like_zlib() {
    // Field 15, with the value 1.
    let container = Container::open_with(b"\x78\x01", expecting(HloProto::DESCRIPTOR)).unwrap();
    assert_eq!(container.layers(), []);
}

#[test]
fn a_container_of_another_type_is_refused() {
    for name in ["cache_entry_mlp_zstd.bin", "ifrt_executable_mlp.bin", "gpu_split_add.bin"] {
        let file = data(name);
        let error = Container::open_with(&file, expecting(CompileOptionsProto::DESCRIPTOR));
        assert_eq!(
            error.unwrap_err().to_string(),
            "the container holds xla.ExecutableAndOptionsProto, not xla.CompileOptionsProto"
        );
    }
    let entry = Layer::CacheEntry { compression: CacheCompression::Zlib, compile_seconds: 0 };
    let file = container::wrap(&[entry], data(RIEGELI)).unwrap();
    assert!(matches!(crate::error_of(&file), ContainerError::WrongType { .. }));
}

#[test]
fn dumped_files_are_typed_by_their_names() {
    let manifest = String::from_utf8(data("dump/manifest.tsv")).unwrap();
    for row in manifest.lines().skip(1) {
        let [name, kind, ..] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
        let expected = match kind {
            "split-container" => None,
            "gzip" => Some("xla.HloProto"),
            "unoptimized-snapshot" => Some("xla.HloUnoptimizedSnapshot"),
            _ => Some(kind.trim_start_matches("text:")),
        };
        assert_eq!(type_by_name(name).map(MessageDescriptor::name), expected, "{name}");
    }
    for name in ["tpu_topology.pb", "a.snapshot.x.pb", "a.before_optimizations.txt", "..", ""] {
        assert_eq!(type_by_name(name), None, "{name}");
    }
}

#[test]
fn an_entry_is_written_within_5_percent_of_jaxs_size() {
    for name in CACHE_ENTRIES {
        let file = data(name);
        assert!(
            rewritten(&Container::open(&file).unwrap()).len() <= file.len() * 105 / 100,
            "{name}"
        );
    }
    let entry = [Layer::CacheEntry { compression: CacheCompression::Zstd, compile_seconds: 0 }];
    // The sizes are those that `zstd -3 --no-check` 1.5.4 gives.
    for (content, len) in [
        (data("executable_add.binpb"), 2731),
        (data("executable_transformer12.binpb"), 570_961),
        (Vec::from_iter(0..=255).repeat(8000), 463),
        (crate::noise(4096).repeat(976), 4486),
    ] {
        assert!(container::wrap(&entry, content).unwrap().len() <= len * 105 / 100, "{len}");
    }
}
