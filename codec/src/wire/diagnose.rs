//! Says why the cursor has refused a tag or a value. The cursor itself only says no, so that the
//! fast paths carry nothing for errors.

use super::record::{MAX_HEADER_WIDTH, WireType};
use super::varint;
use crate::error::{Error, ErrorKind};

/// The error in the tag at `start`, or in the value after it. `message` ends where the message does.
#[cold]
pub(super) fn record_error(message: &[u8], start: usize) -> Error {
    let (tag, after_tag) = match read(message, start, MAX_HEADER_WIDTH) {
        Ok(tag) => tag,
        Err(error) => return error,
    };
    let kind = match u32::try_from(tag).map(|tag| (tag >> 3, WireType::of(tag))) {
        Err(_) => ErrorKind::FieldNumberTooHigh,
        Ok((0, _)) => ErrorKind::FieldNumberZero,
        Ok((_, None)) => ErrorKind::InvalidWireType,
        Ok((_, Some(wire_type))) => return value_error(message, after_tag, wire_type),
    };
    Error::new(kind, start)
}

/// The error in the value at `start`.
#[cold]
pub(super) fn value_error(message: &[u8], start: usize, wire_type: WireType) -> Error {
    let (varint, otherwise) = match wire_type {
        WireType::Varint => (read(message, start, varint::MAX_WIDTH).err(), ErrorKind::Truncated),
        WireType::Delimited => {
            (read(message, start, MAX_HEADER_WIDTH).err(), ErrorKind::LengthPastEnd)
        }
        _ => (None, ErrorKind::Truncated),
    };
    varint.unwrap_or(Error::new(otherwise, start))
}

/// The varint at `start`, and the offset after it.
fn read(message: &[u8], start: usize, max_width: usize) -> Result<(u64, usize), Error> {
    match varint::read_outlined(message, start) {
        (value, end) if end - start <= max_width => Ok((value, end)),
        _ if message.len() < start + max_width => Err(Error::new(ErrorKind::Truncated, start)),
        _ => Err(Error::new(ErrorKind::VarintTooLong, start)),
    }
}
