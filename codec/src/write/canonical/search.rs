//! Finds the first record of a valid message that is not canonical.
//!
//! Nearly all that XLA writes has none, and is then its own canonical form.

use crate::key::Key;
use crate::types::{Label, Type};
use crate::validated::{Field, Table};
use crate::wire::{Cursor, Need, Record, Span, WireType, varint};

/// The place of unknown fields in the order of numbers.
const UNKNOWN: u32 = u32::MAX;

/// The start of the first record that canonical form would encode or place differently. It may find one
/// needlessly, as it does every group, but never passes a message wrongly.
#[inline]
pub(super) fn search(buf: &[u8], message: Span, table: &Table) -> Option<usize> {
    let mut search = Search { buf, found: None };
    search.message(message, table);
    search.found
}

/// Each method says whether all that it looked at is canonical.
struct Search<'a> {
    buf: &'a [u8],
    found: Option<usize>,
}

impl Search<'_> {
    fn message(&mut self, message: Span, table: &Table) -> bool {
        let (mut records, mut previous) = (Cursor::new(self.buf, message), 0);
        while !records.is_done() {
            let start = records.rest().start;
            let is_canonical = records.visit(
                0,
                Need::Shortest,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |records, record| {
                    let Some(field) = table.find(record.tag) else {
                        previous = UNKNOWN;
                        return true;
                    };
                    let is_in_place = previous < field.oneof_number
                        || previous == field.number() && field.label == Label::Repeated
                        || previous < field.number()
                            && !has_member(self.buf, Span::new(message.start, start), table, field);
                    previous = field.number();
                    if is_in_place
                        && record.wire_type == WireType::Delimited
                        && field.label == Label::Map
                    {
                        let Some(end) = self.map(Span::new(start, message.end), field) else {
                            return false;
                        };
                        *records = Cursor::new(self.buf, Span::new(end, message.end));
                        return true;
                    }
                    is_in_place && self.value(&record, field)
                },
            );
            if is_canonical != Some(true) {
                return self.stop_at(start);
            }
        }
        true
    }

    /// Notes a record that is not canonical, unless one inside it has been noted.
    #[cold]
    fn stop_at(&mut self, start: usize) -> bool {
        self.found.get_or_insert(start);
        false
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value(&mut self, record: &Record, field: &Field) -> bool {
        // A number or a length of zero is a default.
        let is_needed = record.bits != 0 || field.label != Label::Implicit;
        if record.wire_type != WireType::Delimited {
            return field.label != Label::Packed && is_needed && is_normal(field.ty, record.bits);
        }
        match field.ty {
            Type::Message => record.bits == 0 || self.message(record.payload, field.child_table()),
            Type::String | Type::Bytes => is_needed,
            ty => {
                field.label == Label::Packed
                    && record.bits != 0
                    && are_canonical(self.buf, record.payload, ty)
            }
        }
    }

    /// Searches the entries at the start of `records`, and says where they end. Keys ascend, and an
    /// entry is its key and then its value, even if they are zero, and nothing else.
    #[inline(never)]
    fn map(&mut self, records: Span, map: &Field) -> Option<usize> {
        let [key_field, value_field] = map.child_table().fields() else { return None };
        let (buf, mut entries, mut previous) = (self.buf, Cursor::new(self.buf, records), None);
        loop {
            let start = entries.rest().start;
            // An entry in any other form seems out of place to the caller.
            let entry = entries.visit(
                0,
                Need::Shortest,
                #[inline(always)]
                |_, entry| (entry.tag == map.scan_tag).then_some(entry.payload),
            );
            let Some(Some(entry)) = entry else { return Some(start) };
            let mut fields = Cursor::new(buf, entry);
            let ascends = fields.visit(
                0,
                Need::Shortest,
                #[inline(always)]
                |_, key| {
                    let ty = if key.wire_type == WireType::Delimited {
                        Type::String
                    } else {
                        key_field.ty
                    };
                    let decoded = Some(Key::of_record(ty, buf, key.bits, key.payload));
                    key.tag == key_field.scan_tag
                        && is_normal(ty, key.bits)
                        && core::mem::replace(&mut previous, decoded) < decoded
                },
            );
            // The value is searched last, so that nothing past the answer is.
            let is_canonical = ascends == Some(true)
                && fields.visit(
                    0,
                    Need::Shortest,
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    |rest, value| {
                        value.tag == value_field.scan_tag
                            && rest.is_done()
                            && self.value(&value, value_field)
                    },
                ) == Some(true);
            if !is_canonical {
                self.stop_at(start);
                return None;
            }
        }
    }
}

/// Whether any of the records is of a member of the oneof of `field`.
#[inline(never)]
fn has_member(buf: &[u8], records: Span, table: &Table, field: &Field) -> bool {
    let mut fields = Cursor::new(buf, records).filter_map(|record| table.find(record.tag));
    fields.any(|other| other.oneof_index == field.oneof_index)
}

#[inline]
const fn is_normal(ty: Type, bits: u64) -> bool {
    bits < 0x80 && (bits < 2 || !matches!(ty, Type::Bool)) || ty.normalize(bits) == bits
}

/// Whether packed numbers are encoded as canonical form would.
#[inline(always)]
pub(super) fn are_canonical(buf: &[u8], numbers: Span, ty: Type) -> bool {
    // Most are a few small ones, which one word shows.
    let large_bits = if ty == Type::Bool { 0xfefe_fefe_fefe_fefe } else { varint::CONTINUATION };
    let are_small = |word: u64| (word & large_bits) << (64 - 8 * numbers.len()) == 0;
    (1..=8).contains(&numbers.len()) && varint::word_at(buf, numbers.start).is_some_and(are_small)
        || are_all_canonical(numbers.of(buf), ty)
}

#[inline(never)]
fn are_all_canonical(numbers: &[u8], ty: Type) -> bool {
    /// The fewest bytes that repay loops with no branch in them, which the optimizer vectorizes.
    const LONG: usize = 32;
    // With no padding and no varint of over four bytes, every integer is in range.
    let are_short = || {
        let after = |count: usize| numbers.get(count..).unwrap_or_default();
        let padding = (numbers.iter().zip(after(1)))
            .fold(0, |all, (byte, &next)| all | if next == 0 { *byte } else { 0 });
        let fours = numbers.iter().zip(after(1)).zip(after(2)).zip(after(3));
        (padding | fours.fold(0, |all, (((a, b), c), d)| all | a & b & c & d)) < 0x80
    };
    match ty {
        Type::Bool => return numbers.iter().fold(0, |all, byte| all | byte) <= 1,
        _ if ty.wire_type() != WireType::Varint || numbers.len() >= LONG && are_short() => {
            return true;
        }
        _ => {}
    }
    if numbers.len() < LONG {
        let mut rest = Cursor::whole(numbers);
        return core::iter::from_fn(|| (!rest.is_done()).then(|| rest.shortest_varint()))
            .all(|bits| bits.is_some_and(|bits| is_normal(ty, bits)));
    }
    // The widths of many are hard to predict, and this has no branch on them.
    let mut start = 0;
    while start < numbers.len() {
        let (bits, end) = varint::read_wide(numbers, start);
        if !varint::is_shortest(numbers, start, end) || ty.normalize(bits) != bits {
            return false;
        }
        start = end;
    }
    true
}
