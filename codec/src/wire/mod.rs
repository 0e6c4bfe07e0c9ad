//! The wire format, with no schema: varints, records, and the one decoder of them.

#[allow(unsafe_code)]
mod cursor;
mod diagnose;
mod record;
pub(crate) mod varint;

pub(crate) use cursor::{Cursor, Head, Need};
pub use record::{MAX_DEPTH, MAX_LEN};
pub(crate) use record::{MAX_HEADER_WIDTH, Record, Span, WireType};
