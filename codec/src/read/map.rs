//! Map fields.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::elements::Run;
use super::order::{Entries, MapField};
use super::slots::Slot;
use super::{Kind, Repeated};
use crate::kind::{Entry, MapKey};
use crate::schema::{Invariant, Type};
use crate::wire::{Span, WireType};

/// The entries of a map field. Where the input repeats a key, its last entry counts.
///
/// ```
/// # xlawire_codec::message! { pub struct Stock = "acme.Stock" { 1 counts: map<string, int32>, } }
/// let input = b"\x0a\x05\x0a\x01b\x10\x01\x0a\x05\x0a\x01a\x10\x02\x0a\x05\x0a\x01b\x10\x03";
/// let counts = Stock::parse(input)?.counts();
/// assert_eq!(counts.get("b"), Some(3));
/// assert!(counts.iter().eq([("a", 2), ("b", 3)]));
/// # Ok::<(), xlawire_codec::Error>(())
/// ```
pub struct Map<'a, K, V> {
    /// A repeated field of `Entry<K, V>`.
    run: Run<'a>,
    kinds: Invariant<(K, V)>,
}

impl<'a, K: MapKey, V: Kind> Map<'a, K, V> {
    #[inline(always)]
    pub(super) const fn new(entries: Repeated<'a, Entry<K, V>>) -> Self {
        let (run, kinds) = (entries.run, PhantomData);
        Self { run, kinds }
    }

    /// The pairs by ascending key, each key once.
    ///
    /// A map that the input gives in that order is streamed. Any other is sorted: on the stack up to
    /// 1,024 entries, and above that on the heap, which is the one case in which reading allocates.
    /// Without the `alloc` feature, such a map takes one pass for every 128 keys instead.
    #[inline(always)]
    pub fn iter(&self) -> MapIter<'a, K, V> {
        MapIter(Entries::new(*self))
    }

    /// The value under `key`. Linear in the number of entries; never allocates.
    #[inline]
    pub fn get(&self, key: K::Value<'_>) -> Option<V::Value<'a>> {
        let pair = self.find(K::key(key))?;
        // SAFETY: the pair is of this map, whose values are of the kind `V`.
        Some(unsafe { V::read(pair.parent(self.run.parent.buf), pair.value) })
    }

    /// Counts the distinct keys, at the cost of [`Self::iter`].
    #[inline]
    pub fn len(&self) -> usize {
        Entries::new(*self).count()
    }

    /// Whether there is no entry.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.run.slot == Slot::ABSENT
    }
}

impl<'a, K: MapKey, V: Kind> MapField<'a> for Map<'a, K, V> {
    #[inline(always)]
    fn run(self) -> Run<'a> {
        self.run
    }

    #[inline(always)]
    fn key_type(self) -> Type {
        K::TYPE
    }

    #[inline(always)]
    unsafe fn index(self, entry: Span) -> [Slot; 2] {
        let slot = Slot::of(entry).whole(WireType::Delimited);
        // SAFETY: the caller gives an element of the run, which is of these entries.
        unsafe { Entry::<K, V>::read(self.run.parent, slot) }.slots.values
    }
}

impl<K, V> Clone for Map<'_, K, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K, V> Copy for Map<'_, K, V> {}

impl<'a, K: MapKey<Value<'a>: fmt::Debug>, V: Kind<Value<'a>: fmt::Debug>> fmt::Debug
    for Map<'a, K, V>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self).finish()
    }
}

impl<'a, K: MapKey<Value<'a>: PartialEq>, V: Kind<Value<'a>: PartialEq>> PartialEq
    for Map<'a, K, V>
{
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other)
    }
}

impl<'a, K: MapKey, V: Kind> IntoIterator for Map<'a, K, V> {
    type Item = (K::Value<'a>, V::Value<'a>);
    type IntoIter = MapIter<'a, K, V>;

    #[inline(always)]
    fn into_iter(self) -> MapIter<'a, K, V> {
        self.iter()
    }
}

impl<'a, K: MapKey, V: Kind> IntoIterator for &Map<'a, K, V> {
    type Item = (K::Value<'a>, V::Value<'a>);
    type IntoIter = MapIter<'a, K, V>;

    #[inline(always)]
    fn into_iter(self) -> MapIter<'a, K, V> {
        self.iter()
    }
}

/// An iterator over a [`Map`].
pub struct MapIter<'a, K, V>(Entries<'a, Map<'a, K, V>>);

impl<'a, K: MapKey, V: Kind> Iterator for MapIter<'a, K, V> {
    type Item = (K::Value<'a>, V::Value<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let pair = self.0.next()?;
        let parent = pair.parent(self.0.field().run.parent.buf);
        // SAFETY: the pair is of this map, and so of these kinds.
        Some(unsafe { (K::read(parent, pair.key), V::read_in_map(parent, pair.value)) })
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut folded: B, mut fold: F) -> B {
        // Tested first, so that an absent map costs no iterator.
        if !self.0.field().is_empty() {
            for pair in self.by_ref() {
                folded = fold(folded, pair);
            }
        }
        folded
    }
}

impl<K: MapKey, V: Kind> FusedIterator for MapIter<'_, K, V> {}

impl<K, V> Clone for MapIter<'_, K, V> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<'a, K: MapKey<Value<'a>: fmt::Debug>, V: Kind<Value<'a>: fmt::Debug>> fmt::Debug
    for MapIter<'a, K, V>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.clone()).finish()
    }
}
