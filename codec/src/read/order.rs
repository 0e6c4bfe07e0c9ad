//! The entries of a map by ascending key, each key once.
//!
//! Most maps are small. A small one is sorted as it is read, and [`Sorted`] takes any
//! other.

use arrayvec::ArrayVec;

use super::elements::{Elements, Run};
use super::key::Key;
use super::slots::Slot;
use super::sorted::Sorted;
use super::view::Source;
use crate::schema::Type;
use crate::wire::{Span, WireType};

/// How many entries are decoded at a time, and so the most that a small map has.
const BATCH: usize = 16;

/// The entries of a map as the wire has them.
#[derive(Clone, Debug)]
pub(super) struct WireOrder<'a>(Elements<'a>);

impl<'a> WireOrder<'a> {
    #[inline(always)]
    pub(super) fn new(map: Run<'a>) -> Self {
        assert!(map.field.ty == Type::Message);
        Self(map.elements())
    }
}

impl Iterator for WireOrder<'_> {
    type Item = Span;

    #[inline(always)]
    fn next(&mut self) -> Option<Span> {
        // SAFETY: `new` checked that the elements are messages.
        unsafe { self.0.next(WireType::Delimited) }.map(Slot::span)
    }
}

/// One entry, indexed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pair {
    pub key: Slot,
    pub value: Slot,
    /// Where the entry starts, which anchors a value that is split.
    start: usize,
    rank: u64,
}

impl Pair {
    /// The parent of the key and of the value.
    #[inline(always)]
    pub(super) const fn parent<'a>(&self, buf: &'a [u8]) -> Source<'a> {
        Source::whole(buf, Span::new(self.start, self.start))
    }
}

/// A map field, typed or dynamic.
pub(super) trait MapField<'a>: Copy {
    fn run(self) -> Run<'a>;

    fn key_type(self) -> Type;

    /// The slots of the key and of the value.
    ///
    /// # Safety
    ///
    /// `entry` must be one of this map's.
    unsafe fn index(self, entry: Span) -> [Slot; 2];

    /// The last entry under `key`.
    #[inline]
    fn find(self, key: Key<'_>) -> Option<Pair> {
        let pairs = WireOrder::new(self.run()).map(|entry| pair(self, entry));
        pairs.filter(|pair| key_of(self, pair) == key).last()
    }
}

/// Private, and only given what a walk over `map` has found.
#[inline(always)]
fn pair<'a>(map: impl MapField<'a>, entry: Span) -> Pair {
    // SAFETY: as just said.
    let [key, value] = unsafe { map.index(entry) };
    let rank = Key::of_record(map.key_type(), map.run().parent.buf, key.0, key.span()).rank;
    Pair { key, value, start: entry.start, rank }
}

#[inline(always)]
fn key_of<'a>(map: impl MapField<'a>, pair: &Pair) -> Key<'a> {
    let text = if map.key_type() == Type::String { pair.key.span() } else { Span::default() };
    Key { rank: pair.rank, text: text.of(map.run().parent.buf) }
}

/// The live entries of a map, by key.
#[derive(Clone, Debug)]
pub(super) struct Entries<'a, F> {
    map: F,
    batch: ArrayVec<Pair, BATCH>,
    /// How many of the batch have been given.
    given: usize,
    rest: Rest<'a>,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "reading does not allocate")]
enum Rest<'a> {
    None,
    All,
    Sorted(Sorted<'a>),
}

impl<'a, F: MapField<'a>> Entries<'a, F> {
    #[inline(always)]
    pub(super) fn new(map: F) -> Self {
        let rest = if map.run().slot == Slot::ABSENT { Rest::None } else { Rest::All };
        Self { map, batch: ArrayVec::new(), given: 0, rest }
    }

    #[inline(always)]
    pub(super) const fn field(&self) -> F {
        self.map
    }

    #[inline(never)]
    fn refill(&mut self) {
        self.batch.clear();
        self.given = 0;
        if matches!(self.rest, Rest::All) && self.take_small() {
            self.rest = Rest::None;
        } else {
            self.take_large();
        }
    }

    /// Sorts the whole map into the batch, if it fits and lies together.
    #[inline(always)]
    fn take_small(&mut self) -> bool {
        let (map, batch) = (self.map, &mut self.batch);
        if map.run().slot.is_scattered() {
            return false;
        }
        for (seen, entry) in WireOrder::new(map.run()).enumerate() {
            if seen == BATCH {
                return false;
            }
            let new = pair(map, entry);
            let precedes = |old: &Pair| {
                old.rank < new.rank || old.rank == new.rank && key_of(map, old) < key_of(map, &new)
            };
            let mut place = batch.len();
            batch.push(new);
            while place > 0 && !precedes(&batch[place - 1]) {
                batch[place] = batch[place - 1];
                place -= 1;
            }
            batch[place] = new;
            if batch.get(place + 1).is_some_and(|old| key_of(map, old) == key_of(map, &new)) {
                batch.remove(place + 1);
            }
        }
        true
    }

    #[inline(never)]
    fn take_large(&mut self) {
        #[inline(never)]
        fn index<'a>(map: &impl MapField<'a>, entry: Span) -> Pair {
            pair(*map, entry)
        }
        let (map, run) = (&self.map, self.map.run());
        let key_of = |entry| key_of(*map, &index(map, entry));
        if let Rest::All = self.rest {
            self.rest = Rest::Sorted(Sorted::new(run, &key_of));
            self.batch.clear();
        }
        while let Rest::Sorted(entries) = &mut self.rest
            && !self.batch.is_full()
        {
            match entries.next(&run, &key_of) {
                Some(entry) => self.batch.push(index(map, entry)),
                None => self.rest = Rest::None,
            }
        }
    }
}

impl<'a, F: MapField<'a>> Iterator for Entries<'a, F> {
    type Item = Pair;

    #[inline(always)]
    fn next(&mut self) -> Option<Pair> {
        if self.given >= self.batch.len() {
            if let Rest::None = self.rest {
                return None;
            }
            self.refill();
        }
        let pair = *self.batch.get(self.given)?;
        self.given += 1;
        Some(pair)
    }
}
