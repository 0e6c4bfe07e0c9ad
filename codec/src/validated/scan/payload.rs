//! What the recursive scans ask of a payload.

use crate::simd::{self, Widths};
use crate::validated::slots::Slot;
use crate::validated::table::{Field, Op};
use crate::wire::{Record, Span, varint};

/// The slot of a payload of `field`, whose `op` this is, if it is valid where `depth` more levels may
/// open.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn validate(
    buf: &[u8],
    record: &Record,
    (field, op): (&Field, Op),
    depth: usize,
    is_utf8: impl FnOnce(&[u8], Span) -> bool,
) -> Option<Slot> {
    let (payload, slot) = (record.payload, Slot::of(record.payload));
    let is_valid = match op {
        Op::Number | Op::Bytes | Op::RepeatedBytes => true,
        Op::String | Op::RepeatedString => {
            simd::is_short_ascii(buf, payload) || is_utf8(buf, payload)
        }
        Op::Message | Op::RepeatedMessage => {
            depth > 0 && (payload.len() == 0 || (field.child?.check)(buf, payload, depth - 1))
        }
        Op::PackedVarints if !record.ends_with_varint => false,
        Op::PackedVarints if payload.len() <= varint::MAX_WIDTH => true,
        Op::PackedVarints => {
            core::hint::cold_path();
            match simd::measure(buf, payload) {
                Widths::Single => return Some(Slot(slot.0 | Slot::SINGLE_BYTES)),
                widths => widths == Widths::Mixed,
            }
        }
        Op::Packed32 => payload.len().is_multiple_of(4),
        Op::Packed64 => payload.len().is_multiple_of(8),
    };
    is_valid.then_some(slot)
}
