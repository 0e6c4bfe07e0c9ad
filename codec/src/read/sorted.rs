//! The entries of a map that is not small, by ascending key. One copy serves maps of every type.

#[cfg(feature = "alloc")]
use alloc::vec::{self, Vec};
#[cfg(feature = "alloc")]
use core::cmp::Reverse;

use arrayvec::ArrayVec;

use super::elements::Run;
use super::key::Key;
use super::order::WireOrder;
use super::slots::Slot;
use crate::wire::Span;

/// How many entries one pass over the map finds.
const WINDOW: usize = 128;

/// The most entries that are sorted window by window. More are sorted on the heap.
#[cfg(feature = "alloc")]
const MAX_WITHOUT_HEAP: usize = 1024;

/// Gives the key of an entry.
pub(super) type KeyOf<'f, 'a> = &'f dyn Fn(Span) -> Key<'a>;

/// The live entries of a map.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "reading does not allocate")]
pub(super) enum Sorted<'a> {
    /// The wire has them in order.
    Ascending(WireOrder<'a>),
    /// The next few, last first, and the greatest of their keys if any may lie beyond it.
    Window(ArrayVec<Slot, WINDOW>, Option<Key<'a>>),
    /// All that remain. A slot has its end in the upper half, so the later entry has the greater one.
    #[cfg(feature = "alloc")]
    All(vec::IntoIter<(Key<'a>, Reverse<u64>)>),
}

impl<'a> Sorted<'a> {
    #[inline(never)]
    pub(super) fn new(map: Run<'a>, key_of: KeyOf<'_, 'a>) -> Self {
        let (mut is_ascending, mut previous, mut len) = (true, None, 0);
        for_each(map, key_of, |key, _| {
            is_ascending &= previous.replace(key) < Some(key);
            len += 1;
        });
        match len {
            _ if is_ascending => Self::Ascending(WireOrder::new(map)),
            #[cfg(feature = "alloc")]
            _ if len > MAX_WITHOUT_HEAP => Self::all(map, key_of, len),
            _ => Self::window(map, key_of, None),
        }
    }

    #[cfg(feature = "alloc")]
    fn all(map: Run<'a>, key_of: KeyOf<'_, 'a>, len: usize) -> Self {
        let mut entries = Vec::with_capacity(len);
        for_each(map, key_of, |key, entry| entries.push((key, Reverse(entry.0))));
        let shared = Key::common_prefix(entries.iter().map(|&(key, _)| key));
        if shared > 0 {
            entries.iter_mut().for_each(|(key, _)| *key = key.without(shared));
        }
        entries.sort_unstable();
        entries.dedup_by_key(|&mut (key, _)| key);
        Self::All(entries.into_iter())
    }

    /// Finds the least keys that are greater than `after`.
    #[inline(never)]
    fn window(map: Run<'a>, key_of: KeyOf<'_, 'a>, after: Option<Key<'a>>) -> Self {
        let mut keys = ArrayVec::<Key<'a>, { WINDOW + 1 }>::new();
        let mut entries = ArrayVec::<Slot, { WINDOW + 1 }>::new();
        for_each(map, key_of, |key, entry| {
            if Some(key) <= after || keys.get(WINDOW - 1).is_some_and(|&last| key > last) {
                return;
            }
            match keys.binary_search(&key) {
                Ok(place) => entries[place] = entry,
                Err(place) => {
                    keys.insert(place, key);
                    entries.insert(place, entry);
                    keys.truncate(WINDOW);
                    entries.truncate(WINDOW);
                }
            }
        });
        Self::Window(entries.into_iter().rev().collect(), keys.get(WINDOW - 1).copied())
    }

    /// The arguments are those of [`Self::new`].
    #[inline(never)]
    pub(super) fn next(&mut self, map: &Run<'a>, key_of: KeyOf<'_, 'a>) -> Option<Span> {
        loop {
            match self {
                Self::Ascending(entries) => return next_entry(entries),
                Self::Window(entries, last) => match entries.pop() {
                    Some(entry) => return Some(entry.span()),
                    None => *self = Self::window(*map, key_of, Some((*last)?)),
                },
                #[cfg(feature = "alloc")]
                Self::All(entries) => return entries.next().map(|(_, slot)| Slot(slot.0).span()),
            }
        }
    }
}

#[inline(always)]
fn for_each<'a>(map: Run<'a>, key_of: KeyOf<'_, 'a>, mut visit: impl FnMut(Key<'a>, Slot)) {
    let mut entries = WireOrder::new(map);
    while let Some(entry) = next_entry(&mut entries) {
        visit(key_of(entry), Slot::of(entry));
    }
}

#[inline(never)]
fn next_entry(entries: &mut WireOrder<'_>) -> Option<Span> {
    entries.next()
}
