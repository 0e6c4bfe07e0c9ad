//! The entries of a map that is neither small nor in order.

use core::cmp::Reverse;

use arrayvec::ArrayVec;

use super::elements::Run;
use super::key::Key;
use super::order::WireOrder;
use super::slots::Slot;
use crate::wire::Span;

/// How many entries one pass over the map finds.
const WINDOW: usize = 128;

/// The most entries that are sorted window by window. More are sorted at once, on the heap.
#[cfg(feature = "alloc")]
const MAX_WITHOUT_HEAP: usize = 1024;

/// An entry, ordered by key, and the latest first among those of one key.
type Candidate<'a> = (Key<'a>, Reverse<u64>);

/// The live entries of a map that the wire does not give in order.
#[derive(Clone, Debug)]
pub(super) struct Sorted<'a> {
    map: Run<'a>,
    /// The entries to come, last first.
    window: ArrayVec<Slot, WINDOW>,
    #[cfg(feature = "alloc")]
    all: alloc::vec::Vec<Candidate<'a>>,
    /// The greatest key that a window has held.
    after: Option<Key<'a>>,
    /// Whether no key lies beyond it.
    is_last: bool,
}

impl<'a> Sorted<'a> {
    #[inline]
    pub(super) fn new(map: Run<'a>) -> Self {
        Self {
            map,
            window: ArrayVec::new(),
            #[cfg(feature = "alloc")]
            all: alloc::vec::Vec::new(),
            after: None,
            is_last: false,
        }
    }

    fn candidates(&self) -> impl Iterator<Item = Candidate<'a>> + use<'a> {
        let (buf, key_type) = (self.map.parent.buf, Key::type_in(self.map.field));
        // A slot has its end in the upper half, so the later entry has the greater one.
        let candidate =
            move |entry| (Key::of_entry(key_type, buf, entry), Reverse(Slot::of(entry).0));
        WireOrder::new(self.map).map(candidate)
    }

    /// Finds the least keys that are still to come.
    #[inline(never)]
    fn refill(&mut self) {
        #[cfg(feature = "alloc")]
        if self.after.is_none() && WireOrder::new(self.map).nth(MAX_WITHOUT_HEAP).is_some() {
            return self.sort_all();
        }
        let mut least = ArrayVec::<Candidate<'a>, { 2 * WINDOW }>::new();
        // Once a full window is known, no greater key can belong to it.
        let mut cutoff = None;
        for candidate @ (key, _) in self.candidates() {
            if self.after.is_some_and(|after| key <= after)
                || cutoff.is_some_and(|cutoff| key > cutoff)
            {
                continue;
            }
            if least.is_full() {
                cutoff = keep_window(&mut least).or(cutoff);
            }
            least.push(candidate);
        }
        self.after = keep_window(&mut least);
        self.is_last = self.after.is_none();
        self.window.extend(least.iter().rev().map(|&(_, Reverse(slot))| Slot(slot)));
    }

    #[cfg(feature = "alloc")]
    fn sort_all(&mut self) {
        self.all = self.candidates().collect();
        self.all.sort_unstable();
        self.all.dedup_by_key(|&mut (key, _)| key);
        self.all.reverse();
        self.is_last = true;
    }
}

/// Keeps the latest entry of each of the least keys. Gives the last key, if they fill a window.
fn keep_window<'a>(least: &mut ArrayVec<Candidate<'a>, { 2 * WINDOW }>) -> Option<Key<'a>> {
    least.sort_unstable();
    let mut previous = None;
    least.retain(|&mut (key, _)| previous.replace(key) != Some(key));
    least.truncate(WINDOW);
    least.get(WINDOW - 1).map(|&(key, _)| key)
}

impl Iterator for Sorted<'_> {
    type Item = Span;

    #[inline(never)]
    fn next(&mut self) -> Option<Span> {
        if self.window.is_empty() && !self.is_last {
            self.refill();
        }
        #[cfg(feature = "alloc")]
        if let Some((_, Reverse(slot))) = self.all.pop() {
            return Some(Slot(slot).span());
        }
        self.window.pop().map(Slot::span)
    }
}
