//! What allocates, counted by the allocator itself.

#![allow(unsafe_code, reason = "a global allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use xlawire::compile::ExecutableAndOptionsProto;
use xlawire::data::DeviceAssignmentProto;
use xlawire::tma::TmaMetadataProto;
use xlawire::{Bytes, Owned, Writer};
use xlawire_testkit::typed::{self, Job, Route};
use xlawire_testkit::{Random, corpus, oracle, wire};

thread_local! {
    /// For each thread, since tests run side by side.
    static REQUESTED: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes unchanged to the system's allocator, and counting does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        REQUESTED.set(REQUESTED.get() + layout.size());
        // SAFETY: the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        REQUESTED.set(REQUESTED.get() + layout.size());
        // SAFETY: the same contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// How many bytes `work` asks the allocator for.
fn allocated<R>(work: impl FnOnce() -> R) -> usize {
    let before = REQUESTED.get();
    black_box(work());
    REQUESTED.get() - before
}

/// The name, the type and the bytes of every message file and every valid vector.
fn valid_inputs() -> impl Iterator<Item = (String, String, Vec<u8>)> {
    let files = corpus::messages()
        .into_iter()
        .map(|file| (file.name.clone(), file.type_name.clone(), file.read()));
    let vectors = corpus::vectors().into_iter().filter(|vector| vector.canonical.is_some());
    files.chain(vectors.map(|vector| (vector.name, vector.type_name, vector.input)))
}

#[test]
fn parsing_and_calling_every_accessor_allocates_nothing() {
    for (name, type_name, input) in valid_inputs() {
        let message = typed::named(&type_name);
        for route in Route::ALL {
            let read = || message.walk(&input, route, &mut |event| drop(black_box(event))).unwrap();
            assert_eq!(allocated(read), 0, "{name} by {route:?}");
        }
    }
}

#[test]
fn comparing_and_rejecting_allocate_nothing() {
    for vector in corpus::vectors() {
        let message = typed::named(&vector.type_name);
        let work = || match &vector.canonical {
            Some(canonical) => assert!(message.equal(&vector.input, canonical)),
            None => assert!(message.walk(&vector.input, Route::Plain, &mut |_| {}).is_err()),
        };
        assert_eq!(allocated(work), 0, "{}", vector.name);
    }
}

#[test]
fn only_an_unsorted_map_of_over_1024_entries_allocates() {
    let cost = |keys: Vec<u64>| {
        let input: Vec<u8> =
            keys.iter().flat_map(|&key| wire::delimited(1, &wire::integer(1, key))).collect();
        let map = TmaMetadataProto::parse(&input).unwrap().arg_index_to_tma_info();
        assert_eq!(allocated(|| map.get(7).unwrap()), 0);
        allocated(|| assert!(map.iter().map(|(key, _)| key).eq(0..keys.len() as i64)))
    };
    assert_eq!(cost((0..5000).collect()), 0);
    assert_eq!(cost((0..1024).rev().collect()), 0);
    assert_ne!(cost((0..1025).rev().collect()), 0);
}

#[test]
fn owning_and_sharing_allocate_nothing() {
    let input = Bytes::from_owner(corpus::read("executable_mlp.binpb"));
    let share = || {
        let executable = Owned::<ExecutableAndOptionsProto>::parse(input.clone()).unwrap();
        let view = executable.view();
        (
            executable.share(view.serialized_executable()),
            executable.share_message(view.compile_options().unwrap()),
        )
    };
    assert_eq!(allocated(share), 0);
}

fn assert_free_once_warm(type_name: &str, input: &[u8], job: Job<'_>, case: &str) {
    let (message, mut writer) = (typed::named(type_name), Writer::new());
    let mut write = || message.write_with(&mut writer, input, job, &mut |_| {}).unwrap();
    write();
    assert_eq!(allocated(write), 0, "{case}");
}

#[test]
fn a_warm_writer_builds_and_encodes_without_allocating() {
    for (name, type_name, input) in valid_inputs() {
        for job in [Job::Canonical, Job::Copy] {
            assert_free_once_warm(&type_name, &input, job, &format!("{name} by {job:?}"));
        }
    }
}

#[test]
fn a_warm_writer_edits_without_allocating() {
    for name in ["xla.ExecutableAndOptionsProto", "xla.GlobalTopologyProto", "xla.LiteralProto"] {
        let schema = oracle::descriptor(name);
        for seed in 0..200 {
            let mut random = Random::new(seed);
            let input = random.message(&schema, 4);
            let edits = random.edits(&mut oracle::decode(&schema, &input), 4);
            assert_free_once_warm(
                name,
                &input,
                Job::Edit(&edits),
                &format!("{name} with seed {seed}"),
            );
        }
    }
}

#[test]
fn the_memory_that_an_edit_adds_does_not_depend_on_the_payload() {
    let options = wire::delimited(2, &corpus::read("compile_options_sharded.binpb"));
    let assignment = corpus::read("device_assignment_64x8.binpb");
    let assignment = DeviceAssignmentProto::parse(&assignment).unwrap();

    let [small, large] = [5_000_000, 1_000_000_000].map(|payload_len| {
        // Zeroed pages that are never touched take no memory.
        let header = [wire::tag(1, wire::DELIMITED), wire::varint(payload_len as u64)].concat();
        let mut input = vec![0; header.len() + payload_len + options.len()];
        input[..header.len()].copy_from_slice(&header);
        input[header.len() + payload_len..].copy_from_slice(&options);

        allocated(|| {
            let executable = ExecutableAndOptionsProto::parse(&input).unwrap();
            let edited = executable.edit(|e| {
                e.compile_options_mut()
                    .executable_build_options_mut()
                    .device_assignment(&assignment);
            });
            assert!(edited.unwrap().len() > input.len());
        })
    });
    assert_eq!(small, large);
    assert!(large < 32 << 10, "{large} bytes");
}
