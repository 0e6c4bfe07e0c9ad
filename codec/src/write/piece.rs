//! Spans of bytes that an output is put together from, and where those bytes are kept.

use alloc::vec::Vec;

use bytes::Bytes;

use super::LARGE;
use super::arena::Arena;
use crate::wire::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Arena,
    /// The buffer of the message that is being edited.
    Source,
    /// One of [`Store::shared`].
    Shared(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub home: Home,
    pub span: Span,
}

impl Piece {
    pub(super) const fn arena(start: usize, end: usize) -> Self {
        Self { home: Home::Arena, span: Span::new(start, end) }
    }

    pub(super) const fn len(self) -> usize {
        self.span.len()
    }

    /// The part of this piece at a span that is counted from its start.
    pub(super) const fn part(self, span: Span) -> Self {
        let start = self.span.start;
        Self { span: Span::new(start + span.start, start + span.end), ..self }
    }

    /// Grows by `next`, if that follows directly.
    #[inline]
    pub(super) fn absorb(&mut self, next: Self) -> bool {
        let follows = self.home == next.home && self.span.end == next.span.start;
        if follows {
            self.span.end = next.span.end;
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

    #[inline]
    pub(super) fn bytes<'s>(&'s self, piece: Piece, source: &'s [u8]) -> &'s [u8] {
        piece.span.of(match piece.home {
            Home::Arena => &self.arena[..],
            Home::Source => source,
            Home::Shared(index) => &self.shared[index as usize],
        })
    }

    /// A piece for bytes that lie in the source and are too many to copy.
    #[inline]
    pub(super) fn borrow(&mut self, bytes: &[u8], source: &[u8]) -> Option<Piece> {
        let span = Span::locate(bytes, source).filter(|span| span.len() >= LARGE)?;
        self.last_reference = self.arena.len();
        Some(Piece { home: Home::Source, span })
    }

    /// A piece that keeps `bytes` alive.
    pub(super) fn share(&mut self, bytes: &Bytes) -> Piece {
        let home = Home::Shared(self.shared.len() as u32);
        self.shared.push(bytes.clone());
        self.last_reference = self.arena.len();
        Piece { home, span: Span::new(0, bytes.len()) }
    }

    /// Copies a piece to the end of the arena.
    #[inline]
    pub(super) fn copy(&mut self, piece: Piece, source: &[u8]) -> Piece {
        let start = self.arena.len();
        match piece.home {
            Home::Arena => self.arena.put_own(piece.span.start..piece.span.end),
            Home::Source => self.arena.put_slice(piece.span.of(source)),
            Home::Shared(index) => {
                self.arena.put_slice(piece.span.of(&self.shared[index as usize]))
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
    pub(super) fn reuse(&mut self) -> usize {
        if self.len == self.elements.len() {
            self.elements.push(T::default());
        }
        self.len += 1;
        self.len - 1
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
