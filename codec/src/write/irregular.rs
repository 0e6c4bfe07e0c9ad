//! Finds the first place at which a valid message is not in canonical form.
//!
//! Nearly all that XLA writes has none, and is then its own canonical form.

use super::shortest::{Shortest, is_packed_well};
use crate::read::Key;
use crate::schema::{Field, Label, Op, Table, Type};
use crate::wire::{Reader, Span};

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
    // A later member of a oneof is in its place if no other member came before.
    let is_in_place = follows(previous, field)
        || previous < field.number() && earlier.all(|other| other.group != field.group);
    fault.unless(is_in_place).map(|()| Some(field))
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
