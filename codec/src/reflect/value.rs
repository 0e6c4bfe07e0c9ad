//! The value of any field, and what it means for two to be equal.

use super::{Dynamic, DynamicList, DynamicMap, EnumDescriptor, FieldDescriptor, Type};
use crate::kind::{Fixed32, Fixed64, Number, Sfixed32, Sfixed64, Sint32, Sint64, for_each_number};

/// The value of a field, or one of its elements. It displays as in text format.
///
/// Floats are equal when their bits are, so NaN equals itself and -0.0 differs from 0.0.
#[derive(Clone, Copy)]
pub enum Value<'a> {
    /// A `bool`.
    Bool(bool),
    /// An `int32`, `sint32` or `sfixed32`.
    I32(i32),
    /// An `int64`, `sint64` or `sfixed64`.
    I64(i64),
    /// A `uint32` or `fixed32`.
    U32(u32),
    /// A `uint64` or `fixed64`.
    U64(u64),
    /// A `float`.
    F32(f32),
    /// A `double`.
    F64(f64),
    /// A number of this enum, with a name or without.
    Enum(&'static EnumDescriptor, i32),
    /// A `string`.
    String(&'a str),
    /// A `bytes`.
    Bytes(&'a [u8]),
    /// A message.
    Message(Dynamic<'a>),
    /// A whole repeated field.
    List(DynamicList<'a>),
    /// A whole map.
    Map(DynamicMap<'a>),
}

macro_rules! conversions {
    ($($variant:ident($native:ty),)*) => {$(
        impl<'a> From<$native> for Value<'a> {
            #[inline]
            fn from(value: $native) -> Self {
                Self::$variant(value)
            }
        }

        /// Gives the value back if it is of another type.
        impl<'a> TryFrom<Value<'a>> for $native {
            type Error = Value<'a>;

            #[inline]
            fn try_from(value: Value<'a>) -> Result<Self, Value<'a>> {
                match value {
                    Value::$variant(value) => Ok(value),
                    other => Err(other),
                }
            }
        }
    )*};
}

conversions! {
    Bool(bool), I32(i32), I64(i64), U32(u32), U64(u64), F32(f32), F64(f64),
    String(&'a str), Bytes(&'a [u8]), Message(Dynamic<'a>),
}

impl Value<'_> {
    /// The value that the wire's bits have in a field of numbers.
    #[inline]
    pub(crate) fn number(field: &FieldDescriptor, bits: u64) -> Self {
        macro_rules! decode {
            ($kind:ty, $type:ident, $($rest:tt)*) => {
                if field.ty() == Type::$type {
                    return <$kind as Number>::from_bits(bits).into();
                }
            };
        }
        for_each_number!(decode);
        let number = bits as i32;
        field.enumeration().map_or(Self::I32(number), |names| Self::Enum(names, number))
    }

    /// The wire's bits for this value, if it is a number of the field's type.
    #[inline]
    pub(crate) fn to_bits(self, field: &FieldDescriptor) -> Option<u64> {
        macro_rules! encode {
            ($kind:ty, $type:ident, $($rest:tt)*) => {
                if field.ty() == Type::$type {
                    return self.try_into().ok().map(<$kind as Number>::to_bits);
                }
            };
        }
        for_each_number!(encode);
        match self {
            Self::Enum(_, number) | Self::I32(number) if field.ty() == Type::Enum => {
                Some(number as u64)
            }
            _ => None,
        }
    }

    /// Whether this is zero, false or empty. -0.0 is not, nor is any message.
    #[inline]
    pub fn is_default(&self) -> bool {
        match *self {
            Self::Bool(value) => !value,
            Self::I32(value) | Self::Enum(_, value) => value == 0,
            Self::I64(value) => value == 0,
            Self::U32(value) => value == 0,
            Self::U64(value) => value == 0,
            Self::F32(value) => value.to_bits() == 0,
            Self::F64(value) => value.to_bits() == 0,
            Self::String(value) => value.is_empty(),
            Self::Bytes(value) => value.is_empty(),
            Self::Message(_) => false,
            Self::List(list) => list.is_empty(),
            Self::Map(map) => map.is_empty(),
        }
    }
}

impl<'b> PartialEq<Value<'b>> for Value<'_> {
    fn eq(&self, other: &Value<'b>) -> bool {
        match (*self, *other) {
            (Self::Bool(a), Value::Bool(b)) => a == b,
            (Self::I32(a), Value::I32(b)) | (Self::Enum(_, a), Value::Enum(_, b)) => a == b,
            (Self::I64(a), Value::I64(b)) => a == b,
            (Self::U32(a), Value::U32(b)) => a == b,
            (Self::U64(a), Value::U64(b)) => a == b,
            (Self::F32(a), Value::F32(b)) => a.to_bits() == b.to_bits(),
            (Self::F64(a), Value::F64(b)) => a.to_bits() == b.to_bits(),
            (Self::String(a), Value::String(b)) => a == b,
            (Self::Bytes(a), Value::Bytes(b)) => a == b,
            (Self::Message(a), Value::Message(b)) => a == b,
            (Self::List(a), Value::List(b)) => lists_are_equal(a, b),
            (Self::Map(a), Value::Map(b)) => maps_are_equal(a, b),
            _ => false,
        }
    }
}

// Not inlined, so that a message that nests without lists or maps has no iterators on the stack.
#[inline(never)]
fn lists_are_equal<'a>(a: DynamicList<'a>, b: DynamicList<'a>) -> bool {
    a.iter().eq(b.iter())
}

#[inline(never)]
fn maps_are_equal<'a>(a: DynamicMap<'a>, b: DynamicMap<'a>) -> bool {
    a.iter().eq(b.iter())
}

impl Eq for Value<'_> {}

/// Two messages are equal when their canonical forms are: the same type, the same fields set to the
/// same values, and the same unknown fields in the same order.
impl<'b> PartialEq<Dynamic<'b>> for Dynamic<'_> {
    fn eq(&self, other: &Dynamic<'b>) -> bool {
        let same_bytes = || self.as_bytes().is_some_and(|bytes| other.as_bytes() == Some(bytes));
        let same_fields = || {
            self.with_fields(|ours| {
                other.with_fields(|theirs| {
                    let numbered = |(field, value): (&FieldDescriptor, _)| (field.number(), value);
                    ours.iter().map(numbered).eq(theirs.iter().map(numbered))
                })
            })
        };
        self.descriptor() == other.descriptor()
            && (same_bytes() || same_fields() && unknown_fields_are_equal(*self, *other))
    }
}

#[inline(never)]
fn unknown_fields_are_equal<'a>(a: Dynamic<'a>, b: Dynamic<'a>) -> bool {
    a.unknown_fields().eq(b.unknown_fields())
}

impl Eq for Dynamic<'_> {}
