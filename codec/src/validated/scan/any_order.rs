//! The scan that takes records in any order, by a loop over the message's table.

use super::payload;
use crate::validated::slots::{Slot, SlotsMut};
use crate::validated::table::{LazyTable, Op, Table};
use crate::wire::{Cursor, MAX_DEPTH, Need, Record, Span, WireType};

/// The most fields for which straight code beats this loop. A message with more is *wide*.
pub(super) const MAX_IN_ORDER: usize = 96;

/// Says whether the records are valid, where `depth` more levels may open.
#[inline(never)]
pub fn check(buf: &[u8], records: Span, depth: usize, table: LazyTable) -> bool {
    let table = table();
    let is_utf8 = |buf: &[u8], span| table.is_utf8.is_some_and(|is_utf8| is_utf8(buf, span));
    let (mut cursor, is_wide) = (Cursor::new(buf, records), table.fields.len() > MAX_IN_ORDER);
    loop {
        // Wide messages are little else than flags, and any varint is valid, whatever its field.
        if is_wide {
            cursor.take_flags(|_, _| true);
        }
        let delimited =
            |_: &mut _, record: Record| (record.wire_type == WireType::Delimited).then_some(record);
        let Some(record) = cursor.visit(depth, Need::End, delimited) else {
            return cursor.is_done();
        };
        if let Some(record) = record
            && let Some(field) = table.near(record.number())
            && field.scan_tag == record.tag
            && payload::validate(buf, &record, (field, field.op), depth, is_utf8).is_none()
        {
            return false;
        }
    }
}

/// Adds the records to the slots.
#[inline(never)]
pub fn index(mut cursor: Cursor<'_, false>, table: &Table, all: &mut SlotsMut<'_>) {
    let (mut slots, has_unknown) = all.split();
    loop {
        if table.fields.len() > MAX_IN_ORDER {
            cursor.take_flags(|number, bits| {
                table.flag_index(number).is_some_and(|index| slots.store_flag(index, bits))
            });
        }
        let noted = cursor.visit(
            MAX_DEPTH,
            Need::Value,
            #[inline(always)]
            |_, record| {
                if note(&record, table, &mut slots).is_none() {
                    *has_unknown = true;
                }
            },
        );
        if noted.is_none() {
            return;
        }
    }
}

/// Adds a record to the slots, unless it is of an unknown field.
#[inline(always)]
fn note(record: &Record, table: &Table, slots: &mut SlotsMut<'_>) -> Option<()> {
    let field = table.near(record.number())?;
    let slot = match field.op {
        // One number of a field that could have been packed.
        _ if field.scan_tag != record.tag => {
            (record.wire_type != WireType::Delimited && field.accepts(record.tag)).then_some(())?;
            slots.live(field).scatter(record.payload.end)
        }
        _ if record.wire_type != WireType::Delimited => Slot(record.bits),
        Op::Number | Op::Bytes | Op::String => Slot::of(record.payload),
        Op::RepeatedBytes | Op::RepeatedString | Op::RepeatedMessage => {
            slots.live(field).append(field, record)
        }
        _ => slots.live(field).join(record.payload),
    };
    slots.store(field, slot, true);
    Some(())
}
