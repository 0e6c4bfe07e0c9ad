//! Inputs made to be slow give the right answers in bounded memory.
//!
//! No test here is timed. The `hostile` benchmark runs the same shapes with a million pieces, and
//! measures the growth.

mod shapes;

use shapes::SHAPES;
use xlawire::reflect::{Label, MessageDescriptor};
use xlawire::xrt::XlaTupleNode;
use xlawire::{ErrorKind, MAX_LEN};
use xlawire_testkit::wire;

const PIECES: usize = 20_000;

/// The most memory that any operation may take for each byte of its input.
const MAX_BYTES_PER_BYTE: u64 = 64;

/// Runs `work`, which may hold `limit` bytes at a time.
#[track_caller]
fn within<R>(limit: u64, case: &str, work: impl FnOnce() -> R) -> R {
    let mut result = None;
    let peak = allocation_counter::measure(|| result = Some(work())).bytes_max;
    assert!(peak <= limit, "{case}: {peak} bytes, over {limit}");
    result.unwrap()
}

#[test]
fn every_operation_on_every_shape() {
    for shape in SHAPES {
        let (name, (input, values)) = (shape.name, (shape.make)(PIECES));
        let limit = MAX_BYTES_PER_BYTE * input.len() as u64;
        let read_limit = if name.contains("keys") { limit } else { 0 };

        let message = within(0, name, || shape.parse(&input));
        assert_eq!(within(read_limit, name, || (shape.read)(&input)), values, "{name}");

        let canonical = within(limit, name, || shape.canonical(&input));
        assert_eq!((shape.read)(&canonical), values, "{name}");
        assert!(within(read_limit, name, || message == shape.parse(&canonical)), "{name}");
        assert!(within(read_limit, name, || shape.print(&input)) > values, "{name}");

        let edited = within(limit, name, || (shape.edit)(&input));
        assert_eq!((shape.read)(&edited), values + 1, "{name}");
        assert!(message != shape.parse(&edited), "{name}");
    }
}

#[test]
fn past_a_limit_the_rest_is_not_read() {
    // What follows each fault would be a fault of its own, were it reached.
    let rest = vec![0; PIECES];
    let refusal = |start: Vec<u8>| {
        let input = [start, rest.clone()].concat();
        let error = within(0, "a refusal", || XlaTupleNode::parse(&input).unwrap_err());
        (error.kind(), error.offset())
    };
    for len in [PIECES as u64 + 1, MAX_LEN as u64, 1 << 34] {
        let head = [wire::tag(3, wire::DELIMITED), wire::varint(len)].concat();
        assert_eq!(refusal(head), (ErrorKind::LengthPastEnd, 1));
    }
    assert_eq!(
        refusal(wire::tag(9, wire::GROUP_START).repeat(1_000_000)),
        (ErrorKind::TooDeep, 100)
    );
}

/// Each split message is found by a walk over its anchor, the nearest message in one piece. That is
/// linear only while an anchor can hold no more of them than the depth limit allows in one chain.
#[test]
fn no_message_recurs_through_two_singular_fields() {
    fn children(message: &MessageDescriptor) -> impl Iterator<Item = &'static MessageDescriptor> {
        message
            .fields()
            .iter()
            .filter(|field| field.label() == Label::Optional)
            .filter_map(|field| field.message())
    }
    fn reaches(
        from: &'static MessageDescriptor,
        goal: &MessageDescriptor,
        seen: &mut Vec<&'static str>,
    ) -> bool {
        let is_new = !seen.contains(&from.name());
        seen.push(from.name());
        from == goal || is_new && children(from).any(|child| reaches(child, goal, seen))
    }
    let routes = |message| {
        children(message).filter(|child| reaches(child, message, &mut Vec::new())).count()
    };
    assert_eq!(routes(xlawire::data::ShapeProto::DESCRIPTOR), 1);
    for message in xlawire::types::all() {
        assert!(routes(message) <= 1, "{message:?}");
    }
}
