//! The cursor that owns the bounds checks of the hot paths.

use super::slots::Slot;
use crate::schema::Field;
use crate::wire::{MAX_HEADER_WIDTH, Span, WireType};
use crate::{MAX_LEN, simd, varint};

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

    /// The first two bytes of the next record. No record is shorter.
    #[inline(always)]
    pub(super) unsafe fn peek(&self) -> Option<u32> {
        if self.pos + usize::from(CHECK) >= self.end {
            return None;
        }
        // SAFETY: two bytes lie before `end`: just tested, or because the record is valid.
        Some(u16::from_le_bytes(unsafe { self.load() }).into())
    }

    /// Reads a number, or steps over the payload after a length.
    #[inline(always)]
    pub(super) unsafe fn value(&mut self, wire_type: WireType) -> Option<Slot> {
        // SAFETY: the same contract.
        unsafe {
            Some(match wire_type {
                WireType::Varint => Slot(self.varint()?),
                WireType::Fixed32 => Slot(u32::from_le_bytes(self.array()?).into()),
                WireType::Fixed64 => Slot(u64::from_le_bytes(self.array()?)),
                _ => Slot::of(self.bytes()?),
            })
        }
    }

    #[inline(always)]
    pub(super) unsafe fn varint(&mut self) -> Option<u64> {
        // SAFETY: the same contract.
        let [first] = unsafe { self.array()? };
        let mut value = u64::from(first);
        if first >= 0x80 {
            // SAFETY: the same contract.
            let [second] = unsafe { self.array()? };
            value = value & 0x7f | u64::from(second) << 7;
            if second >= 0x80 {
                (value, self.pos) = varint::read_outlined(self.buf, self.pos - 2);
            }
        }
        Some(value)
    }

    /// Steps over a varint. Its end alone takes little enough code to find inline.
    #[inline(always)]
    pub(super) unsafe fn skip_varint(&mut self) -> Option<()> {
        // SAFETY: the same contract.
        let [first] = unsafe { self.array()? };
        if first >= 0x80 {
            // Offsets have 31 bits. Saying so spares a test for overflow.
            self.pos = varint::read_wide(self.buf, (self.pos - 1) as u32 as usize).1;
        }
        Some(())
    }

    #[inline(always)]
    pub(super) unsafe fn bytes(&mut self) -> Option<Span> {
        // SAFETY: the same contract.
        let [first] = unsafe { self.array()? };
        let mut payload = Span::new(self.pos, self.pos + usize::from(first));
        if first >= 0x80 {
            payload = long_payload(self.buf, self.pos - 1);
        }
        self.pos = payload.end;
        (!CHECK || payload.end <= self.end).then_some(payload)
    }

    #[inline(always)]
    pub(super) unsafe fn string(&mut self) -> Option<Span> {
        // SAFETY: the same contract.
        let payload = unsafe { self.bytes()? };
        (!CHECK || simd::is_utf8(self.buf, payload)).then_some(payload)
    }

    #[inline(always)]
    pub(super) unsafe fn packed_varints(&mut self) -> Option<Span> {
        // SAFETY: the same contract.
        let payload = unsafe { self.bytes()? };
        if !CHECK {
            return Some(payload);
        }
        // SAFETY: this is the last byte just stepped over. Of an empty run, it is the length's.
        let last = unsafe { *self.buf.get_unchecked(payload.end - 1) };
        let valid = last < 0x80
            && (payload.len() <= varint::MAX_WIDTH
                || !simd::has_overlong_varint(self.buf, payload));
        valid.then_some(payload)
    }

    #[inline(always)]
    pub(super) unsafe fn packed_fixed(&mut self, width: usize) -> Option<Span> {
        // SAFETY: the same contract.
        let payload = unsafe { self.bytes()? };
        (!CHECK || payload.len() % width == 0).then_some(payload)
    }

    /// Steps over a message, when `depth` more levels may open.
    #[inline(always)]
    pub(super) unsafe fn message(&mut self, field: &Field, depth: usize) -> Option<Span> {
        // SAFETY: the same contract.
        let payload = unsafe { self.bytes()? };
        if !CHECK {
            return Some(payload);
        }
        let (check, depth) = (field.child?.check, depth.checked_sub(1)?);
        // SAFETY: `bytes` has checked that the payload ends inside this message.
        let valid = payload.len() == 0 || unsafe { check(self.buf, payload, depth) };
        valid.then_some(payload)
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

/// The payload after a length of two bytes or more. If that is bad, it ends past every message.
#[inline(never)]
fn long_payload(buf: &[u8], pos: usize) -> Span {
    if let Some(&[low, high @ ..0x80]) = buf.get(pos..pos + 2) {
        return Span::new(pos + 2, pos + 2 + (usize::from(low & 0x7f) | usize::from(high) << 7));
    }
    match varint::read_outlined(buf, pos) {
        (len, start) if len <= MAX_LEN as u64 && start - pos <= MAX_HEADER_WIDTH => {
            Span::new(start, start + len as usize)
        }
        _ => Span::new(varint::MALFORMED, varint::MALFORMED),
    }
}
