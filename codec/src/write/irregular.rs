//! Finds the first place at which a valid message is not in canonical form.
//!
//! Nearly all that XLA writes has none, and is then its own canonical form.

use crate::read::Key;
use crate::schema::{Field, Label, Table, Type};
use crate::varint;
use crate::wire::{Reader, Record, Span, WireType};

/// Fails with the start of the first record that canonical form would spell or place differently.
/// It may fail needlessly, but never passes a message wrongly.
pub(super) fn check(buf: &[u8], message: Span, table: &Table) -> Result<(), usize> {
    /// The place of unknown fields in the order.
    const UNKNOWN: u32 = u32::MAX;
    let mut previous = 0;
    let mut previous_key = Key::default();
    let mut records = Reader::new(buf, message);
    while !records.is_done() {
        let start = records.pos();
        let record = next_if_shortest(&mut records).ok_or(start)?;
        let Some(field) = table.find(record.tag) else {
            previous = UNKNOWN;
            continue;
        };
        let repeats = previous == field.number();
        let is_in_order = match field.label {
            Label::Repeated | Label::Map => previous <= field.number(),
            _ => {
                previous < field.group_number
                    || previous < field.number() && is_sole_member(buf, message, table, &record)
            }
        };
        previous = field.number();
        let is_needed = record.bits != 0 || !matches!(field.label, Label::Implicit | Label::Packed);
        ensure(is_in_order && is_needed, &record)?;

        match field.label {
            Label::Map => {
                previous_key = check_entry(buf, &record, field, repeats.then_some(previous_key))?
            }
            Label::Packed => ensure(
                record.tag == field.scan_tag && is_packed_well(buf, record.payload, field.ty),
                &record,
            )?,
            _ => check_value(buf, &record, field)?,
        }
    }
    Ok(())
}

/// Reads a record, unless its head has a shorter spelling, or it is a group.
#[inline(always)]
fn next_if_shortest(records: &mut Reader<'_>) -> Option<Record> {
    if let Some(record) = records.short_record() {
        return Some(record);
    }
    let record = records.token().ok()?;
    (record.wire_type != WireType::StartGroup && has_shortest_head(records.buf(), &record))
        .then_some(record)
}

#[inline(always)]
const fn ensure(is_canonical: bool, record: &Record) -> Result<(), usize> {
    if is_canonical { Ok(()) } else { Err(record.start) }
}

#[inline(always)]
fn check_value(buf: &[u8], record: &Record, field: &Field) -> Result<(), usize> {
    match field.ty {
        Type::Message if record.bits == 0 => Ok(()),
        Type::Message => check(buf, record.payload, field.child_table()),
        ty => ensure(
            record.tag == field.value_tag() && ty.normalize(record.bits) == record.bits,
            record,
        ),
    }
}

/// An entry is its key and then its value, even if they are zero, and nothing else.
fn check_entry<'a>(
    buf: &'a [u8],
    entry: &Record,
    map: &Field,
    after: Option<Key<'_>>,
) -> Result<Key<'a>, usize> {
    let mut records = Reader::new(buf, entry.payload);
    let ([key_field, value_field], Some(key), Some(value)) =
        (map.child_table().fields, next_if_shortest(&mut records), next_if_shortest(&mut records))
    else {
        return Err(entry.start);
    };
    let has_tags = key.tag == key_field.scan_tag && value.tag == value_field.scan_tag;
    let decoded = Key::of_record(key_field.ty, buf, key.bits, key.payload);
    let is_in_order = after.is_none_or(|after| after < decoded);
    ensure(is_in_order && has_tags && records.is_done(), entry)?;
    check_value(buf, &key, key_field)?;
    check_value(buf, &value, value_field)?;
    Ok(decoded)
}

/// Whether no other member of its oneof precedes the record.
#[cold]
fn is_sole_member(buf: &[u8], message: Span, table: &Table, record: &Record) -> bool {
    let group = |record: &Record| table.find(record.tag).map(|field| field.group);
    Reader::new(buf, Span::new(message.start, record.start))
        .all(|earlier| group(&earlier) != group(record))
}

/// Whether the tag, and the varint or the length after it, have no padding and no excess bits.
#[inline(always)]
fn has_shortest_head(buf: &[u8], record: &Record) -> bool {
    let value_end = match record.wire_type {
        WireType::Varint => record.payload.end,
        WireType::Delimited => record.payload.start,
        _ => record.after_tag + 1,
    };
    is_shortest(buf, Span::new(record.start, record.after_tag), record.tag.into())
        && is_shortest(buf, Span::new(record.after_tag, value_end), record.bits)
}

#[inline(always)]
fn is_shortest(buf: &[u8], varint: Span, value: u64) -> bool {
    let is_last = |&byte: &u8| byte != 0 && u64::from(byte) == value >> (7 * (varint.len() - 1));
    varint.len() == 1 || buf.get(varint.end - 1).is_some_and(is_last)
}

fn is_packed_well(buf: &[u8], run: Span, ty: Type) -> bool {
    let greatest_in_one_byte = if ty == Type::Bool { 1 } else { 0x7f };
    if ty.wire_type() != WireType::Varint
        || run.of(buf).iter().fold(0, |all, byte| all | byte) <= greatest_in_one_byte
    {
        return true;
    }
    let mut pos = run.start;
    let mut is_canonical = true;
    while pos < run.end {
        let (bits, next) = varint::read_wide(buf, pos);
        let last = buf.get(next - 1).copied().unwrap_or(0);
        is_canonical &= (varint::width(bits) == next - pos)
            & (ty.normalize(bits) == bits)
            & (next - pos < varint::MAX_WIDTH || last == 1);
        pos = next;
    }
    is_canonical
}
