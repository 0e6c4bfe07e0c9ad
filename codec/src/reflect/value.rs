//! The value of any field. The types in it are declared here too, as each can hold the others.

use super::descriptor::{EnumDescriptor, FieldDescriptor, MessageDescriptor};
use crate::types::Type;
use crate::validated::{Field, Item, List, Validated};

/// A validated message together with its descriptor.
///
/// Unlike a typed view it holds no index, so each call reads the message's own records again.
#[derive(Clone, Copy)]
pub struct Dynamic<'a> {
    pub(crate) descriptor: &'static MessageDescriptor,
    pub(crate) message: Validated<'a>,
}

/// The elements of a repeated field of a [`Dynamic`]. Costs are those of [`Repeated`](crate::Repeated).
#[derive(Clone, Copy)]
pub struct DynamicList<'a> {
    pub(super) field: &'static FieldDescriptor,
    pub(super) list: List<'a, &'static Field>,
}

/// The entries of a map field of a [`Dynamic`]. Costs are those of [`Map`](crate::Map).
#[derive(Clone, Copy)]
pub struct DynamicMap<'a>(pub(super) DynamicList<'a>);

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

impl<'a> Value<'a> {
    /// The value of an item of `field`.
    #[inline(always)]
    pub(super) fn of(field: &FieldDescriptor, item: Item<'a, &'static Field>) -> Self {
        match field.ty() {
            Type::String => Self::String(item.str()),
            Type::Bytes => Self::Bytes(item.bytes()),
            Type::Message
                if let Some((descriptor, message)) = field.message().zip(item.message()) =>
            {
                Self::Message(Dynamic { descriptor, message })
            }
            _ => Self::number(field, item.bits()),
        }
    }

    /// The value that the wire's bits have in a field of numbers.
    #[inline]
    pub(crate) fn number(field: &FieldDescriptor, bits: u64) -> Self {
        let number = || field.ty().decode(bits);
        match field.ty() {
            Type::Bool => Self::Bool(number() != 0),
            Type::Int64 | Type::Sint64 | Type::Sfixed64 => Self::I64(number() as i64),
            Type::Uint32 | Type::Fixed32 => Self::U32(number() as u32),
            Type::Uint64 | Type::Fixed64 => Self::U64(number()),
            Type::Float => Self::F32(f32::from_bits(number() as u32)),
            Type::Double => Self::F64(f64::from_bits(number())),
            Type::Enum if let Some(names) = field.enumeration() => {
                Self::Enum(names, number() as i32)
            }
            _ => Self::I32(number() as i32),
        }
    }

    /// The wire's bits for this value, if it is a number of the field's type.
    #[inline]
    pub(crate) fn to_bits(self, field: &FieldDescriptor) -> Option<u64> {
        Some(field.ty().encode(match (self, field.ty()) {
            (Self::Bool(value), Type::Bool) => value.into(),
            (Self::I32(value), Type::Int32 | Type::Sint32 | Type::Sfixed32)
            | (Self::I32(value) | Self::Enum(_, value), Type::Enum) => value as u64,
            (Self::I64(value), Type::Int64 | Type::Sint64 | Type::Sfixed64) => value as u64,
            (Self::U32(value), Type::Uint32 | Type::Fixed32) => value.into(),
            (Self::U64(value), Type::Uint64 | Type::Fixed64) => value,
            (Self::F32(value), Type::Float) => value.to_bits().into(),
            (Self::F64(value), Type::Double) => value.to_bits(),
            _ => return None,
        }))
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
            Self::List(list) | Self::Map(DynamicMap(list)) => list.list.is_empty(),
        }
    }
}
