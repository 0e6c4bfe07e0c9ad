//! The files that XLA wrote, and those constructed to resemble them.

use xlawire::compile::{CompileOptionsProto, ExecutableAndOptionsProto};
use xlawire::data::LiteralProto;
use xlawire_testkit::typed::{self, Route};
use xlawire_testkit::{Event, assert_same, corpus, oracle, wire};

fn lies_within(part: &[u8], whole: &[u8]) -> bool {
    let (part, whole) = (part.as_ptr_range(), whole.as_ptr_range());
    whole.start <= part.start && part.end <= whole.end
}

#[test]
fn the_manifests_give_each_stored_file_its_size() {
    for file in corpus::files().iter().filter(|file| file.size.is_some()) {
        assert_eq!(Some(file.read().len()), file.size, "{}", file.name);
    }
}

#[test]
fn every_file_reads_field_for_field_as_in_an_independent_decoder() {
    let files = corpus::messages();
    assert_eq!(files.len(), 60);
    for file in files {
        let input = file.read();
        let decoded = oracle::decode(&oracle::descriptor(&file.type_name), &input);
        let expected = oracle::events(&decoded);
        for route in Route::ALL {
            let actual = typed::named(&file.type_name).events(&input, route);
            assert_same(actual, expected.clone(), &format!("{} by {route:?}", file.name));
        }
    }
}

#[test]
fn every_string_and_payload_points_into_the_input() {
    for file in corpus::messages() {
        let input = file.read();
        let mut check = |event| {
            let borrowed = match event {
                Event::Str(text) => text.as_bytes(),
                Event::Bytes(bytes) => bytes,
                _ => return,
            };
            assert!(borrowed.is_empty() || lies_within(borrowed, &input), "{}", file.name);
        };
        typed::named(&file.type_name).walk(&input, Route::Plain, &mut check).unwrap();
    }
}

#[test]
fn a_payload_outlives_its_view() {
    let input = corpus::read("executable_mlp.binpb");
    let payload = ExecutableAndOptionsProto::parse(&input).unwrap().serialized_executable();
    assert!(lies_within(payload, &input));
    assert_eq!(payload, corpus::read("cpu_compilation_result_mlp.binpb"));
}

#[test]
fn floats_are_borrowed_as_bytes() {
    let input = corpus::read("literal_f32_1m.binpb");
    let floats = LiteralProto::parse(&input).unwrap().f32s();
    assert_eq!(floats.len(), 1024 * 1024);
    assert!(std::ptr::eq(floats.as_bytes().unwrap(), wire::records(&input)[1].payload));
}

#[test]
fn a_million_varints_decode_in_bulk() {
    let input = corpus::read("literal_s64_1m.binpb");
    let mut decoded = vec![0; (1 << 20) + 1];
    assert_eq!(LiteralProto::parse(&input).unwrap().s64s().decode_into(&mut decoded), 1 << 20);
    let encoded = wire::packed(5, decoded[..1 << 20].iter().map(|&value| value as u64));
    assert!(encoded == wire::records(&input)[1].bytes);
}

#[test]
fn concatenated_options_merge() {
    let names = [
        "compile_options_jaxlib_0_4_30.binpb",
        "compile_options_overrides.binpb",
        "gpu_compile_options_target.binpb",
    ];
    let input = names.map(corpus::read).concat();
    let name = CompileOptionsProto::DESCRIPTOR.name();
    let expected = oracle::decode(&oracle::descriptor(name), &input);
    for route in Route::ALL {
        assert_same(typed::named(name).events(&input, route), oracle::events(&expected), name);
    }
}
