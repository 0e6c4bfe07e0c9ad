//! The validation that says what is wrong, and that takes any depth in a fixed amount of stack.

use arrayvec::ArrayVec;

use crate::error::{Error, ErrorKind};
use crate::types::Type;
use crate::validated::table::Table;
use crate::wire::{Cursor, MAX_DEPTH, MAX_LEN, Span, WireType};

/// Validates a span as the table's message, below which at most `depth` levels may open.
#[cold]
pub fn validate(
    buf: &[u8],
    message: Span,
    mut table: &'static Table,
    depth: usize,
) -> Result<(), Error> {
    if buf.len() > MAX_LEN {
        return Err(Error::new(ErrorKind::TooLarge, 0));
    }
    // The end and the table of each message around the one that is being read.
    let mut parents = ArrayVec::<(usize, &Table), MAX_DEPTH>::new();
    let mut cursor = Cursor::new(buf, message);
    loop {
        if cursor.is_done() {
            let Some((end, parent)) = parents.pop() else { return Ok(()) };
            (cursor, table) = (Cursor::new(buf, Span::new(cursor.rest().end, end)), parent);
            continue;
        }
        let depth = depth - parents.len();
        let record = cursor.try_record(depth)?;
        let field = table.near(record.number()).filter(|field| field.scan_tag == record.tag);
        let Some(field) = field.filter(|_| record.wire_type == WireType::Delimited) else {
            continue;
        };
        let mut payload = Cursor::new(buf, record.payload);
        match field.ty {
            Type::String if let Err(error) = str::from_utf8(record.payload.of(buf)) => {
                let offset = record.payload.start + error.valid_up_to();
                return Err(Error::new(ErrorKind::InvalidUtf8, offset));
            }
            Type::String | Type::Bytes => {}
            Type::Message => {
                if depth == 0 || parents.try_push((cursor.rest().end, table)).is_err() {
                    return Err(Error::new(ErrorKind::TooDeep, record.start));
                }
                (cursor, table) = (payload, field.child_table());
            }
            number => {
                while !payload.is_done() {
                    payload.try_value(number.wire_type())?;
                }
            }
        }
    }
}
