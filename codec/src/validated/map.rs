//! The handle on a map, and the walk over its entries by ascending key, each key once.

#[cfg(feature = "alloc")]
use alloc::vec::{self, Vec};

use arrayvec::ArrayVec;

use super::item::{FieldType, Item};
use super::list::{Elements, List};
use super::scan::any_order;
use super::slots::{Slot, Slots, Storage};
use super::source::Source;
use super::table::Field;
use crate::key::{Key, Sortable, sort_entries};
use crate::types::Type;
use crate::wire::{Cursor, Need};

/// The most entries that are decoded once and kept. Nearly every map has no more.
const SMALL: usize = 16;

/// How many entries one pass finds, in a larger map that is not in order.
const WINDOW: usize = 128;

/// The most entries that are sorted window by window, which is quadratic. More go to the heap.
#[cfg(feature = "alloc")]
const MAX_WITHOUT_HEAP: usize = 1024;

/// A map with keys of the type `K` and values of the type `V`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Map<'a, K, V> {
    entries: List<'a, &'static Field>,
    key: K,
    value: V,
}

/// A map of any type, so that one copy of the code for large maps serves all.
type AnyMap<'a> = Map<'a, &'static Field, &'static Field>;

/// One entry, indexed. Only a walk over its map makes one, and it never leaves that map.
#[derive(Clone, Copy, Debug)]
struct Pair {
    rank: u64,
    key: Slot,
    value: Slot,
    entry: Slot,
}

impl Sortable for Pair {
    fn rank(&self) -> u64 {
        self.rank
    }

    fn set_rank(&mut self, rank: u64) {
        self.rank = rank;
    }

    fn arrival(&self) -> u64 {
        self.entry.0
    }
}

impl<'a> List<'a, &'static Field> {
    /// The list as a map, if its elements have just the singular fields 1 and 2.
    #[inline]
    pub fn as_map(self) -> Option<AnyMap<'a>> {
        let [key, value] = self.field().child_table().fields else { return None };
        let is = |field: &Field, number| field.number() == number && field.label.is_singular();
        (is(key, 1) && is(value, 2)).then_some(Map { entries: self, key, value })
    }
}

impl<'a, K: FieldType, V: FieldType> Map<'a, K, V> {
    /// # Safety
    ///
    /// The elements must be messages with just the singular fields 1 and 2, of these types.
    #[inline]
    pub(super) const unsafe fn new(entries: List<'a, &'static Field>, key: K, value: V) -> Self {
        Self { entries, key, value }
    }

    #[cfg(feature = "alloc")]
    pub const fn types(self) -> (K, V) {
        (self.key, self.value)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.entries.is_absent()
    }

    /// The value of the last entry under `key`.
    #[inline]
    pub fn get(self, key: Key<'_>) -> Option<Item<'a, V>> {
        self.in_wire_order()
            .filter(|pair| self.key(pair) == key)
            .last()
            .map(|pair| self.items(pair).1)
    }

    #[inline]
    pub fn entries(self) -> Entries<'a, K, V> {
        Entries { map: self, order: if self.is_empty() { Order::Done } else { Order::Unread } }
    }

    #[inline(always)]
    fn in_wire_order(self) -> impl Iterator<Item = Pair> {
        let mut entries = self.entries.of_messages().elements();
        core::iter::from_fn(
            #[inline(always)]
            move || entries.next_slot().map(|entry| self.pair(entry)),
        )
    }

    /// Indexes an entry that a walk over this map has found.
    #[inline(always)]
    fn pair(self, entry: Slot) -> Pair {
        let buf = self.entries.buf();
        // SAFETY: the entry is the payload of an element, which validation accepted as a message.
        let start = unsafe { Cursor::trusted(buf, entry.span()) };
        let mut cursor = start;
        let mut take = |number, ty: Type| {
            let record =
                cursor.peek().and_then(|head| head.take(ty.wire_type().tag(number), Need::Value).0);
            record.map_or(Slot::ABSENT, |record| Slot::of_record(&record))
        };
        // Writers give a key and then a value, which needs no loop.
        let (mut key, mut value) = (take(1, self.key.ty()), take(2, self.value.ty()));
        if !cursor.is_done() {
            (key, value) = index_entry(start, self.entries.field());
        }
        Pair { rank: Key::of_record(self.key.ty(), buf, key.0, key.span()).rank, key, value, entry }
    }

    #[inline]
    fn key(self, pair: &Pair) -> Key<'a> {
        Key { rank: pair.rank, text: self.items(*pair).0.bytes() }
    }

    #[inline]
    fn items(self, pair: Pair) -> (Item<'a, K>, Item<'a, V>) {
        // The entry anchors a value that is split.
        let parent =
            Source { buf: self.entries.buf(), slot: pair.entry, anchor: pair.entry.span().start };
        // SAFETY: `pair` read these slots from the fields 1 and 2 of an entry of this map, and the
        // map was made only with the types that those were validated as.
        unsafe {
            (Item::new(parent, pair.key, self.key), Item::new(parent, pair.value, self.value))
        }
    }
}

#[cold]
fn index_entry(entry: Cursor<'_, false>, map: &Field) -> (Slot, Slot) {
    let mut slots = Slots::<2>::EMPTY;
    any_order::index(entry, map.child_table(), &mut slots.as_mut());
    (slots.parts().0[0], slots.parts().0[1])
}

/// Leaves the live pairs at the front, by key, and says how many they are.
#[inline(never)]
fn sort(pairs: &mut [Pair], buf: &[u8], key_type: Type) -> usize {
    // Against an empty buffer, the slot of a number reads as no text.
    let buf = if key_type == Type::String { buf } else { &[] };
    sort_entries(pairs, |pair| pair.key.span().of(buf))
}

/// The entries of a [`Map`] that have not been read.
#[derive(Clone, Debug)]
pub(crate) struct Entries<'a, K, V> {
    map: Map<'a, K, V>,
    order: Order<'a>,
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "reading does not allocate")]
enum Order<'a> {
    Done,
    Unread,
    /// All entries, and how many have been given.
    Small(ArrayVec<Pair, SMALL>, usize),
    /// The wire has them in order.
    Ascending(Elements<'a, Type>),
    /// The next few, last first, and the greatest of their keys if any may lie beyond it.
    Window(ArrayVec<Slot, WINDOW>, Option<Key<'a>>),
    #[cfg(feature = "alloc")]
    Heap(vec::IntoIter<Pair>),
}

impl<'a, K: FieldType, V: FieldType> Entries<'a, K, V> {
    /// Whether the map has no entry at all.
    #[inline]
    pub fn is_absent(&self) -> bool {
        self.map.is_empty()
    }

    #[inline(never)]
    fn start(&mut self) {
        self.order = Order::Small(ArrayVec::new(), 0);
        let (map, Order::Small(pairs, _)) = (self.map, &mut self.order) else { return };
        let (mut is_ascending, mut previous) = (true, None);
        for pair in map.in_wire_order() {
            if pairs.try_push(pair).is_err() {
                return self.order = map.entries.as_map().map_or(Order::Done, Order::of_large);
            }
            is_ascending &= previous.replace(pair.rank) < Some(pair.rank);
        }
        if !is_ascending {
            let len = sort(pairs, map.entries.buf(), map.key.ty());
            pairs.truncate(len);
        }
    }
}

impl<'a, K: FieldType, V: FieldType> Iterator for Entries<'a, K, V> {
    type Item = (Item<'a, K>, Item<'a, V>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if let Order::Unread = self.order {
            self.start();
        }
        let pair = match &mut self.order {
            Order::Done => return None,
            Order::Small(pairs, given) => *pairs.get(core::mem::replace(given, *given + 1))?,
            large => large.next(&self.map.entries)?,
        };
        Some(self.map.items(pair))
    }
}

impl<'a> Order<'a> {
    #[inline(never)]
    fn of_large(map: AnyMap<'a>) -> Self {
        let (mut is_ascending, mut previous, mut len) = (true, None, 0);
        map.for_each(&mut |pair| {
            is_ascending &= previous.replace(map.key(&pair)) < Some(map.key(&pair));
            len += 1;
        });
        match len {
            _ if is_ascending => Self::Ascending(map.entries.of_messages().elements()),
            #[cfg(feature = "alloc")]
            _ if len > MAX_WITHOUT_HEAP => {
                let mut pairs = Vec::with_capacity(len);
                map.for_each(&mut |pair| pairs.push(pair));
                let len = sort(&mut pairs, map.entries.buf(), map.key.ty);
                pairs.truncate(len);
                Self::Heap(pairs.into_iter())
            }
            _ => Self::window(map, None),
        }
    }

    /// Finds the least keys that are greater than `after`.
    #[inline(never)]
    fn window(map: AnyMap<'a>, after: Option<Key<'a>>) -> Self {
        let (mut pairs, mut last) = (ArrayVec::<Pair, { 2 * WINDOW }>::new(), None);
        let keep_least = |pairs: &mut ArrayVec<Pair, _>| {
            let len = sort(pairs, map.entries.buf(), map.key.ty);
            pairs.truncate(len.min(WINDOW));
            pairs.get(WINDOW - 1).map(|pair| map.key(pair))
        };
        map.for_each(&mut |pair| {
            let key = Some(map.key(&pair));
            if after < key && (last.is_none() || key <= last) {
                pairs.push(pair);
                if pairs.is_full() {
                    last = keep_least(&mut pairs);
                }
            }
        });
        let last = keep_least(&mut pairs);
        Self::Window(pairs.iter().rev().map(|pair| pair.entry).collect(), last)
    }

    /// The next pair of a large map.
    #[inline(never)]
    fn next(&mut self, entries: &List<'a, &'static Field>) -> Option<Pair> {
        let map = entries.as_map()?;
        loop {
            return match self {
                Self::Ascending(entries) => map.next_pair(entries),
                Self::Window(entries, last) if entries.is_empty() => {
                    *self = Self::window(map, Some((*last)?));
                    continue;
                }
                Self::Window(entries, _) => entries.pop().map(|entry| map.any_pair(entry)),
                #[cfg(feature = "alloc")]
                Self::Heap(pairs) => pairs.next(),
                _ => None,
            };
        }
    }
}

impl<'a> AnyMap<'a> {
    fn for_each(&self, visit: &mut dyn FnMut(Pair)) {
        let mut entries = self.entries.of_messages().elements();
        while let Some(pair) = self.next_pair(&mut entries) {
            visit(pair);
        }
    }

    #[inline(never)]
    fn next_pair(&self, entries: &mut Elements<'a, Type>) -> Option<Pair> {
        entries.next_slot().map(|entry| self.any_pair(entry))
    }

    #[inline(never)]
    fn any_pair(&self, entry: Slot) -> Pair {
        self.pair(entry)
    }
}
