//! Long runs of packed numbers, in blocks over which the compiler can vectorize a caller's loop.

use super::Kind;
use super::elements::Elements;
use super::slots::Slot;
use super::view::Source;
use crate::simd::{self, Best};

/// How many numbers are decoded at a time.
const BLOCK: usize = 128;

/// The number that the wire gives as these bits.
#[inline(always)]
fn number<'a, K: Kind>(bits: u64) -> K::Value<'a> {
    assert!(K::TYPE.is_number());
    // SAFETY: any bits are a valid slot of a number.
    unsafe { K::read(Source::EMPTY, Slot(bits)) }
}

/// Decodes numbers until they or `out` end, and says how many that were.
///
/// # Safety
///
/// Here and in [`fold`], the elements must be of the kind `K`.
#[inline(never)]
pub(super) unsafe fn decode_into<'a, K: Kind>(
    elements: &mut Elements<'a>,
    out: &mut [K::Value<'a>],
) -> usize {
    let mut filled = 0;
    while let Some(room @ [_, ..]) = out.get_mut(filled..)
        && let Some(numbers) = elements.stretch_in_place()
    {
        let (bytes, count) =
            simd::decode_numbers(numbers, const { K::TYPE.wire_type() }, room, number::<K>);
        // SAFETY: those bytes were whole numbers.
        unsafe { elements.advance(bytes) };
        filled += count;
    }
    filled
}

/// Folds over the bytes themselves if all numbers have one width, and otherwise over decoded blocks.
/// This much is compiled for every place that folds, and the rest once for each kind.
#[inline(never)]
pub(super) unsafe fn fold<'a, K: Kind, B>(
    mut elements: Elements<'a>,
    mut folded: B,
    mut fold: impl FnMut(B, K::Value<'a>) -> B,
) -> B {
    if let Some((best, numbers)) = uniform::<K>(&elements) {
        return best.run(move || {
            let values = numbers.chunks_exact(K::TYPE.wire_type().fixed_width().unwrap_or(1));
            values.map(simd::fixed_bits).map(number::<K>).fold(folded, fold)
        });
    }
    let mut block: [_; BLOCK] = core::array::from_fn(|_| number::<K>(0));
    loop {
        // SAFETY: the same contract.
        let count = unsafe { decode_into::<K>(&mut elements, &mut block) };
        folded = block[..count.min(BLOCK)].iter().cloned().fold(folded, &mut fold);
        if count < BLOCK {
            return folded;
        }
    }
}

/// The bytes of all numbers, if they lie together and have one width.
#[inline(never)]
fn uniform<'a, K: Kind>(elements: &Elements<'a>) -> Option<(Best, &'a [u8])> {
    let (best, numbers) = (Best::detect()?, elements.remaining()?);
    let is_uniform =
        elements.width(K::TYPE.wire_type()).is_some() || best.are_single_bytes(numbers);
    is_uniform.then_some((best, numbers))
}
