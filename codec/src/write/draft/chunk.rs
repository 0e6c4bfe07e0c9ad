//! The chunks of bytes that an output is put together from, and where those bytes are kept.

use alloc::vec::Vec;

use bytes::Bytes;

use crate::wire::{Cursor, MAX_LEN, Span};
use crate::write::stream::Arena;

/// The fewest bytes that are worth referring to, rather than copying or moving: about as long to copy
/// as it takes to make a draft, and to hand one more chunk to a vectored write.
pub const LARGE: usize = 4096;

/// A range of addresses, in a space that holds the arena, then the buffer of the message that is
/// being edited, and then each of [`Store::shared`]. Two words, so that it travels in registers.
#[derive(Clone, Copy, Debug, Default)]
pub struct Chunk {
    start: u64,
    end: u64,
}

const SOURCE: u64 = 1 << 62;
const SHARED: u64 = 2 << 62;
/// The addresses that each shared buffer is given: more than any message has bytes.
const SHARED_SPACE: u64 = MAX_LEN as u64 + 1;

impl Chunk {
    /// Holds a place in a list. Nothing starts where it ends, so it absorbs nothing.
    pub const PLACEHOLDER: Self = Self { start: u64::MAX, end: u64::MAX };

    pub const fn arena(start: usize, end: usize) -> Self {
        Self { start: start as u64, end: end as u64 }
    }

    pub const fn source(span: Span) -> Self {
        Self { start: SOURCE, end: SOURCE }.part(span)
    }

    pub const fn len(self) -> usize {
        (self.end - self.start) as usize
    }

    /// The part of this chunk at a span that is counted from its start.
    pub const fn part(self, span: Span) -> Self {
        Self { start: self.start + span.start as u64, end: self.start + span.end as u64 }
    }

    /// This chunk, and as many bytes before it.
    pub const fn with_head(self, head: u8) -> Self {
        Self { start: self.start - head as u64, ..self }
    }

    /// Grows by `next`, if that follows directly.
    #[inline]
    pub fn absorb(&mut self, next: Self) -> bool {
        let follows = self.end == next.start;
        if follows {
            self.end = next.end;
        }
        follows
    }
}

/// The bytes that a writer holds.
#[derive(Clone, Debug, Default)]
pub struct Store {
    /// All that has been written. Small or not, it is never moved more than a few times.
    pub arena: Arena,
    shared: Vec<Bytes>,
    /// How long the arena was when [`Self::borrow`] or [`Self::share`] last gave a chunk.
    pub last_reference: usize,
}

impl Store {
    #[inline]
    pub fn clear(&mut self) {
        self.arena.truncate(0);
        self.last_reference = 0;
        if !self.shared.is_empty() {
            self.shared.clear();
        }
    }

    #[inline]
    pub fn bytes<'s>(&'s self, chunk: Chunk, source: &'s [u8]) -> &'s [u8] {
        let (buffer, start) = match chunk.start {
            ..SOURCE => (&self.arena[..], chunk.start),
            SOURCE..SHARED => (source, chunk.start - SOURCE),
            SHARED.. => Self::in_shared(&self.shared, chunk),
        };
        Span::new(start as usize, start as usize + chunk.len()).of(buffer)
    }

    fn in_shared(shared: &[Bytes], chunk: Chunk) -> (&[u8], u64) {
        let address = chunk.start - SHARED;
        (&shared[(address / SHARED_SPACE) as usize], address % SHARED_SPACE)
    }

    /// A chunk for bytes that lie in the source and are too many to copy.
    #[inline]
    pub fn borrow(&mut self, bytes: &[u8], source: &[u8]) -> Option<Chunk> {
        let span = Span::locate(bytes, source).filter(|span| span.len() >= LARGE)?;
        self.last_reference = self.arena.len();
        Some(Chunk::source(span))
    }

    /// A chunk that keeps `bytes` alive, which must be no longer than a message.
    pub fn share(&mut self, bytes: &Bytes) -> Chunk {
        let start = SHARED + self.shared.len() as u64 * SHARED_SPACE;
        self.shared.push(bytes.clone());
        self.last_reference = self.arena.len();
        Chunk { start, end: start + bytes.len() as u64 }
    }

    /// Copies a chunk to the end of the arena.
    #[inline]
    pub fn copy(&mut self, chunk: Chunk, source: &[u8]) -> Chunk {
        let start = self.arena.len();
        let from = |start: u64| start as usize..start as usize + chunk.len();
        match chunk.start {
            ..SOURCE => self.arena.put_own(from(chunk.start)),
            SOURCE..SHARED => self.arena.put_slice(&source[from(chunk.start - SOURCE)]),
            SHARED.. => {
                let (buffer, start) = Self::in_shared(&self.shared, chunk);
                self.arena.put_slice(&buffer[from(start)]);
            }
        }
        Chunk::arena(start, self.arena.len())
    }
}

/// Finds the bytes of chunks.
#[derive(Clone, Copy)]
pub struct Buffers<'s> {
    pub store: &'s Store,
    pub source: &'s [u8],
}

impl<'s> Buffers<'s> {
    #[inline]
    pub fn of(self, chunk: Chunk) -> &'s [u8] {
        self.store.bytes(chunk, self.source)
    }

    /// The records in a chunk, with offsets from its start.
    #[inline]
    pub fn records(self, chunk: Chunk) -> Cursor<'s> {
        Cursor::whole(self.of(chunk))
    }
}
