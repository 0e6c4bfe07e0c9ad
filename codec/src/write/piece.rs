//! Spans of bytes that an output is put together from, and where those bytes are kept.

use alloc::vec::Vec;

use bytes::Bytes;

use super::LARGE;
use super::arena::Arena;
use crate::MAX_LEN;
use crate::wire::Span;

/// A range of addresses, in a space that holds the arena, then the buffer of the message that is
/// being edited, and then each of [`Store::shared`]. Two words, so that it travels in registers.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Piece {
    start: u64,
    end: u64,
}

const SOURCE: u64 = 1 << 62;
const SHARED: u64 = 2 << 62;
/// The addresses that each shared buffer is given: more than any message has bytes.
const SHARED_SPACE: u64 = MAX_LEN as u64 + 1;

impl Piece {
    /// Holds a place in a list. Nothing starts where it ends, so it absorbs nothing.
    pub(super) const PLACEHOLDER: Self = Self { start: u64::MAX, end: u64::MAX };

    pub(super) const fn arena(start: usize, end: usize) -> Self {
        Self { start: start as u64, end: end as u64 }
    }

    pub(super) const fn source(span: Span) -> Self {
        Self { start: SOURCE, end: SOURCE }.part(span)
    }

    pub(super) const fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// The part of this piece at a span that is counted from its start.
    pub(super) const fn part(self, span: Span) -> Self {
        Self { start: self.start + span.start as u64, end: self.start + span.end as u64 }
    }

    /// This piece, and as many bytes before it.
    pub(super) const fn with_head(self, head: u8) -> Self {
        Self { start: self.start - head as u64, ..self }
    }

    /// Grows by `next`, if that follows directly.
    #[inline]
    pub(super) fn absorb(&mut self, next: Self) -> bool {
        let follows = self.end == next.start;
        if follows {
            self.end = next.end;
        }
        follows
    }
}

/// The bytes that a writer holds.
#[derive(Clone, Debug, Default)]
pub(super) struct Store {
    /// All that has been written. Small or not, it is never moved more than a few times.
    pub arena: Arena,
    shared: Vec<Bytes>,
    /// How long the arena was when [`Self::borrow`] or [`Self::share`] last gave a piece.
    pub last_reference: usize,
}

impl Store {
    #[inline]
    pub(super) fn clear(&mut self) {
        self.arena.truncate(0);
        self.last_reference = 0;
        if !self.shared.is_empty() {
            self.shared.clear();
        }
    }

    #[inline(always)]
    pub(super) fn bytes<'s>(&'s self, piece: Piece, source: &'s [u8]) -> &'s [u8] {
        let (buffer, start) = match piece.start {
            ..SOURCE => (&self.arena[..], piece.start),
            SOURCE..SHARED => (source, piece.start - SOURCE),
            SHARED.. => Self::in_shared(&self.shared, piece),
        };
        Span::new(start as usize, start as usize + piece.len()).of(buffer)
    }

    fn in_shared(shared: &[Bytes], piece: Piece) -> (&[u8], u64) {
        let address = piece.start - SHARED;
        (&shared[(address / SHARED_SPACE) as usize], address % SHARED_SPACE)
    }

    /// A piece for bytes that lie in the source and are too many to copy.
    #[inline]
    pub(super) fn borrow(&mut self, bytes: &[u8], source: &[u8]) -> Option<Piece> {
        let span = Span::locate(bytes, source).filter(|span| span.len() >= LARGE)?;
        self.last_reference = self.arena.len();
        Some(Piece::source(span))
    }

    /// A piece that keeps `bytes` alive, which must be no longer than a message.
    pub(super) fn share(&mut self, bytes: &Bytes) -> Piece {
        let start = SHARED + self.shared.len() as u64 * SHARED_SPACE;
        self.shared.push(bytes.clone());
        self.last_reference = self.arena.len();
        Piece { start, end: start + bytes.len() as u64 }
    }

    /// Copies a piece to the end of the arena.
    #[inline]
    pub(super) fn copy(&mut self, piece: Piece, source: &[u8]) -> Piece {
        let start = self.arena.len();
        let from = |start: u64| start as usize..start as usize + piece.len();
        match piece.start {
            ..SOURCE => self.arena.put_own(from(piece.start)),
            SOURCE..SHARED => self.arena.put_slice(&source[from(piece.start - SOURCE)]),
            SHARED.. => {
                let (buffer, start) = Self::in_shared(&self.shared, piece);
                self.arena.put_slice(&buffer[from(start)]);
            }
        }
        Piece::arena(start, self.arena.len())
    }
}

/// A stack whose elements keep their memory when they are popped, for the next use.
#[derive(Clone, Debug, Default)]
pub(super) struct Pool<T> {
    elements: Vec<T>,
    len: usize,
}

impl<T: Default> Pool<T> {
    /// Adds an element, which may hold whatever its last use left in it, and gives its index.
    #[inline(always)]
    pub(super) fn reuse(&mut self) -> usize {
        if self.len == self.elements.len() {
            self.grow();
        }
        self.len += 1;
        self.len - 1
    }

    #[cold]
    fn grow(&mut self) {
        self.elements.push(T::default());
    }

    #[inline]
    pub(super) fn truncate(&mut self, len: usize) {
        self.len = len;
    }
}

impl<T> core::ops::Deref for Pool<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.elements[..self.len]
    }
}

impl<T> core::ops::DerefMut for Pool<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.elements[..self.len]
    }
}
