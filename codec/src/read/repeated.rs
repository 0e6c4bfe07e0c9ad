//! Repeated fields.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::Kind;
use super::elements::{Elements, Run};
use super::slots::Slot;
use super::view::Source;
use crate::kind::{FixedWidth, Number};
use crate::schema::Invariant;
use crate::simd;
use crate::wire::WireType;

/// The elements of a repeated field, decoded as they are asked for.
///
/// ```
/// # xlawire_codec::message! { pub struct Mesh = "acme.Mesh" { 1 extents: repeated int32, } }
/// let extents = Mesh::parse(b"\x0a\x03\x04\x04\x02")?.extents();
/// assert_eq!(extents.iter().product::<i32>(), 32);
/// assert_eq!((extents.len(), extents.get(2)), (3, Some(2)));
///
/// let mut decoded = [0; 4];
/// assert_eq!(extents.decode_into(&mut decoded), 3);
/// assert_eq!(decoded, [4, 4, 2, 0]);
/// # Ok::<(), xlawire_codec::Error>(())
/// ```
pub struct Repeated<'a, K> {
    pub(super) run: Run<'a>,
    kind: Invariant<K>,
}

impl<'a, K: Kind> Repeated<'a, K> {
    /// # Safety
    ///
    /// The field must be a repeated one of the kind `K`.
    #[inline(always)]
    pub(super) const unsafe fn new(run: Run<'a>) -> Self {
        let kind = PhantomData;
        Self { run, kind }
    }

    /// The elements in order. Methods that consume the iterator, such as `fold`, `sum` and
    /// `for_each`, decode long runs of numbers with SIMD.
    #[inline(always)]
    pub fn iter(&self) -> RepeatedIter<'a, K> {
        let (elements, kind) = (self.run.elements(), PhantomData);
        RepeatedIter { elements, kind }
    }

    /// Counts the elements. Constant time for fixed-width numbers, and otherwise linear.
    #[inline]
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    /// Whether there is no element.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.run.elements().stretch().is_none()
    }

    /// The element at `index`. Constant time for fixed-width numbers, and otherwise linear.
    #[inline]
    pub fn get(&self, index: usize) -> Option<K::Value<'a>> {
        self.iter().nth(index)
    }
}

impl<'a, K: Number> Repeated<'a, K> {
    /// Decodes as many of the first elements as `out` has room for, and says how many that were.
    #[inline]
    pub fn decode_into(&self, out: &mut [K::Value<'a>]) -> usize {
        self.iter().decode_into(out)
    }
}

impl<'a, K: FixedWidth> Repeated<'a, K> {
    /// The elements as little-endian bytes, at any alignment. `None` if the input gave them in
    /// several records or unpacked, which XLA never does.
    #[inline]
    pub fn as_bytes(&self) -> Option<&'a [u8]> {
        let slot = self.run.slot;
        (!slot.is_scattered()).then(|| slot.span().of(self.run.parent.buf))
    }
}

impl<K> Clone for Repeated<'_, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Repeated<'_, K> {}

impl<'a, K: Kind<Value<'a>: fmt::Debug>> fmt::Debug for Repeated<'a, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self).finish()
    }
}

impl<'a, K: Kind<Value<'a>: PartialEq>> PartialEq for Repeated<'a, K> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl<'a, K: Kind> IntoIterator for Repeated<'a, K> {
    type Item = K::Value<'a>;
    type IntoIter = RepeatedIter<'a, K>;

    #[inline(always)]
    fn into_iter(self) -> RepeatedIter<'a, K> {
        self.iter()
    }
}

impl<'a, K: Kind> IntoIterator for &Repeated<'a, K> {
    type Item = K::Value<'a>;
    type IntoIter = RepeatedIter<'a, K>;

    #[inline(always)]
    fn into_iter(self) -> RepeatedIter<'a, K> {
        self.iter()
    }
}

/// An iterator over a [`Repeated`].
pub struct RepeatedIter<'a, K> {
    /// Of a field of the kind `K`, which every `unsafe` block below relies on.
    elements: Elements<'a>,
    kind: Invariant<K>,
}

/// The fewest bytes of packed numbers that repay decoding them in blocks.
const LONG_RUN: usize = 48;

impl<'a, K: Kind> RepeatedIter<'a, K> {
    const WIRE_TYPE: WireType = K::TYPE.wire_type();

    #[inline(always)]
    fn next_slot(&mut self) -> Option<Slot> {
        // SAFETY: the elements are of the kind `K`.
        unsafe { self.elements.next(Self::WIRE_TYPE) }
    }

    /// # Safety
    ///
    /// `slot` must come from [`Self::next_slot`].
    #[inline(always)]
    unsafe fn read(&self, slot: Slot) -> K::Value<'a> {
        let parent = Source { buf: self.elements.buf(), ..Source::EMPTY };
        // SAFETY: an element is a `K`, in one piece, so of its parent only the buffer matters.
        unsafe { K::read(parent, slot.whole(Self::WIRE_TYPE)) }
    }

    #[inline(always)]
    fn number(bits: u64) -> K::Value<'a> {
        assert!(K::TYPE.is_number());
        // SAFETY: any bits are a valid slot of a number.
        unsafe { K::read(Source::EMPTY, Slot(bits)) }
    }

    #[inline(never)]
    fn decode(numbers: &[u8], out: &mut [K::Value<'a>]) -> (usize, usize) {
        simd::decode_numbers(numbers, Self::WIRE_TYPE, out, Self::number)
    }

    fn decode_into(&mut self, out: &mut [K::Value<'a>]) -> usize {
        let mut filled = 0;
        while filled < out.len()
            && let Some(numbers) = self.elements.stretch()
        {
            let (bytes, count) = Self::decode(numbers, &mut out[filled..]);
            // SAFETY: those bytes were whole numbers.
            unsafe { self.elements.advance(bytes) };
            filled += count;
        }
        filled
    }

    /// Folds numbers in loops that the compiler can vectorize: over the bytes themselves if all
    /// numbers have one width, and otherwise over a block that is decoded first.
    #[inline(never)]
    fn fold_blocks<B>(mut self, mut folded: B, mut fold: impl FnMut(B, K::Value<'a>) -> B) -> B {
        while let Some(numbers) = self.elements.stretch() {
            if const { Self::WIRE_TYPE.fixed_width().is_some() } || simd::are_single_bytes(numbers)
            {
                folded = simd::widest(|| {
                    let values = numbers.chunks_exact(Self::WIRE_TYPE.fixed_width().unwrap_or(1));
                    values.map(simd::fixed_bits).map(Self::number).fold(folded, &mut fold)
                });
            } else {
                let mut block: [_; 128] = core::array::from_fn(|_| Self::number(0));
                let mut rest = numbers;
                while !rest.is_empty() {
                    let (decoded, count) = Self::decode(rest, &mut block);
                    folded = block[..count].iter().cloned().fold(folded, &mut fold);
                    rest = &rest[decoded..];
                }
            }
            // SAFETY: a stretch is whole numbers.
            unsafe { self.elements.advance(numbers.len()) };
        }
        folded
    }
}

impl<'a, K: Kind> Iterator for RepeatedIter<'a, K> {
    type Item = K::Value<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<K::Value<'a>> {
        let slot = self.next_slot()?;
        // SAFETY: the slot is that of an element.
        Some(unsafe { self.read(slot) })
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        match (self.elements.remaining_bytes(), Self::WIRE_TYPE.fixed_width()) {
            (Some(bytes), Some(width)) => (bytes / width, Some(bytes / width)),
            (Some(bytes), None) if K::TYPE.is_number() => (bytes.div_ceil(10), Some(bytes)),
            (bytes, _) => (0, bytes),
        }
    }

    #[inline]
    fn count(self) -> usize {
        // SAFETY: the elements are of the kind `K`.
        unsafe { self.elements.count(Self::WIRE_TYPE) }
    }

    #[inline]
    fn nth(&mut self, index: usize) -> Option<K::Value<'a>> {
        // SAFETY: the elements are of the kind `K`.
        unsafe { self.elements.skip(index, Self::WIRE_TYPE)? };
        self.next()
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, K::Value<'a>) -> B>(mut self, mut folded: B, mut fold: F) -> B {
        if self.elements.is_absent() {
            return folded;
        }
        let is_long = self.elements.remaining_bytes().is_none_or(|bytes| bytes >= LONG_RUN);
        if const { K::TYPE.is_number() } && is_long {
            return self.fold_blocks(folded, fold);
        }
        // Not through `next`, since a view would be copied out of its `Option`.
        while let Some(slot) = self.next_slot() {
            // SAFETY: the slot is that of an element.
            folded = fold(folded, unsafe { self.read(slot) });
        }
        folded
    }
}

impl<K: Kind> FusedIterator for RepeatedIter<'_, K> {}

impl<K> Clone for RepeatedIter<'_, K> {
    fn clone(&self) -> Self {
        let (elements, kind) = (self.elements.clone(), PhantomData);
        Self { elements, kind }
    }
}

impl<'a, K: Kind<Value<'a>: fmt::Debug>> fmt::Debug for RepeatedIter<'a, K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
