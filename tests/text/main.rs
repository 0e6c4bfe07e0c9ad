//! Text format, JSON, paths and diffs, held to C++ protobuf's output and to files that XLA wrote.

mod diff;
mod format;
#[cfg(feature = "json")]
mod json;
mod path;

use std::fs;

use xlawire::Writer;
use xlawire::reflect::{Dynamic, MessageDescriptor};
use xlawire::text::Parser;
use xlawire::types::{self, resolve};
use xlawire_testkit::{Random, corpus, oracle, wire};

/// A message, and what C++ protobuf 35.1 prints for it with each `Any` expanded.
struct Printed {
    descriptor: &'static MessageDescriptor,
    bytes: Vec<u8>,
    output: String,
}

/// The files in `cpp/` with this extension.
fn printed_by_cpp(extension: &str) -> Vec<Printed> {
    let files = [
        ("compile_options_gpu_full", "compile_options_gpu_full.binpb"),
        ("global_topology_gpu_3x4", "global_topology_gpu_3x4.binpb"),
        ("hlo", "dump/module_0000.jit_f.before_optimizations.hlo.pb"),
        ("literal_tuple", "literal_tuple.binpb"),
        ("tma_matmul", "tma_matmul.binpb"),
        ("topology", "dump/module_0000.jit_f/topology.pb"),
    ];
    let load = |(printed, source): (&str, &str)| {
        let file = corpus::messages().into_iter().find(|file| file.name == source).unwrap();
        Printed {
            descriptor: resolve(&file.type_name).unwrap(),
            bytes: file.read(),
            output: fs::read_to_string(format!("tests/text/cpp/{printed}.{extension}")).unwrap(),
        }
    };
    files.map(load).into()
}

/// The smaller messages of the corpus, and random ones of every type that are not canonical.
fn samples() -> Vec<(&'static MessageDescriptor, Vec<u8>)> {
    let files = corpus::messages().into_iter();
    let files = files.filter(|file| file.size.is_some_and(|size| size < 100_000));
    let files = files.filter_map(|file| Some((resolve(&file.type_name)?, file.read())));
    let random = (0..3).flat_map(|seed| {
        types::all().into_iter().map(move |descriptor| {
            (descriptor, Random::new(seed).message(&oracle::descriptor(descriptor.name()), 2))
        })
    });
    files.chain(random).collect()
}

fn view<'a>(descriptor: &'static MessageDescriptor, bytes: &'a [u8]) -> Dynamic<'a> {
    Dynamic::parse(descriptor, bytes).unwrap()
}

fn canonical(descriptor: &'static MessageDescriptor, bytes: &[u8]) -> Vec<u8> {
    Writer::new().canonical_dynamic(view(descriptor, bytes)).unwrap().to_vec()
}

fn from_text(descriptor: &'static MessageDescriptor, text: &str) -> Vec<u8> {
    Parser::new(descriptor).resolving(resolve).parse(text).unwrap()
}

/// An `Any` that holds an `Any`, and so on.
fn nested_anys(levels: usize) -> Vec<u8> {
    let url = wire::delimited(1, b"type.googleapis.com/google.protobuf.Any");
    (0..levels).fold(Vec::new(), |inner, _| [&url[..], &wire::delimited(2, &inner)].concat())
}

fn assert_safe_for_a_terminal(text: &str) {
    assert!(text.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')), "{text:?}");
}
