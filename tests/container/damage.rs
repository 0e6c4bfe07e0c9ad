//! Files that are cut, changed or too large.

use xlawire::container::{
    self, CacheCompression, Container, ContainerError, Layer, Options, RecordCompression, Split,
    SplitError,
};

use crate::{RIEGELI, data, error_of};

fn entry(compression: CacheCompression) -> Layer<'static> {
    Layer::CacheEntry { compression, compile_seconds: 0 }
}

#[test]
fn a_compressed_or_split_file_cut_anywhere_is_refused() {
    let zstd =
        container::wrap(&[entry(CacheCompression::Zstd)], data("plugin_executable_add.binpb"));
    let gzip = data("dump/module_0000.jit_f.cpu_after_optimizations.hlo.pb.gz");
    for file in [zstd.unwrap(), gzip, data("cache_entry_add_zlib.bin"), data("gpu_split_add.bin")] {
        for len in (64..file.len()).step_by(7).chain(file.len() - 9..file.len()) {
            let error = error_of(&file[..len]).to_string();
            assert!(!error.contains(['{', '(']), "{len} of {} bytes: {error}", file.len());
        }
    }
}

#[test]
fn any_changed_byte_of_a_split_container_is_noticed() {
    let mut file = data(RIEGELI);
    for at in 64..file.len() {
        file[at] ^= 0x10;
        let error = if at < 104 { SplitError::HeaderHash } else { SplitError::DataHash };
        assert_eq!(error_of(&file), ContainerError::Split { error, offset: 64 });
        file[at] ^= 0x10;
    }
}

#[test]
fn a_changed_block_header_is_noticed() {
    let file = data("gpu_executable_large.binpb");
    let executable = xlawire::compile::ExecutableAndOptionsProto::parse(&file).unwrap();
    for at in 65536..65536 + 24 {
        let mut payload = executable.serialized_executable().to_vec();
        payload[at] ^= 1;
        assert_eq!(
            error_of(&payload).to_string(),
            "a block header is damaged at byte 65536 of the split container"
        );
    }
}

#[test]
fn checksums_are_verified_and_nothing_may_follow_a_stream() {
    for layer in [entry(CacheCompression::Zstd), entry(CacheCompression::Zlib), Layer::Gzip] {
        let file = container::wrap(&[layer], data("executable_add.binpb")).unwrap();
        let mut changed = file.clone();
        *changed.last_mut().unwrap() ^= 1;
        for damaged in [changed, [&file[..], b"more"].concat()] {
            assert!(matches!(error_of(&damaged), ContainerError::Compression { .. }));
        }
    }
}

#[test]
fn an_entry_or_ifrt_header_without_an_executable_is_refused() {
    for content in [&b""[..], b"%PDF"] {
        let file = container::wrap(&[entry(CacheCompression::Zlib)], content.to_vec()).unwrap();
        assert_eq!(error_of(&file), ContainerError::UnknownExecutable);
    }
    let mut file = data("ifrt_executable_mlp.bin");
    assert_eq!(error_of(&file[..40]), ContainerError::Truncated("IFRT metadata"));
    file[15] = 0x0f;
    assert_eq!(
        error_of(&file).to_string(),
        "a tag has an invalid wire type at byte 13 of the IFRT metadata, in 1"
    );
}

#[test]
fn the_limit_counts_all_layers_and_is_exact() {
    let message = data("executable_add.binpb");
    let open = |file, max_decompressed| {
        Container::open_with(file, Options::default().with_max_decompressed(max_decompressed))
            .map(drop)
    };
    let wrap = |layers: &[Layer<'_>]| container::wrap(layers, message.clone()).unwrap();
    let len = message.len() as u64;
    let zlib = wrap(&[entry(CacheCompression::Zlib)]);
    let split = Split::new("xla.ExecutableAndOptionsProto", RecordCompression::Snappy);
    let cases = [
        (wrap(&[Layer::Gzip]), len),
        (wrap(&[entry(CacheCompression::Zstd)]), 4 + len),
        (wrap(&[Layer::Gzip, entry(CacheCompression::Zlib)]), zlib.len() as u64 + 4 + len),
        (zlib, 4 + len),
        // The manifest takes 35 bytes, and the sizes of the two records 3.
        (wrap(&[Layer::Split(split)]), 35 + 3 + len),
    ];
    for (file, needed) in &cases {
        assert_eq!(open(file, *needed), Ok(()));
        assert_eq!(open(file, needed - 1), Err(ContainerError::TooLarge { limit: needed - 1 }));
    }
}

#[test]
fn a_stated_size_over_the_limit_is_refused_before_any_data() {
    let frame_header = [&b"\x28\xb5\x2f\xfd\xc0\x00"[..], &(1u64 << 40).to_le_bytes()].concat();
    assert_eq!(error_of(&frame_header), ContainerError::TooLarge { limit: 4 << 30 });
}

#[test]
fn damage_to_a_stream_with_a_checksum_never_changes_the_message() {
    let (message, mut random) = (data("plugin_executable_add.binpb"), fastrand::Rng::with_seed(1));
    for layer in [entry(CacheCompression::Zstd), entry(CacheCompression::Zlib), Layer::Gzip] {
        let file = container::wrap(&[layer], message.clone()).unwrap();
        for _ in 0..1000 {
            let (mut damaged, at) = (file.clone(), random.usize(4..file.len()));
            damaged[at] = random.u8(..);
            assert!(Container::open(&damaged).map_or(true, |same| same.message() == message));
        }
    }
}

#[test]
fn the_most_compressible_records_are_not_taken_for_damage() {
    let message = [&b"\x0a\x80\x80\x40"[..], &[0; 1 << 20]].concat();
    for compression in [RecordCompression::Snappy, RecordCompression::Zstd] {
        let split = Split::new("acme.Blob", compression).with_override(1);
        let file = container::wrap(&[Layer::Split(split)], message.clone()).unwrap();
        assert!(Container::open(&file).unwrap().message() == message);
    }
}
