//! Says what is wrong with an input that a scan has refused, and in which field.
//!
//! This second, slower pass keeps all bookkeeping for errors out of the first.

use core::fmt;

use crate::reflect::{FieldDescriptor, MessageDescriptor, Value};
use crate::schema::{Label, Table, Type};
use crate::wire::{Reader, Span, WireType};
use crate::{Error, ErrorKind, MAX_DEPTH, MAX_LEN};

#[inline]
pub(super) fn first_fault(buf: &[u8], table: &Table) -> Error {
    if buf.len() > MAX_LEN {
        return Error::new(ErrorKind::TooLarge, 0);
    }
    let fault = check(buf, Span::new(0, buf.len()), table, MAX_DEPTH).err();
    debug_assert!(fault.is_some(), "the scan refused a valid message");
    fault.unwrap_or(Error::new(ErrorKind::Truncated, buf.len()))
}

#[cold]
#[inline(never)]
fn check(buf: &[u8], message: Span, table: &Table, depth: usize) -> Result<(), Error> {
    let mut reader = Reader::new(buf, message);
    while !reader.is_done() {
        let record = reader.record(depth)?;
        let field = table.search(record.number()).filter(|field| field.scan_tag == record.tag);
        let Some(field) = field.filter(|_| record.wire_type == WireType::Delimited) else {
            continue;
        };
        let payload = record.payload;
        match field.ty {
            Type::Bytes => {}
            Type::String => {
                if let Err(error) = str::from_utf8(payload.of(buf)) {
                    return Err(Error::new(
                        ErrorKind::InvalidUtf8,
                        payload.start + error.valid_up_to(),
                    ));
                }
            }
            Type::Message => match depth.checked_sub(1) {
                Some(depth) => check(buf, payload, field.child_table(), depth)?,
                None => return Err(Error::new(ErrorKind::TooDeep, record.start)),
            },
            number => {
                let mut packed = Reader::new(buf, payload);
                while !packed.is_done() {
                    packed.number(number.wire_type())?;
                }
            }
        }
    }
    Ok(())
}

/// Displays the field that holds an [`Error`], such as `processes[3].devices[0].name`.
///
/// An unknown field is given by its number. A fault between the fields of the outermost message
/// displays as nothing.
#[derive(Clone, Copy, Debug)]
pub struct ErrorPath<'a> {
    offset: usize,
    message: &'static MessageDescriptor,
    input: &'a [u8],
}

impl<'a> ErrorPath<'a> {
    pub(crate) fn new(error: Error, message: &'static MessageDescriptor, input: &'a [u8]) -> Self {
        let input = if error.kind() == ErrorKind::TooLarge { &[] } else { input };
        let offset = error.offset();
        Self { offset, message, input }
    }

    /// Writes the key of a map's entry, if one precedes the fault.
    fn write_key(
        &self,
        map: &FieldDescriptor,
        entry: Span,
        f: &mut fmt::Formatter<'_>,
    ) -> Option<fmt::Result> {
        let (key, _) = map.map_fields()?;
        let records =
            Reader::new(self.input, entry).filter(|record| record.tag == key.field.scan_tag);
        let record = records.take_while(|record| record.payload.end <= self.offset).last()?;
        let key = match key.ty() {
            Type::String => Value::String(str::from_utf8(record.payload.of(self.input)).ok()?),
            _ => Value::number(key, record.bits),
        };
        Some(write!(f, "[{key}]"))
    }
}

impl fmt::Display for ErrorPath<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut message = self.message;
        let mut span = Span::new(0, self.input.len());
        let (mut dot, mut key_is_written) = ("", false);
        for _level in 0..=MAX_DEPTH {
            let sound = Reader::new(self.input, span)
                .take_while(|record| record.payload.end <= self.offset);
            let start = sound.clone().last().map_or(span.start, |record| record.payload.end);
            let mut faulty = Reader::new(self.input, Span::new(start, span.end));
            let record = faulty.clone().next();
            let Ok(tag) = faulty.tag() else { break };
            let Some(field) = message.field_for(tag) else {
                return write!(f, "{dot}{}", tag >> 3);
            };
            if !(key_is_written && field.number() == 2) {
                write!(f, "{dot}{}", field.name())?;
            }
            let key = record.and_then(|record| self.write_key(field, record.payload, f));
            key_is_written = key.transpose()?.is_some();
            let is_list = field.label() == Label::Repeated && !field.ty().is_number();
            if is_list {
                write!(f, "[{}]", sound.filter(|record| record.tag == tag).count())?;
            }
            match (field.message(), record) {
                (Some(child), Some(record)) if record.payload.start <= self.offset => {
                    (message, span, dot) = (child, record.payload, ".");
                }
                _ => break,
            }
        }
        Ok(())
    }
}
