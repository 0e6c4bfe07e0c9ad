//! The cursor that owns the bounds checks of the hot paths.

use core::convert::identity;

use super::slots::Slot;
use crate::hint::seldom;
use crate::schema::{Field, Op};
use crate::simd::Widths;
use crate::wire::{MAX_HEADER_WIDTH, Span, WireType};
use crate::{MAX_LEN, simd, varint};

/// See [`Cursor::peek_flag`].
pub(super) const FLAG_WIDTH: usize = 3;

/// A position in one message of a buffer.
///
/// With `CHECK`, it assumes only that `end` lies in the buffer, and that the buffer is within
/// [`MAX_LEN`]. A method gives `None` for bad input, or, which is cheaper after a
/// number, leaves the position past `end` for the next step to notice. Loads may reach past the
/// message, but never past the buffer.
///
/// Without `CHECK`, it assumes that a cursor with it has accepted the same reads.
///
/// # Safety
///
/// These assumptions are the contract of every `unsafe fn` here.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cursor<'a, const CHECK: bool> {
    pub buf: &'a [u8],
    pub pos: usize,
    pub end: usize,
}

impl<'a, const CHECK: bool> Cursor<'a, CHECK> {
    #[inline(always)]
    pub(super) const fn new(buf: &'a [u8], span: Span) -> Self {
        let (pos, end) = (span.start, span.end);
        Self { buf, pos, end }
    }

    #[inline(always)]
    pub(super) const fn rest(&self) -> Span {
        Span::new(self.pos, self.end)
    }

    /// The first two bytes of the next record. No record is shorter.
    #[inline(always)]
    pub(super) unsafe fn peek(&self) -> Option<u32> {
        let is_done = if CHECK { self.pos + 2 > self.end } else { self.pos >= self.end };
        if is_done {
            return None;
        }
        // SAFETY: two bytes lie before `end`: just tested, or because the record is valid.
        Some(u16::from_le_bytes(unsafe { self.load() }).into())
    }

    /// The number and the value of the next record, if it is a *flag*: a tag of two bytes and a varint
    /// of one. It may miss the last record.
    #[inline(always)]
    pub(super) unsafe fn peek_flag(&self) -> Option<(u32, Slot)> {
        if self.pos + FLAG_WIDTH >= self.end {
            return None;
        }
        // SAFETY: four bytes lie before `end`.
        let word = u32::from_le_bytes(unsafe { self.load() });
        let is_flag = word & 0x0080_8087 == 0x80 && (!CHECK || word & 0xff00 != 0);
        is_flag.then(|| (word >> 3 & 0xf | word >> 4 & 0x7f0, Slot((word >> 16 & 0xff).into())))
    }

    /// Reads a number, or steps over the payload after a length.
    #[inline(always)]
    pub(super) unsafe fn value(&mut self, wire_type: WireType) -> Option<Slot> {
        // SAFETY: the same contract.
        unsafe {
            Some(match wire_type {
                WireType::Varint => Slot(self.varint(identity)?),
                WireType::Fixed32 => Slot(u32::from_le_bytes(self.array()?).into()),
                WireType::Fixed64 => Slot(u64::from_le_bytes(self.array()?)),
                _ => Slot::of(self.bytes()?),
            })
        }
    }

    /// Reads a varint. `hint` is given whether it goes on past a byte.
    #[inline(always)]
    pub(super) unsafe fn varint(&mut self, hint: impl Fn(bool) -> bool) -> Option<u64> {
        // SAFETY: the same contract.
        let [mut byte] = unsafe { self.array()? };
        let (mut value, mut shift) = (u64::from(byte), 0);
        if CHECK && hint(byte >= 0x80) {
            (value, self.pos) = varint::read_outlined(self.buf, self.pos - 1);
        }
        // With no call in it, an index has no registers to save.
        while !CHECK && hint(byte >= 0x80) {
            // SAFETY: the same contract.
            [byte] = unsafe { self.array()? };
            shift += 7;
            // Taking one off clears the continuation bit of the byte before.
            value = value.wrapping_add(u64::from(byte).wrapping_sub(1) << shift);
        }
        Some(value)
    }

    /// [`Self::value`] for a loop over packed varints, whose widths may be hard to predict.
    #[inline(always)]
    pub(super) unsafe fn packed_varint(&mut self) -> Option<Slot> {
        // SAFETY: the same contract.
        unsafe { self.short_varint(identity, varint::read_outlined) }.map(Slot)
    }

    /// As [`Self::varint`] up to two bytes. Any other is left to `read_long`.
    #[inline(always)]
    unsafe fn short_varint(
        &mut self,
        hint: impl Fn(bool) -> bool,
        read_long: impl FnOnce(&[u8], usize) -> (u64, usize),
    ) -> Option<u64> {
        // SAFETY: the same contract.
        let [first] = unsafe { self.array()? };
        let mut value = u64::from(first);
        if hint(first >= 0x80) {
            // SAFETY: the same contract.
            let [second] = unsafe { self.array()? };
            // Through `varint::from_pair`, a `for` loop over single bytes is a fifth slower.
            value = value & 0x7f | u64::from(second) << 7;
            if second >= 0x80 {
                (value, self.pos) = read_long(self.buf, self.pos - 2);
            }
        }
        Some(value)
    }

    /// Steps over a varint. Its end alone takes little enough code to find inline.
    #[inline(always)]
    pub(super) unsafe fn skip_varint(&mut self) -> Option<Slot> {
        // SAFETY: the same contract.
        let [first] = unsafe { self.array()? };
        if first >= 0x80 {
            // Offsets have 31 bits. Saying so spares a test for overflow.
            self.pos = varint::read_wide(self.buf, (self.pos - 1) as u32 as usize).1;
        }
        Some(Slot::ABSENT)
    }

    /// Steps over a length and its payload.
    #[inline(always)]
    unsafe fn bytes(&mut self) -> Option<Span> {
        // SAFETY: the same contract.
        let len = unsafe {
            if CHECK { self.short_varint(seldom, read_length)? } else { self.varint(seldom)? }
        };
        let payload = Span::new(self.pos, self.pos + len as usize);
        self.pos = payload.end;
        (!CHECK || payload.end <= self.end).then_some(payload)
    }

    /// Steps over a length and a payload of `field`, whose `op` this is, when `depth` more levels may
    /// open.
    #[inline(always)]
    pub(super) unsafe fn payload(
        &mut self,
        field: &Field,
        op: Op,
        depth: usize,
        is_utf8: impl FnOnce(&[u8], Span) -> bool,
    ) -> Option<Slot> {
        if CHECK && matches!(op, Op::Message | Op::RepeatedMessage) && seldom(depth == 0) {
            return None;
        }
        // SAFETY: the same contract.
        let (buf, payload) = (self.buf, unsafe { self.bytes()? });
        let is_valid = match op {
            _ if !CHECK => true,
            Op::String | Op::RepeatedString => {
                simd::is_short_ascii(buf, payload) || is_utf8(buf, payload)
            }
            Op::Message | Op::RepeatedMessage => {
                let check = field.child?.check;
                // SAFETY: `bytes` has checked that the payload ends inside this message.
                payload.len() == 0 || unsafe { check(buf, payload, depth - 1) }
            }
            // SAFETY: this is the last byte just stepped over. Of an empty run, it is the length's.
            Op::PackedVarints if unsafe { *buf.get_unchecked(payload.end - 1) } >= 0x80 => false,
            Op::PackedVarints if seldom(payload.len() > varint::MAX_WIDTH) => {
                match simd::measure(buf, payload) {
                    Widths::Single => return Some(Slot::of(payload).with_single_bytes()),
                    widths => widths == Widths::Mixed,
                }
            }
            Op::Packed32 => payload.len() % 4 == 0,
            Op::Packed64 => payload.len() % 8 == 0,
            _ => true,
        };
        is_valid.then(|| Slot::of(payload))
    }

    #[inline(always)]
    unsafe fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        if CHECK && self.pos + N > self.end {
            return None;
        }
        // SAFETY: `N` bytes lie before `end`: just tested, or when the message was validated.
        let bytes = unsafe { self.load() };
        self.pos += N;
        Some(bytes)
    }

    /// # Safety
    ///
    /// `N` bytes must lie between the position and the end of the buffer.
    #[inline(always)]
    unsafe fn load<const N: usize>(&self) -> [u8; N] {
        debug_assert!(self.pos + N <= self.end && self.end <= self.buf.len());
        // SAFETY: in bounds by the contract, and an array of bytes needs no alignment.
        unsafe { self.buf.as_ptr().add(self.pos).cast::<[u8; N]>().read() }
    }
}

/// The length at `pos`, and the offset after it. If it is bad, that lies past every message.
#[inline(never)]
fn read_length(buf: &[u8], pos: usize) -> (u64, usize) {
    match varint::read_outlined(buf, pos) {
        (len, after) if len <= MAX_LEN as u64 && after - pos <= MAX_HEADER_WIDTH => (len, after),
        _ => (0, varint::MALFORMED),
    }
}
