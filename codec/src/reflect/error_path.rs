//! Names the field that holds an error.

use core::fmt;

use super::descriptor::{FieldDescriptor, MessageDescriptor};
use super::value::Value;
use crate::error::Error;
use crate::types::{Label, Type};
use crate::wire::{Cursor, MAX_DEPTH, MAX_LEN, Span};

impl Error {
    /// The path to the field that holds the error, given the type and the input that was parsed.
    ///
    /// ```
    /// # xlawire_codec::message! {
    /// #     pub struct Tree = "acme.Tree" { 1 name: string, 2 children: repeated Tree, }
    /// # }
    /// let input = b"\x12\x00\x12\x03\x0a\x01\xff";
    /// let error = Tree::parse(input).unwrap_err();
    /// assert_eq!(error.to_string(), "a string is not UTF-8 at byte 6");
    /// assert_eq!(error.path(Tree::DESCRIPTOR, input).to_string(), "children[1].name");
    /// ```
    pub fn path<'a>(self, message: &'static MessageDescriptor, input: &'a [u8]) -> ErrorPath<'a> {
        let input = if input.len() > MAX_LEN { &[] } else { input };
        ErrorPath { offset: self.offset(), message, input }
    }
}

/// Displays the field that holds an [`Error`], such as `processes[3].devices[0].name`.
///
/// An unknown field is given by its number. An error between the fields of the outermost message
/// displays as nothing.
#[derive(Clone, Copy, Debug)]
pub struct ErrorPath<'a> {
    offset: usize,
    message: &'static MessageDescriptor,
    input: &'a [u8],
}

impl ErrorPath<'_> {
    /// Writes the key of a map's entry, if one precedes the error.
    fn write_key(
        &self,
        map: &FieldDescriptor,
        entry: Span,
        f: &mut fmt::Formatter<'_>,
    ) -> Option<fmt::Result> {
        let (key, _) = map.map_fields()?;
        let records =
            Cursor::new(self.input, entry).filter(|record| record.tag == key.field.scan_tag);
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
            let sound = Cursor::new(self.input, span)
                .take_while(|record| record.payload.end <= self.offset);
            let start = sound.clone().last().map_or(span.start, |record| record.payload.end);
            let wrong = Cursor::new(self.input, Span::new(start, span.end));
            let record = wrong.clone().next();
            let Some(tag) = wrong.tag() else { break };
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
