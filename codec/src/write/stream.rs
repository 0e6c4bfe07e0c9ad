//! Appends numbers and lengths to a buffer.

use super::arena::Arena;
use crate::wire::WireType;
use crate::{simd, varint};

/// How many packed varints are encoded together.
const BATCH: usize = 256;

/// The most packed varints that are encoded one by one.
pub(super) const FEW: usize = 8;

/// Room for this many varints, each written as the sixteen bytes that [`varint::encode`] gives.
const fn room_for(varints: usize) -> usize {
    varints * varint::MAX_WIDTH + 6
}

/// Writes a varint at `pos`, and gives the offset after it. It may overwrite a few bytes more.
#[inline(always)]
fn write_varint(room: &mut [u8], pos: usize, value: u64) -> usize {
    if value < 0x80 {
        room[pos] = value as u8;
        return pos + 1;
    }
    if value < 0x4000 {
        room[pos..pos + 2].copy_from_slice(&[value as u8 | 0x80, (value >> 7) as u8]);
        return pos + 2;
    }
    write_wide_varint(room, pos, value)
}

/// [`write_varint`] with no branch on the width.
#[inline(always)]
fn write_wide_varint(room: &mut [u8], pos: usize, value: u64) -> usize {
    let (bytes, width) = varint::encode(value);
    room[pos..pos + bytes.len()].copy_from_slice(&bytes);
    pos + width
}

pub(super) fn put_varint(out: &mut Arena, value: u64) {
    out.fill::<{ room_for(1) }>(|room| write_varint(room, 0, value));
}

/// Appends a short tag and a varint or a length of one byte, if they are such and there is room.
#[inline(always)]
pub(super) fn try_put_short(out: &mut Arena, tag: u32, bits: u64) -> bool {
    let is_varint = tag & 7 == WireType::Varint as u32 || tag & 7 == WireType::Delimited as u32;
    match tag {
        _ if !is_varint || bits >= 0x80 => false,
        ..0x80 => out.try_put([tag as u8, bits as u8]),
        0x80..0x4000 => out.try_put([tag as u8 | 0x80, (tag >> 7) as u8, bits as u8]),
        _ => false,
    }
}

/// Appends a tag, and the number or the length that follows it.
#[inline(always)]
pub(super) fn put_head(out: &mut Arena, number: u32, wire_type: WireType, bits: u64) {
    if !try_put_short(out, wire_type.tag(number), bits) {
        put_long_head(out, number, wire_type, bits);
    }
}

/// Appends a record of bytes.
#[inline(always)]
pub(super) fn put_bytes(out: &mut Arena, number: u32, bytes: &[u8]) {
    let (tag, len) = (WireType::Delimited.tag(number), bytes.len());
    if !(tag < 0x80 && len < 0x80 && out.try_put_after([tag as u8, len as u8], bytes)) {
        put_long_head(out, number, WireType::Delimited, len as u64);
        out.put_slice(bytes);
    }
}

/// Appends a record of up to [`FEW`] packed varints, unless there are none. Gives the offset of its
/// length, which has one byte.
#[inline(always)]
pub(super) fn put_few_packed(
    out: &mut Arena,
    number: u32,
    values: impl Iterator<Item = u64>,
) -> Option<usize> {
    let (start, mut length) = (out.len(), 0);
    out.fill::<{ room_for(FEW + 1) }>(|room| {
        length = write_varint(room, 0, WireType::Delimited.tag(number).into());
        let mut end = length + 1;
        for value in values {
            end = write_varint(room, end, value);
        }
        room[length] = (end - length - 1) as u8;
        if end > length + 1 { end } else { 0 }
    });
    (out.len() > start).then_some(start + length)
}

#[inline(never)]
fn put_long_head(out: &mut Arena, number: u32, wire_type: WireType, bits: u64) {
    put_any_head(out, number, wire_type, bits);
}

/// [`put_head`] with no shortcut.
#[inline(always)]
pub(super) fn put_any_head(out: &mut Arena, number: u32, wire_type: WireType, bits: u64) {
    out.fill::<{ room_for(2) }>(|room| {
        let pos = write_varint(room, 0, wire_type.tag(number).into());
        if let WireType::Varint | WireType::Delimited = wire_type {
            return write_varint(room, pos, bits);
        }
        room[pos..pos + 8].copy_from_slice(&bits.to_le_bytes());
        pos + wire_type.fixed_width().unwrap_or(0)
    });
}

/// Appends numbers without tags.
#[inline(always)]
pub(super) fn put_packed<T: Copy + Default>(
    out: &mut Arena,
    wire_type: WireType,
    mut values: impl Iterator<Item = T>,
    to_bits: impl Fn(T) -> u64,
) {
    match wire_type {
        WireType::Fixed32 => {
            out.put_arrays(values.map(|value| (to_bits(value) as u32).to_le_bytes()))
        }
        WireType::Fixed64 => out.put_arrays(values.map(|value| to_bits(value).to_le_bytes())),
        _ if values.size_hint().1.is_some_and(|most| most <= FEW) => {
            values.for_each(|value| put_varint(out, to_bits(value)));
        }
        _ => {
            simd::widest(
                #[inline(always)]
                || {
                    let mut batch = [T::default(); BATCH];
                    loop {
                        let mut len = 0;
                        for (slot, value) in batch.iter_mut().zip(values.by_ref()) {
                            (*slot, len) = (value, len + 1);
                        }
                        put_varints(out, &batch[..len], &to_bits);
                        if len < BATCH {
                            break;
                        }
                    }
                },
            );
        }
    }
}

/// Appends up to [`BATCH`] varints: by vector if all are one byte, and otherwise a word at a time.
#[inline(always)]
fn put_varints<T: Copy>(out: &mut Arena, values: &[T], to_bits: impl Fn(T) -> u64) {
    out.fill::<{ room_for(BATCH) }>(
        #[inline(always)]
        |room| {
            // Lanes no wider than the values, so that twice as many fit a vector.
            let (mut narrow, mut wide) = (0, 0);
            for (byte, &value) in room.iter_mut().zip(values) {
                let bits = to_bits(value);
                *byte = bits as u8;
                if size_of::<T>() > 4 { wide |= bits } else { narrow |= bits as u32 }
            }
            if wide | u64::from(narrow) < 0x80 {
                return values.len();
            }
            values.iter().fold(0, |end, &value| write_wide_varint(room, end, to_bits(value)))
        },
    );
}

/// Makes the bytes from `at` to `payload` the length of all that follows them, moving that if the
/// length needs more or fewer.
#[inline(always)]
pub(super) fn set_length(out: &mut Arena, at: usize, payload: usize) {
    let len = out.len() - payload;
    if len < 0x80 && payload == at + 1 {
        out[at] = len as u8;
    } else {
        set_long_length(out, at, payload);
    }
}

#[inline(never)]
fn set_long_length(out: &mut Arena, at: usize, payload: usize) {
    let (end, len) = (out.len(), out.len() - payload);
    let (bytes, width) = varint::encode(len as u64);
    if at + width != payload {
        out.put_slice(&bytes);
        out.copy_within(payload..end, at + width);
        out.truncate(at + width + len);
    }
    for (slot, byte) in out[at..at + width].iter_mut().zip(bytes) {
        *slot = byte;
    }
}
