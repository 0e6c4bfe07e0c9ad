//! Where a validated message lies, and how the parts of a split one are found without allocating.

use super::slots::Slot;
use crate::wire::{Cursor, MAX_DEPTH, Record, Span};

/// Where a message lies. It proves nothing: the handles that hold one do.
///
/// A singular message that occurs several times is *split*: its *parts* merge, and other records may
/// lie between them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source<'a> {
    /// All that was parsed, so that a load near the end of a message may reach past it.
    pub(super) buf: &'a [u8],
    pub(super) slot: Slot,
    /// The start of the nearest message that is not split, and is or encloses this one.
    pub(super) anchor: usize,
}

impl<'a> Source<'a> {
    #[inline]
    pub(super) const fn whole(buf: &'a [u8]) -> Self {
        Self { buf, slot: Slot::of(Span::new(0, buf.len())), anchor: 0 }
    }

    /// The message in one of this message's slots.
    #[inline]
    pub(super) const fn child(self, slot: Slot) -> Self {
        let mut anchor = slot.span().start;
        if slot.is_scattered() {
            core::hint::cold_path();
            anchor = self.anchor;
        }
        Self { slot, anchor, ..self }
    }

    #[cfg(feature = "alloc")]
    pub const fn buf(self) -> &'a [u8] {
        self.buf
    }

    /// Where the message lies, unless it is split.
    #[inline]
    pub fn span(self) -> Option<Span> {
        (!self.slot.is_scattered()).then(|| self.slot.span())
    }

    /// The message's bytes, unless it is split.
    #[inline]
    pub fn as_bytes(self) -> Option<&'a [u8]> {
        Some(self.span()?.of(self.buf))
    }

    /// Calls `visit` with each part. Their bytes, end to end, are the message.
    #[inline]
    pub fn for_each_part(self, mut visit: impl FnMut(Span)) {
        match self.span() {
            Some(span) => visit(span),
            None => Parts::new(self).visit_each(&mut visit),
        }
    }

    #[inline]
    pub fn records(self) -> Records<'a> {
        Records {
            part: Cursor::new(self.buf, self.span().unwrap_or_default()),
            later_parts: self.span().is_none().then(|| Parts::new(self)),
        }
    }
}

/// The parts of a split message, in order.
///
/// They are the records that the same chain of tags leads to from the anchor. One descent to the
/// first part learns that chain, and one walk from there finds the rest, so the whole takes time
/// linear in the anchor's size.
#[derive(Clone, Copy, Debug)]
struct Parts<'a> {
    buf: &'a [u8],
    pos: usize,
    /// The end of the last part.
    end: usize,
    /// For each level, where the record starts that the walk last entered there.
    chain: [u32; MAX_DEPTH],
    /// The level at which the parts lie.
    bottom: usize,
    /// How many records of the chain enclose `pos`.
    level: usize,
}

impl<'a> Parts<'a> {
    #[cold]
    fn new(Source { buf, slot, anchor }: Source<'a>) -> Self {
        let Span { start, end } = slot.extent().span();
        let mut parts = Self { buf, pos: anchor, end, chain: [0; MAX_DEPTH], bottom: 0, level: 0 };
        while let Some(record) = parts.record_at(parts.pos) {
            if record.payload.end < start {
                parts.pos = record.payload.end;
                continue;
            }
            parts.note(&record);
            if record.payload.start == start {
                break;
            }
            parts.enter(&record);
        }
        parts.bottom = parts.level;
        parts
    }

    #[inline(never)]
    fn next(&mut self) -> Option<Span> {
        while self.pos < self.end {
            while self.level > 0 && self.noted(self.level - 1)?.payload.end == self.pos {
                self.level -= 1;
            }
            let record = self.record_at(self.pos)?;
            self.pos = record.payload.end;
            if record.tag == self.noted(self.level)?.tag {
                if self.level == self.bottom {
                    return Some(record.payload);
                }
                self.note(&record);
                self.enter(&record);
            }
        }
        None
    }

    #[cold]
    fn visit_each(&mut self, visit: &mut dyn FnMut(Span)) {
        while let Some(part) = self.next() {
            visit(part);
        }
    }

    fn record_at(&self, pos: usize) -> Option<Record> {
        next_record(&mut Cursor::new(self.buf, Span::new(pos, self.buf.len())))
    }

    fn noted(&self, level: usize) -> Option<Record> {
        self.record_at(*self.chain.get(level)? as usize)
    }

    fn note(&mut self, record: &Record) {
        if let Some(start) = self.chain.get_mut(self.level) {
            *start = record.start as u32;
        }
    }

    const fn enter(&mut self, record: &Record) {
        (self.level, self.pos) = (self.level + 1, record.payload.start);
    }
}

/// One copy of the decoder for the walks in this file, which are too rare to inline it.
#[inline(never)]
fn next_record(cursor: &mut Cursor<'_>) -> Option<Record> {
    cursor.next()
}

/// The records of a message, split or not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Records<'a> {
    part: Cursor<'a>,
    later_parts: Option<Parts<'a>>,
}

impl<'a> Records<'a> {
    pub const fn within(part: Cursor<'a>) -> Self {
        Self { part, later_parts: None }
    }

    pub const fn buf(&self) -> &'a [u8] {
        self.part.buf()
    }
}

impl Iterator for Records<'_> {
    type Item = Record;

    #[inline]
    fn next(&mut self) -> Option<Record> {
        while self.part.is_done() {
            self.part = Cursor::new(self.buf(), self.later_parts.as_mut()?.next()?);
        }
        next_record(&mut self.part)
    }
}
