//! Finds the first place at which a valid message is not in canonical form.
//!
//! Nearly all that XLA writes has none, and is then its own canonical form.

use crate::read::Key;
use crate::schema::{Field, Label, Op, Table, Type};
use crate::varint::{self, CONTINUATION};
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
        let (before, Record { tag, bits, payload, .. }) = (previous, record);
        previous = field.number();
        let is_next = before < field.group_number
            || before < field.number()
                && is_sole_member(buf, Span::new(message.start, start), table, field);
        let is_needed = bits != 0 || field.label == Label::Optional;
        match field.op {
            Op::Varint => ensure(is_next && is_needed && is_normal(field.ty, bits), start)?,
            Op::Fixed32 | Op::Fixed64 | Op::Bytes | Op::String => {
                ensure(is_next && is_needed, start)?
            }
            Op::PackedVarints | Op::Packed32 | Op::Packed64 if field.label == Label::Packed => {
                let is_packed = tag == field.scan_tag && is_packed_well(buf, payload, field.ty);
                ensure(is_next && is_needed && is_packed, start)?;
            }
            Op::RepeatedMessage if field.label == Label::Map => {
                ensure(before <= field.number(), start)?;
                let after = (before == field.number()).then_some(previous_key);
                previous_key = check_entry(buf, payload, start, field, after)?;
            }
            _ => {
                ensure(
                    is_next || before == field.number() && field.label == Label::Repeated,
                    start,
                )?;
                check_value(buf, &record, field)?;
            }
        }
    }
    Ok(())
}

/// Reads a record, unless its head has a shorter spelling, or it is a group.
#[inline(always)]
fn next_if_shortest(records: &mut Reader<'_>) -> Option<Record> {
    if let Some(record) = records.usual_record() {
        return has_shortest_value(records.buf(), &record).then_some(record);
    }
    let (buf, record) = (records.buf(), records.next()?);
    let has_shortest_tag =
        is_shortest(buf, Span::new(record.start, record.after_tag), record.tag.into());
    (record.wire_type != WireType::StartGroup
        && has_shortest_tag
        && has_shortest_value(buf, &record))
    .then_some(record)
}

#[inline(always)]
const fn ensure(is_canonical: bool, start: usize) -> Result<(), usize> {
    if is_canonical { Ok(()) } else { Err(start) }
}

#[inline(always)]
const fn is_normal(ty: Type, bits: u64) -> bool {
    bits < 2 || ty.normalize(bits) == bits
}

#[inline(always)]
fn check_value(buf: &[u8], record: &Record, field: &Field) -> Result<(), usize> {
    match field.ty {
        Type::Message if record.bits == 0 => Ok(()),
        Type::Message => check(buf, record.payload, field.child_table()),
        ty => ensure(record.tag == field.value_tag() && is_normal(ty, record.bits), record.start),
    }
}

/// An entry is its key and then its value, even if they are zero, and nothing else.
#[inline(always)]
fn check_entry<'a>(
    buf: &'a [u8],
    entry: Span,
    start: usize,
    map: &Field,
    after: Option<Key<'_>>,
) -> Result<Key<'a>, usize> {
    let mut records = Reader::new(buf, entry);
    let ([key_field, value_field], Some(key), Some(value)) =
        (map.child_table().fields, next_if_shortest(&mut records), next_if_shortest(&mut records))
    else {
        return Err(start);
    };
    let has_tags = key.tag == key_field.scan_tag && value.tag == value_field.scan_tag;
    let decoded = Key::of_record(key_field.ty, buf, key.bits, key.payload);
    let is_in_order = after.is_none_or(|after| after < decoded);
    ensure(
        has_tags && is_in_order && is_normal(key_field.ty, key.bits) && records.is_done(),
        start,
    )?;
    check_value(buf, &value, value_field)?;
    Ok(decoded)
}

/// Whether no other member of the field's oneof is among the earlier records.
#[inline(never)]
fn is_sole_member(buf: &[u8], earlier: Span, table: &Table, field: &Field) -> bool {
    Reader::new(buf, earlier)
        .filter_map(|record| table.find(record.tag))
        .all(|other| other.group != field.group)
}

/// Whether the varint or the length after the tag has no padding and no excess bits.
#[inline(always)]
fn has_shortest_value(buf: &[u8], record: &Record) -> bool {
    let end = match record.wire_type {
        WireType::Varint => record.payload.end,
        WireType::Delimited => record.payload.start,
        _ => return true,
    };
    is_shortest(buf, Span::new(record.after_tag, end), record.bits)
}

#[inline(always)]
fn is_shortest(buf: &[u8], varint: Span, value: u64) -> bool {
    let is_last = |&byte: &u8| byte != 0 && u64::from(byte) == value >> (7 * (varint.len() - 1));
    varint.len() == 1 || buf.get(varint.end - 1).is_some_and(is_last)
}

#[inline(always)]
pub(super) fn is_packed_well(buf: &[u8], run: Span, ty: Type) -> bool {
    // In up to eight bytes, every integer is in range that has no padding and at most four of them.
    let is_plain = |word: u64| {
        let continued = word & CONTINUATION & u64::MAX >> (8 * (8 - run.len().max(1)));
        let is_zero = !(((word & !CONTINUATION) + !CONTINUATION) | word);
        let pairs = continued & continued >> 8;
        (continued << 8 & is_zero) | (pairs & pairs >> 16) == 0
    };
    ty.wire_type() != WireType::Varint
        || run.len() <= 8
            && ty != Type::Bool
            && varint::word_at(buf, run.start).is_some_and(is_plain)
        || are_varints_canonical(buf, run, ty)
}

#[inline(never)]
fn are_varints_canonical(buf: &[u8], run: Span, ty: Type) -> bool {
    let bytes = run.of(buf);
    if ty == Type::Bool {
        return bytes.iter().fold(0, |all, byte| all | byte) <= 1;
    }
    // As for a word: with no padding and no varint of over four bytes, all is well.
    let after = |count: usize| bytes.get(count..).unwrap_or_default();
    let padding = bytes
        .iter()
        .zip(after(1))
        .fold(0, |all, (byte, &next)| all | if next == 0 { *byte } else { 0 });
    let fours = bytes.iter().zip(after(1)).zip(after(2)).zip(after(3));
    if (padding | fours.fold(0, |all, (((a, b), c), d)| all | a & b & c & d)) < 0x80 {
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
