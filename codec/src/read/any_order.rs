//! The scan that takes records in any order, by a loop over the message's table.
//!
//! # Safety
//!
//! Every `unsafe fn` here needs what [`Cursor`] assumes, and slots that are of the same message as
//! the table.

use super::cursor::{Cursor, FLAG_WIDTH};
use super::parts::Parts;
use super::scan::MAX_IN_ORDER;
use super::slots::{AnySlots, Sink, Slot};
use super::view::Source;
use crate::hint::seldom;
use crate::schema::{Field, LazyTable, Op, Table};
use crate::wire::{Reader, Span, WireType};
use crate::{MAX_DEPTH, varint};

/// Says whether the records are valid, when `depth` more levels may open.
#[inline(never)]
pub(super) unsafe fn check(buf: &[u8], records: Span, depth: usize, table: LazyTable) -> bool {
    // SAFETY: the same contract.
    unsafe { scan(Cursor::<true>::new(buf, records), depth, table(), ()) }
}

/// Adds valid records to the slots, and says whether all are of declared fields. The first three
/// arguments are the [`Source`] of the records.
#[inline(never)]
pub(super) unsafe fn index(
    buf: &[u8],
    slot: Slot,
    anchor: usize,
    table: LazyTable,
    mut slots: AnySlots<'_>,
) -> bool {
    // SAFETY: the same contract, and each part was validated by this table.
    unsafe {
        if slot.is_scattered() {
            return index_parts(Source { buf, slot, anchor }, table, slots);
        }
        let table = table();
        scan(Cursor::<false>::new(buf, slot.span()), MAX_DEPTH, table, slots.sized_by(table))
    }
}

#[cold]
#[inline(never)]
unsafe fn index_parts(split: Source<'_>, table: LazyTable, mut slots: AnySlots<'_>) -> bool {
    let mut are_all_known = true;
    for part in &mut Parts::new(split) {
        // SAFETY: the same contract.
        are_all_known &= unsafe { index(split.buf, Slot::of(part), 0, table, slots.reborrow()) };
    }
    are_all_known
}

/// With `CHECK`, says whether the records are valid. Without it that is given, and this says
/// instead whether they all belong to declared fields.
#[inline(always)]
unsafe fn scan<const CHECK: bool, S: Sink>(
    mut cursor: Cursor<'_, CHECK>,
    depth: usize,
    table: &Table,
    mut slots: S,
) -> bool {
    let (is_wide, mut are_all_known) = (table.fields.len() > MAX_IN_ORDER, true);
    // SAFETY: the same contract. Each value follows a tag of its field.
    unsafe {
        while let Some(next) = cursor.peek() {
            let start = cursor.pos;
            let (tag, width) = match next {
                _ if next & 0x80 == 0 => (next & 0x7f, 1),
                _ if is_wide && take_flags(&mut cursor, table, &mut slots) => {
                    continue;
                }
                ..0x8000 => (varint::from_pair((next as u16).to_le_bytes()).into(), 2),
                _ => (0, 0),
            };
            cursor.pos += width;
            // Any varint is valid, whichever field it belongs to.
            if !S::KEEPS_VALUES && tag & 7 == WireType::Varint as u32 && tag != 0 {
                if cursor.skip_varint().is_none() {
                    return false;
                }
                continue;
            }
            let field = match table.guess(tag >> 3) {
                Some(field) if field.scan_tag == tag => field,
                near if seldom(is_plainly_unknown(tag, near)) => {
                    let value = match tag & 7 == WireType::Varint as u32 {
                        true => cursor.skip_varint(),
                        false => cursor.value(WireType::Delimited),
                    };
                    if value.is_none() {
                        return false;
                    }
                    are_all_known = false;
                    continue;
                }
                _ => {
                    let (record, pos) = unusual(cursor.buf, start, cursor.end, depth, table);
                    cursor.pos = pos;
                    match record {
                        Unusual::Known(field) => field,
                        Unusual::Unpacked(field) => {
                            slots.store(field, slots.live(field).scatter(pos), true);
                            continue;
                        }
                        Unusual::Unknown => {
                            are_all_known = false;
                            continue;
                        }
                    }
                }
            };
            let after_tag = cursor.pos;
            let is_utf8 = |buf: &[u8], span| table.is_utf8.is_some_and(|check| check(buf, span));
            // One jump on the field's op leads to a step that is compiled for it, unless it is rare.
            let value = match field.op {
                Op::Varint => cursor.value(WireType::Varint),
                Op::Fixed32 => cursor.value(WireType::Fixed32),
                Op::Fixed64 => cursor.value(WireType::Fixed64),
                _ if !CHECK => cursor.value(WireType::Delimited),
                Op::String | Op::RepeatedString => {
                    cursor.payload(field, Op::String, depth, is_utf8)
                }
                Op::Message | Op::RepeatedMessage => {
                    cursor.payload(field, Op::Message, depth, is_utf8)
                }
                op => cursor.payload(field, op, depth, is_utf8),
            };
            let Some(value) = value else {
                return false;
            };
            let slot = match field.op {
                Op::Varint | Op::Fixed32 | Op::Fixed64 | Op::Bytes | Op::String => value,
                Op::RepeatedBytes | Op::RepeatedString | Op::RepeatedMessage => {
                    slots.live(field).append(field, after_tag, cursor.pos)
                }
                _ => slots.live(field).join(value),
            };
            slots.store(field, slot, true);
        }
    }
    if CHECK { cursor.pos == cursor.end } else { are_all_known }
}

/// Whether a tag of up to two bytes starts a varint or a length, of no field. Files of other releases
/// have many such records. `near` is the table's guess.
#[inline(always)]
fn is_plainly_unknown(tag: u32, near: Option<&Field>) -> bool {
    let is_varint_or_length = tag & 7 & !(WireType::Delimited as u32) == 0;
    tag >= 8 && is_varint_or_length && near.is_none_or(|near| near.number() != tag >> 3)
}

/// Takes the flags that come next, and says whether there were any. Wide messages are little else,
/// and a loop that does only this keeps all it needs in registers.
#[inline(always)]
unsafe fn take_flags<const CHECK: bool, S: Sink>(
    cursor: &mut Cursor<'_, CHECK>,
    table: &Table,
    slots: &mut S,
) -> bool {
    let start = cursor.pos;
    // SAFETY: the same contract.
    unsafe {
        while let Some((number, value)) = cursor.peek_flag() {
            let mut store = |index| slots.store_lone(index, value);
            if S::KEEPS_VALUES && !table.lone_varint(number).is_some_and(&mut store) {
                break;
            }
            cursor.pos += FLAG_WIDTH;
        }
    }
    cursor.pos > start
}

/// A record that the table did not recognize at a glance.
enum Unusual {
    /// Its tag is long. Its value is still to be read.
    Known(&'static Field),
    /// It is a single element of repeated numbers.
    Unpacked(&'static Field),
    Unknown,
}

/// Sorts out the record at `start`, and gives the offset at which to go on.
#[inline(never)]
fn unusual(buf: &[u8], start: usize, end: usize, depth: usize, table: &Table) -> (Unusual, usize) {
    let Some(record) = Reader::first(buf, Span::new(start, end), depth) else {
        return (Unusual::Unknown, varint::MALFORMED);
    };
    match table.find(record.tag) {
        Some(field) if field.scan_tag == record.tag => (Unusual::Known(field), record.after_tag),
        Some(field) => (Unusual::Unpacked(field), record.payload.end),
        None => (Unusual::Unknown, record.payload.end),
    }
}
