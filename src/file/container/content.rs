//! Bytes whose headers can be skipped without moving the rest.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::ops::Deref;

/// The end of a file, or of a buffer that was decompressed from it.
#[derive(Clone, Debug)]
pub(crate) struct Content<'a> {
    buffer: Cow<'a, [u8]>,
    start: usize,
}

impl<'a> Content<'a> {
    pub(super) const fn skip(&mut self, count: usize) {
        self.start += count;
    }

    /// Takes off the first `len` bytes, which are copied unless they lie in the file.
    pub(super) fn split_to(&mut self, len: usize) -> Self {
        let front = match self.buffer {
            Cow::Borrowed(file) => file[self.start..][..len].into(),
            Cow::Owned(_) => self[..len].to_vec().into(),
        };
        self.skip(len);
        front
    }

    pub(crate) fn into_cow(self) -> Cow<'a, [u8]> {
        match self.buffer {
            Cow::Borrowed(file) => file[self.start..].into(),
            Cow::Owned(mut buffer) => {
                buffer.drain(..self.start);
                buffer.into()
            }
        }
    }
}

impl Deref for Content<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.buffer[self.start..]
    }
}

impl<'a> From<&'a [u8]> for Content<'a> {
    fn from(file: &'a [u8]) -> Self {
        Self { buffer: file.into(), start: 0 }
    }
}

impl From<Vec<u8>> for Content<'_> {
    fn from(buffer: Vec<u8>) -> Self {
        Self { buffer: buffer.into(), start: 0 }
    }
}
