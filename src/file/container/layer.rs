//! What a container holds besides its message, and how that is written.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::mem;

use super::compression::{self, CacheCompression};
use super::error::ContainerError;
use super::pickle::Pickle;
use super::split::Split;
use crate::Owned;
use crate::compile::ExecutableAndOptionsProto;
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
    /// What `jax.experimental.serialize_executable` writes, or a pickle around that.
    Pickle(Pickle),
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
            Self::CacheEntry { .. } | Self::Pickle(_) | Self::Ifrt(_) => {
                Some(ExecutableAndOptionsProto::DESCRIPTOR.name())
            }
            Self::Split(split) => Some(split.type_name()),
            Self::UnoptimizedSnapshot { .. } => Some(HloUnoptimizedSnapshot::DESCRIPTOR.name()),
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
    // Headers are gathered first, so that the content is moved aside once for all of them.
    let (mut header, mut body) = (Vec::new(), message);
    for layer in layers.iter().rev() {
        match layer {
            Layer::Gzip => body = compression::gzip(&join(&mut header, body))?,
            Layer::CacheEntry { compression, compile_seconds } => {
                header.splice(..0, compile_seconds.to_be_bytes());
                body = compression.compress(&join(&mut header, body))?;
            }
            Layer::Pickle(pickle) => body = pickle.write(&join(&mut header, body)),
            Layer::Ifrt(metadata) => {
                let metadata = metadata.to_bytes();
                header = [&varint(metadata.len())[..], &metadata, &header].concat();
            }
            Layer::Split(split) => body = split.write(&join(&mut header, body))?,
            Layer::UnoptimizedSnapshot { arguments } => {
                let length = varint(header.len() + body.len());
                body = [&length, &mem::take(&mut header), &body, &arguments[..]].concat();
            }
        }
    }
    Ok(join(&mut header, body))
}

/// Moves `header` to the front of `body`, in place.
fn join(header: &mut Vec<u8>, mut body: Vec<u8>) -> Vec<u8> {
    body.reserve_exact(header.len());
    body.splice(..0, mem::take(header));
    body
}

fn varint(len: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    put_varint(len as u64, &mut bytes);
    bytes
}
