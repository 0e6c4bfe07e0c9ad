//! From a slot to a value, for each kind of field.

use super::slots::Slot;
use super::view::{RawView, Source};
use crate::kind::{
    Enum, Fixed32, Fixed64, Number, Sfixed32, Sfixed64, Sint32, Sint64, for_each_number,
};
use crate::reflect::Link;
use crate::schema::{Enumeration, Message, Type};

/// A type that a field can have. Sealed.
pub trait Kind: Sized + 'static {
    /// What an accessor gives, borrowed from a buffer that lives for `'a`.
    type Value<'a>: Clone;

    /// The protobuf type.
    const TYPE: Type;

    /// No other crate can name this type, so none can implement the trait.
    #[doc(hidden)]
    const LINK: Link;

    /// # Safety
    ///
    /// `slot` must be absent, or that of a field or element of this kind in `parent`.
    #[doc(hidden)]
    unsafe fn read(parent: Source<'_>, slot: Slot) -> Self::Value<'_>;

    /// As `read`, for the value of a map entry. Programs have few places that read one, so it is
    /// worth more code.
    ///
    /// # Safety
    ///
    /// As for `read`.
    #[doc(hidden)]
    #[inline(always)]
    unsafe fn read_in_map(parent: Source<'_>, slot: Slot) -> Self::Value<'_> {
        // SAFETY: the same contract.
        unsafe { Self::read(parent, slot) }
    }
}

macro_rules! number {
    ($kind:ty, $type:ident, $native:ty, $($conversions:tt)*) => {
        impl Kind for $kind {
            type Value<'a> = $native;
            const TYPE: Type = Type::$type;
            const LINK: Link = Link::None;

            #[inline(always)]
            unsafe fn read(_: Source<'_>, slot: Slot) -> $native {
                <Self as Number>::from_bits(slot.0)
            }
        }
    };
}
for_each_number!(number);

impl<E: Enumeration> Kind for Enum<E> {
    type Value<'a> = E;
    const TYPE: Type = Type::Enum;
    const LINK: Link = Link::Enum(E::DESCRIPTOR);

    #[inline(always)]
    unsafe fn read(_: Source<'_>, slot: Slot) -> E {
        Self::from_bits(slot.0)
    }
}

impl Kind for &'static [u8] {
    type Value<'a> = &'a [u8];
    const TYPE: Type = Type::Bytes;
    const LINK: Link = Link::None;

    #[inline(always)]
    unsafe fn read(parent: Source<'_>, slot: Slot) -> &[u8] {
        let span = slot.span();
        // SAFETY: the span is empty at zero, or validation found it inside the buffer.
        unsafe { parent.buf.get_unchecked(span.start..span.end) }
    }
}

impl Kind for &'static str {
    type Value<'a> = &'a str;
    const TYPE: Type = Type::String;
    const LINK: Link = Link::None;

    #[inline(always)]
    unsafe fn read(parent: Source<'_>, slot: Slot) -> &str {
        // SAFETY: a string is bytes, which validation found to be UTF-8.
        unsafe { str::from_utf8_unchecked(<&[u8] as Kind>::read(parent, slot)) }
    }
}

impl<M: Message> Kind for M {
    type Value<'a> = M::View<'a>;
    const TYPE: Type = Type::Message;
    const LINK: Link = Link::message::<M>();

    #[inline(always)]
    unsafe fn read(parent: Source<'_>, slot: Slot) -> M::View<'_> {
        // SAFETY: the slot is empty, or validation checked each of its parts as an `M`.
        M::view(unsafe { RawView::index(parent.child(slot)) })
    }

    #[inline(always)]
    unsafe fn read_in_map(parent: Source<'_>, slot: Slot) -> M::View<'_> {
        // SAFETY: as in `read`.
        M::view(unsafe { RawView::index_inlined_up_to::<12>(parent.child(slot)) })
    }
}
