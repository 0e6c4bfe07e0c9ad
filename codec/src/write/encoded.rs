//! A written message, and the ways to get one and to get it out.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use bytes::{Buf, BufMut};

use super::piece::Piece;
use super::typed::typed;
use super::{DynamicEditor, WriteError, Writer, canonical};
use crate::reflect::Dynamic;
use crate::schema::{Message, View, table};
use crate::{Owned, varint};

/// A message that has been written, as a few chunks of bytes.
///
/// Large spans that an edit left alone are chunks of the original buffer, which are not copied until
/// they are written out. As a [`Buf`], it gives them to a vectored write as they are. Reading it as
/// a `Buf` consumes it, and the other methods then see only what remains.
///
/// `M` is the type of the message, or [`Dynamic`] if that is only known at run time.
pub struct Encoded<'a, M> {
    writer: Held<'a>,
    source: &'a [u8],
    /// How many bytes remain, from which chunk, and from where in it.
    len: usize,
    chunk: usize,
    offset: usize,
    message: PhantomData<fn() -> M>,
}

#[derive(Clone)]
enum Held<'a> {
    Borrowed(&'a Writer),
    Owned(Box<Writer>),
}

impl Writer {
    /// Writes a new message.
    ///
    /// # Errors
    ///
    /// If the message is too large or too deep, or an index is out of range.
    #[inline(always)]
    pub fn build<M: Message>(
        &mut self,
        build: impl FnOnce(&mut M::Editor<'_>),
    ) -> Result<Encoded<'_, M>, WriteError> {
        let len = self.write(table::<M>, None, &[], |editor| build(&mut typed::<M>(editor)));
        self.encoded(&[], len)
    }

    /// Writes a message with changes. All that they do not touch stays byte for byte, so the time
    /// and the memory depend on the records of the messages that are opened, not on any payload.
    ///
    /// # Errors
    ///
    /// As for [`Self::build`].
    #[inline(always)]
    pub fn edit<'s, 'a: 's, M: Message>(
        &'s mut self,
        message: impl View<'a, Message = M>,
        edit: impl FnOnce(&mut M::Editor<'_>),
    ) -> Result<Encoded<'s, M>, WriteError> {
        let base = message.checked().source();
        let len =
            self.write(table::<M>, Some(base), base.buf(), |editor| edit(&mut typed::<M>(editor)));
        self.encoded(base.buf(), len)
    }

    /// Writes a message as C++ protobuf does in deterministic mode.
    ///
    /// # Errors
    ///
    /// If that form is too large or too deep, although the given one is not.
    #[inline(always)]
    pub fn canonical<'s, 'a: 's, M: Message>(
        &'s mut self,
        message: impl View<'a, Message = M>,
    ) -> Result<Encoded<'s, M>, WriteError> {
        self.canonical_as(Dynamic::of(message))
    }

    /// As [`Self::edit`], by reflection. To build, edit [`Dynamic::empty`].
    ///
    /// # Errors
    ///
    /// That of `edit`, or as for [`Self::build`].
    pub fn edit_dynamic<'s, E: From<WriteError>>(
        &'s mut self,
        message: Dynamic<'s>,
        edit: impl FnOnce(&mut DynamicEditor<'_>) -> Result<(), E>,
    ) -> Result<Encoded<'s, Dynamic<'static>>, E> {
        let (descriptor, base, mut outcome) = (message.descriptor(), message.source(), Ok(()));
        let len = self.write(descriptor.table, Some(base), base.buf(), |editor| {
            outcome = edit(&mut DynamicEditor { editor, descriptor });
        });
        outcome?;
        Ok(self.encoded(base.buf(), len)?)
    }

    /// As [`Self::canonical`], by reflection.
    ///
    /// # Errors
    ///
    /// As for [`Self::canonical`].
    pub fn canonical_dynamic<'s>(
        &'s mut self,
        message: Dynamic<'s>,
    ) -> Result<Encoded<'s, Dynamic<'static>>, WriteError> {
        self.canonical_as(message)
    }

    #[inline(always)]
    fn canonical_as<'s, M>(
        &'s mut self,
        message: Dynamic<'s>,
    ) -> Result<Encoded<'s, M>, WriteError> {
        let source = message.source().buf();
        let len = self.write(message.descriptor().table, None, source, |mut editor| {
            canonical::write(&mut editor, message);
        });
        self.encoded(source, len)
    }

    #[inline(always)]
    fn encoded<'s, M>(
        &'s self,
        source: &'s [u8],
        len: Option<usize>,
    ) -> Result<Encoded<'s, M>, WriteError> {
        match len {
            Some(len) => Ok(Encoded::new(Held::Borrowed(self), source, len)),
            None => Err(self.error()),
        }
    }
}

impl<'a, M: Message> Encoded<'a, M> {
    #[doc(hidden)]
    pub fn edit(
        message: impl View<'a, Message = M>,
        edit: impl FnOnce(&mut M::Editor<'_>),
    ) -> Result<Self, WriteError> {
        let (mut writer, source) = (Box::<Writer>::default(), message.checked().source().buf());
        let len = writer.edit(message, edit)?.len;
        Ok(Self::new(Held::Owned(writer), source, len))
    }

    #[doc(hidden)]
    pub fn canonical(message: impl View<'a, Message = M>) -> Result<Self, WriteError> {
        let (mut writer, source) = (Box::<Writer>::default(), message.checked().source().buf());
        let len = writer.canonical(message)?.len;
        Ok(Self::new(Held::Owned(writer), source, len))
    }

    /// The message, ready to be read.
    ///
    /// # Panics
    ///
    /// If part of it has been consumed as a [`Buf`], and the rest is no message.
    pub fn into_owned(self) -> Owned<M> {
        Owned::parse(self.into_vec()).expect("what a writer wrote is valid")
    }
}

impl<'a, M> Encoded<'a, M> {
    #[inline(always)]
    const fn new(writer: Held<'a>, source: &'a [u8], len: usize) -> Self {
        Self { writer, source, len, chunk: 0, offset: 0, message: PhantomData }
    }

    /// The number of bytes.
    #[inline]
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no bytes, as for a message with no field set.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The bytes in order. No chunk is empty.
    #[inline]
    pub fn chunks(&self) -> impl Iterator<Item = &[u8]> {
        let later = self.writer().pieces.iter().skip(self.chunk + 1);
        let first = Some(self.chunk()).filter(|chunk| !chunk.is_empty());
        first.into_iter().chain(later.map(|&piece| self.bytes(piece)))
    }

    /// The bytes, if they are one chunk.
    #[inline(always)]
    pub fn as_slice(&self) -> Option<&[u8]> {
        Some(self.chunk()).filter(|chunk| chunk.len() == self.len)
    }

    /// A copy of the bytes.
    pub fn to_vec(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.len);
        self.chunks().for_each(|chunk| bytes.extend_from_slice(chunk));
        bytes
    }

    /// The bytes, without a copy where the writer's own buffer holds just them.
    pub fn into_vec(self) -> Vec<u8> {
        match self.writer {
            Held::Owned(writer) if writer.pieces.is_empty() && self.offset == 0 => {
                writer.store.arena.into_vec()
            }
            _ => self.to_vec(),
        }
    }

    /// Appends the bytes to a `Vec`, a `BytesMut` or any other [`BufMut`].
    ///
    /// # Errors
    ///
    /// If they do not fit. Nothing is written then.
    #[inline]
    pub fn write_to(&self, out: &mut impl BufMut) -> Result<(), WriteError> {
        self.write_after(&[], out)
    }

    /// As [`Self::write_to`], with the length first. [`delimited`](crate::delimited) reads it back.
    ///
    /// # Errors
    ///
    /// As for [`Self::write_to`].
    pub fn write_delimited_to(&self, out: &mut impl BufMut) -> Result<(), WriteError> {
        let (length, width) = varint::encode(self.len as u64);
        self.write_after(&length[..width], out)
    }

    /// Copies the bytes to the start of `out`, and says how many they are.
    ///
    /// # Errors
    ///
    /// As for [`Self::write_to`].
    #[inline]
    pub fn write_to_slice(&self, mut out: &mut [u8]) -> Result<usize, WriteError> {
        self.write_to(&mut out).map(|()| self.len)
    }

    #[inline]
    fn write_after(&self, prefix: &[u8], out: &mut impl BufMut) -> Result<(), WriteError> {
        let (needed, available) = (prefix.len() + self.len, out.remaining_mut());
        if needed > available {
            return Err(WriteError::BufferTooSmall { needed, available });
        }
        out.put_slice(prefix);
        self.chunks().for_each(|chunk| out.put_slice(chunk));
        Ok(())
    }

    #[inline(always)]
    fn writer(&self) -> &Writer {
        match &self.writer {
            Held::Borrowed(writer) => writer,
            Held::Owned(writer) => writer,
        }
    }

    #[inline(always)]
    fn bytes(&self, piece: Piece) -> &[u8] {
        self.writer().store.bytes(piece, self.source)
    }
}

impl<M> Buf for Encoded<'_, M> {
    #[inline]
    fn remaining(&self) -> usize {
        self.len
    }

    #[inline(always)]
    fn chunk(&self) -> &[u8] {
        let whole = match self.writer().pieces.get(self.chunk) {
            Some(&piece) => self.bytes(piece),
            None => &self.writer().store.arena[..],
        };
        &whole[self.offset..]
    }

    fn advance(&mut self, mut count: usize) {
        assert!(count <= self.len, "cannot advance {count} bytes with {} left", self.len);
        self.len -= count;
        while count >= self.chunk().len() && self.chunk + 1 < self.writer().pieces.len() {
            count -= self.chunk().len();
            (self.chunk, self.offset) = (self.chunk + 1, 0);
        }
        self.offset += count;
    }

    #[cfg(feature = "std")]
    fn chunks_vectored<'s>(&'s self, slices: &mut [std::io::IoSlice<'s>]) -> usize {
        let filled = slices.iter_mut().zip(self.chunks());
        filled.map(|(slice, chunk)| *slice = std::io::IoSlice::new(chunk)).count()
    }
}

impl<M> Clone for Encoded<'_, M> {
    fn clone(&self) -> Self {
        Self { writer: self.writer.clone(), ..*self }
    }
}

impl<M> fmt::Debug for Encoded<'_, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let chunks = self.chunks().count();
        f.debug_struct("Encoded").field("len", &self.len).field("chunks", &chunks).finish()
    }
}
