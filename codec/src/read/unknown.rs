//! The records of a message that belong to none of its declared fields.

use super::parts::Records;
use crate::MAX_DEPTH;
use crate::schema::Table;
use crate::wire::{Reader, Record, WireType};

/// The unknown fields of a message, in the order of the input. Finding them reads every record.
///
/// A record is unknown if its number is not declared, or is declared with another wire type.
#[derive(Clone, Debug)]
pub struct UnknownFields<'a> {
    records: Records<'a>,
    known: &'static Table,
}

impl<'a> UnknownFields<'a> {
    #[inline]
    pub(crate) const fn new(records: Records<'a>, known: &'static Table) -> Self {
        Self { records, known }
    }
}

impl<'a> Iterator for UnknownFields<'a> {
    type Item = UnknownField<'a>;

    #[inline]
    fn next(&mut self) -> Option<UnknownField<'a>> {
        let (buf, known) = (self.records.buf(), self.known);
        let record = self.records.find(|record| known.find(record.tag).is_none())?;
        Some(UnknownField { buf, record })
    }
}

/// One record that the schema does not know. Two are equal if their numbers and values are.
#[derive(Clone, Copy)]
pub struct UnknownField<'a> {
    buf: &'a [u8],
    record: Record,
}

/// The value of an [`UnknownField`], as far as the wire format tells.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "reading does not allocate")]
pub enum UnknownValue<'a> {
    /// An integer, a bool or an enum.
    Varint(u64),
    /// A `fixed32`, `sfixed32` or `float`.
    Fixed32(u32),
    /// A `fixed64`, `sfixed64` or `double`.
    Fixed64(u64),
    /// A string, bytes, a message or packed numbers.
    Bytes(&'a [u8]),
    /// A proto2 group.
    Group(UnknownFields<'a>),
}

impl<'a> UnknownField<'a> {
    /// The field number.
    pub const fn number(&self) -> u32 {
        self.record.number()
    }

    /// The value.
    pub fn value(&self) -> UnknownValue<'a> {
        let Record { bits, payload, .. } = self.record;
        match self.record.wire_type {
            WireType::Varint => UnknownValue::Varint(bits),
            WireType::Fixed32 => UnknownValue::Fixed32(bits as u32),
            WireType::Fixed64 => UnknownValue::Fixed64(bits),
            WireType::Delimited => UnknownValue::Bytes(payload.of(self.buf)),
            WireType::StartGroup | WireType::EndGroup => {
                // The reader stops at the closing tag, which is no record of its own.
                let records = Records::within(Reader::new(self.buf, payload));
                UnknownValue::Group(UnknownFields::new(records, &Table::EMPTY))
            }
        }
    }

    /// The fields in a [`UnknownValue::Bytes`] that is not empty, if it happens to be a message.
    pub(crate) fn as_message(&self) -> Option<UnknownFields<'a>> {
        let records = Reader::new(self.buf, self.record.payload);
        let is_message = || {
            let mut rest = records;
            core::iter::from_fn(|| (!rest.is_done()).then(|| rest.record(MAX_DEPTH)))
                .all(|record| record.is_ok())
        };
        (self.record.wire_type == WireType::Delimited && !records.is_done() && is_message())
            .then(|| UnknownFields::new(Records::within(records), &Table::EMPTY))
    }

    /// The whole record, tag and all, as the input spelled it.
    pub fn as_bytes(&self) -> &'a [u8] {
        self.record.span().of(self.buf)
    }

    /// The record or, if it is a group, all that is in it, flat. Each comes with its payload.
    #[inline]
    pub(crate) fn tokens(&self) -> impl Iterator<Item = (Record, &'a [u8])> + use<'a> {
        let buf = self.buf;
        let tokens = Reader::new(buf, self.record.span()).tokens();
        tokens.map(move |token| (token, token.payload.of(buf)))
    }
}

impl PartialEq for UnknownField<'_> {
    fn eq(&self, other: &Self) -> bool {
        fn meaning((token, payload): (Record, &[u8])) -> (u32, u64, Option<&[u8]>) {
            let bytes = (token.wire_type == WireType::Delimited).then_some(payload);
            (token.tag, token.bits, bytes)
        }
        self.tokens().map(meaning).eq(other.tokens().map(meaning))
    }
}

impl core::fmt::Debug for UnknownField<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        crate::text::debug_unknown(self, f)
    }
}
