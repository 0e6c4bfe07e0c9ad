//! The one pass over a message's records. It validates, or fills slots, or does both.
//!
//! Writers put fields in ascending order, so [`in_order`] expects each field in turn, in straight
//! code. Whatever it leaves goes to [`any_order`], a loop over the table. Both take the same
//! [`step`] for a field. A scan says only whether the message is valid; `diagnose` says why not.
//!
//! A debug build does not inline the steps, which would make each level of nesting take kilobytes
//! of stack.
//!
//! # Safety
//!
//! Every `unsafe fn` here needs what [`Cursor`] assumes, and slots that are of the same message as
//! the table or the field.

use super::cursor::Cursor;
use super::slots::{NoteAll, Sink, Slot, SlotsMut, Storage};
use crate::schema::{Field, Label, Message, Op, Table, Tables, table};
use crate::wire::{Reader, Span, WireType};
use crate::{MAX_DEPTH, varint};

/// The most fields for which straight code beats the table loop.
const MAX_IN_ORDER: usize = 96;

/// The most fields for which a scan is inlined, so that its slots can live in registers.
pub(super) const MAX_INLINED: usize = 3;

pub(crate) type Check = unsafe fn(buf: &[u8], message: Span, depth: usize) -> bool;

/// The function that says whether a span is a valid `M`, below which at most `depth` levels open.
pub(crate) const fn check_for<M: Message>() -> Check {
    #[inline(never)]
    unsafe fn outlined<M: Message>(buf: &[u8], message: Span, depth: usize) -> bool {
        // SAFETY: the same contract.
        unsafe { check::<M>(buf, message, depth) }
    }
    if M::Slots::LEN < MAX_INLINED { check::<M> } else { outlined::<M> }
}

#[inline(always)]
unsafe fn check<M: Message>(buf: &[u8], message: Span, depth: usize) -> bool {
    let mut cursor = Cursor::<true>::new(buf, message);
    // SAFETY: the same contract.
    unsafe {
        in_order::<M, true, _>(&mut cursor, &mut (), depth);
        cursor.pos == cursor.end
            || any_order::<true, ()>(buf, cursor.pos, cursor.end, depth, table::<M>(), ())
    }
}

/// Fills empty slots from the span, and with `CHECK` says whether it is a valid `M`.
#[inline(always)]
pub(super) unsafe fn index<M: Message, const CHECK: bool, const INLINED: bool>(
    buf: &[u8],
    message: Span,
    depth: usize,
    slots: &mut M::Slots,
) -> bool {
    let mut cursor = Cursor::<CHECK>::new(buf, message);
    // SAFETY: the same contract.
    unsafe { in_order::<M, CHECK, _>(&mut cursor, &mut slots.as_mut(), depth) };
    let (pos, end) = (cursor.pos, cursor.end);
    // SAFETY: the same contract.
    let rest = |slots: &mut M::Slots| unsafe {
        any_order::<CHECK, _>(buf, pos, end, depth, table::<M>(), slots.as_mut())
    };
    if pos == end {
        true
    } else if INLINED {
        // Only the copy has its address taken, so the slots can stay in registers.
        let mut copy = *slots;
        let valid = rest(&mut copy);
        *slots = copy;
        valid
    } else {
        rest(slots)
    }
}

/// Fills empty slots from a valid `M` as the table loop would, noting every field that occurs, and
/// says whether all are declared. Straight code for every wide message would be slow to build.
#[inline(always)]
pub(super) unsafe fn index_all<M: Message>(buf: &[u8], message: Span, slots: SlotsMut<'_>) -> bool {
    let (mut cursor, mut slots) = (Cursor::<false>::new(buf, message), NoteAll(slots));
    // SAFETY: the same contract.
    unsafe {
        if const { M::Slots::LEN <= 16 } {
            in_order::<M, false, _>(&mut cursor, &mut slots, 0);
        }
        cursor.pos == cursor.end
            || any_order::<false, _>(buf, cursor.pos, cursor.end, MAX_DEPTH, table::<M>(), slots.0)
    }
}

/// Takes records for as long as they come by ascending number, each in its usual form.
#[inline(always)]
unsafe fn in_order<M: Message, const CHECK: bool, S: Sink>(
    cursor: &mut Cursor<'_, CHECK>,
    slots: &mut S,
    depth: usize,
) -> Option<u32> {
    if const { M::Slots::LEN > MAX_IN_ORDER } {
        return None;
    }
    // SAFETY: the same contract.
    let mut next = unsafe { cursor.peek()? };
    macro_rules! expect_blocks {
        ($($first:literal)*) => {$(
            // Chosen by a constant, so that the compiler never sees the blocks that are not needed.
            if let Some(block) = const { block::<M, $first, CHECK, S>() } {
                // SAFETY: the same contract, and `next` is what the cursor last peeked.
                next = unsafe { block(cursor, next, slots, depth)? };
            }
        )*};
    }
    expect_blocks!(0 8 16 24 32 40 48 56 64 72 80 88);
    Some(next)
}

type Block<const CHECK: bool, S> =
    unsafe fn(&mut Cursor<'_, CHECK>, u32, &mut S, usize) -> Option<u32>;

const fn block<M: Message, const FIRST: usize, const CHECK: bool, S: Sink>()
-> Option<Block<CHECK, S>> {
    if FIRST < M::Slots::LEN && M::Slots::LEN <= MAX_IN_ORDER {
        Some(expect_eight::<M, FIRST, CHECK, S>)
    } else {
        None
    }
}

/// [`expect`] for each of the eight fields from the index `FIRST` on.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn expect_eight<M: Message, const FIRST: usize, const CHECK: bool, S: Sink>(
    cursor: &mut Cursor<'_, CHECK>,
    mut next: u32,
    slots: &mut S,
    depth: usize,
) -> Option<u32> {
    // Wide messages are sparse. Tags of two bytes order by the second, so one test passes the block.
    if const { FIRST + 8 < M::Slots::LEN }
        && next & 0x80 != 0
        && next >> 8 > const { nth::<M>(FIRST + 7).scan_tag >> 7 }
    {
        return Some(next);
    }
    macro_rules! expect_each {
        ($($offset:literal)*) => {$(
            if const { FIRST + $offset < M::Slots::LEN } {
                let field = const { &nth::<M>(FIRST + $offset) };
                // SAFETY: the same contract.
                next = unsafe { expect(cursor, next, field, field.op, slots, depth)? };
            }
        )*};
    }
    expect_each!(0 1 2 3 4 5 6 7);
    Some(next)
}

/// The field at `index`. Constants in branches that are never taken need some value too.
const fn nth<M: Message>(index: usize) -> Field {
    let fields = <M::Slots as Tables<M>>::TABLE.fields;
    if index < fields.len() { fields[index] } else { Field::PLACEHOLDER }
}

/// Whether a record that starts with the two bytes `next` has this tag.
#[inline(always)]
const fn has_tag(next: u32, tag: u32) -> bool {
    match tag {
        ..0x80 => next & 0xff == tag,
        0x80..0x4000 => next == (tag & 0x7f | 0x80 | (tag >> 7) << 8),
        _ => false,
    }
}

/// Takes the records of `field` if they come next. Gives the start of the record after them, or
/// `None` at the end of the message and at a fault, which leaves the cursor past the end.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn expect<const CHECK: bool, S: Sink>(
    cursor: &mut Cursor<'_, CHECK>,
    next: u32,
    field: &Field,
    op: Op,
    slots: &mut S,
    depth: usize,
) -> Option<u32> {
    if !has_tag(next, field.scan_tag) {
        return Some(next);
    }
    let first = cursor.pos + field.tag_width();
    let repeats = matches!(op, Op::RepeatedBytes | Op::RepeatedString | Op::RepeatedMessage);
    loop {
        cursor.pos += field.tag_width();
        // SAFETY: the same contract. The cursor stands after a tag of `field`.
        unsafe {
            let Some(mut slot) = step::<CHECK, S>(cursor, field, op, None, depth) else {
                cursor.pos = varint::MALFORMED;
                return None;
            };
            let next = cursor.peek();
            if repeats {
                if matches!(next, Some(next) if has_tag(next, field.scan_tag)) {
                    continue;
                }
                slot = Slot::of(Span::new(first, cursor.pos));
            }
            slots.store(field, slot, matches!(field.label, Label::Optional));
            return next;
        }
    }
}

/// Takes all records from `pos` to `end`, and says whether they are valid. Without `CHECK` that is
/// given, and it says instead whether they all belong to declared fields.
#[inline(never)]
pub(super) unsafe fn any_order<const CHECK: bool, S: Sink>(
    buf: &[u8],
    pos: usize,
    end: usize,
    depth: usize,
    table: &Table,
    mut slots: S,
) -> bool {
    let mut cursor = Cursor::<CHECK>::new(buf, Span::new(pos, end));
    let mut are_all_known = true;
    // SAFETY: the same contract. Each step follows a tag of its field.
    unsafe {
        while let Some(next) = cursor.peek() {
            let start = cursor.pos;
            let (tag, width) = match next {
                _ if next & 0x80 == 0 => (next & 0x7f, 1),
                ..0x8000 => (next & 0x7f | (next >> 8) << 7, 2),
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
            let field = match table.guess(tag) {
                Some(field) => field,
                None => {
                    let (field, pos) = unusual(buf, Span::new(start, end), depth, table);
                    cursor.pos = pos;
                    match field {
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
            let Some(slot) = step(&mut cursor, field, field.op, Some(&slots), depth) else {
                return false;
            };
            slots.store(field, slot, true);
        }
    }
    if CHECK { cursor.pos == end } else { are_all_known }
}

/// A record that the table did not recognize at a glance.
enum Unusual {
    /// Its tag is long or padded. Its value is still to be read.
    Known(&'static Field),
    /// It is a single element of repeated numbers.
    Unpacked(&'static Field),
    Unknown,
}

/// Sorts out the first record of `rest`, and gives the offset at which to go on.
#[inline(never)]
fn unusual(buf: &[u8], rest: Span, depth: usize, table: &Table) -> (Unusual, usize) {
    let mut reader = Reader::new(buf, rest);
    let Some(record) = reader.usual_record().or_else(|| Reader::new(buf, rest).record(depth).ok())
    else {
        return (Unusual::Unknown, varint::MALFORMED);
    };
    match table.find(record.tag) {
        Some(field) if field.scan_tag == record.tag => (Unusual::Known(field), record.after_tag),
        Some(field) => (Unusual::Unpacked(field), record.payload.end),
        None => (Unusual::Unknown, record.payload.end),
    }
}

/// Takes the value after a tag of `field`, and gives the slot that the field has now. `earlier` is
/// `None` at its first record.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn step<const CHECK: bool, S: Sink>(
    cursor: &mut Cursor<'_, CHECK>,
    field: &Field,
    op: Op,
    earlier: Option<&S>,
    depth: usize,
) -> Option<Slot> {
    let after_tag = cursor.pos;
    // SAFETY: the same contract. `op` is the field's, so both passes read the value alike.
    unsafe {
        Some(match op {
            Op::Varint if !S::KEEPS_VALUES => cursor.skip_varint().map(|()| Slot::ABSENT)?,
            Op::Varint => cursor.value(WireType::Varint)?,
            Op::Fixed32 => cursor.value(WireType::Fixed32)?,
            Op::Fixed64 => cursor.value(WireType::Fixed64)?,
            Op::Bytes => Slot::of(cursor.bytes()?),
            Op::String => Slot::of(cursor.string()?),
            Op::Message => live(earlier, field).join(cursor.message(field, depth)?),
            Op::PackedVarints => live(earlier, field).join(cursor.packed_varints()?),
            Op::Packed32 => live(earlier, field).join(cursor.packed_fixed(4)?),
            Op::Packed64 => live(earlier, field).join(cursor.packed_fixed(8)?),
            Op::RepeatedBytes => live(earlier, field).append(field, after_tag, cursor.bytes()?.end),
            Op::RepeatedString => {
                live(earlier, field).append(field, after_tag, cursor.string()?.end)
            }
            Op::RepeatedMessage => {
                live(earlier, field).append(field, after_tag, cursor.message(field, depth)?.end)
            }
        })
    }
}

#[inline(always)]
unsafe fn live(earlier: Option<&impl Sink>, field: &Field) -> Slot {
    // SAFETY: the same contract.
    earlier.map_or(Slot::ABSENT, |slots| unsafe { slots.live(field) })
}
