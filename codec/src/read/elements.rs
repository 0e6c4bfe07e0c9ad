//! Walks the elements of a repeated field, whatever their kind.

use super::cursor::Cursor;
use super::parts::Records;
use super::slots::Slot;
use super::view::Source;
use crate::schema::{Field, Op};
use crate::simd;
use crate::wire::{Span, WireType};

/// A repeated field of a validated message.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run<'a> {
    pub parent: Source<'a>,
    pub slot: Slot,
    pub field: &'static Field,
    /// Whether the elements are known to be varints of one byte each, which lie together.
    are_single_bytes: bool,
}

impl<'a> Run<'a> {
    #[inline(always)]
    pub(super) const fn new(parent: Source<'a>, slot: Slot, field: &'static Field) -> Self {
        let (slot, are_single_bytes) = match field.op {
            Op::PackedVarints => slot.take_single_bytes(),
            _ => (slot, false),
        };
        Self { parent, slot, field, are_single_bytes }
    }

    #[inline(always)]
    pub(super) fn elements(self) -> Elements<'a> {
        Elements { run: self, rest: self.slot.span(), search: None }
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
    /// The rest of the stretch.
    rest: Span,
    /// Large, so it is made only when a scattered field needs it.
    search: Option<Records<'a>>,
}

impl<'a> Elements<'a> {
    pub(super) const fn buf(&self) -> &'a [u8] {
        self.run.parent.buf
    }

    /// The slot that the next element would have as a singular field.
    #[inline(always)]
    pub(super) unsafe fn next(&mut self, wire_type: WireType) -> Option<Slot> {
        if self.rest.start >= self.rest.end {
            self.next_stretch()?;
        }
        let mut cursor = Cursor::<false>::new(self.buf(), self.rest);
        // SAFETY: a stretch holds validated elements of this wire type, and one starts here.
        let slot = unsafe {
            match wire_type {
                WireType::Varint => cursor.packed_varint(),
                _ => cursor.value(wire_type),
            }
        };
        self.rest.start = cursor.pos;
        if wire_type == WireType::Delimited {
            self.rest.start += self.run.field.tag_width();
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
            count += simd::count_numbers(numbers, self.width(wire_type));
            self.rest.start = self.rest.end;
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
                let (bytes, numbers) =
                    simd::skip_numbers(self.stretch()?, count, self.width(wire_type));
                self.rest.start += bytes;
                count -= numbers;
            }
        }
        Some(())
    }

    /// The size of each number, if all are known to have the same.
    #[inline(always)]
    pub(super) const fn width(&self, wire_type: WireType) -> Option<usize> {
        if self.run.are_single_bytes { Some(1) } else { wire_type.fixed_width() }
    }

    /// The packed numbers that come next. Never empty.
    #[inline(always)]
    pub(super) fn stretch(&mut self) -> Option<&'a [u8]> {
        if self.rest.start >= self.rest.end {
            self.next_stretch()?;
        }
        Some(self.rest.of(self.buf()))
    }

    /// [`Self::stretch`] in less code, for a walk that is in memory anyway.
    #[inline(always)]
    pub(super) fn stretch_in_place(&mut self) -> Option<&'a [u8]> {
        if self.rest.start >= self.rest.end {
            self.run.slot.is_scattered().then(|| self.search_on())??;
        }
        Some(self.rest.of(self.buf()))
    }

    /// Steps over the first bytes of [`Self::stretch`].
    ///
    /// # Safety
    ///
    /// They must be whole numbers.
    #[inline(always)]
    pub(super) unsafe fn advance(&mut self, bytes: usize) {
        self.rest.start += bytes;
    }

    /// Whether the field has no record at all, which is the commonest case by far.
    #[inline(always)]
    pub(super) fn is_absent(&self) -> bool {
        // The second test is implied. With it, both are one test of the slot as it was stored.
        self.run.slot == Slot::ABSENT && !self.run.are_single_bytes
    }

    /// The bytes that remain, if they are all in this stretch.
    #[inline(always)]
    pub(super) fn remaining(&self) -> Option<&'a [u8]> {
        self.remaining_bytes().map(|_| self.rest.of(self.buf()))
    }

    /// How many bytes remain, if they are all in this stretch.
    #[inline(always)]
    pub(super) fn remaining_bytes(&self) -> Option<usize> {
        let remaining = self.rest.end.saturating_sub(self.rest.start);
        (!self.run.slot.is_scattered()).then_some(remaining)
    }

    #[inline(always)]
    fn next_stretch(&mut self) -> Option<()> {
        if !self.run.slot.is_scattered() {
            return None;
        }
        // Only the copy has its address taken, so the usual walk stays in registers.
        let mut copy = self.clone();
        let found = copy.search_on();
        (self.rest, self.search) = (copy.rest, copy.search);
        // While the slot never changes, the optimizer makes two copies of a caller's loop. That lets it
        // vectorize one over numbers, but makes one over messages copy each view.
        if !self.run.field.ty.is_number() && self.rest.end >= self.run.slot.extent().end {
            self.run.slot = Slot::of(self.rest);
        }
        found
    }

    /// Goes on to the next record of a scattered field that holds any element. A single number is a
    /// packed run of one. If there is none, the stretch is empty, at the field's end.
    #[cold]
    #[inline(never)]
    fn search_on(&mut self) -> Option<()> {
        let Run { parent, slot, field, .. } = self.run;
        self.rest = Span::new(slot.extent().end, slot.extent().end);
        let records = self.search.get_or_insert_with(|| parent.records());
        loop {
            let record = records.next()?;
            let start = if field.ty.is_number() { record.payload.start } else { record.after_tag };
            if field.accepts(record.tag) && start < record.payload.end {
                self.rest = Span::new(start, record.payload.end);
                return Some(());
            }
        }
    }
}
