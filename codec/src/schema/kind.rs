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

use super::{Enumeration, Message};
use crate::read::{Key, RawView, Slots};
use crate::reflect::FieldDescriptor;
use crate::varint::{unzigzag, zigzag};

pub use crate::read::Kind;

/// A kind that is stored as a number, and can be packed.
pub trait Number: Kind {
    /// The Rust type of its values.
    type Native: Copy;

    #[doc(hidden)]
    fn from_bits(bits: u64) -> Self::Native;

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

/// Calls `$then!` with each number kind but [`Enum`]: the kind, its type, its values, and how a
/// value comes from and goes to the wire's bits.
macro_rules! for_each_number {
    ($then:ident) => {
        $then!(i32, Int32, i32, |b| b as i32, |v| v as u64);
        $then!(i64, Int64, i64, |b| b as i64, |v| v as u64);
        $then!(u32, Uint32, u32, |b| b as u32, |v| v.into());
        $then!(u64, Uint64, u64, |b| b, |v| v);
        $then!(bool, Bool, bool, |b| b != 0, |v| v.into());
        $then!(f32, Float, f32, |b| f32::from_bits(b as u32), |v| v.to_bits().into());
        $then!(f64, Double, f64, |b| f64::from_bits(b), |v| v.to_bits());
        $then!(Sint32, Sint32, i32, |b| unzigzag(b & 0xffff_ffff) as i32, |v| zigzag(v.into()));
        $then!(Sint64, Sint64, i64, |b| unzigzag(b), |v| zigzag(v));
        $then!(Fixed32, Fixed32, u32, |b| b as u32, |v| v.into());
        $then!(Fixed64, Fixed64, u64, |b| b, |v| v);
        $then!(Sfixed32, Sfixed32, i32, |b| b as i32, |v| (v as u32).into());
        $then!(Sfixed64, Sfixed64, i64, |b| b as i64, |v| v as u64);
    };
}
pub(crate) use for_each_number;

macro_rules! number {
    ($kind:ty, $type:ident, $native:ty, |$b:ident| $from:expr, |$v:ident| $to:expr) => {
        impl Number for $kind {
            type Native = $native;

            #[inline(always)]
            fn from_bits($b: u64) -> $native {
                $from
            }

            #[inline(always)]
            fn to_bits($v: $native) -> u64 {
                $to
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
            #[inline(always)]
            fn key<'a>(value: Self::Value<'a>) -> Key<'a> {
                Key::number(Self::TYPE, <Self as Number>::to_bits(value))
            }
        }
    )*};
}
integer_keys!(i32, i64, u32, u64, bool, Sint32, Sint64, Fixed32, Fixed64, Sfixed32, Sfixed64);

impl MapKey for &'static str {
    #[inline(always)]
    fn key<'a>(value: Self::Value<'a>) -> Key<'a> {
        Key::text(value.as_bytes())
    }
}

/// The kind of fields that hold the enum `E`.
#[derive(Debug)]
pub struct Enum<E>(PhantomData<E>);

impl<E: Enumeration> Number for Enum<E> {
    type Native = E;

    #[inline(always)]
    fn from_bits(bits: u64) -> E {
        E::from(bits as i32)
    }

    #[inline(always)]
    fn to_bits(value: E) -> u64 {
        value.into() as u64
    }
}

/// On the wire, a map is a repeated field of this message.
pub(crate) struct Entry<K, V>(PhantomData<(K, V)>);

impl<K: MapKey, V: Kind> Message for Entry<K, V> {
    const NAME: &'static str = "MapEntry";
    // Optional, because C++ writes both even when they are zero.
    const FIELDS: &'static [FieldDescriptor] =
        &[FieldDescriptor::optional::<K>(1, "key"), FieldDescriptor::optional::<V>(2, "value")];
    const IS_MAP_ENTRY: bool = true;
    type Slots = Slots<2>;
    type View<'a> = RawView<'a, Self>;
    #[cfg(feature = "alloc")]
    type Editor<'w> = ();

    #[inline(always)]
    fn view(raw: RawView<'_, Self>) -> Self::View<'_> {
        raw
    }

    fn raw<'r, 'a>(view: &'r mut Self::View<'a>) -> &'r mut RawView<'a, Self> {
        view
    }

    #[cfg(feature = "alloc")]
    fn editor(_: crate::write::RawEditor<'_, Self>) {}
}
