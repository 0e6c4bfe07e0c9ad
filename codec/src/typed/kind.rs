//! Protobuf's types, as the parameters of [`Repeated`](crate::Repeated) and [`Map`](crate::Map).
//!
//! | protobuf | kind |
//! | --- | --- |
//! | `int32`, `int64`, `uint32`, `uint64`, `float`, `double`, `bool` | the Rust primitive |
//! | `sint32`, `fixed64` and the like | [`Sint32`], [`Fixed64`] and the like |
//! | `string`, `bytes` | `&'static str`, `&'static [u8]` |
//! | an enum `E` | [`Enum<E>`] |
//! | a message `M` | `M<'static>` |

use core::marker::PhantomData;

use super::message::{Enumeration, Message};
use crate::key::Key;
use crate::reflect::{Link, MessageDescriptor};
use crate::types::Type;
use crate::validated::{Child, Item, Of, Typed};

/// The most fields for which a message is indexed inline, so that its slots can live in registers.
pub(super) const MAX_INLINED: usize = 3;

/// A type that a field can have. Sealed.
pub trait Kind: Typed + Sized {
    /// What an accessor gives, borrowed from a buffer that lives for `'a`.
    type Value<'a>: Clone;

    /// The protobuf type.
    const TYPE: Type = Self::PROTO_TYPE;

    #[doc(hidden)]
    const LINK: Link = Link::None;

    /// A message of up to `INLINED` fields is indexed inline.
    #[doc(hidden)]
    fn read<const INLINED: usize>(item: Item<'_, Of<Self>>) -> Self::Value<'_>;
}

/// A kind that is stored as a number, and can be packed.
pub trait Number: Kind {
    /// The Rust type of its values.
    type Native: Copy;

    #[doc(hidden)]
    fn to_bits(value: Self::Native) -> u64;
}

/// A [`Number`] whose values all take four bytes, or all eight.
pub trait FixedWidth: Number {}

/// A kind that a map's keys can have.
pub trait MapKey: Kind {
    #[doc(hidden)]
    fn key<'a>(value: Self::Value<'a>) -> Key<'a>;
}

macro_rules! markers {
    ($($name:ident = $protobuf:literal,)*) => {$(
        #[doc = concat!("The kind of `", $protobuf, "` fields.")]
        #[derive(Debug)]
        pub enum $name {}
    )*};
}

markers! {
    Sint32 = "sint32",
    Sint64 = "sint64",
    Fixed32 = "fixed32",
    Fixed64 = "fixed64",
    Sfixed32 = "sfixed32",
    Sfixed64 = "sfixed64",
}

/// The kind of fields that hold the enum `E`.
#[derive(Debug)]
pub struct Enum<E>(PhantomData<E>);

/// Calls `$then!` with each number kind: its generics, the kind, its type, its values, and how a value
/// comes from and goes to what [`Type::decode`] gives.
macro_rules! for_each_number {
    ($then:ident) => {
        $then!([] i32, Int32, i32, |n| n as i32, |v| v as u64);
        $then!([] i64, Int64, i64, |n| n as i64, |v| v as u64);
        $then!([] u32, Uint32, u32, |n| n as u32, |v| v.into());
        $then!([] u64, Uint64, u64, |n| n, |v| v);
        $then!([] bool, Bool, bool, |n| n != 0, |v| v.into());
        $then!([] f32, Float, f32, |n| f32::from_bits(n as u32), |v| v.to_bits().into());
        $then!([] f64, Double, f64, |n| f64::from_bits(n), |v| v.to_bits());
        $then!([] Sint32, Sint32, i32, |n| n as i32, |v| v as u64);
        $then!([] Sint64, Sint64, i64, |n| n as i64, |v| v as u64);
        $then!([] Fixed32, Fixed32, u32, |n| n as u32, |v| v.into());
        $then!([] Fixed64, Fixed64, u64, |n| n, |v| v);
        $then!([] Sfixed32, Sfixed32, i32, |n| n as i32, |v| v as u64);
        $then!([] Sfixed64, Sfixed64, i64, |n| n as i64, |v| v as u64);
        $then!([E] Enum<E>, Enum, E, |n| E::from(n as i32), |v| v.into() as u64);
    };
}
#[cfg(feature = "alloc")]
pub(super) use for_each_number;

macro_rules! number {
    ([$($enum:ident)?] $kind:ty, $type:ident, $native:ty, |$n:ident| $from:expr, |$v:ident| $to:expr) => {
        impl<$($enum: Enumeration)?> Typed for $kind {
            const PROTO_TYPE: Type = Type::$type;
        }

        impl<$($enum: Enumeration)?> Kind for $kind {
            type Value<'a> = $native;
            $(const LINK: Link = Link::Enum($enum::DESCRIPTOR);)?

            #[inline]
            fn read<const INLINED: usize>(item: Item<'_, Of<Self>>) -> $native {
                let $n = Type::$type.decode(item.bits());
                $from
            }
        }

        impl<$($enum: Enumeration)?> Number for $kind {
            type Native = $native;

            #[inline]
            fn to_bits($v: $native) -> u64 {
                Type::$type.encode($to)
            }
        }
    };
}
for_each_number!(number);

impl FixedWidth for f32 {}
impl FixedWidth for f64 {}
impl FixedWidth for Fixed32 {}
impl FixedWidth for Fixed64 {}
impl FixedWidth for Sfixed32 {}
impl FixedWidth for Sfixed64 {}

macro_rules! integer_keys {
    ($($kind:ty),*) => {$(
        impl MapKey for $kind {
            #[inline]
            fn key<'a>(value: Self::Value<'a>) -> Key<'a> {
                Key::number(Self::TYPE, <Self as Number>::to_bits(value))
            }
        }
    )*};
}
integer_keys!(i32, i64, u32, u64, bool, Sint32, Sint64, Fixed32, Fixed64, Sfixed32, Sfixed64);

impl MapKey for &'static str {
    #[inline]
    fn key<'a>(value: Self::Value<'a>) -> Key<'a> {
        Key::text(value.as_bytes())
    }
}

impl Typed for &'static str {
    const PROTO_TYPE: Type = Type::String;
}

impl Kind for &'static str {
    type Value<'a> = &'a str;

    #[inline]
    fn read<const INLINED: usize>(item: Item<'_, Of<Self>>) -> &str {
        item.str()
    }
}

impl Typed for &'static [u8] {
    const PROTO_TYPE: Type = Type::Bytes;
}

impl Kind for &'static [u8] {
    type Value<'a> = &'a [u8];

    #[inline]
    fn read<const INLINED: usize>(item: Item<'_, Of<Self>>) -> &[u8] {
        item.bytes()
    }
}

impl<M: Message> Kind for M {
    type Value<'a> = M::View<'a>;
    const LINK: Link = Link::Message(Child::of::<M>(), MessageDescriptor::of::<M>);

    #[inline(always)]
    fn read<const INLINED: usize>(item: Item<'_, Of<Self>>) -> M::View<'_> {
        M::view(item.index::<INLINED>())
    }
}
