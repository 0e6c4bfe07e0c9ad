//! Appends numbers and lengths to a buffer.

use alloc::vec::Vec;

use crate::varint;
use crate::wire::WireType;

/// How many packed varints are encoded together.
const BATCH: usize = 64;

#[inline(always)]
pub(super) fn put_varint(out: &mut Vec<u8>, value: u64) {
    match value {
        ..0x80 => out.push(value as u8),
        0x80..0x4000 => out.extend_from_slice(&[value as u8 | 0x80, (value >> 7) as u8]),
        _ => put_wide_varint(out, value),
    }
}

#[inline(never)]
fn put_wide_varint(out: &mut Vec<u8>, value: u64) {
    let (bytes, width) = varint::encode(value);
    // A copy of fixed size is one store, and one of `width` bytes would be a call.
    out.extend_from_slice(&bytes);
    out.truncate(out.len() - bytes.len() + width);
}

/// Appends a tag, and the number or the length that follows it.
#[inline(always)]
pub(super) fn put_head(out: &mut Vec<u8>, number: u32, wire_type: WireType, bits: u64) {
    let tag = wire_type.tag(number);
    let is_varint = matches!(wire_type, WireType::Varint | WireType::Delimited);
    if is_varint && tag < 0x80 && bits < 0x80 {
        return out.extend_from_slice(&[tag as u8, bits as u8]);
    }
    put_varint(out, tag.into());
    match wire_type {
        WireType::Varint | WireType::Delimited => put_varint(out, bits),
        WireType::Fixed32 => out.extend_from_slice(&(bits as u32).to_le_bytes()),
        WireType::Fixed64 => out.extend_from_slice(&bits.to_le_bytes()),
        WireType::StartGroup | WireType::EndGroup => {}
    }
}

/// Appends numbers without tags.
#[inline(always)]
pub(super) fn put_packed<T: Copy>(
    out: &mut Vec<u8>,
    wire_type: WireType,
    mut values: impl Iterator<Item = T>,
    to_bits: impl Fn(T) -> u64,
) {
    match wire_type {
        WireType::Fixed32 => {
            out.extend(values.flat_map(|value| (to_bits(value) as u32).to_le_bytes()))
        }
        WireType::Fixed64 => out.extend(values.flat_map(|value| to_bits(value).to_le_bytes())),
        _ if values.size_hint().1.is_some_and(|most| most <= 16) => {
            values.for_each(|value| put_varint(out, to_bits(value)));
        }
        _ => {
            while let Some(first) = values.next() {
                let mut batch = [first; BATCH];
                let mut len = 1;
                for (slot, value) in batch[1..].iter_mut().zip(values.by_ref()) {
                    (*slot, len) = (value, len + 1);
                }
                put_varints(out, &batch[..len], &to_bits);
                if len < BATCH {
                    break;
                }
            }
        }
    }
}

/// Appends up to [`BATCH`] varints: by vector if each is one byte, and otherwise a word at a time.
#[inline]
fn put_varints<T: Copy>(out: &mut Vec<u8>, values: &[T], to_bits: impl Fn(T) -> u64) {
    if values.iter().fold(0, |all, &value| all | to_bits(value)) < 0x80 {
        return out.extend(values.iter().map(|&value| to_bits(value) as u8));
    }
    let mut bytes = [0; BATCH * varint::MAX_WIDTH + 16];
    let mut len = 0;
    for &value in values {
        let (word, width) = varint::encode(to_bits(value));
        bytes[len..len + word.len()].copy_from_slice(&word);
        len += width;
    }
    out.extend_from_slice(&bytes[..len]);
}

/// Makes the bytes from `at` to `payload` the length of all that follows them, moving that if the
/// length needs more or fewer.
#[inline(always)]
pub(super) fn set_length(out: &mut Vec<u8>, at: usize, payload: usize) {
    let len = out.len() - payload;
    if len < 0x80 && payload == at + 1 {
        out[at] = len as u8;
    } else {
        set_long_length(out, at, payload);
    }
}

#[inline(never)]
fn set_long_length(out: &mut Vec<u8>, at: usize, payload: usize) {
    let (end, len) = (out.len(), out.len() - payload);
    let (bytes, width) = varint::encode(len as u64);
    if at + width != payload {
        out.extend_from_slice(&bytes);
        out.copy_within(payload..end, at + width);
        out.truncate(at + width + len);
    }
    for (slot, byte) in out[at..at + width].iter_mut().zip(bytes) {
        *slot = byte;
    }
}
