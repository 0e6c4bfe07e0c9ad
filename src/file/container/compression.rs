//! The calls to the compression libraries, and the limit on what they may produce.
//!
//! zstd takes two libraries. zrip reads, since it has no `unsafe` of its own and words its errors
//! for people. structured-zstd writes, since zrip does not look for repeats where all byte values
//! are equally common, and so would store a tiled 8-bit constant whole.

use alloc::vec::Vec;
use core::fmt;
use std::io::{self, ErrorKind, Read};

use flate2::bufread::{GzEncoder, MultiGzDecoder, ZlibDecoder, ZlibEncoder};
use structured_zstd::encoding::{CompressionLevel, FrameCompressor};

use super::error::ContainerError;

type Outcome<T = Vec<u8>> = Result<T, ContainerError>;

/// Judges the start of some content, and its whole length if the stream states that.
pub(super) type CheckStart<'c> = &'c dyn Fn(&[u8], Option<u64>) -> Outcome<()>;

/// How much a stream may expand to before its start is judged. Most files are smaller, and so
/// are decompressed in one call.
const UNCHECKED: u64 = 32 << 20;

/// How a JAX cache entry is compressed. JAX reads only the kind that it would write itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "document", derive(serde::Serialize), serde(rename_all = "snake_case"))]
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

/// One frame, with a checksum and its content size, which JAX needs.
pub(super) fn zstd(bytes: &[u8]) -> Vec<u8> {
    /// JAX asks libzstd for level 3. On executables this library's level 2 comes within 3% of that size
    /// in less time, and its level 3 takes half as long again.
    const LEVEL: i32 = 2;
    let mut compressor: FrameCompressor = FrameCompressor::new(CompressionLevel::Level(LEVEL));
    compressor.set_content_checksum(true);
    compressor.compress_independent_frame(bytes)
}

fn read_all(format: &'static str, mut stream: impl Read) -> Outcome {
    let mut bytes = Vec::new();
    stream.read_to_end(&mut bytes).map_err(|cause| stream_error(format, &cause))?;
    Ok(bytes)
}

fn stream_error(format: &'static str, cause: &io::Error) -> ContainerError {
    match cause.kind() {
        ErrorKind::OutOfMemory => ContainerError::OutOfMemory,
        ErrorKind::UnexpectedEof => ContainerError::compression(format, "unexpected end of input"),
        _ => ContainerError::compression(format, cause),
    }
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

    pub(super) fn gunzip(&mut self, bytes: &[u8], check: CheckStart<'_>) -> Outcome {
        self.read("gzip", MultiGzDecoder::new(bytes), None, check)
    }

    pub(super) fn unbrotli(&mut self, bytes: &[u8], check: CheckStart<'_>) -> Outcome {
        self.read("brotli", brotli_decompressor::Decompressor::new(bytes, 4096), None, check)
    }

    /// Snappy expands too little for its start to be worth judging.
    pub(super) fn unsnappy(&mut self, bytes: &[u8], _: CheckStart<'_>) -> Outcome {
        let damaged = |cause| ContainerError::compression("snappy", cause);
        let len = snap::raw::decompress_len(bytes).map_err(damaged)?;
        // The buffer is allocated whole, so hold its stated size to the best ratio: 64 bytes from 3.
        ensure(len / 22 <= bytes.len(), "snappy", "it is too short for its stated size")?;
        self.left = self.after(len as u64)?;
        let mut content = Vec::new();
        content.try_reserve_exact(len)?;
        content.resize(len, 0);
        snap::raw::Decoder::new().decompress(bytes, &mut content).map_err(damaged)?;
        Ok(content)
    }

    pub(super) fn unzstd(&mut self, bytes: &[u8], check: CheckStart<'_>) -> Outcome {
        /// zrip copies in blocks, and reserves room for them past the end of the content.
        const SLACK: usize = 256;
        let damaged = |cause| ContainerError::compression("zstd", cause);
        let header = zrip::frame::header::parse_frame_header(bytes).map_err(damaged)?;
        let left = self.after(header.frame_content_size.unwrap_or(0))?;
        let frame_len = zrip::frame::find_frame_compressed_size(bytes).map_err(damaged)?;
        ensure(frame_len == bytes.len(), "zstd", "other bytes follow it")?;
        match header.frame_content_size {
            Some(len @ ..=UNCHECKED) => {
                let mut content = Vec::new();
                content.try_reserve_exact(len as usize + SLACK)?;
                zrip::decompress_into(bytes, &mut content).map_err(damaged)?;
                self.left = left;
                Ok(content)
            }
            stated_len => self.read("zstd", zrip::FrameDecoder::new(bytes), stated_len, check),
        }
    }

    pub(super) fn unzlib(&mut self, mut bytes: &[u8], check: CheckStart<'_>) -> Outcome {
        let content = self.read("zlib", ZlibDecoder::new(&mut bytes), None, check)?;
        ensure(bytes.is_empty(), "zlib", "other bytes follow it")?;
        Ok(content)
    }

    /// Reads in growing steps, and takes each only if what has come so far passes `check`.
    fn read(
        &mut self,
        format: &'static str,
        mut stream: impl Read,
        stated_len: Option<u64>,
        check: CheckStart<'_>,
    ) -> Outcome {
        let (mut content, mut step) = (Vec::new(), UNCHECKED);
        loop {
            let mut limited = stream.by_ref().take(step.min(self.left.saturating_add(1)));
            let read = limited.read_to_end(&mut content);
            let read = read.map_err(|cause| stream_error(format, &cause))? as u64;
            self.left = self.after(read)?;
            if read < step {
                return Ok(content);
            }
            check(&content, stated_len)?;
            let len = content.len() as u64;
            let expected = stated_len.map_or(self.left, |whole| whole.saturating_sub(len));
            // The extra byte finds the end of the stream.
            step = (len / 2).min(expected) + 1;
            content.try_reserve_exact(step as usize)?;
        }
    }

    /// What would be left after `len` more bytes.
    pub(super) fn after(&self, len: u64) -> Outcome<u64> {
        self.left.checked_sub(len).ok_or(ContainerError::TooLarge { limit: self.limit })
    }
}
