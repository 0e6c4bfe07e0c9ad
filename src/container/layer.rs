//! What a container holds besides its message, and how that is written.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::{CacheCompression, ContainerError, EXECUTABLE, Split, compression};
use crate::Owned;
use crate::delimited::put_varint;
use crate::hlo::HloUnoptimizedSnapshot;
use crate::ifrt::SerializedXlaExecutableMetadata;

/// One framing around a message, with all that it takes to write it again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Layer<'a> {
    /// What `--xla_dump_compress_protos` adds.
    Gzip,
    /// A file of JAX's persistent compilation cache.
    CacheEntry {
        /// How it is compressed.
        compression: CacheCompression,
        /// How long the compilation took, in whole seconds.
        compile_seconds: u32,
    },
    /// The metadata that IFRT writes before an executable.
    Ifrt(Owned<SerializedXlaExecutableMetadata<'static>>),
    /// A message cut into the records of a riegeli file.
    Split(Split),
    /// A length before an `HloUnoptimizedSnapshot`, and raw data after it.
    UnoptimizedSnapshot {
        /// The arguments that the message describes, end to end.
        arguments: Cow<'a, [u8]>,
    },
}

impl Layer<'_> {
    /// The full name of the type that this layer holds, unless it can hold any.
    pub fn type_name(&self) -> Option<&str> {
        match self {
            Self::Gzip => None,
            Self::CacheEntry { .. } | Self::Ifrt(_) => Some(EXECUTABLE.name()),
            Self::Split(split) => Some(split.type_name()),
            Self::UnoptimizedSnapshot { .. } => Some(HloUnoptimizedSnapshot::DESCRIPTOR.name()),
        }
    }

    fn wrap(&self, content: &[u8]) -> Result<Vec<u8>, ContainerError> {
        match self {
            Self::Gzip => compression::gzip(content),
            Self::CacheEntry { compression, compile_seconds } => {
                compression.compress(&[&compile_seconds.to_be_bytes(), content].concat())
            }
            Self::Ifrt(metadata) => Ok(delimited(&metadata.to_bytes(), content)),
            Self::Split(split) => split.write(content),
            Self::UnoptimizedSnapshot { arguments } => Ok(delimited(content, arguments)),
        }
    }
}

/// Writes a file: `layers`, outermost first, around `message`.
///
/// ```
/// use xlawire::container::{self, CacheCompression, Container, Layer};
///
/// let executable = std::fs::read("tests/data/executable_add.binpb")?;
/// let entry = Layer::CacheEntry { compression: CacheCompression::Zstd, compile_seconds: 3 };
/// let file = container::wrap(&[entry], executable.clone())?;
/// assert_eq!(Container::open(&file)?.message(), executable);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
///
/// If a split container is to hold bytes that are no message.
pub fn wrap(layers: &[Layer<'_>], message: Vec<u8>) -> Result<Vec<u8>, ContainerError> {
    layers.iter().rev().try_fold(message, |content, layer| layer.wrap(&content))
}

fn delimited(message: &[u8], rest: &[u8]) -> Vec<u8> {
    let mut length = Vec::new();
    put_varint(message.len() as u64, &mut length);
    [&length, message, rest].concat()
}
