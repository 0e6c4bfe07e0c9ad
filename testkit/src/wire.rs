//! The wire format in its plainest form, sharing no code with the codec under test.

/// The wire type of a varint.
pub const VARINT: u8 = 0;
/// The wire type of eight fixed bytes.
pub const FIXED64: u8 = 1;
/// The wire type of a length and that many bytes.
pub const DELIMITED: u8 = 2;
/// The wire type that opens a group.
pub const GROUP_START: u8 = 3;
/// The wire type that closes a group.
pub const GROUP_END: u8 = 4;
/// The wire type of four fixed bytes.
pub const FIXED32: u8 = 5;

/// `value` as the shortest varint.
pub fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 0x80 {
        bytes.push(value as u8 | 0x80);
        value >>= 7;
    }
    bytes.push(value as u8);
    bytes
}

/// The tag that opens a record.
pub fn tag(number: u32, wire_type: u8) -> Vec<u8> {
    varint(u64::from(number) << 3 | u64::from(wire_type))
}

/// A record that holds a varint.
pub fn integer(number: u32, value: u64) -> Vec<u8> {
    [tag(number, VARINT), varint(value)].concat()
}

/// A record that holds a string, bytes, a message or packed numbers.
pub fn delimited(number: u32, payload: &[u8]) -> Vec<u8> {
    [&tag(number, DELIMITED), &varint(payload.len() as u64), payload].concat()
}

/// A record that holds packed varints.
pub fn packed(number: u32, values: impl IntoIterator<Item = u64>) -> Vec<u8> {
    delimited(number, &values.into_iter().flat_map(varint).collect::<Vec<_>>())
}

/// One occurrence of a field.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Record<'a> {
    /// The field's number.
    pub number: u32,
    /// The low three bits of the tag.
    pub wire_type: u8,
    /// The value, without the tag, the length or a group's closing tag.
    pub payload: &'a [u8],
    /// The whole record.
    pub bytes: &'a [u8],
}

impl Record<'_> {
    /// The record with its tag, length and varint spelled as short as they can be.
    pub fn shortest(&self) -> Vec<u8> {
        let Self { number, wire_type, mut payload, .. } = *self;
        match wire_type {
            VARINT => integer(number, take_varint(&mut payload)),
            DELIMITED => delimited(number, payload),
            GROUP_START => {
                let inner = records(payload).iter().flat_map(Record::shortest).collect();
                [tag(number, GROUP_START), inner, tag(number, GROUP_END)].concat()
            }
            _ => [&tag(number, wire_type), payload].concat(),
        }
    }
}

/// The records of a well-formed message, in order.
pub fn records(mut message: &[u8]) -> Vec<Record<'_>> {
    std::iter::from_fn(|| (!message.is_empty()).then(|| take_record(&mut message))).collect()
}

fn take_record<'a>(rest: &mut &'a [u8]) -> Record<'a> {
    let start = *rest;
    let tag = take_varint(rest) as u32;
    let wire_type = tag as u8 & 7;
    let len = match wire_type {
        VARINT => rest.iter().position(|byte| *byte < 0x80).unwrap() + 1,
        FIXED64 => 8,
        FIXED32 => 4,
        DELIMITED => take_varint(rest) as usize,
        GROUP_START => {
            let (mut inner, mut len) = (*rest, 0);
            while take_record(&mut inner).wire_type != GROUP_END {
                len = rest.len() - inner.len();
            }
            len
        }
        _ => 0,
    };
    let payload = rest.split_off(..len).unwrap();
    if wire_type == GROUP_START {
        take_varint(rest);
    }
    let bytes = &start[..start.len() - rest.len()];
    Record { number: tag >> 3, wire_type, payload, bytes }
}

fn take_varint(rest: &mut &[u8]) -> u64 {
    let len = rest.iter().position(|byte| *byte < 0x80).unwrap() + 1;
    let bytes = rest.split_off(..len).unwrap();
    bytes.iter().rfold(0, |value, byte| value << 7 | u64::from(byte & 0x7f))
}
