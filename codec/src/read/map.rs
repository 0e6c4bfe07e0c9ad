//! Map fields.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::elements::Run;
use super::order::{Entries, Sorted, WireOrder, is_ascending};
use super::slots::Slot;
use super::view::RawView;
use super::{Key, Kind, Repeated};
use crate::kind::{Entry, MapKey};
use crate::schema::Invariant;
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

#[inline(always)]
fn pair<'a, K: MapKey, V: Kind>(entry: RawView<'a, Entry<K, V>>) -> (K::Value<'a>, V::Value<'a>) {
    (entry.get::<1, K>(), entry.get::<2, V>())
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
        let (map, entries) = (*self, None);
        MapIter { map, entries }
    }

    /// The value under `key`. Linear in the number of entries; never allocates.
    #[inline]
    pub fn get(&self, key: K::Value<'_>) -> Option<V::Value<'a>> {
        let key = K::key(key);
        let found = WireOrder::new(self.run).filter(|&span| self.key_of(span) == key).last()?;
        Some(self.entry(found).get::<2, V>())
    }

    /// Counts the distinct keys, at the cost of [`Self::iter`].
    #[inline]
    pub fn len(&self) -> usize {
        self.entries().count()
    }

    /// Whether there is no entry.
    #[inline]
    pub fn is_empty(&self) -> bool {
        WireOrder::new(self.run).next().is_none()
    }

    #[inline(always)]
    fn entries(&self) -> Entries<'a> {
        Entries::new(self.run, |span| self.key_of(span))
    }

    /// The entry at a span that a walk over `self.run` has given.
    #[inline(always)]
    fn entry(&self, span: Span) -> RawView<'a, Entry<K, V>> {
        let slot = Slot::of(span).whole(WireType::Delimited);
        // SAFETY: this private method is only given such spans, and the run is of these entries.
        unsafe { Entry::read(self.run.parent, slot) }
    }

    #[inline(always)]
    fn key_of(&self, span: Span) -> Key<'a> {
        K::key(self.entry(span).get::<1, K>())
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
pub struct MapIter<'a, K, V> {
    map: Map<'a, K, V>,
    /// Large, so it is not made before it is needed, and `fold` does without.
    entries: Option<Entries<'a>>,
}

impl<'a, K: MapKey, V: Kind> Iterator for MapIter<'a, K, V> {
    type Item = (K::Value<'a>, V::Value<'a>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let map = self.map;
        let span = self.entries.get_or_insert_with(|| map.entries()).next()?;
        Some(pair(map.entry(span)))
    }

    #[inline(always)]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, init: B, mut fold: F) -> B {
        let map = self.map;
        let fold = |folded, span| fold(folded, pair(map.entry(span)));
        match self.entries {
            None if is_ascending(map.run, |span| map.key_of(span)) => {
                WireOrder::new(map.run).fold(init, fold)
            }
            None => Sorted::new(map.run).fold(init, fold),
            Some(entries) => entries.fold(init, fold),
        }
    }
}

impl<K: MapKey, V: Kind> FusedIterator for MapIter<'_, K, V> {}

impl<K, V> Clone for MapIter<'_, K, V> {
    fn clone(&self) -> Self {
        let (map, entries) = (self.map, self.entries.clone());
        Self { map, entries }
    }
}

impl<'a, K: MapKey<Value<'a>: fmt::Debug>, V: Kind<Value<'a>: fmt::Debug>> fmt::Debug
    for MapIter<'a, K, V>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.clone()).finish()
    }
}
