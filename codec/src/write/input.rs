//! What the setters take.

use alloc::vec::Vec;
use core::borrow::Borrow;

use bytes::Bytes;

use super::editor::Editor;
use crate::kind::{
    Enum, Fixed32, Fixed64, Kind, Number, Sfixed32, Sfixed64, Sint32, Sint64, for_each_number,
};
use crate::read::{Key, Source};
use crate::schema::{Enumeration, Field, Message, Type, View};

/// A value on its way into a field of the matching type.
#[derive(Clone, Copy, Debug)]
pub enum Put<'v> {
    Bits(u64),
    Bytes(&'v [u8]),
    Shared(&'v Bytes),
    /// With whether it is known to be shallow.
    Message(Source<'v>, bool),
}

impl<'v> Put<'v> {
    #[inline(always)]
    pub(super) fn is_default(self) -> bool {
        match self {
            Self::Bits(bits) => bits == 0,
            Self::Message(..) => false,
            _ => self.as_bytes().is_empty(),
        }
    }

    #[inline(always)]
    pub(super) fn as_bytes(self) -> &'v [u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Shared(bytes) => bytes,
            Self::Bits(_) | Self::Message(..) => &[],
        }
    }

    #[inline(always)]
    pub(super) fn as_key(self, ty: Type) -> Key<'v> {
        match self {
            Self::Bits(bits) => Key::number(ty, bits),
            _ => Key::text(self.as_bytes()),
        }
    }
}

/// A field, in a form that a public trait can mention.
#[derive(Debug)]
pub struct FieldRef(pub(super) &'static Field);

/// What can be written into a field of the kind `K`. Sealed.
///
/// | kind | inputs |
/// | --- | --- |
/// | a number or an enum | the value, or a reference to it |
/// | a string | anything that is `AsRef<str>` |
/// | bytes | a reference to anything that is `AsRef<[u8]>`; a `Vec<u8>` or `Bytes`, which is not copied if large |
/// | a message | a view or a reference to one, or a reference to an `Owned`; its bytes are taken as they are |
pub trait Input<K: Kind>: Sized {
    #[doc(hidden)]
    fn with<R>(self, write: impl FnOnce(Put<'_>) -> R) -> R;

    #[doc(hidden)]
    #[inline(always)]
    fn append_all(values: impl Iterator<Item = Self>, editor: &mut Editor<'_>, field: FieldRef) {
        values.for_each(|value| value.with(|value| editor.append(field.0, value)));
    }
}

macro_rules! number {
    (<$($generic:ident: $bound:path)?> $kind:ty, $native:ty) => {
        impl<T: Borrow<$native>, $($generic: $bound)?> Input<$kind> for T {
            #[inline(always)]
            fn with<R>(self, write: impl FnOnce(Put<'_>) -> R) -> R {
                write(Put::Bits(<$kind as Number>::to_bits(*self.borrow())))
            }

            #[inline(never)]
            fn append_all(values: impl Iterator<Item = Self>, editor: &mut Editor<'_>, field: FieldRef) {
                let wire_type = const { <$kind as Kind>::TYPE.wire_type() };
                let values = values.map(|value| *value.borrow());
                editor.append_numbers(field.0, wire_type, values, <$kind as Number>::to_bits);
            }
        }
    };
    ($kind:ty, $type:ident, $native:ty, $($conversions:tt)*) => {
        number!(<> $kind, $native);
    };
}
for_each_number!(number);
number!(<E: Enumeration> Enum<E>, E);

impl<T: AsRef<str>> Input<&'static str> for T {
    #[inline(always)]
    fn with<R>(self, write: impl FnOnce(Put<'_>) -> R) -> R {
        write(Put::Bytes(self.as_ref().as_bytes()))
    }
}

impl<T: AsRef<[u8]> + ?Sized> Input<&'static [u8]> for &T {
    #[inline(always)]
    fn with<R>(self, write: impl FnOnce(Put<'_>) -> R) -> R {
        write(Put::Bytes(self.as_ref()))
    }
}

impl Input<&'static [u8]> for Bytes {
    #[inline(always)]
    fn with<R>(self, write: impl FnOnce(Put<'_>) -> R) -> R {
        write(Put::Shared(&self))
    }
}

impl Input<&'static [u8]> for Vec<u8> {
    #[inline]
    fn with<R>(self, write: impl FnOnce(Put<'_>) -> R) -> R {
        write(Put::Shared(&self.into()))
    }
}

impl<'v, M: Message, V: View<'v, Message = M>> Input<M> for V {
    #[inline(always)]
    fn with<R>(self, write: impl FnOnce(Put<'_>) -> R) -> R {
        let message = self.checked();
        write(Put::Message(message.source(), message.is_shallow))
    }
}
