//! A validated message that owns its bytes.

use alloc::vec::Vec;
use core::fmt;

use bytes::Bytes;

use super::slots::{Slot, Storage};
use super::view::{Checked, RawView, Source};
use crate::reflect::Dynamic;
use crate::wire::Span;
use crate::{Error, Message, View};

/// A validated message that keeps its buffer alive, to store or to send to another thread.
///
/// ```
/// use xlawire_codec::{Bytes, Owned};
/// # xlawire_codec::message! { pub struct Blob = "acme.Blob" { 1 payload: bytes, } }
///
/// let blob = Owned::<Blob>::parse(Bytes::from_static(b"\x0a\x03abc"))?;
/// let payload: Bytes = blob.share(blob.view().payload());
/// drop(blob);
/// assert_eq!(payload, "abc");
/// # Ok::<(), xlawire_codec::Error>(())
/// ```
pub struct Owned<M: Message> {
    /// The buffer of a valid `M`. The other fields are its view's, and hold offsets only.
    bytes: Bytes,
    slot: Slot,
    anchor: usize,
    slots: M::Slots,
}

impl<M: Message> Owned<M> {
    /// Validates `bytes`, and keeps them.
    ///
    /// # Errors
    ///
    /// The first fault in the input.
    pub fn parse(bytes: impl Into<Bytes>) -> Result<Self, Error> {
        let bytes = bytes.into();
        let mut view = RawView::<M>::default();
        view.load(&bytes)?;
        let RawView { source: Source { slot, anchor, .. }, slots } = view;
        Ok(Self { bytes, slot, anchor, slots })
    }

    /// The view, without validating or indexing again.
    #[inline]
    pub fn view(&self) -> M::View<'_> {
        let (source, slots) = (self.source(), self.slots);
        M::view(RawView { source, slots })
    }

    /// The message's bytes. They are shared, unless the input gave the message in several parts.
    pub fn to_bytes(&self) -> Bytes {
        match self.source().as_bytes() {
            Some(bytes) => self.share(bytes),
            None => joined(self.source()),
        }
    }

    /// A payload borrowed from this message, as `Bytes` that share its buffer. Bytes that lie
    /// anywhere else are copied.
    pub fn share(&self, payload: &[u8]) -> Bytes {
        match Span::locate(payload, &self.bytes) {
            Some(span) => self.bytes.slice(span.start..span.end),
            None => Bytes::copy_from_slice(payload),
        }
    }

    /// A message borrowed from this one, as an `Owned` that shares its buffer. A message that lies
    /// anywhere else is copied.
    pub fn share_message<'v, V: View<'v>>(&self, message: V) -> Owned<V::Message> {
        let mut source = message.checked().source();
        let bytes;
        if Span::locate(source.buf, &self.bytes).is_some() {
            bytes = self.share(source.buf);
        } else {
            bytes = joined(source);
            source = Source::whole(&bytes, Span::new(0, bytes.len()));
        }
        // SAFETY: the source was checked as this type, and valid parts joined are a valid message.
        let RawView { source: Source { slot, anchor, .. }, slots } =
            unsafe { RawView::<V::Message>::index(source) };
        Owned { bytes, slot, anchor, slots }
    }

    #[inline]
    fn source(&self) -> Source<'_> {
        Source { buf: &self.bytes, slot: self.slot, anchor: self.anchor }
    }
}

fn joined(message: Source<'_>) -> Bytes {
    let mut bytes = Vec::new();
    message.for_each_part(|part| bytes.extend_from_slice(part.of(message.buf)));
    bytes.into()
}

impl<'a, M: Message> View<'a> for &'a Owned<M> {
    type Message = M;

    #[inline]
    fn checked(&self) -> Checked<'a, M> {
        // SAFETY: an `Owned` is only made of a valid `M`.
        unsafe { Checked::new(self.source(), self.slots.is_shallow()) }
    }
}

impl<M: Message> Clone for Owned<M> {
    fn clone(&self) -> Self {
        Self { bytes: self.bytes.clone(), ..*self }
    }
}

impl<M: Message> Default for Owned<M> {
    fn default() -> Self {
        let RawView { source: Source { slot, anchor, .. }, slots } = RawView::<M>::default();
        Self { bytes: Bytes::new(), slot, anchor, slots }
    }
}

impl<M: Message> fmt::Debug for Owned<M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Dynamic::of(self).fmt(f)
    }
}

impl<M: Message> PartialEq for Owned<M> {
    fn eq(&self, other: &Self) -> bool {
        Dynamic::of(self) == Dynamic::of(other)
    }
}

impl<M: Message> Eq for Owned<M> {}
