//! The one pass over a message's records. It validates, or fills slots, or does both.
//!
//! Writers put fields in ascending order, so [`in_order`] expects each field in turn, in straight
//! code. Whatever it leaves goes to [`any_order`], a loop over the table. Both read values
//! through one [`Cursor`]. A scan says only whether the message is valid; `diagnose` says why not.
//!
//! A debug build does not inline the steps, which would make each level of nesting take kilobytes
//! of stack.
//!
//! # Safety
//!
//! Every `unsafe fn` here needs what [`Cursor`] assumes, and slots that are of the same message as
//! the table or the field.

use super::any_order;
use super::cursor::Cursor;
use super::slots::{NoteAll, Sink, Slot, Storage};
use crate::hint::{cold_path, seldom, usually};
use crate::schema::{Field, Label, Message, Op, Tables, Type, table};
use crate::wire::{Span, WireType};
use crate::{simd, varint};

/// The most fields for which straight code beats the table loop.
pub(super) const MAX_IN_ORDER: usize = 96;

/// The most fields for which an index is inlined, so that its slots can live in registers.
pub(super) const MAX_INLINED: usize = 3;

pub(crate) type Check = unsafe fn(buf: &[u8], message: Span, depth: usize) -> bool;

/// The function that says whether a span is a valid `M`, below which at most `depth` levels open.
pub(crate) const fn check_for<M: Message>() -> Check {
    #[inline(never)]
    unsafe fn outlined<M: Message>(buf: &[u8], message: Span, depth: usize) -> bool {
        // SAFETY: the same contract.
        unsafe { check::<M>(buf, message, depth) }
    }
    if M::Slots::LEN == 1 || M::IS_MAP_ENTRY { check::<M> } else { outlined::<M> }
}

#[inline(always)]
unsafe fn check<M: Message>(buf: &[u8], message: Span, depth: usize) -> bool {
    let mut cursor = Cursor::<true>::new(buf, message);
    // SAFETY: the same contract.
    unsafe {
        in_order::<M, true, _>(&mut cursor, &mut (), depth);
        usually(cursor.pos == cursor.end) || any_order::check(buf, cursor.rest(), depth, table::<M>)
    }
}

/// Fills empty slots from the whole buffer, and says whether it is a valid `M`.
#[inline(always)]
pub(super) unsafe fn check_and_index<M: Message>(
    buf: &[u8],
    depth: usize,
    slots: &mut M::Slots,
) -> bool {
    let mut cursor = Cursor::<true>::new(buf, Span::new(0, buf.len()));
    // SAFETY: the same contract.
    unsafe {
        in_order::<M, true, _>(&mut cursor, &mut slots.as_mut(), depth);
        cursor.pos == cursor.end
            || any_order::check(buf, cursor.rest(), depth, table::<M>) && {
                any_order::index(buf, Slot::of(cursor.rest()), 0, table::<M>, slots.erase());
                true
            }
    }
}

/// Fills empty slots from the valid `M` whose [`Source`](super::Source) the first three arguments
/// are. They come apart so that they travel in registers.
#[inline(always)]
pub(super) unsafe fn index<M: Message, const INLINED: bool>(
    buf: &[u8],
    message: Slot,
    anchor: usize,
    slots: &mut M::Slots,
) {
    // A split message starts after it ends, so straight code takes none of it.
    let mut cursor = Cursor::<false>::new(buf, message.span());
    // SAFETY: the same contract.
    unsafe { in_order::<M, false, _>(&mut cursor, &mut slots.as_mut(), 0) };
    if usually(cursor.pos == cursor.end) {
        return;
    }
    // SAFETY: the same contract.
    let index_rest = |slots: &mut M::Slots| unsafe {
        any_order::index(buf, Slot::of(cursor.rest()), anchor, table::<M>, slots.erase());
    };
    if INLINED {
        // Only the copy has its address taken, so the slots can stay in registers.
        let mut copy = *slots;
        index_rest(&mut copy);
        *slots = copy;
    } else {
        index_rest(slots);
    }
}

/// As [`index`], but notes every field that occurs, and says whether all records are of declared
/// ones. Straight code for every wide message would be slow to build.
#[inline(always)]
pub(super) unsafe fn index_all<M: Message>(
    buf: &[u8],
    message: Slot,
    anchor: usize,
    slots: &mut M::Slots,
) -> bool {
    let mut cursor = Cursor::<false>::new(buf, message.span());
    // SAFETY: the same contract.
    unsafe {
        if const { M::Slots::LEN <= 16 } {
            in_order::<M, false, _>(&mut cursor, &mut NoteAll(slots.as_mut()), 0);
        }
        cursor.pos == cursor.end
            || any_order::index(buf, Slot::of(cursor.rest()), anchor, table::<M>, slots.erase())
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
    // A message of up to 16 fields has too few such tags to repay it.
    if const { FIRST + 8 < M::Slots::LEN && M::Slots::LEN > 16 }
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
        0x80..0x4000 => next == u16::from_le_bytes(varint::to_pair(tag as u16)) as u32,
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
        // SAFETY: the cursor has peeked here. Saying so spares the test for a value's first byte.
        unsafe { core::hint::assert_unchecked(cursor.pos + 2 <= cursor.end) };
        cursor.pos += field.tag_width();
        // SAFETY: the same contract. The cursor stands after a tag of `field`.
        unsafe {
            let Some(mut slot) = step::<CHECK, S>(cursor, field, op, depth) else {
                cold_path();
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

/// Takes the value after a tag of `field`, and gives its slot.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn step<const CHECK: bool, S: Sink>(
    cursor: &mut Cursor<'_, CHECK>,
    field: &Field,
    op: Op,
    depth: usize,
) -> Option<Slot> {
    // SAFETY: the same contract. `op` is the field's, so both passes read the value alike.
    unsafe {
        match op {
            Op::Varint if !S::KEEPS_VALUES => cursor.skip_varint(),
            Op::Varint if matches!(field.ty, Type::Bool | Type::Enum) => {
                cursor.varint(seldom).map(Slot)
            }
            Op::Varint => cursor.value(WireType::Varint),
            Op::Fixed32 => cursor.value(WireType::Fixed32),
            Op::Fixed64 => cursor.value(WireType::Fixed64),
            _ => cursor.payload(field, op, depth, simd::is_utf8),
        }
    }
}
