//! The calls to the compression libraries, and the limit on what they may produce.

use alloc::vec::Vec;
use core::fmt;
use std::io::Read;

use flate2::bufread::{GzEncoder, MultiGzDecoder, ZlibDecoder, ZlibEncoder};
use ruzstd::decoding::StreamingDecoder;
use ruzstd::encoding::CompressionLevel;

use super::ContainerError;

type Outcome<T = Vec<u8>> = Result<T, ContainerError>;

/// How a JAX cache entry is compressed. JAX reads only the kind that it would write itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CacheCompression {
    /// What JAX uses if Python has a zstd module.
    Zstd,
    /// What it uses otherwise.
    Zlib,
}

impl CacheCompression {
    pub(super) fn compress(self, bytes: &[u8]) -> Outcome {
        match self {
            Self::Zstd => Ok(zstd(bytes)),
            Self::Zlib => read_all("zlib", ZlibEncoder::new(bytes, flate2::Compression::default())),
        }
    }
}

impl fmt::Display for CacheCompression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Zstd => "zstd",
            Self::Zlib => "zlib",
        })
    }
}

pub(super) fn gzip(bytes: &[u8]) -> Outcome {
    read_all("gzip", GzEncoder::new(bytes, flate2::Compression::default()))
}

pub(super) fn snappy(bytes: &[u8]) -> Outcome {
    let compressed = snap::raw::Encoder::new().compress_vec(bytes);
    compressed.map_err(|cause| ContainerError::compression("snappy", cause))
}

/// One frame that states its content size. JAX cannot read it otherwise, and `ruzstd` leaves it out.
pub(super) fn zstd(bytes: &[u8]) -> Vec<u8> {
    // RFC 8878, section 3.1.1.1: the magic number, flags, the window's size, then the content's.
    const FLAGS: usize = 4;
    const CONTENT_SIZE: usize = 6;
    const HAS_8_BYTE_CONTENT_SIZE: u8 = 0b1100_0000;
    let mut frame = ruzstd::encoding::compress_to_vec(bytes, CompressionLevel::Fastest);
    frame[FLAGS] |= HAS_8_BYTE_CONTENT_SIZE;
    frame.splice(CONTENT_SIZE..CONTENT_SIZE, (bytes.len() as u64).to_le_bytes());
    frame
}

fn read_all(format: &'static str, mut stream: impl Read) -> Outcome {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map_err(|cause| ContainerError::compression(format, cause))?;
    Ok(bytes)
}

fn ensure(holds: bool, format: &'static str, otherwise: &str) -> Outcome<()> {
    if holds { Ok(()) } else { Err(ContainerError::compression(format, otherwise)) }
}

/// Decompresses, up to a number of bytes in all.
pub(super) struct Budget {
    limit: u64,
    left: u64,
}

impl Budget {
    pub(super) const fn new(limit: u64) -> Self {
        Self { limit, left: limit }
    }

    pub(super) fn decompress(&mut self, compression: CacheCompression, bytes: &[u8]) -> Outcome {
        match compression {
            CacheCompression::Zstd => self.unzstd(bytes),
            CacheCompression::Zlib => self.unzlib(bytes),
        }
    }

    pub(super) fn gunzip(&mut self, bytes: &[u8]) -> Outcome {
        self.read("gzip", MultiGzDecoder::new(bytes))
    }

    pub(super) fn unbrotli(&mut self, bytes: &[u8]) -> Outcome {
        self.read("brotli", brotli_decompressor::Decompressor::new(bytes, 4096))
    }

    pub(super) fn unsnappy(&mut self, bytes: &[u8]) -> Outcome {
        let damaged = |cause| ContainerError::compression("snappy", cause);
        let len = snap::raw::decompress_len(bytes).map_err(damaged)? as u64;
        // The buffer is allocated whole, so hold its stated size to the best ratio: 64 bytes from 3.
        ensure(len <= 22 * bytes.len() as u64, "snappy", "it is too short for its stated size")?;
        self.left = self.after(len)?;
        snap::raw::Decoder::new().decompress_vec(bytes).map_err(damaged)
    }

    pub(super) fn unzstd(&mut self, mut bytes: &[u8]) -> Outcome {
        let mut stream = StreamingDecoder::new(&mut bytes)
            .map_err(|cause| ContainerError::compression("zstd", cause))?;
        let stated_len = stream.decoder.content_size();
        self.after(stated_len)?;
        let content = self.read("zstd", &mut stream)?;

        let frame = stream.into_frame_decoder();
        let checksum = frame.get_checksum_from_data();
        let is_intact = checksum.is_none() || checksum == frame.get_calculated_checksum();
        ensure(is_intact, "zstd", "it does not match its checksum")?;
        let is_whole = stated_len == 0 || stated_len == content.len() as u64;
        ensure(is_whole, "zstd", "it does not have its stated size")?;
        ensure(bytes.is_empty(), "zstd", "other bytes follow it")?;
        Ok(content)
    }

    fn unzlib(&mut self, mut bytes: &[u8]) -> Outcome {
        let content = self.read("zlib", ZlibDecoder::new(&mut bytes))?;
        ensure(bytes.is_empty(), "zlib", "other bytes follow it")?;
        Ok(content)
    }

    fn read(&mut self, format: &'static str, stream: impl Read) -> Outcome {
        let content = read_all(format, stream.take(self.left.saturating_add(1)))?;
        self.left = self.after(content.len() as u64)?;
        Ok(content)
    }

    /// What would be left after `len` more bytes.
    fn after(&self, len: u64) -> Outcome<u64> {
        self.left.checked_sub(len).ok_or(ContainerError::TooLarge { limit: self.limit })
    }
}
