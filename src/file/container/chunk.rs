//! The outer level of a riegeli file: hashed chunks, which a block header interrupts every 64 KiB.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use highway::{HighwayHash, HighwayHasher, Key};

use super::error::{ContainerError, SplitError};

/// What every file starts with: a block header, and an empty chunk of type `s`.
pub(super) const SIGNATURE: [u8; 64] = *b"\
    \x83\xaf\x70\xd1\x0d\x88\x4a\x3f\0\0\0\0\0\0\0\0\x40\0\0\0\0\0\0\0\
    \x91\xba\xc2\x3c\x92\x87\xe1\xa9\0\0\0\0\0\0\0\0\xe1\x9f\x13\xc0\xe9\xb1\xc3\x72\
    s\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0";

const BLOCK: usize = 1 << 16;
const BLOCK_HEADER: usize = 24;
const CHUNK_HEADER: usize = 40;

/// Some records, or something else that a file holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Chunk<'a> {
    pub kind: u8,
    pub num_records: u64,
    pub decoded_size: u64,
    pub data: Cow<'a, [u8]>,
}

/// A chunk whose header is verified, and whose data has not been read.
pub(super) struct Header {
    pub kind: u8,
    pub num_records: u64,
    pub decoded_size: u64,
    /// The first byte of the data, which in a chunk of records names the compression.
    pub first_byte: Option<u8>,
    pub start: usize,
    data_start: usize,
    data_size: usize,
    data_hash: u64,
    end: usize,
}

impl Header {
    fn read(file: &[u8], start: usize) -> Result<Self, ContainerError> {
        let truncated = || SplitError::Truncated.at(start);
        let data_start = span_end(start, CHUNK_HEADER);
        let header = read_span(file.get(..data_start).ok_or_else(truncated)?, start, CHUNK_HEADER)?;
        let word = |index: usize| u64::from_le_bytes(header.as_chunks().0[index]);
        let [header_hash, data_size, data_hash, kind_and_count, decoded_size] =
            core::array::from_fn(word);
        if header_hash != hash(&header[8..]) {
            return Err(SplitError::HeaderHash.at(start));
        }

        let (kind, num_records) = (kind_and_count as u8, kind_and_count >> 8);
        if data_size.max(num_records) > file.len() as u64 {
            return Err(truncated());
        }
        let data_size = data_size as usize;
        let end = padded_end(start, span_end(data_start, data_size), num_records as usize);
        if end > file.len() {
            return Err(truncated());
        }
        let first_byte = read_span(file, data_start, data_size.min(1))?.first().copied();
        Ok(Self {
            kind,
            num_records,
            decoded_size,
            first_byte,
            start,
            data_start,
            data_size,
            data_hash,
            end,
        })
    }

    /// Reads and verifies the rest of the chunk.
    pub(super) fn chunk<'a>(&self, file: &'a [u8]) -> Result<Chunk<'a>, ContainerError> {
        let &Self { kind, num_records, decoded_size, start, end, .. } = self;
        let data = read_span(file, self.data_start, self.data_size)?;
        if self.data_hash != hash(&data) {
            return Err(SplitError::DataHash.at(start));
        }
        for block in (start.next_multiple_of(BLOCK)..end).step_by(BLOCK) {
            if !file[block..].starts_with(&block_header(block, start, end)) {
                return Err(SplitError::BlockHeader.at(block));
            }
        }
        Ok(Chunk { kind, num_records, decoded_size, data })
    }
}

/// The header of each chunk of a file that starts with the signature, up to the first error.
pub(super) fn headers(file: &[u8]) -> impl Iterator<Item = Result<Header, ContainerError>> {
    let read = |start| (start < file.len()).then(|| Header::read(file, start));
    core::iter::successors(read(SIGNATURE.len()), move |last| read(last.as_ref().ok()?.end))
}

impl Chunk<'_> {
    /// Appends the chunk to a file that has its signature.
    pub(super) fn write(&self, file: &mut Vec<u8>) {
        let start = file.len();
        let kind_and_count = u64::from(self.kind) | self.num_records << 8;
        let header =
            hashed(&[self.data.len() as u64, hash(&self.data), kind_and_count, self.decoded_size]);
        for mut bytes in [&header[..], &self.data] {
            while !bytes.is_empty() {
                let (from, len) = stretch(file.len(), bytes.len());
                file.resize(from, 0);
                file.extend_from_slice(&bytes[..len]);
                bytes = &bytes[len..];
            }
        }
        let end = padded_end(start, file.len(), self.num_records as usize);
        file.resize(end, 0);
        for block in (start.next_multiple_of(BLOCK)..end).step_by(BLOCK) {
            file[block..][..BLOCK_HEADER].copy_from_slice(&block_header(block, start, end));
        }
    }

    pub(super) fn into_owned(self) -> Chunk<'static> {
        Chunk { data: self.data.into_owned().into(), ..self }
    }
}

/// Where the next bytes after `pos` lie, and how many of `len` come before a block header.
fn stretch(pos: usize, len: usize) -> (usize, usize) {
    let from = if pos.is_multiple_of(BLOCK) && len > 0 { pos + BLOCK_HEADER } else { pos };
    (from, len.min(BLOCK - from % BLOCK))
}

/// Where the `len` bytes at `pos` end, not counting block headers.
fn span_end(pos: usize, len: usize) -> usize {
    let (from, first) = stretch(pos, len);
    from + len + (len - first).div_ceil(BLOCK - BLOCK_HEADER) * BLOCK_HEADER
}

/// The `len` bytes at `pos`, not counting block headers. The file must reach their [`span_end`].
fn read_span(file: &[u8], mut pos: usize, len: usize) -> Result<Cow<'_, [u8]>, ContainerError> {
    let mut joined = Vec::new();
    loop {
        let (from, count) = stretch(pos, len - joined.len());
        pos = from + count;
        if count == len {
            return Ok(file[from..pos].into());
        }
        joined.try_reserve_exact(len - joined.len())?;
        joined.extend_from_slice(&file[from..pos]);
        if joined.len() == len {
            return Ok(joined.into());
        }
    }
}

/// A chunk spans at least a byte for each record, and does not end in or just after a block header.
fn padded_end(start: usize, data_end: usize, num_records: usize) -> usize {
    let end = data_end.max(start + num_records);
    match end % BLOCK {
        into_block @ 1..=BLOCK_HEADER => end - into_block + BLOCK_HEADER + 1,
        _ => end,
    }
}

fn block_header(block: usize, chunk_start: usize, chunk_end: usize) -> Vec<u8> {
    hashed(&[(block - chunk_start) as u64, (chunk_end - block) as u64])
}

/// A header: the hash of some words, then the words.
fn hashed(words: &[u64]) -> Vec<u8> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    [&hash(&bytes).to_le_bytes(), &bytes[..]].concat()
}

fn hash(bytes: &[u8]) -> u64 {
    let [first, second] = [*b"Riegeli/", *b"records\n"].map(u64::from_le_bytes);
    HighwayHasher::new(Key([first, second, first, second])).hash64(bytes)
}
