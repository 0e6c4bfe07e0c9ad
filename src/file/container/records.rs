//! The inner level of a riegeli file: records, several to a chunk and compressed together.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::fmt;

use super::chunk::{self, Chunk, SIGNATURE};
use super::compression::{self, Budget, CheckStart};
use super::error::{ContainerError, SplitError};
use crate::delimited::{put_varint, split_varint};

const RECORDS: u8 = b'r';
const METADATA: u8 = b'm';
const MAX_VARINT_LEN: u64 = 10;

/// How the records of a split container are compressed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "document", derive(serde::Serialize), serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum RecordCompression {
    /// What XLA uses for an executable and its options.
    #[default]
    None,
    /// What XLA uses for a GPU program and for dumps.
    Snappy,
    /// Zstandard.
    Zstd,
    /// Read, but written as zstd, which every riegeli reader takes too.
    Brotli,
}

impl fmt::Display for RecordCompression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::None => "uncompressed",
            Self::Snappy => "snappy",
            Self::Zstd => "zstd",
            Self::Brotli => "brotli",
        })
    }
}

/// What a file says beside its records.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Settings {
    pub compression: RecordCompression,
    metadata: Option<Chunk<'static>>,
}

impl Settings {
    pub(super) const fn new(compression: RecordCompression) -> Self {
        Self { compression, metadata: None }
    }
}

/// Takes the records of a file, in order.
pub(super) trait Visitor {
    /// Judges the start of the next record, which has `len` bytes, before the rest is decompressed.
    fn check_start(&self, start: &[u8], len: u64) -> Result<(), ContainerError>;

    fn visit(&mut self, record: &[u8]) -> Result<(), ContainerError>;
}

/// How many records the chunk headers of a file announce.
pub(super) fn count(file: &[u8]) -> Result<usize, ContainerError> {
    chunk::headers(file).map(|header| Ok(header?.num_records as usize)).sum()
}

/// Gives `visitor` each record of a file that starts with the signature.
pub(super) fn read(
    file: &[u8],
    budget: &mut Budget,
    visitor: &mut impl Visitor,
) -> Result<Settings, ContainerError> {
    let compressed = chunk::headers(file)
        .flatten()
        .filter(|header| header.kind == RECORDS && header.first_byte != Some(0));
    let announced = compressed.map(|header| header.decoded_size).fold(0, u64::saturating_add);
    budget.after(announced)?;

    let mut settings = Settings::default();
    for header in chunk::headers(file) {
        let header = header?;
        let (chunk, start) = (header.chunk(file)?, header.start);
        match chunk.kind {
            RECORDS => settings.compression = read_chunk(&chunk, start, budget, visitor)?,
            kind if chunk.num_records > 0 => return Err(SplitError::ChunkType(kind).at(start)),
            METADATA => settings.metadata = Some(chunk.into_owned()),
            _ => {}
        }
    }
    Ok(settings)
}

fn read_chunk(
    chunk: &Chunk<'_>,
    offset: usize,
    budget: &mut Budget,
    visitor: &mut impl Visitor,
) -> Result<RecordCompression, ContainerError> {
    let bad_sizes = || SplitError::Sizes.at(offset);
    let (&code, data) = chunk.data.split_first().ok_or_else(bad_sizes)?;
    let compression = match code {
        0 => RecordCompression::None,
        b's' => RecordCompression::Snappy,
        b'z' => RecordCompression::Zstd,
        b'b' => RecordCompression::Brotli,
        _ => return Err(SplitError::UnknownCompression(code).at(offset)),
    };
    let mut decode = |stored, most: u64, check: CheckStart<'_>| {
        let decompress = match compression {
            RecordCompression::None => return Ok(Cow::Borrowed(stored)),
            RecordCompression::Snappy => Budget::unsnappy,
            RecordCompression::Zstd => Budget::unzstd,
            RecordCompression::Brotli => Budget::unbrotli,
        };
        let (len, compressed) =
            split_varint(stored).filter(|&(len, _)| len <= most).ok_or_else(bad_sizes)?;
        let bytes = decompress(budget, compressed, &|start, stated_len| {
            if start.len() as u64 > len { Err(bad_sizes()) } else { check(start, stated_len) }
        })?;
        (bytes.len() as u64 == len).then_some(Cow::Owned(bytes)).ok_or_else(bad_sizes)
    };
    let (sizes_len, buffers) = split_varint(data).ok_or_else(bad_sizes)?;
    let (sizes, values) = split_at(buffers, sizes_len).ok_or_else(bad_sizes)?;
    let sizes = decode(sizes, chunk.num_records * MAX_VARINT_LEN, &|_, _| Ok(()))?;
    let values = decode(values, chunk.decoded_size, &|start, _| {
        let (len, _) = split_varint(&sizes).ok_or_else(bad_sizes)?;
        visitor.check_start(split_at(start, len).map_or(start, |(first, _)| first), len)
    })?;

    let (mut sizes, mut rest) = (&*sizes, &*values);
    for _ in 0..chunk.num_records {
        let (len, later_sizes) = split_varint(sizes).ok_or_else(bad_sizes)?;
        let (record, later_records) = split_at(rest, len).ok_or_else(bad_sizes)?;
        visitor.visit(record)?;
        (sizes, rest) = (later_sizes, later_records);
    }
    let adds_up = sizes.is_empty() && rest.is_empty() && values.len() as u64 == chunk.decoded_size;
    adds_up.then_some(compression).ok_or_else(bad_sizes)
}

fn split_at(bytes: &[u8], len: u64) -> Option<(&[u8], &[u8])> {
    bytes.split_at_checked(len.try_into().ok()?)
}

/// Writes a file, with the records grouped into chunks as riegeli's default options group them.
pub(super) fn write(mut records: &[&[u8]], settings: &Settings) -> Result<Vec<u8>, ContainerError> {
    let chunk_size =
        if settings.compression == RecordCompression::None { 4 << 10 } else { 1 << 20 };
    let mut file = SIGNATURE.to_vec();
    if let Some(metadata) = &settings.metadata {
        metadata.write(&mut file);
    }
    while !records.is_empty() {
        let totals = records.iter().scan(0, |total, record| {
            *total += record.len() + size_of::<u64>();
            Some(*total)
        });
        let count = totals.take_while(|&total| total <= chunk_size).count();
        let (together, later) = records.split_at(count.max(1));
        encode_chunk(together, settings.compression)?.write(&mut file);
        records = later;
    }
    Ok(file)
}

fn encode_chunk(
    records: &[&[u8]],
    compression: RecordCompression,
) -> Result<Chunk<'static>, ContainerError> {
    let code = match compression {
        RecordCompression::None => 0,
        RecordCompression::Snappy => b's',
        RecordCompression::Zstd | RecordCompression::Brotli => b'z',
    };
    let encode = |bytes: Vec<u8>| {
        let mut compressed = match compression {
            RecordCompression::None => return Ok(bytes),
            RecordCompression::Snappy => compression::snappy(&bytes)?,
            RecordCompression::Zstd | RecordCompression::Brotli => compression::zstd(&bytes),
        };
        let mut stored = Vec::new();
        put_varint(bytes.len() as u64, &mut stored);
        stored.append(&mut compressed);
        Ok::<_, ContainerError>(stored)
    };
    let (mut sizes, values) = (Vec::new(), records.concat());
    records.iter().for_each(|record| put_varint(record.len() as u64, &mut sizes));
    let (num_records, decoded_size) = (records.len() as u64, values.len() as u64);

    let (sizes, mut data) = (encode(sizes)?, alloc::vec![code]);
    put_varint(sizes.len() as u64, &mut data);
    data.extend_from_slice(&sizes);
    data.append(&mut encode(values)?);
    Ok(Chunk { kind: RECORDS, num_records, decoded_size, data: data.into() })
}
