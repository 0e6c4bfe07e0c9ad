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
        let (span, scattered) = match self.slot.is_scattered() {
            false => (self.slot.span(), None),
            true => (Span::default(), Some(Scattered::new(self))),
        };
        Elements {
            cursor: Cursor::new(self.parent.buf, span),
            tag_width: self.field.tag_width(),
            scattered,
        }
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
    cursor: Cursor<'a, false>,
    /// The gap between two strings, bytes or messages of a stretch.
    tag_width: usize,
    scattered: Option<Scattered<'a>>,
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
            self.cursor.pos += self.tag_width;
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

    /// How many bytes remain, if they are all in this stretch.
    #[inline(always)]
    pub(super) fn remaining_bytes(&self) -> Option<usize> {
        let remaining = self.cursor.end.saturating_sub(self.cursor.pos);
        self.scattered.is_none().then_some(remaining)
    }

    #[inline(always)]
    fn next_stretch(&mut self) -> Option<()> {
        let scattered = self.scattered.as_mut()?;
        // Only the copy has its address taken, so the usual walk stays in registers.
        let mut copy = *scattered;
        let stretch = copy.next_stretch();
        *scattered = copy;
        self.cursor = Cursor::new(self.cursor.buf, stretch?);
        Some(())
    }
}

/// A search through a message for the records of one field.
#[derive(Clone, Copy, Debug)]
struct Scattered<'a> {
    records: Records<'a>,
    field: &'static Field,
    /// The end of the field's last record, or zero once that has been found.
    end: usize,
}

impl<'a> Scattered<'a> {
    #[inline(always)]
    fn new(run: Run<'a>) -> Self {
        // Taken apart, so that the caller need not keep a `Run` in memory.
        #[cold]
        #[inline(never)]
        fn start<'a>(
            buf: &'a [u8],
            parent: Slot,
            anchor: usize,
            slot: Slot,
            field: &'static Field,
        ) -> Scattered<'a> {
            let records = Source { buf, slot: parent, anchor }.records();
            let end = slot.extent().end;
            Scattered { records, field, end }
        }
        start(run.parent.buf, run.parent.slot, run.parent.anchor, run.slot, run.field)
    }

    /// The next record that holds any element. A single number is a packed run of one.
    #[cold]
    #[inline(never)]
    fn next_stretch(&mut self) -> Option<Span> {
        while self.end != 0 {
            let record = self.records.next()?;
            if record.payload.end >= self.end {
                self.end = 0;
            }
            if !self.field.accepts(record.tag) {
                continue;
            }
            if !self.field.ty.is_number() {
                return Some(Span::new(record.after_tag, record.payload.end));
            }
            if record.payload.len() > 0 {
                return Some(record.payload);
            }
        }
        None
    }
}
