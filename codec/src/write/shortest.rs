//! Numbers and lengths as canonical form spells them: in the fewest bytes.

use crate::schema::Type;
use crate::wire::WireType;
use crate::{simd, varint};

/// Reads valid records, but nothing that has a shorter spelling, and no group.
pub(super) struct Shortest<'a>(pub &'a [u8]);

impl<'a> Shortest<'a> {
    /// The number or the length after this tag.
    #[inline(always)]
    pub(super) fn value(&mut self, tag: u32) -> Option<u64> {
        let is = |wire_type: WireType| tag & 7 == wire_type as u32;
        match () {
            () if is(WireType::Varint) => self.varint(),
            () if is(WireType::Delimited) => self.payload().map(|payload| payload.len() as u64),
            () if is(WireType::Fixed32) => self.0.split_off(..4).map(simd::fixed_bits),
            () if is(WireType::Fixed64) => self.0.split_off(..8).map(simd::fixed_bits),
            () => None,
        }
    }

    #[inline(always)]
    pub(super) fn payload(&mut self) -> Option<&'a [u8]> {
        let len = self.varint()?;
        self.0.split_off(..len as usize)
    }

    #[inline(always)]
    pub(super) fn varint(&mut self) -> Option<u64> {
        let value;
        (value, self.0) = match *self.0 {
            [byte @ ..0x80, ref rest @ ..] => (byte.into(), rest),
            [low, high @ 1..0x80, ref rest @ ..] => (varint::from_pair([low, high]).into(), rest),
            _ => {
                let (value, width) = read_outlined(self.0);
                (value, self.0.get(width..)?)
            }
        };
        Some(value)
    }

    /// [`Self::varint`] with no branch on the width.
    #[inline(always)]
    fn wide_varint(&mut self) -> Option<u64> {
        let (value, width) = read(self.0);
        self.0 = self.0.get(width..)?;
        Some(value)
    }
}

/// The first varint and its width, which is [`varint::MALFORMED`] if it has a shorter spelling.
#[inline(always)]
fn read(bytes: &[u8]) -> (u64, usize) {
    let (value, width) = varint::read_wide(bytes, 0);
    // A tenth byte has one bit that counts.
    let has_excess = width == varint::MAX_WIDTH && bytes.get(width - 1) != Some(&1);
    (value, if varint::width(value) != width || has_excess { varint::MALFORMED } else { width })
}

#[inline(never)]
fn read_outlined(bytes: &[u8]) -> (u64, usize) {
    read(bytes)
}

/// Whether a run of packed numbers is spelled as canonical form would.
#[inline(always)]
pub(super) fn is_packed_well(run: &[u8], ty: Type) -> bool {
    let is_plain = |&byte: &u8| byte < if ty == Type::Bool { 2 } else { 0x80 };
    run.len() <= 8 && run.iter().all(is_plain) || are_numbers_canonical(run, ty)
}

#[inline(never)]
fn are_numbers_canonical(run: &[u8], ty: Type) -> bool {
    /// The fewest bytes that repay loops with no branch in them.
    const LONG: usize = 32;
    if ty.wire_type() != WireType::Varint {
        return true;
    }
    // With no padding and no varint of over four bytes, every integer is in range.
    let is_plain = || {
        if ty == Type::Bool {
            return run.iter().fold(0, |all, byte| all | byte) <= 1;
        }
        let after = |count: usize| run.get(count..).unwrap_or_default();
        let padding = (run.iter().zip(after(1)))
            .fold(0, |all, (byte, &next)| all | if next == 0 { *byte } else { 0 });
        let fours = run.iter().zip(after(1)).zip(after(2)).zip(after(3));
        (padding | fours.fold(0, |all, (((a, b), c), d)| all | a & b & c & d)) < 0x80
    };
    if run.len() >= LONG && is_plain() {
        return true;
    }
    let mut rest = Shortest(run);
    while !rest.0.is_empty() {
        let bits = if run.len() < LONG { rest.varint() } else { rest.wide_varint() };
        if bits.is_none_or(|bits| ty.normalize(bits) != bits) {
            return false;
        }
    }
    true
}
