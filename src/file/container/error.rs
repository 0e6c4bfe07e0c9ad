//! Why a container cannot be read or written.

use alloc::collections::TryReserveError;
use alloc::string::{String, ToString};

use crate::reflect::MessageDescriptor;
use crate::{Error, WriteError};

/// Why a container cannot be read or written.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ContainerError {
    /// A compressed stream is damaged or cut short.
    #[error("bad {format} stream: {cause}")]
    Compression {
        /// The name of the compression.
        format: &'static str,
        /// What is wrong with the stream.
        cause: String,
    },
    /// It decompresses to more than [`Options::max_decompressed`](super::Options).
    #[error("it decompresses to more than the limit of {limit} bytes")]
    TooLarge {
        /// That limit.
        limit: u64,
    },
    /// There is not enough memory for what it decompresses to. The file may well be valid.
    #[error("there is not enough memory to unpack it")]
    OutOfMemory,
    /// It states a size for its message that protobuf does not allow.
    #[error("it holds a message of {len} bytes, and a message must be under 2 GiB")]
    MessageTooLarge {
        /// That size.
        len: u64,
    },
    /// The file ends before the named part does.
    #[error("the file ends before the end of the {0}")]
    Truncated(&'static str),
    /// What follows a cache entry's time, or IFRT's metadata, is no executable in a known framing.
    #[error("the container holds no executable in a known framing")]
    UnknownExecutable,
    /// The container holds another type than was expected.
    #[error("the container holds {}, not {expected}", found.escape_debug())]
    WrongType {
        /// The full name of the expected type.
        expected: &'static str,
        /// The full name of the type that is there.
        found: String,
    },
    /// A message that is part of the container breaks the wire format.
    #[error("{error} of {part}{}{path}", if path.is_empty() { "" } else { ", in " })]
    Invalid {
        /// Which message.
        part: String,
        /// The error, with its offset in that message.
        error: Error,
        /// The path to the field that holds it.
        path: String,
    },
    /// A pickle is damaged, or does not hold exactly one executable.
    #[error("{cause} in the pickle, read up to byte {at}")]
    Pickle {
        /// What is wrong.
        cause: &'static str,
        /// Where the opcode starts at which that was found.
        at: usize,
    },
    /// A split container is damaged, or uses what XLA does not.
    #[error("{error} at byte {offset} of the split container")]
    Split {
        /// What is wrong.
        error: SplitError,
        /// Where the chunk or block header with the error starts.
        offset: usize,
    },
    /// A split container has more or fewer records than its manifest lists.
    #[error("the split container's manifest lists {listed} records, and {found} follow it")]
    RecordCount {
        /// How many the manifest lists.
        listed: usize,
        /// How many follow it.
        found: usize,
    },
    /// A record of a split container overrides what XLA would not let it.
    #[error(
        "record {record} of the split container overrides something other than a singular string \
         or bytes field of the outermost message"
    )]
    Override {
        /// Which record. The manifest is record 0.
        record: usize,
    },
    /// A manifest cannot be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// The ways in which the riegeli file of a split container can be unreadable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[non_exhaustive]
pub enum SplitError {
    /// The file ends inside a chunk.
    #[error("a chunk is cut short")]
    Truncated,
    /// A block header does not match its hash, or the chunk that it interrupts.
    #[error("a block header is damaged")]
    BlockHeader,
    /// A chunk's header does not match its hash.
    #[error("a chunk's header does not match its hash")]
    HeaderHash,
    /// A chunk's data does not match its hash.
    #[error("a chunk's data does not match its hash")]
    DataHash,
    /// A chunk is transposed, or of an unknown type with records in it.
    #[error("a chunk has the unsupported type '{}'", .0.escape_ascii())]
    ChunkType(u8),
    /// A chunk names an unknown compression.
    #[error("a chunk has the unknown compression '{}'", .0.escape_ascii())]
    UnknownCompression(u8),
    /// The sizes that a chunk gives do not add up.
    #[error("a chunk's sizes disagree with its data")]
    Sizes,
    /// There is no record at all.
    #[error("the manifest is missing")]
    NoManifest,
}

impl SplitError {
    pub(super) const fn at(self, offset: usize) -> ContainerError {
        ContainerError::Split { error: self, offset }
    }
}

impl From<TryReserveError> for ContainerError {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

impl ContainerError {
    pub(super) fn compression(format: &'static str, cause: impl ToString) -> Self {
        Self::Compression { format, cause: cause.to_string() }
    }

    pub(crate) fn invalid(
        part: impl ToString,
        error: Error,
        message: &'static MessageDescriptor,
        input: &[u8],
    ) -> Self {
        let path = error.path(message, input).to_string();
        Self::Invalid { part: part.to_string(), error, path }
    }
}
