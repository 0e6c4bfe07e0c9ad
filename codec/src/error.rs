//! Why bytes are not a message.

/// The first error in an input: what it is, and at which byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind} at byte {offset}")]
pub struct Error {
    kind: ErrorKind,
    offset: u32,
}

/// The ways in which bytes can break the wire format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A tag or a number ends after the message, or the packed field, that holds it.
    #[error("a value is cut short")]
    Truncated,
    /// A length counts more bytes than its message has left.
    #[error("a length runs past the end of its message")]
    LengthPastEnd,
    /// A number takes more than ten bytes, or a tag or a length more than five.
    #[error("a varint is too long")]
    VarintTooLong,
    /// A tag has the field number zero.
    #[error("a tag has field number zero")]
    FieldNumberZero,
    /// A tag takes more than 32 bits. The conformance suite requires this refusal, although C++
    /// protobuf drops the excess bits and reads another field.
    #[error("a tag has a field number above 536870911")]
    FieldNumberTooHigh,
    /// A tag has wire type 6 or 7.
    #[error("a tag has an invalid wire type")]
    InvalidWireType,
    /// A `string` field is not UTF-8.
    #[error("a string is not UTF-8")]
    InvalidUtf8,
    /// A group is still open at the end of its message.
    #[error("a group is never closed")]
    UnclosedGroup,
    /// An end-of-group tag does not belong to the innermost open group.
    #[error("a group is closed that is not open")]
    UnopenedGroup,
    /// Messages and groups nest deeper than [`MAX_DEPTH`](crate::MAX_DEPTH).
    #[error("messages nest deeper than 100 levels")]
    TooDeep,
    /// The message is longer than [`MAX_LEN`](crate::MAX_LEN).
    #[error("a message of 2 GiB or more starts")]
    TooLarge,
}

impl Error {
    pub(crate) const fn new(kind: ErrorKind, offset: usize) -> Self {
        let offset = offset as u32;
        Self { kind, offset }
    }

    /// What is wrong.
    pub const fn kind(self) -> ErrorKind {
        self.kind
    }

    /// Where it is wrong, counted from the start of the input.
    pub const fn offset(self) -> usize {
        self.offset as usize
    }
}

const _: () = assert!(size_of::<Result<(), Error>>() == 8);
