//! The algorithms, each written once for every backend. A varint ends at a byte whose top bit is
//! clear, so all of them are arithmetic on a mask of top bits.

use super::{Backend, Kernel};
use crate::varint::{self, CONTINUATION, MAX_WIDTH};

/// The bytes that one mask covers.
const BLOCK: usize = 64;

/// The top bits of a block of numbers from 128 to 16,383, such as the ids of a large cluster.
const TWO_BYTES_EACH: u64 = 0x5555_5555_5555_5555;

/// The fewest varints of one width that are decoded by vector.
const MIN_UNIFORM: usize = 8;

/// The top bits of the block at `pos`, and how many bytes of it the run has. Further bits are clear.
#[inline(always)]
fn block_at(backend: impl Backend, run: &[u8], pos: usize) -> (u64, usize) {
    let rest = run.get(pos..).unwrap_or_default();
    if let Some(block) = rest.first_chunk() {
        return (backend.top_bits64(block), BLOCK);
    }
    // A last load overlaps the bytes before it rather than reach past the run.
    let bits = if let Some(last) = run.last_chunk() {
        backend.top_bits64(last) >> 1 >> (BLOCK - 1 - rest.len())
    } else if let Some(last) = rest.last_chunk() {
        let whole = rest.as_chunks().0.iter();
        let whole = whole.rfold(0, |bits, chunk| bits << 16 | u64::from(backend.top_bits16(chunk)));
        whole | u64::from(backend.top_bits16(last)) << (rest.len() - 16)
    } else {
        rest.iter().rfold(0, |bits, byte| bits << 1 | u64::from(byte >> 7))
    };
    (bits, rest.len())
}

/// A bit for each byte that ends a varint, in a block of at least one byte.
#[inline(always)]
const fn last_bytes((top_bits, len): (u64, usize)) -> u64 {
    !top_bits & u64::MAX >> (BLOCK - len)
}

#[inline(always)]
pub(super) const fn has_ten_in_a_row(bits: u64) -> bool {
    let two = bits & bits >> 1;
    let four = two & two >> 2;
    let eight = four & four >> 4;
    eight & two >> 8 != 0
}

#[inline(always)]
pub(super) fn is_ascii(backend: impl Backend, text: &[u8]) -> bool {
    if let Some(last) = text.last_chunk() {
        let chunks = text.as_chunks().0.iter();
        chunks.fold(backend.top_bits16(last), |bits, chunk| bits | backend.top_bits16(chunk)) == 0
    } else if let (Some(first), Some(last)) = (text.first_chunk(), text.last_chunk()) {
        (u64::from_le_bytes(*first) | u64::from_le_bytes(*last)) & CONTINUATION == 0
    } else {
        text.iter().all(u8::is_ascii)
    }
}

/// Looks for a varint of more than ten bytes.
pub(super) struct FindOverlong<'a>(pub &'a [u8]);

impl Kernel for FindOverlong<'_> {
    type Output = bool;

    #[inline(always)]
    fn run(self, backend: impl Backend) -> bool {
        let mut pos = 0;
        while pos < self.0.len() {
            let (bits, _) = block_at(backend, self.0, pos);
            if bits == 0 {
                pos += BLOCK;
                continue;
            }
            if has_ten_in_a_row(bits) {
                return true;
            }
            // Blocks overlap, so that any ten bytes lie together in one of them.
            pos += BLOCK - (MAX_WIDTH - 1);
        }
        false
    }
}

/// Counts varints.
pub(super) struct Count<'a>(pub &'a [u8]);

impl Kernel for Count<'_> {
    type Output = usize;

    #[inline(always)]
    fn run(self, backend: impl Backend) -> usize {
        let mut count = self.0.len();
        for pos in (0..self.0.len()).step_by(BLOCK) {
            count -= block_at(backend, self.0, pos).0.count_ones() as usize;
        }
        count
    }
}

/// Steps over up to `count` varints, giving bytes and varints.
pub(super) struct Skip<'a> {
    pub run: &'a [u8],
    pub count: usize,
}

impl Kernel for Skip<'_> {
    type Output = (usize, usize);

    #[inline(always)]
    fn run(self, backend: impl Backend) -> (usize, usize) {
        if self.count == 0 {
            return (0, 0);
        }
        let mut skipped = 0;
        for pos in (0..self.run.len()).step_by(BLOCK) {
            let mut ends = last_bytes(block_at(backend, self.run, pos));
            let in_block = ends.count_ones() as usize;
            if skipped + in_block >= self.count {
                for _ in skipped + 1..self.count {
                    ends &= ends - 1;
                }
                return (pos + ends.trailing_zeros() as usize + 1, self.count);
            }
            skipped += in_block;
        }
        (self.run.len(), skipped)
    }
}

/// Decodes varints until `run` or `out` ends, giving bytes and varints.
pub(super) struct Decode<'a, T, F> {
    pub run: &'a [u8],
    pub out: &'a mut [T],
    pub convert: F,
}

impl<T, F: Fn(u64) -> T> Kernel for Decode<'_, T, F> {
    type Output = (usize, usize);

    #[inline(always)]
    fn run(self, backend: impl Backend) -> (usize, usize) {
        let Self { run, out, convert } = self;
        let (mut pos, mut count) = (0, 0);
        while pos < run.len() && count < out.len() {
            let block @ (top_bits, block_len) = block_at(backend, run, pos);
            let (bytes, values) = (&run[pos..], &mut out[count..]);
            // How many bytes at the start of the block are varints of one width.
            let matching =
                |pattern: u64| block_len.min((top_bits ^ pattern).trailing_zeros() as usize);
            let (singles, pairs) = (matching(0), matching(TWO_BYTES_EACH) / 2);
            let (taken, len);
            if singles >= MIN_UNIFORM {
                len = singles.min(values.len());
                for (value, &byte) in values[..len].iter_mut().zip(bytes) {
                    *value = convert(byte.into());
                }
                taken = len;
            } else if pairs >= MIN_UNIFORM {
                len = pairs.min(values.len());
                for (value, &pair) in values[..len].iter_mut().zip(bytes.as_chunks().0) {
                    let pair = u16::from_le_bytes(pair);
                    *value = convert((pair & 0x7f | pair >> 1 & 0x3f80).into());
                }
                taken = 2 * len;
            } else {
                // The mask gives every start, so no varint waits for the one before it.
                let (mut ends, mut start) = (last_bytes(block), 0);
                len = values.len().min(ends.count_ones() as usize);
                for value in &mut values[..len] {
                    *value = convert(varint::read_wide(bytes, start).0);
                    (start, ends) = (ends.trailing_zeros() as usize + 1, ends & (ends - 1));
                }
                taken = start;
            }
            assert!(len > 0, "a valid run has a varint in every block");
            (pos, count) = (pos + taken, count + len);
        }
        (pos, count)
    }
}
