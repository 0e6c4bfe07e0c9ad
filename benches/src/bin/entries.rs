//! Times two whole jobs on JAX cache entries, beside libzstd or zlib and then upb.
//!
//! *open* goes from an entry's bytes to its number of replicas, and *rewrite* to an entry with another
//! device assignment.

use std::ffi::{c_int, c_ulong};
use std::hint::black_box;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bench_harness::{memory, timing};
use bench_model::{Contender, Query, Sink};
use bytes::Bytes;
use xlawire::compile::ExecutableAndOptionsProto;
use xlawire::container::{self, CacheCompression, Container};
use xlawire::data::DeviceAssignmentProto;
use xlawire_testkit::corpus;

const EXECUTABLES: [&str; 3] = ["executable_add", "executable_mlp", "executable_transformer12"];

/// The levels that JAX compresses at.
const ZSTD_LEVEL: c_int = 3;
const ZLIB_LEVEL: c_int = 6;

/// An entry starts with its compile time.
const TIME: [u8; 4] = 7_u32.to_be_bytes();

#[link(name = "zstd")]
#[link(name = "libz.so.1", modifiers = "+verbatim")]
unsafe extern "C" {
    fn ZSTD_compress(to: *mut u8, room: usize, from: *const u8, len: usize, level: c_int) -> usize;
    fn ZSTD_decompress(to: *mut u8, room: usize, from: *const u8, len: usize) -> usize;
    fn compress2(
        to: *mut u8,
        room: &mut c_ulong,
        from: *const u8,
        len: c_ulong,
        level: c_int,
    ) -> c_int;
    fn uncompress(to: *mut u8, room: &mut c_ulong, from: *const u8, len: c_ulong) -> c_int;
}

#[derive(Clone, Copy)]
enum Direction {
    Pack,
    Unpack,
}

/// What the C library makes of `input`. It is told how much room that takes, which only helps it.
fn natively(kind: CacheCompression, direction: Direction, input: &[u8], room: usize) -> Vec<u8> {
    let mut output = Vec::with_capacity(room);
    let (to, from, len, mut used) =
        (output.as_mut_ptr(), input.as_ptr(), input.len(), room as c_ulong);
    // SAFETY: each call is given the true sizes of both buffers, and the length is set only to what
    // it says it has written, after the check that this is no error code.
    unsafe {
        let mut zlib = |call: &dyn Fn(&mut c_ulong) -> c_int| {
            if call(&mut used) == 0 { used as usize } else { usize::MAX }
        };
        let written = match (kind, direction) {
            (CacheCompression::Zstd, Direction::Pack) => {
                ZSTD_compress(to, room, from, len, ZSTD_LEVEL)
            }
            (CacheCompression::Zstd, Direction::Unpack) => ZSTD_decompress(to, room, from, len),
            (CacheCompression::Zlib, Direction::Pack) => {
                zlib(&|used| compress2(to, used, from, len as c_ulong, ZLIB_LEVEL))
            }
            (CacheCompression::Zlib, Direction::Unpack) => {
                zlib(&|used| uncompress(to, used, from, len as c_ulong))
            }
        };
        assert!(written <= room, "{kind} has failed");
        output.set_len(written);
    }
    output
}

/// The lowest of a few medians each, taken in turn.
fn race(mut ours: impl FnMut() -> u64, mut theirs: impl FnMut() -> u64) -> Result<[f64; 2]> {
    let (budget, mut best) = (Duration::from_millis(300), [f64::MAX; 2]);
    for _ in 0..3 {
        best[0] = best[0].min(timing::median(budget, &mut ours)?);
        best[1] = best[1].min(timing::median(budget, &mut theirs)?);
    }
    Ok(best)
}

fn row(name: &str, kind: CacheCompression) -> Result<String> {
    let content = [&TIME, &corpus::read(&format!("{name}.binpb"))[..]].concat();
    let pack = |content: &[u8]| natively(kind, Direction::Pack, content, content.len() + 1024);
    let entry = pack(&content);
    let unpack = || {
        Bytes::from(natively(kind, Direction::Unpack, black_box(&entry), content.len()))
            .slice(TIME.len()..)
    };

    let assignment = corpus::read("device_assignment_64x8.binpb").leak();
    let upb = peer_cpp::Native::upb();
    let mut upb_query = upb.query(Query::PayloadAndReplicas).context("no query")?;
    let mut upb_edit = upb.edit(assignment).context("no edit")?;
    let assignment = DeviceAssignmentProto::parse(assignment)?;

    let open = || {
        let entry = Container::open(black_box(&entry)).expect("an entry");
        let executable = ExecutableAndOptionsProto::parse(entry.message()).expect("an executable");
        let build =
            executable.compile_options().and_then(|options| options.executable_build_options());
        bench_model::digest([
            executable.serialized_executable().len() as i64,
            build.map_or(0, |build| build.num_replicas()),
        ])
    };
    let mut peer_open = || upb_query(&unpack(), &mut Sink::Discard);
    let rewrite = || {
        let entry = Container::open(black_box(&entry)).expect("an entry");
        let edited = ExecutableAndOptionsProto::parse(entry.message())
            .expect("an executable")
            .edit(|executable| {
                executable
                    .compile_options_mut()
                    .executable_build_options_mut()
                    .device_assignment(&assignment);
            });
        container::wrap(entry.layers(), edited.expect("an edit").into_vec()).expect("an entry")
    };
    let mut peer_rewrite = || {
        let mut sink = Sink::Keep(TIME.to_vec());
        upb_edit(&unpack(), &mut sink);
        let Sink::Keep(content) = sink else { unreachable!("a job keeps its sink") };
        pack(&content)
    };

    ensure!(open() == peer_open(), "the answers differ");
    let (ours, theirs) = (rewrite(), peer_rewrite());
    let [read_back, expected] = [&ours, &theirs]
        .map(|entry| natively(kind, Direction::Unpack, entry, content.len() + 4096));
    let parse = |content| ExecutableAndOptionsProto::parse(content);
    ensure!(
        parse(&read_back[TIME.len()..])? == parse(&expected[TIME.len()..])?,
        "the edits differ"
    );

    let opening = race(open, peer_open)?;
    let rewriting = race(|| rewrite().len() as u64, || peer_rewrite().len() as u64)?;
    let cell = |[ours, theirs]: [f64; 2]| format!("{:.0} µs, {:.2}×", ours / 1e3, theirs / ours);
    let growth = 100.0 * (ours.len() as f64 / theirs.len() as f64 - 1.0);
    Ok(format!("| {name} | {kind} | {} | {} | {growth:+.1}% |", cell(opening), cell(rewriting)))
}

fn main() -> Result<()> {
    memory::keep_freed_pages();
    println!("| executable | entry | open | rewrite | size |\n| --- | --- | ---: | ---: | ---: |");
    for kind in [CacheCompression::Zstd, CacheCompression::Zlib] {
        for name in EXECUTABLES {
            println!("{}", row(name, kind).context(name)?);
        }
    }
    Ok(())
}
