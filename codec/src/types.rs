//! Protobuf's types and labels, and how the wire holds a number of each type.

use crate::wire::WireType;
use crate::wire::varint::{unzigzag, zigzag};

/// The protobuf type of a field, or of its elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "each is named as in a .proto file")]
pub enum Type {
    Int32,
    Int64,
    Uint32,
    Uint64,
    Sint32,
    Sint64,
    Fixed32,
    Fixed64,
    Sfixed32,
    Sfixed64,
    Float,
    Double,
    Bool,
    Enum,
    String,
    Bytes,
    Message,
}

impl Type {
    #[inline]
    pub(crate) const fn wire_type(self) -> WireType {
        match self {
            Self::Fixed32 | Self::Sfixed32 | Self::Float => WireType::Fixed32,
            Self::Fixed64 | Self::Sfixed64 | Self::Double => WireType::Fixed64,
            Self::String | Self::Bytes | Self::Message => WireType::Delimited,
            _ => WireType::Varint,
        }
    }

    #[inline]
    pub(crate) const fn is_number(self) -> bool {
        !matches!(self.wire_type(), WireType::Delimited)
    }

    /// The number that the wire's bits stand for, extended to 64 bits. A float stays its bits.
    #[inline]
    pub(crate) const fn decode(self, bits: u64) -> u64 {
        match self {
            Self::Int32 | Self::Sfixed32 | Self::Enum => bits as i32 as u64,
            Self::Uint32 => bits as u32 as u64,
            Self::Sint32 => unzigzag(bits as u32 as u64) as u64,
            Self::Sint64 => unzigzag(bits) as u64,
            Self::Bool => (bits != 0) as u64,
            _ => bits,
        }
    }

    /// The inverse of [`Self::decode`].
    #[inline]
    pub(crate) const fn encode(self, number: u64) -> u64 {
        match self {
            Self::Sint32 | Self::Sint64 => zigzag(number as i64),
            Self::Sfixed32 => number as u32 as u64,
            _ => number,
        }
    }

    /// The bits that C++ writes after it has read `bits`.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) const fn normalize(self, bits: u64) -> u64 {
        self.encode(self.decode(bits))
    }
}

/// How many values a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Label {
    /// One, whose default is not told apart from absence.
    Implicit,
    /// One or none: an `optional` field, a message, or a member of a oneof.
    Optional,
    /// Any number, written a record each.
    Repeated,
    /// Any number of numbers, written together.
    Packed,
    /// Any number, each under its own key.
    Map,
}

impl Label {
    /// Whether the field holds at most one value.
    pub const fn is_singular(self) -> bool {
        matches!(self, Self::Implicit | Self::Optional)
    }
}
