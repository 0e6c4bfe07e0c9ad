//! Tells a container from an unrelated file that is compressed in the same way.

use alloc::vec::Vec;
use std::io::Read;

use flate2::bufread::{MultiGzDecoder, ZlibDecoder};

use super::pickle;
use super::signature::{self, Signature};

/// How many leading bytes are enough: more than a zstd block, which decodes only as a whole.
pub(crate) const HEAD_LEN: usize = 256 << 10;

/// Whether a file that starts with `head` is a container that names its type, even a damaged one.
pub(crate) fn is_container(head: &[u8]) -> bool {
    if Signature::of(head) == Some(Signature::Gzip) {
        return is_unzipped_container(&peek(MultiGzDecoder::new(head), HEAD_LEN));
    }
    is_unzipped_container(head)
}

fn is_unzipped_container(head: &[u8]) -> bool {
    const TIME: usize = size_of::<u32>();
    let is_entry = |start: &[u8]| {
        let executable = start.get(TIME..).unwrap_or_default();
        // No compilation takes 194 days, whereas any text has a first byte that would say so.
        start.first() == Some(&0)
            && (matches!(Signature::of(executable), Some(Signature::Ifrt | Signature::Split))
                || signature::is_bare_executable(executable))
    };
    match Signature::of(head) {
        Some(Signature::Ifrt | Signature::Split) => true,
        // Four bytes are no chance, so a stream that yields nothing is damaged.
        Some(Signature::Zstd) => {
            let start = peek(zrip::FrameDecoder::new(head), TIME + signature::LEN);
            start.is_empty() || is_entry(&start)
        }
        Some(Signature::Zlib) => is_entry(&peek(ZlibDecoder::new(head), TIME + signature::LEN)),
        Some(Signature::Pickle) => pickle::holds_executable(head),
        Some(Signature::Gzip) | None => false,
    }
}

/// Up to `len` bytes of a stream: those that come before any error.
fn peek(stream: impl Read, len: usize) -> Vec<u8> {
    let mut start = Vec::new();
    _ = stream.take(len as u64).read_to_end(&mut start);
    start
}
