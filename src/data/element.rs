//! The Rust types of a literal's elements, and the field that holds each.

use core::iter;

#[cfg(feature = "alloc")]
use alloc::vec::Vec;

#[cfg(feature = "alloc")]
use super::LiteralProtoEditor;
use super::{LiteralProto, PrimitiveType};

/// The bits of a floating-point number of a width that Rust has no type for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct FloatBits<T>(pub T);

/// A Rust type for the elements of a literal. Sealed.
///
/// | element type | Rust type |
/// | --- | --- |
/// | `PRED` | `bool` |
/// | `S1` to `S8`; `U1` to `U8` | `i8`; `u8` |
/// | wider integers, `F32`, `F64` | the primitive of that width |
/// | `F16`, `BF16` | `FloatBits<u16>` |
/// | floats of 8 bits and fewer | `FloatBits<u8>` |
/// | `C64`; `C128` | `[f32; 2]`; `[f64; 2]`, the real part first |
pub trait Element: Stored {}

impl<T: Stored> Element for T {}

/// How an [`Element`] is stored. No other crate can name this.
pub trait Stored: Copy + 'static {
    /// Whether this is the Rust type for elements of the type `ty`.
    fn stands_for(ty: PrimitiveType) -> bool;

    /// Whether an element of the type `ty` can hold this value.
    fn fits(self, _ty: PrimitiveType) -> bool {
        true
    }

    fn read<'a>(
        literal: &LiteralProto<'a>,
        ty: PrimitiveType,
    ) -> impl Iterator<Item = Self> + use<'a, Self>;

    #[cfg(feature = "alloc")]
    fn write(literal: &mut LiteralProtoEditor<'_>, ty: PrimitiveType, values: &[Self]);
}

macro_rules! byte_fields {
    ($($ty:ident $field:ident,)*) => {
        /// The data of the type `ty`, if a `bytes` field holds it.
        pub(super) fn bytes<'a>(literal: &LiteralProto<'a>, ty: PrimitiveType) -> Option<&'a [u8]> {
            match ty {
                $(PrimitiveType::$ty => Some(literal.$field()),)*
                _ => None,
            }
        }

        #[cfg(feature = "alloc")]
        fn set_bytes(literal: &mut LiteralProtoEditor<'_>, ty: PrimitiveType, bytes: Vec<u8>) {
            match ty {
                $(PrimitiveType::$ty => literal.$field(bytes),)*
                _ => unreachable!("`stands_for` admits no other type"),
            };
        }
    };
}

byte_fields! {
    S1 s1s, S2 s2s, S4 s4s, S8 s8s, S16 s16s,
    U1 u1s, U2 u2s, U4 u4s, U8 u8s, U16 u16s,
    F16 f16s, BF16 bf16s, F4E2M1FN f4e2m1fns, F6E3M2FN f6e3m2fns, F6E2M3FN f6e2m3fns,
    F8E5M2 f8e5m2s, F8E4M3 f8e4m3s, F8E4M3FN f8e4m3fns, F8E4M3B11FNUZ f8e4m3b11fnuzs,
    F8E3M4 f8e3m4s, F8E5M2FNUZ f8e5m2fnuzs, F8E4M3FNUZ f8e4m3fnuzs, F8E5M3FNU f8e5m3fnus,
    F8E8M0FNU f8e8m0fnus,
}

/// Elements that a repeated field holds. `$join` makes them of its numbers, and `$split` undoes it.
macro_rules! in_repeated {
    ($($native:ty: $ty:ident $field:ident $(, $join:ident, $split:ident)?;)*) => {$(
        impl Stored for $native {
            fn stands_for(ty: PrimitiveType) -> bool {
                ty == PrimitiveType::$ty
            }

            fn read<'a>(literal: &LiteralProto<'a>, _: PrimitiveType) -> impl Iterator<Item = Self> + use<'a> {
                $($join)?(literal.$field().into_iter())
            }

            #[cfg(feature = "alloc")]
            fn write(literal: &mut LiteralProtoEditor<'_>, _: PrimitiveType, values: &[Self]) {
                literal.$field(values$(.$split())?);
            }
        }
    )*};
}

in_repeated! {
    bool: PRED preds;
    i32: S32 s32s;
    i64: S64 s64s;
    u32: U32 u32s;
    u64: U64 u64s;
    f32: F32 f32s;
    f64: F64 f64s;
    [f32; 2]: C64 c64s, pairs, as_flattened;
    [f64; 2]: C128 c128s, pairs, as_flattened;
}

fn pairs<T>(mut parts: impl Iterator<Item = T>) -> impl Iterator<Item = [T; 2]> {
    iter::from_fn(move || Some([parts.next()?, parts.next()?]))
}

/// Elements that a `bytes` field holds as the integer `$int`, narrower ones in its low bits.
macro_rules! in_bytes {
    ($($native:ty: $is_kind:ident, $int:ty $(, $wrap:ident.$inner:tt)?;)*) => {$(
        impl Stored for $native {
            fn stands_for(ty: PrimitiveType) -> bool {
                ty.$is_kind() && ty.byte_width() == Some(<$int>::BITS / 8)
            }

            fn fits(self, ty: PrimitiveType) -> bool {
                let (value, spare) = (self$(.$inner)?, spare_bits(ty));
                (value << spare) >> spare == value
            }

            fn read<'a>(literal: &LiteralProto<'a>, ty: PrimitiveType) -> impl Iterator<Item = Self> + use<'a> {
                let (elements, _) = bytes(literal, ty).unwrap_or_default().as_chunks();
                let spare = spare_bits(ty);
                // The shifts drop the spare bits, and extend the sign of a signed type.
                elements.iter().map(move |bytes| $($wrap)?((<$int>::from_le_bytes(*bytes) << spare) >> spare))
            }

            #[cfg(feature = "alloc")]
            fn write(literal: &mut LiteralProtoEditor<'_>, ty: PrimitiveType, values: &[Self]) {
                let mask = u8::MAX >> spare_bits(ty);
                let bytes = values.iter().flat_map(|value| value$(.$inner)?.to_le_bytes());
                set_bytes(literal, ty, bytes.map(|byte| byte & mask).collect());
            }
        }
    )*};
}

in_bytes! {
    i8: is_signed, i8;
    i16: is_signed, i16;
    u8: is_unsigned, u8;
    u16: is_unsigned, u16;
    FloatBits<u8>: is_float, u8, FloatBits.0;
    FloatBits<u16>: is_float, u16, FloatBits.0;
}

/// The high bits of its byte that a narrow element does not use.
fn spare_bits(ty: PrimitiveType) -> u32 {
    ty.bit_width().map_or(0, |bits| 8u32.saturating_sub(bits))
}
