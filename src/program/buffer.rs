//! Bytes and messages that lie either in the file or in what was unpacked from it.

use alloc::borrow::Cow;
use alloc::string::ToString;
use alloc::vec::Vec;
use core::ops::Deref;

use super::ProgramError;
use crate::container::{Container, Layer, Options};
use crate::reflect::{Dynamic, MessageDescriptor};
use crate::{Bytes, Error, Message, Owned, release};

#[derive(Clone, Debug)]
pub(super) enum Buffer<'a> {
    Borrowed(&'a [u8]),
    Shared(Bytes),
}

impl Deref for Buffer<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Borrowed(bytes) => bytes,
            Self::Shared(bytes) => bytes,
        }
    }
}

impl<'a> From<Cow<'a, [u8]>> for Buffer<'a> {
    fn from(bytes: Cow<'a, [u8]>) -> Self {
        match bytes {
            Cow::Borrowed(bytes) => Self::Borrowed(bytes),
            Cow::Owned(bytes) => Self::Shared(bytes.into()),
        }
    }
}

impl<'a> Buffer<'a> {
    /// Bytes that were read from this buffer. They are copied only if they lie elsewhere.
    pub(super) fn part(&self, part: &[u8]) -> Self {
        let start = part.first().and_then(|first| self.element_offset(first));
        match (self, start.map(|start| start..start + part.len())) {
            (Self::Borrowed(bytes), Some(range)) => Self::Borrowed(&bytes[range]),
            (Self::Shared(bytes), Some(range)) => Self::Shared(bytes.slice(range)),
            (_, None) => Self::Shared(Bytes::copy_from_slice(part)),
        }
    }

    /// Opens a container within this buffer, which is a split container if it is any.
    pub(super) fn unpack(&self, options: Options) -> Result<Unpacked<'a>, ProgramError> {
        let (layers, message) = Container::open_with(self, options)?.into_parts();
        let split = |layer| match layer {
            Layer::Split(split) => Some(Layer::Split(split)),
            _ => None,
        };
        let layers = layers.into_iter().filter_map(split).collect();
        Ok(Unpacked { layers, message: self.keep(message) })
    }

    /// Validates a message of any release.
    pub(super) fn parse<M: Message>(&self) -> Result<Held<'a, M>, ProgramError> {
        let bytes = self.keep(release::upgrade(MessageDescriptor::of::<M>(), self));
        let held = match &bytes {
            Self::Borrowed(bytes) => {
                Dynamic::parse(MessageDescriptor::of::<M>(), bytes).map(Validated::Borrowed)
            }
            Self::Shared(bytes) => Owned::parse(bytes.clone()).map(Validated::Owned),
        };
        let locate = |error: Error| {
            let path = error.path(MessageDescriptor::of::<M>(), &bytes).to_string();
            ProgramError::Invalid { message: MessageDescriptor::of::<M>().name(), error, path }
        };
        Ok(Held { message: held.map_err(locate)?, bytes })
    }

    fn keep(&self, bytes: Cow<'_, [u8]>) -> Self {
        match bytes {
            Cow::Borrowed(part) => self.part(part),
            Cow::Owned(bytes) => Self::Shared(bytes.into()),
        }
    }
}

/// A message, not yet parsed, and the layers that were around it.
#[derive(Debug)]
pub(super) struct Unpacked<'a> {
    pub layers: Vec<Layer<'a>>,
    pub message: Buffer<'a>,
}

/// A valid message, which gives its view without validating again.
#[derive(Debug)]
pub(super) struct Held<'a, M: Message> {
    pub bytes: Buffer<'a>,
    message: Validated<'a, M>,
}

#[derive(Debug)]
enum Validated<'a, M: Message> {
    Borrowed(Dynamic<'a>),
    Owned(Owned<M>),
}

impl<M: Message> Held<'_, M> {
    pub(super) fn view(&self) -> M::View<'_> {
        match &self.message {
            Validated::Borrowed(message) => message.downcast::<M>().expect("it was parsed as M"),
            Validated::Owned(message) => message.view(),
        }
    }
}
