//! Repeated fields.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::elements::{Elements, Run};
use super::slots::Slot;
use super::view::Source;
use super::{Kind, blocks};
use crate::hint::seldom;
use crate::kind::{FixedWidth, Number};
use crate::schema::Invariant;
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

    /// Counts the elements, at the cost of [`Self::get`].
    #[inline]
    pub fn len(&self) -> usize {
        self.iter().count()
    }

    /// Whether there is no element.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.run.elements().stretch().is_none()
    }

    /// The element at `index`. Constant time for fixed-width numbers, and for a long run of
    /// numbers below 128 in the message that was parsed, such as a topology's coordinates. Otherwise
    /// linear.
    #[inline]
    pub fn get(&self, index: usize) -> Option<K::Value<'a>> {
        self.iter().nth(index)
    }
}

impl<'a, K: Number> Repeated<'a, K> {
    /// Decodes as many of the first elements as `out` has room for, and says how many that were.
    #[inline]
    pub fn decode_into(&self, out: &mut [K::Value<'a>]) -> usize {
        // SAFETY: the elements are of the kind `K`.
        unsafe { blocks::decode_into::<K>(&mut self.run.elements(), out) }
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

/// The size of a view above which copying it costs more than a call.
const LARGE_VIEW: usize = 512;

impl<'a, K: Kind> RepeatedIter<'a, K> {
    const WIRE_TYPE: WireType = K::TYPE.wire_type();

    /// # Safety
    ///
    /// `slot` must be that of an element in `buf`.
    #[inline(always)]
    unsafe fn read(buf: &'a [u8], slot: Slot) -> K::Value<'a> {
        // SAFETY: an element is a `K`, in one piece, so of its parent only the buffer matters.
        unsafe { K::read(Source { buf, ..Source::EMPTY }, slot.whole(Self::WIRE_TYPE)) }
    }

    /// One step of a fold. Within a loop, the optimizer would make the view elsewhere and copy it.
    ///
    /// # Safety
    ///
    /// As for [`Self::read`].
    #[inline(never)]
    unsafe fn fold_outlined<B>(
        buf: &'a [u8],
        slot: Slot,
        folded: B,
        fold: &mut impl FnMut(B, K::Value<'a>) -> B,
    ) -> B {
        // SAFETY: the same contract.
        fold(folded, unsafe { Self::read(buf, slot) })
    }
}

impl<'a, K: Kind> Iterator for RepeatedIter<'a, K> {
    type Item = K::Value<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<K::Value<'a>> {
        // SAFETY: the elements are of the kind `K`, and the slot is that of one.
        unsafe {
            let slot = self.elements.next(Self::WIRE_TYPE)?;
            Some(Self::read(self.elements.buf(), slot))
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        match (self.elements.remaining_bytes(), self.elements.width(Self::WIRE_TYPE)) {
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
        // SAFETY: the elements are of the kind `K`, and each slot is that of one.
        unsafe {
            if const { K::TYPE.is_number() } && seldom(is_long) {
                return blocks::fold::<K, B>(self.elements, folded, fold);
            }
            // Not through `Iterator::next`, since a view would be copied out of its `Option`.
            while let Some(slot) = self.elements.next(Self::WIRE_TYPE) {
                let buf = self.elements.buf();
                folded = match size_of::<K::Value<'a>>() > LARGE_VIEW {
                    true => Self::fold_outlined(buf, slot, folded, &mut fold),
                    false => fold(folded, Self::read(buf, slot)),
                };
            }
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
