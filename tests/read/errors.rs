//! Bad input, and input at the limits.

use xlawire::ErrorKind;
use xlawire::distributed::GlobalTopologyProto;
use xlawire::reflect::Dynamic;
use xlawire::xrt::XlaTupleNode;
use xlawire_testkit::typed::{self, Route};
use xlawire_testkit::{corpus, wire};

#[test]
fn a_rejected_vector_names_its_cause_offset_and_field() {
    use ErrorKind::*;
    let vectors = corpus::vectors();
    for (name, kind, offset, path) in [
        ("varint: eleven bytes", VarintTooLong, 1, "device_ordinal"),
        ("varint: cut short", Truncated, 1, "device_ordinal"),
        ("tag: six bytes", VarintTooLong, 0, ""),
        ("tag: zero", FieldNumberZero, 2, ""),
        ("tag: wire type 7", InvalidWireType, 0, "2"),
        ("length: past the end", LengthPastEnd, 1, "serialized_executable"),
        (
            "length: child runs past its parent",
            LengthPastEnd,
            3,
            "executable_build_options.fdo_profile",
        ),
        (
            "length: child varint runs past its parent",
            Truncated,
            3,
            "executable_build_options.num_replicas",
        ),
    ] {
        let vector = vectors.iter().find(|vector| vector.name == name).unwrap();
        let message = typed::named(&vector.type_name);
        let error = message.walk(&vector.input, Route::Plain, &mut |_| {}).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (kind, offset), "{name}");
        assert_eq!(error.path(message.descriptor(), &vector.input).to_string(), path, "{name}");
    }
}

#[test]
fn a_fault_deep_in_a_file_is_located() {
    let mut input = corpus::read("global_topology_gpu_8x8.binpb");
    let process = wire::records(&input)[5].payload;
    let devices = wire::records(process).into_iter().filter(|record| record.number == 3);
    let device = devices.map(|record| record.payload).nth(2).unwrap();
    let vendor = wire::records(device).into_iter().find(|record| record.number == 3).unwrap();
    let offset = vendor.payload.as_ptr().addr() - input.as_ptr().addr() + 1;
    input[offset] = 0xff;

    let error = GlobalTopologyProto::parse(&input).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidUtf8);
    assert_eq!(error.to_string(), format!("a string is not UTF-8 at byte {offset}"));
    let path = error.path(GlobalTopologyProto::DESCRIPTOR, &input);
    assert_eq!(path.to_string(), "processes[5].devices[2].vendor");
}

#[test]
fn a_file_cut_short_parses_only_between_two_fields() {
    for file in corpus::messages().iter().filter(|file| file.size.is_some_and(|size| size < 2000)) {
        let (input, message) = (file.read(), typed::named(&file.type_name));
        let mut start = 0;
        for record in wire::records(&input) {
            for end in start..start + record.bytes.len() {
                let verdict = message.walk(&input[..end], Route::Plain, &mut |_| {});
                assert_eq!(verdict.is_ok(), end == start, "{} cut at {end}", file.name);
                assert!(verdict.err().is_none_or(|error| (start..=end).contains(&error.offset())));
            }
            start += record.bytes.len();
        }
    }
}

#[test]
fn a_damaged_file_gives_an_error_or_a_view_that_reads() {
    for file in corpus::messages().iter().filter(|file| file.size.is_some_and(|size| size < 2000)) {
        let (input, message) = (file.read(), typed::named(&file.type_name));
        for (offset, flip) in (0..input.len()).zip([0x80, 0x01, 0x07, 0x10, 0xff].iter().cycle()) {
            let mut damaged = input.clone();
            damaged[offset] ^= flip;
            let verdict = message.walk(&damaged, Route::ALL[offset % 3], &mut |_| {});
            let dynamic = Dynamic::parse(message.descriptor(), &damaged);
            assert_eq!(verdict.err(), dynamic.err(), "{} at {offset}", file.name);
            if let Err(error) = verdict {
                assert!(error.offset() <= damaged.len());
                assert!(!error.path(message.descriptor(), &damaged).to_string().contains(".."));
            }
        }
    }
}

#[test]
fn the_level_past_the_limit_is_the_one_refused() {
    let nested = |levels| (0..levels).fold(Vec::new(), |inner, _| wire::delimited(3, &inner));
    assert!(XlaTupleNode::parse(&nested(100)).is_ok());
    let input = nested(101);
    let error = XlaTupleNode::parse(&input).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::TooDeep, input.len() - 2));
    assert_eq!(
        error.path(XlaTupleNode::DESCRIPTOR, &input).to_string(),
        ["tuples[0]"; 101].join(".")
    );
}

#[test]
#[cfg(target_pointer_width = "64")]
fn a_message_must_be_under_two_gibibytes() {
    use xlawire::compile::ExecutableAndOptionsProto;

    // Zeroed pages that are never touched take no memory.
    let mut input = vec![0; 1 << 31];
    let payload_len = input.len() - 7;
    input[..6].copy_from_slice(
        &[wire::tag(1, wire::DELIMITED), wire::varint(payload_len as u64)].concat(),
    );
    let largest = ExecutableAndOptionsProto::parse(&input[..input.len() - 1]).unwrap();
    assert_eq!(largest.serialized_executable().len(), payload_len);
    assert_eq!(ExecutableAndOptionsProto::parse(&input).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn nesting_to_the_limit_parses_on_a_small_stack() {
    use xlawire::data::ShapeProto;
    use xlawire::hlo::HloModuleProto;

    /// `levels` messages, each in the next field of a cycle that leads back to the outermost type.
    fn nested(cycle: &[u32], levels: usize) -> Vec<u8> {
        let numbers = (0..levels).rev().map(|level| cycle[level % cycle.len()]);
        numbers.fold(Vec::new(), |inner, number| wire::delimited(number, &inner))
    }
    let check = || {
        for (levels, fault) in [(100, None), (101, Some(ErrorKind::TooDeep))] {
            let groups =
                [wire::GROUP_START, wire::GROUP_END].map(|edge| wire::tag(9, edge).repeat(levels));
            let errors = [
                XlaTupleNode::parse(&nested(&[3], levels)).err(),
                XlaTupleNode::parse(&groups.concat()).err(),
                ShapeProto::parse(&nested(&[5, 10], levels)).err(),
                HloModuleProto::parse(&nested(&[20, 1, 3], levels)).err(),
                Dynamic::parse(ShapeProto::DESCRIPTOR, &nested(&[4], levels)).err(),
            ];
            assert_eq!(errors.map(|error| error.map(|error| error.kind())), [fault; 5]);
        }
    };
    // An unoptimized build gets no more than a spawned thread has by default.
    let stack = if cfg!(debug_assertions) { 2 << 20 } else { 64 << 10 };
    std::thread::Builder::new().stack_size(stack).spawn(check).unwrap().join().unwrap();
}
