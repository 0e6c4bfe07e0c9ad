//! A message's content as a flat sequence, so that two decoders can be compared.

use std::borrow::Cow;

use crate::wire;

/// One step of a walk over a message.
///
/// A message is its fields in number order and then its unknown fields, between `Begin` and `End`.
/// A field with presence is left out when absent; any other is given even at its default.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[allow(missing_docs)]
pub enum Event<'a> {
    Begin,
    End,
    /// The number of the field whose value follows.
    Field(u32),
    /// How many elements follow, or how many pairs of key and value, in ascending order of key.
    Len(usize),
    Bool(bool),
    I32(i32),
    I64(i64),
    U32(u32),
    U64(u64),
    /// The bits, which tell the zeros and the NaNs apart.
    F32(u32),
    F64(u64),
    Enum(i32),
    Str(&'a str),
    Bytes(&'a [u8]),
    /// An unknown field's number and its whole record.
    Unknown(u32, Cow<'a, [u8]>),
}

/// Panics, naming `case` and the field, unless two walks found the same content.
///
/// Decoders differ in whether they keep the spelling of unknown fields and their order across
/// numbers, so neither counts here.
#[track_caller]
pub fn assert_same(mut actual: Vec<Event<'_>>, mut expected: Vec<Event<'_>>, case: &str) {
    normalize(&mut actual);
    normalize(&mut expected);
    let mut path = Vec::new();
    for (actual, expected) in actual.iter().zip(&expected) {
        assert!(actual == expected, "{case}: read {actual:?}, not {expected:?}, at field {path:?}");
        match expected {
            Event::Begin => path.push(0),
            Event::End => drop(path.pop()),
            Event::Field(number) => *path.last_mut().unwrap() = *number,
            _ => {}
        }
    }
    assert_eq!(actual.len(), expected.len(), "{case}: number of events");
}

fn normalize(events: &mut [Event<'_>]) {
    let unknown_number = |event: &Event<'_>| match event {
        Event::Unknown(number, _) => Some(*number),
        _ => None,
    };
    for run in events.split_mut(|event| unknown_number(event).is_none()) {
        run.sort_by_key(unknown_number);
        for event in run {
            if let Event::Unknown(_, bytes) = event {
                *bytes = wire::records(bytes)[0].shortest().into();
            }
        }
    }
}
