//! Finds the first place at which a valid message is not in canonical form.
//!
//! Nearly all that XLA writes has none, and is then its own canonical form.

use crate::read::Key;
use crate::schema::{Field, Label, Op, Table, Type};
use crate::simd;
use crate::varint;
use crate::wire::{Reader, Span, WireType};

/// The start of the first record that canonical form would spell or place differently. It may find
/// one needlessly, but never passes a message wrongly.
#[inline]
pub(super) fn first(buf: &[u8], message: Span, table: &Table) -> Option<usize> {
    check(message.of(buf), table).err().map(|Fault(address)| address - buf.as_ptr().addr())
}

/// The address of an irregular record. With no offsets to carry, a check stays in registers.
#[derive(Clone, Copy)]
struct Fault(usize);

impl Fault {
    #[inline(always)]
    const fn unless(self, is_regular: bool) -> Result<(), Self> {
        if is_regular { Ok(()) } else { Err(self) }
    }
}

fn check(message: &[u8], table: &Table) -> Result<(), Fault> {
    let (mut rest, mut previous) = (Shortest(message), 0);
    while let record @ [_, ..] = rest.0 {
        let fault = Fault(record.as_ptr().addr());
        let tag = rest.varint().ok_or(fault)? as u32;
        let field = match table.guess(tag >> 3) {
            Some(field) if field.scan_tag == tag && follows(previous, field) => field,
            _ => match place(message, record, previous, table)? {
                Some(field) => field,
                None => {
                    rest.value(tag).ok_or(fault)?;
                    previous = UNKNOWN;
                    continue;
                }
            },
        };
        previous = field.number();
        if field.label == Label::Map {
            rest.0 = check_map(record, field)?;
        } else {
            check_value(fault, field, tag, &mut rest)?;
        }
    }
    Ok(())
}

/// The place of unknown fields in the order of numbers.
const UNKNOWN: u32 = u32::MAX;

/// Whether `field` can come after the field with the number `previous`, whatever came before that.
#[inline(always)]
fn follows(previous: u32, field: &Field) -> bool {
    previous < field.group_number || previous == field.number() && field.label == Label::Repeated
}

/// The field of the record that starts `rest`, the end of the message, unless it is unknown. Fails if
/// the record is out of place.
#[inline(never)]
fn place(
    message: &[u8],
    rest: &[u8],
    previous: u32,
    table: &Table,
) -> Result<Option<&'static Field>, Fault> {
    let fault = Fault(rest.as_ptr().addr());
    let Some(field) = table.find(Shortest(rest).varint().ok_or(fault)? as u32) else {
        return Ok(None);
    };
    let earlier = Reader::new(message, Span::new(0, message.len() - rest.len()));
    let mut earlier = earlier.filter_map(|record| table.find(record.tag));
    let is_sole_member =
        previous < field.number() && earlier.all(|other| other.group != field.group);
    fault.unless(follows(previous, field) || is_sole_member).map(|()| Some(field))
}

/// Takes and checks the value after a tag of `field`.
#[inline(always)]
fn check_value(
    fault: Fault,
    field: &Field,
    tag: u32,
    rest: &mut Shortest<'_>,
) -> Result<(), Fault> {
    let is_needed = |bits: u64| bits != 0 || field.label != Label::Implicit;
    let is_regular = match field.op {
        Op::Varint => {
            rest.varint().is_some_and(|bits| is_needed(bits) && is_normal(field.ty, bits))
        }
        Op::Message | Op::RepeatedMessage => match rest.payload().ok_or(fault)? {
            [] => true,
            payload => return check(payload, field.child_table()),
        },
        Op::Bytes | Op::String | Op::RepeatedBytes | Op::RepeatedString => {
            rest.payload().is_some_and(|payload| is_needed(payload.len() as u64))
        }
        _ if field.label == Label::Packed => {
            let is_well = |run: &[u8]| !run.is_empty() && is_packed_well(run, field.ty);
            tag == field.scan_tag && rest.payload().is_some_and(is_well)
        }
        _ => {
            let is_well = |bits| is_needed(bits) && is_normal(field.ty, bits);
            tag == field.value_tag() && rest.value(tag).is_some_and(is_well)
        }
    };
    fault.unless(is_regular)
}

#[inline(always)]
const fn is_normal(ty: Type, bits: u64) -> bool {
    bits < 0x80 && (bits < 2 || !matches!(ty, Type::Bool)) || ty.normalize(bits) == bits
}

/// Checks the entries at the start of `records`, and gives the records after them. Keys ascend, and
/// an entry is its key and then its value, even if they are zero, and nothing else.
#[inline(never)]
fn check_map<'a>(mut records: &'a [u8], map: &Field) -> Result<&'a [u8], Fault> {
    let (fields, mut previous) = (map.child_table().fields, None);
    loop {
        let (fault, mut rest) = (Fault(records.as_ptr().addr()), Shortest(records));
        if rest.varint() != Some(map.scan_tag.into()) {
            return Ok(records);
        }
        let ([key_field, value_field], Some(entry)) = (fields, rest.payload()) else {
            return Err(fault);
        };
        let mut entry = Shortest(entry);
        fault.unless(entry.varint() == Some(key_field.scan_tag.into()))?;
        let key = match key_field.ty {
            Type::String => entry.payload().map(Key::text),
            ty => (entry.value(key_field.scan_tag))
                .and_then(|bits| is_normal(ty, bits).then(|| Key::number(ty, bits))),
        };
        fault.unless(previous < key && entry.varint() == Some(value_field.scan_tag.into()))?;
        // Before the value, so that nothing past a fault has been searched.
        let mut after_value = Shortest(entry.0);
        fault.unless(
            after_value.value(value_field.scan_tag).is_some() && after_value.0.is_empty(),
        )?;
        check_value(fault, value_field, value_field.scan_tag, &mut entry)?;
        (records, previous) = (rest.0, key);
    }
}

/// Reads valid records, but nothing that has a shorter spelling, and no group.
struct Shortest<'a>(&'a [u8]);

impl<'a> Shortest<'a> {
    /// The number or the length after this tag.
    #[inline(always)]
    fn value(&mut self, tag: u32) -> Option<u64> {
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
    fn payload(&mut self) -> Option<&'a [u8]> {
        let len = self.varint()?;
        self.0.split_off(..len as usize)
    }

    #[inline(always)]
    fn varint(&mut self) -> Option<u64> {
        let value;
        (value, self.0) = match *self.0 {
            [byte @ ..0x80, ref rest @ ..] => (byte.into(), rest),
            [low, high @ 1..0x80, ref rest @ ..] => {
                (u64::from(low & 0x7f) | u64::from(high) << 7, rest)
            }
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
        if !bits.is_some_and(|bits| ty.normalize(bits) == bits) {
            return false;
        }
    }
    true
}
