//! Appends numbers and lengths to a buffer.

use super::arena::Arena;
use crate::schema::Field;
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
        room[pos..pos + 2].copy_from_slice(&varint::to_pair(value as u16));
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

/// A tag as the wire spells it, with its width in the top bits. A setter passes it as a constant.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tag(u64);

impl Tag {
    const WIDTH_SHIFT: u32 = 61;

    #[inline(always)]
    pub(super) fn new(tag: u32) -> Self {
        let (spelled, width) = match u64::from(tag) {
            tag @ ..0x80 => (tag, 1),
            tag @ ..0x4000 => (u16::from_le_bytes(varint::to_pair(tag as u16)).into(), 2),
            tag => {
                let (bytes, width) = varint::encode(tag);
                (simd::fixed_bits(&bytes[..8]), width as u64)
            }
        };
        Self(spelled | width << Self::WIDTH_SHIFT)
    }

    /// The tag of a record that holds one value of `field`.
    #[inline(always)]
    pub(super) fn of_value(field: &Field) -> Self {
        Self::new(field.value_tag())
    }

    /// The tag of a record of `field` that has a length.
    #[inline(always)]
    pub(super) fn delimited(field: &Field) -> Self {
        Self::new(WireType::Delimited.tag(field.number()))
    }

    #[inline(always)]
    const fn width(self) -> usize {
        (self.0 >> Self::WIDTH_SHIFT) as usize
    }

    /// Whether the record of this tag and these bits ends in a varint of one byte, and fits in four.
    #[inline(always)]
    pub(super) const fn is_short_with(self, bits: u64) -> bool {
        self.0 & 7 == WireType::Varint as u64 && self.width() < 4 && bits < 0x80
    }

    /// Writes the tag and then a zero, and gives the offset of that.
    #[inline(always)]
    fn write(self, room: &mut [u8]) -> usize {
        room[..8].copy_from_slice(&self.0.to_le_bytes());
        self.width()
    }
}

/// The room that a tag and the number or the length after it may need.
const HEAD: usize = room_for(2);

#[inline(always)]
fn write_head(room: &mut [u8; HEAD], tag: Tag, bits: u64) -> usize {
    /// By wire type. The tags of a group have nothing after them.
    const FIXED_WIDTHS: [u8; 8] = [0, 8, 0, 0, 0, 4, 0, 0];
    let (pos, wire_type) = (tag.write(room), tag.0 as usize & 7);
    if wire_type == WireType::Varint as usize || wire_type == WireType::Delimited as usize {
        return write_varint(room, pos, bits);
    }
    room[pos..pos + 8].copy_from_slice(&bits.to_le_bytes());
    pos + usize::from(FIXED_WIDTHS[wire_type])
}

/// Appends a tag, and the number or the length that follows it.
#[inline(never)]
pub(super) fn put_head(out: &mut Arena, tag: Tag, bits: u64) {
    out.fill(|room| write_head(room, tag, bits));
}

/// [`put_head`], if there is room.
#[inline(always)]
pub(super) fn try_put_head(out: &mut Arena, tag: Tag, bits: u64) -> Option<()> {
    out.try_fill(|room| write_head(room, tag, bits))
}

/// [`try_put_head`] in one store, if [`Tag::is_short_with`] the bits.
#[inline(always)]
pub(super) fn try_put_short(out: &mut Arena, tag: Tag, bits: u64) -> Option<()> {
    out.try_fill(|room| {
        *room = (tag.0 as u32 | (bits as u32) << (8 * tag.width())).to_le_bytes();
        tag.width() + 1
    })
}

/// Appends a tag and a length of zero, which [`set_length`] replaces.
#[inline(always)]
pub(super) fn put_opening(out: &mut Arena, tag: Tag) {
    out.fill::<8>(|room| tag.write(room) + 1);
}

/// Appends a record of bytes.
#[inline(always)]
pub(super) fn put_bytes(out: &mut Arena, tag: Tag, bytes: &[u8]) {
    match try_put_payload(out, tag, bytes.len()) {
        Some(payload) => payload.copy_from_slice(bytes),
        None => {
            put_head(out, tag, bytes.len() as u64);
            out.put_slice(bytes);
        }
    }
}

/// Appends a record whose payload the caller fills, if that is short and there is room.
#[inline(always)]
pub(super) fn try_put_payload(out: &mut Arena, tag: Tag, len: usize) -> Option<&mut [u8]> {
    let head = |room: &mut [u8; 8]| {
        let length = tag.write(room);
        room[length] = len as u8;
        length + 1
    };
    if len < 0x80 { out.try_extend(head, len) } else { None }
}

/// Appends a record of up to [`FEW`] packed varints, unless there are none. Gives the offset of its
/// length, which has one byte.
#[inline(always)]
pub(super) fn put_few_packed(
    out: &mut Arena,
    tag: Tag,
    values: impl Iterator<Item = u64>,
) -> Option<usize> {
    let (start, mut length) = (out.len(), 0);
    out.fill::<{ room_for(FEW + 1) }>(|room| {
        length = tag.write(room);
        let mut end = length + 1;
        for value in values {
            end = write_varint(room, end, value);
        }
        room[length] = (end - length - 1) as u8;
        if end > length + 1 { end } else { 0 }
    });
    (out.len() > start).then_some(start + length)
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
        out.fill::<{ varint::MAX_WIDTH }>(|_| varint::MAX_WIDTH);
        out.copy_within(payload..end, at + width);
        out.truncate(at + width + len);
    }
    match &mut out[at..at + width] {
        [low, high] => [*low, *high] = [bytes[0], bytes[1]],
        length => length.copy_from_slice(&bytes[..width]),
    }
}
