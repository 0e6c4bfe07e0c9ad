//! The buffer that a writer appends to.

use alloc::vec::Vec;
use core::ops::{Deref, DerefMut, Range};

/// Bytes, followed by initialized room for more.
///
/// With a plain `Vec`, each append checks the capacity and then goes through memory for the length.
/// Here a tag and its value are one check and a few stores, and no `unsafe`.
#[derive(Clone, Debug, Default)]
pub(super) struct Arena {
    bytes: Vec<u8>,
    len: usize,
}

impl Arena {
    #[inline(always)]
    pub(super) const fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) const fn truncate(&mut self, len: usize) {
        self.len = len;
    }

    /// Appends these bytes, if there is room.
    #[inline(always)]
    pub(super) fn try_put<const N: usize>(&mut self, bytes: [u8; N]) -> bool {
        // No `Vec` is longer, and saying so spares the sum a test for overflow.
        let start = self.len & (usize::MAX >> 1);
        let Some(room) = self.bytes.get_mut(start..start + N) else {
            return false;
        };
        room.copy_from_slice(&bytes);
        self.len = start + N;
        true
    }

    /// Appends two bytes and then a slice, if there is room.
    #[inline(always)]
    pub(super) fn try_put_after(&mut self, head: [u8; 2], bytes: &[u8]) -> bool {
        let (start, end) = (self.len, self.len + head.len() + bytes.len());
        let Some((room_for_head, room)) =
            self.bytes.get_mut(start..end).and_then(<[u8]>::split_first_chunk_mut)
        else {
            return false;
        };
        (self.len, *room_for_head) = (end, head);
        room.copy_from_slice(bytes);
        true
    }

    /// Appends as many bytes as `fill` says that it has written.
    #[inline(always)]
    pub(super) fn fill<const N: usize>(&mut self, fill: impl FnOnce(&mut [u8; N]) -> usize) {
        let start = self.len;
        if self.bytes.len() < start + N {
            self.grow(N);
        }
        self.len = start + fill(self.bytes[start..].first_chunk_mut().expect("there is room"));
    }

    #[cold]
    fn grow(&mut self, room: usize) {
        self.bytes.resize(self.len + room + self.len.clamp(64, 4096), 0);
    }

    #[inline(always)]
    pub(super) fn put_slice(&mut self, bytes: &[u8]) {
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
    pub(super) fn put_own(&mut self, range: Range<usize>) {
        if self.len + range.len() > self.bytes.len() {
            self.grow(range.len());
        }
        let start = self.len;
        self.len += range.len();
        self.bytes.copy_within(range, start);
    }

    /// Appends values of a fixed width.
    #[inline(always)]
    pub(super) fn put_arrays<const N: usize>(&mut self, mut values: impl Iterator<Item = [u8; N]>) {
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
    #[inline(always)]
    fn outgrow(&mut self, append: impl FnOnce(&mut Vec<u8>)) {
        self.bytes.truncate(self.len);
        append(&mut self.bytes);
        self.len = self.bytes.len();
    }

    pub(super) fn into_vec(mut self) -> Vec<u8> {
        self.bytes.truncate(self.len);
        self.bytes
    }
}

impl Deref for Arena {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        &self.bytes[..self.len]
    }
}

impl DerefMut for Arena {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[..self.len]
    }
}
