//! The buffer that a writer appends to.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut, Range};

/// Bytes, followed by initialized room for more.
///
/// With a plain `Vec`, each append checks the capacity and then goes through memory for the length.
/// Here a tag and its value are one check and a few stores, and no `unsafe`.
#[derive(Clone, Debug, Default)]
pub struct Arena {
    bytes: Vec<u8>,
    len: usize,
}

impl Arena {
    pub const fn len(&self) -> usize {
        self.len
    }

    pub const fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    /// The room for `N` more bytes, if there is that much.
    #[inline(always)]
    fn room<const N: usize>(&mut self) -> Option<&mut [u8; N]> {
        // No `Vec` is longer, and saying so spares the sum a test for overflow.
        let start = self.len & (usize::MAX >> 1);
        self.bytes.get_mut(start..start + N)?.first_chunk_mut()
    }

    /// Appends as many bytes as `fill` says that it has written, if there is room for `N`.
    #[inline(always)]
    pub fn try_fill<const N: usize>(
        &mut self,
        fill: impl FnOnce(&mut [u8; N]) -> usize,
    ) -> Option<()> {
        let start = self.len;
        self.len = start + fill(self.room()?);
        Some(())
    }

    /// As [`Self::try_fill`], making room if need be.
    #[inline(always)]
    pub fn fill<const N: usize>(&mut self, fill: impl FnOnce(&mut [u8; N]) -> usize) {
        let start = self.len;
        self.len = start + fill(if let Some(room) = self.room() { room } else { self.grown() });
    }

    /// Appends what `head` writes and then `len` more bytes, if there is room. Those are the caller's
    /// to fill.
    #[inline(always)]
    pub fn try_extend<const N: usize>(
        &mut self,
        head: impl FnOnce(&mut [u8; N]) -> usize,
        len: usize,
    ) -> Option<&mut [u8]> {
        let room = self.bytes.get_mut(self.len..)?;
        let head = head(room.first_chunk_mut()?);
        let rest = room.get_mut(head..head + len)?;
        self.len += head + len;
        Some(rest)
    }

    #[cold]
    fn grown<const N: usize>(&mut self) -> &mut [u8; N] {
        self.grow(N);
        self.room().expect("there is room now")
    }

    #[cold]
    fn grow(&mut self, room: usize) {
        self.bytes.resize(self.len + room + self.len.clamp(64, 4096), 0);
    }

    #[inline]
    pub fn put_slice(&mut self, bytes: &[u8]) {
        let (start, end) = (self.len, self.len + bytes.len());
        match self.bytes.get_mut(start..end) {
            Some(room) => {
                self.len = end;
                room.copy_from_slice(bytes);
            }
            None => self.put_past_room(bytes),
        }
    }

    #[cold]
    fn put_past_room(&mut self, bytes: &[u8]) {
        self.outgrow(|own| own.extend_from_slice(bytes));
    }

    #[inline]
    pub fn put_own(&mut self, range: Range<usize>) {
        if self.len + range.len() > self.bytes.len() {
            self.grow(range.len());
        }
        let start = self.len;
        self.len += range.len();
        self.bytes.copy_within(range, start);
    }

    /// Appends values of a fixed width.
    #[inline(always)]
    pub fn put_arrays<const N: usize>(&mut self, mut values: impl Iterator<Item = [u8; N]>) {
        let mut count = 0;
        for (room, value) in
            self.bytes[self.len..].as_chunks_mut().0.iter_mut().zip(values.by_ref())
        {
            (*room, count) = (value, count + 1);
        }
        self.len += count * N;
        if self.bytes.len() - self.len < N
            && let Some(next) = values.next()
        {
            self.outgrow(|bytes| {
                bytes.extend(next);
                bytes.extend(values.flatten());
            });
        }
    }

    /// Appends more than there is room for, through the `Vec`, so that it is not written twice. The
    /// room never shrinks, which is why a writer that is used again does not allocate.
    #[inline]
    fn outgrow(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        self.bytes.truncate(self.len);
        append(&mut self.bytes);
        self.len = self.bytes.len();
    }

    pub fn into_vec(mut self) -> Vec<u8> {
        self.bytes.truncate(self.len);
        self.bytes
    }
}

impl Deref for Arena {
    type Target = [u8];

    #[inline]
    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl DerefMut for Arena {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.len]
    }
}
