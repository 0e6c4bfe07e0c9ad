//! The handle on one value: that of a singular field, or one element of a repeated field.

use core::marker::PhantomData;

use super::slots::Slot;
use super::source::Source;
use super::table::{Field, Schema};
use crate::types::Type;

/// A Rust type that stands for a protobuf type. A handle is only given for one that the table has.
pub trait Typed: 'static {
    /// The protobuf type.
    const PROTO_TYPE: Type;
}

impl<M: Schema> Typed for M {
    const PROTO_TYPE: Type = Type::Message;
}

/// How a handle knows the type of its values: [`Of`] at compile time, or a [`Field`] at run time.
pub trait FieldType: Copy {
    /// The protobuf type.
    fn ty(self) -> Type;
}

/// The type `K`. Invariant, so that no subtyping can change what a handle was checked for.
#[derive(Debug)]
pub struct Of<K>(pub(super) PhantomData<fn(K) -> K>);

impl<K> Clone for Of<K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Of<K> {}

impl<K: Typed> FieldType for Of<K> {
    #[inline]
    fn ty(self) -> Type {
        K::PROTO_TYPE
    }
}

impl FieldType for Type {
    #[inline]
    fn ty(self) -> Type {
        self
    }
}

impl FieldType for &Field {
    #[inline]
    fn ty(self) -> Type {
        self.ty
    }
}

/// One value of the type `T`, or its default.
#[derive(Clone, Copy, Debug)]
pub struct Item<'a, T> {
    parent: Source<'a>,
    slot: Slot,
    ty: T,
}

impl<'a, T: FieldType> Item<'a, T> {
    /// # Safety
    ///
    /// `slot` must be absent, or a number's, or be that of a value in `parent` that was validated as `ty`.
    pub(super) const unsafe fn new(parent: Source<'a>, slot: Slot, ty: T) -> Self {
        Self { parent, slot, ty }
    }

    /// A number, as the wire has it.
    pub(crate) const fn bits(self) -> u64 {
        self.slot.0
    }

    /// The contents of a string or of bytes. Empty for any other type.
    #[inline]
    pub(crate) fn bytes(self) -> &'a [u8] {
        let span = self.slot.span();
        match self.ty.ty() {
            // SAFETY: the slot of these types is never scattered, so the span is empty at zero, or is
            // a payload that validation found inside the buffer.
            Type::String | Type::Bytes => unsafe {
                self.parent.buf.get_unchecked(span.start..span.end)
            },
            _ => &[],
        }
    }

    /// The contents of a string. Empty for any other type.
    pub(crate) fn str(self) -> &'a str {
        match self.ty.ty() {
            // SAFETY: validation found the payload of every string field to be UTF-8.
            Type::String => unsafe { str::from_utf8_unchecked(self.bytes()) },
            _ => "",
        }
    }

    /// If it is a message: where that lies, and its type.
    #[inline]
    pub(super) const fn child(self) -> (Source<'a>, T) {
        (self.parent.child(self.slot), self.ty)
    }
}

impl<K: Typed> Item<'_, Of<K>> {
    /// The number that the wire gives as these bits. For any other type, its default.
    pub(crate) const fn number(bits: u64) -> Self {
        let slot = if K::PROTO_TYPE.is_number() { Slot(bits) } else { Slot::ABSENT };
        Self { parent: Source::whole(&[]), slot, ty: Of(PhantomData) }
    }
}
