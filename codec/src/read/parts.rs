//! Finds the parts of a split message, without allocating.

use super::view::Source;
use crate::MAX_DEPTH;
use crate::wire::{Reader, Record, Span};

/// The payloads that merge into one split message, in order.
///
/// They are the records that the same chain of tags leads to from the anchor. One descent to the
/// first part learns that chain, and one walk from there finds the rest, so the whole takes time
/// linear in the anchor's size.
#[derive(Clone, Copy, Debug)]
pub(super) struct Parts<'a> {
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
    #[inline(never)]
    pub(super) fn new(split: Source<'a>) -> Self {
        let extent = split.slot.extent();
        let mut parts = Self {
            buf: split.buf,
            pos: split.anchor,
            end: extent.end,
            chain: [0; MAX_DEPTH],
            bottom: 0,
            level: 0,
        };
        while let Some(record) = parts.record_at(parts.pos) {
            if record.payload.end < extent.start {
                parts.pos = record.payload.end;
                continue;
            }
            parts.note(&record);
            if record.payload.start == extent.start {
                break;
            }
            parts.enter(&record);
        }
        parts.bottom = parts.level;
        parts
    }

    fn record_at(&self, pos: usize) -> Option<Record> {
        Reader::first(self.buf, Span::new(pos, self.buf.len()), MAX_DEPTH)
    }

    fn noted(&self, level: usize) -> Option<Record> {
        self.record_at(*self.chain.get(level)? as usize)
    }

    fn note(&mut self, record: &Record) {
        if let Some(start) = self.chain.get_mut(self.level) {
            *start = record.start as u32;
        }
    }

    fn enter(&mut self, record: &Record) {
        self.level += 1;
        self.pos = record.payload.start;
    }
}

impl Iterator for Parts<'_> {
    type Item = Span;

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
}

/// The records of a message, split or not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Records<'a> {
    part: Reader<'a>,
    later_parts: Option<Parts<'a>>,
}

impl<'a> Records<'a> {
    #[inline]
    pub(super) fn new(source: Source<'a>) -> Self {
        Self {
            part: Reader::new(source.buf, source.span().unwrap_or_default()),
            later_parts: source.span().is_none().then(|| Parts::new(source)),
        }
    }

    pub(super) fn within(part: Reader<'a>) -> Self {
        let later_parts = None;
        Self { part, later_parts }
    }

    pub(crate) fn buf(&self) -> &'a [u8] {
        self.part.buf()
    }
}

impl Iterator for Records<'_> {
    type Item = Record;

    #[inline]
    fn next(&mut self) -> Option<Record> {
        while self.part.is_done() {
            self.part = Reader::new(self.buf(), self.later_parts.as_mut()?.next()?);
        }
        self.part.next()
    }
}
