//! Walks the elements of a repeated field, whatever their kind.

use super::cursor::Cursor;
use super::parts::Records;
use super::slots::Slot;
use super::view::Source;
use crate::schema::Field;
use crate::simd;
use crate::wire::{Span, WireType};

/// A repeated field of a validated message.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run<'a> {
    pub parent: Source<'a>,
    pub slot: Slot,
    pub field: &'static Field,
}

impl<'a> Run<'a> {
    #[inline(always)]
    pub(super) const fn new(parent: Source<'a>, slot: Slot, field: &'static Field) -> Self {
        Self { parent, slot, field }
    }

    #[inline(always)]
    pub(super) fn elements(self) -> Elements<'a> {
        Elements { run: self, cursor: Cursor::new(self.parent.buf, self.slot.span()), search: None }
    }
}

/// The state of a walk: the rest of a *stretch* of elements that lie together, and how to find the
/// next stretch. Nearly every field has only one.
///
/// # Safety
///
/// Each `unsafe fn` must be given the wire type of the field's elements.
#[derive(Clone, Debug)]
pub(super) struct Elements<'a> {
    run: Run<'a>,
    cursor: Cursor<'a, false>,
    /// Large, so it is made only when a scattered field needs it.
    search: Option<Records<'a>>,
}

impl<'a> Elements<'a> {
    pub(super) const fn buf(&self) -> &'a [u8] {
        self.cursor.buf
    }

    /// The slot that the next element would have as a singular field.
    #[inline(always)]
    pub(super) unsafe fn next(&mut self, wire_type: WireType) -> Option<Slot> {
        if self.cursor.pos >= self.cursor.end {
            self.next_stretch()?;
        }
        // SAFETY: a stretch holds validated elements of this wire type, and one starts here.
        let slot = unsafe { self.cursor.value(wire_type) };
        if wire_type == WireType::Delimited {
            self.cursor.pos += self.run.field.tag_width();
        }
        slot
    }

    /// Steps over the elements that remain, and counts them.
    #[inline]
    pub(super) unsafe fn count(mut self, wire_type: WireType) -> usize {
        let mut count = 0;
        if wire_type == WireType::Delimited {
            // SAFETY: the same contract.
            while unsafe { self.next(wire_type) }.is_some() {
                count += 1;
            }
        }
        while let Some(numbers) = self.stretch() {
            count += simd::count_numbers(numbers, wire_type);
            self.cursor.pos = self.cursor.end;
        }
        count
    }

    /// Steps over `count` elements, if there are as many.
    #[inline]
    pub(super) unsafe fn skip(&mut self, mut count: usize, wire_type: WireType) -> Option<()> {
        while count > 0 {
            if wire_type == WireType::Delimited {
                // SAFETY: the same contract.
                unsafe { self.next(wire_type)? };
                count -= 1;
            } else {
                let (bytes, numbers) = simd::skip_numbers(self.stretch()?, count, wire_type);
                self.cursor.pos += bytes;
                count -= numbers;
            }
        }
        Some(())
    }

    /// The packed numbers that come next. Never empty.
    #[inline(always)]
    pub(super) fn stretch(&mut self) -> Option<&'a [u8]> {
        if self.cursor.pos >= self.cursor.end {
            self.next_stretch()?;
        }
        Some(Span::new(self.cursor.pos, self.cursor.end).of(self.cursor.buf))
    }

    /// Steps over the first bytes of [`Self::stretch`].
    ///
    /// # Safety
    ///
    /// They must be whole numbers.
    #[inline(always)]
    pub(super) unsafe fn advance(&mut self, bytes: usize) {
        self.cursor.pos += bytes;
    }

    /// Whether the field has no record at all, which is the commonest case by far.
    #[inline(always)]
    pub(super) fn is_absent(&self) -> bool {
        self.run.slot == Slot::ABSENT
    }

    /// How many bytes remain, if they are all in this stretch.
    #[inline(always)]
    pub(super) fn remaining_bytes(&self) -> Option<usize> {
        let remaining = self.cursor.end.saturating_sub(self.cursor.pos);
        (!self.run.slot.is_scattered()).then_some(remaining)
    }

    #[inline(always)]
    fn next_stretch(&mut self) -> Option<()> {
        if !self.run.slot.is_scattered() {
            return None;
        }
        // Only the copies have their address taken, so the usual walk stays in registers.
        let (run, mut search) = (self.run, self.search);
        let stretch = search_on(&run, &mut search);
        self.search = search;
        Span { start: self.cursor.pos, end: self.cursor.end } = stretch;
        // While the slot never changes, the optimizer makes two copies of a caller's loop. That lets it
        // vectorize one over numbers, but makes one over messages copy each view.
        if !run.field.ty.is_number() && stretch.end >= run.slot.extent().end {
            self.run.slot = Slot::of(stretch);
        }
        (stretch.len() > 0).then_some(())
    }
}

/// The next record of a scattered field that holds any element. A single number is a packed run of
/// one. If there is none, the span is empty, at the field's end.
#[cold]
#[inline(never)]
fn search_on<'a>(run: &Run<'a>, search: &mut Option<Records<'a>>) -> Span {
    for record in search.get_or_insert_with(|| run.parent.records()) {
        let start = if run.field.ty.is_number() { record.payload.start } else { record.after_tag };
        if run.field.accepts(record.tag) && start < record.payload.end {
            return Span::new(start, record.payload.end);
        }
    }
    Span::new(run.slot.extent().end, run.slot.extent().end)
}
