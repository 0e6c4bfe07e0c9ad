//! Tells containers apart by their leading bytes.
//!
//! Trying one parser after another would not do: most bytes that are one message are also another.

use super::chunk;
use crate::delimited::split_varint;

/// How many leading bytes a signature may take.
pub(super) const LEN: usize = chunk::SIGNATURE.len();

/// What the leading bytes of a file announce.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Signature {
    /// A gzip stream.
    Gzip,
    /// A zstd frame, taken for a JAX cache entry.
    Zstd,
    /// A riegeli records file, taken for a split container.
    Split,
    /// IFRT's metadata.
    Ifrt,
    /// A zlib stream, taken for a JAX cache entry.
    Zlib,
    /// A Python pickle, which is a container if it holds an executable.
    Pickle,
}

impl Signature {
    /// The signature that `file` starts with. Only its first 64 bytes matter.
    pub fn of(file: &[u8]) -> Option<Self> {
        match *file {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            [0x28, 0xb5, 0x2f, 0xfd, ..] => Some(Self::Zstd),
            _ if file.starts_with(&chunk::SIGNATURE) => Some(Self::Split),
            _ if is_ifrt(file) == Some(true) => Some(Self::Ifrt),
            [0x80, 2..=5, ..] => Some(Self::Pickle),
            [0x78, flags, ..] if u16::from_be_bytes([0x78, flags]).is_multiple_of(31) => {
                Some(Self::Zlib)
            }
            _ => None,
        }
    }
}

/// Whether a length comes first, and then a message with IFRT's version and runtime name.
fn is_ifrt(file: &[u8]) -> Option<bool> {
    const RUNTIME_NAME: &[u8] = b"\x12\x09pjrt_ifrt";
    let (len, rest) = split_varint(file)?;
    let metadata = &rest[..len.min(rest.len() as u64) as usize];
    let after_version = match metadata {
        [0x08, version @ ..] => split_varint(version)?.1,
        _ => metadata,
    };
    Some(after_version.starts_with(RUNTIME_NAME))
}

/// Whether it starts with the tag of one of an executable's three fields.
pub(crate) fn is_bare_executable(bytes: &[u8]) -> bool {
    matches!(bytes, [0x0a | 0x12 | 0x1a, ..])
}

/// Whether it starts with a length rather than with the tag of one of a snapshot's three fields.
/// As lengths those tags are 24 or less, and no module is that small.
pub(super) fn is_framed_snapshot(bytes: &[u8]) -> bool {
    !matches!(bytes, [] | [0x0a | 0x12 | 0x18, ..])
}
