//! The values of a field that an edit has touched.

use alloc::vec::Vec;
use core::cmp::{Ordering, Reverse};

use super::draft::{Bytes, Run};
use super::piece::{Piece, Store};
use crate::read::Key;
use crate::schema::{Field, Label, Type};
use crate::simd;
use crate::wire::{Record, Span};

/// One value of a field: an element, an entry, a part of a message, or a run of packed numbers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub payload: Piece,
    /// How many bytes before the payload are its tag and length. Zero if it has none yet.
    pub head: u8,
    /// What the message has become since it was opened. `payload` still gives a map entry's key.
    pub draft: Option<u32>,
    /// For a map entry: its key's [`Key::rank`], its age, and whether the key has been removed.
    rank: u64,
    serial: u32,
    pub is_removed: bool,
}

impl Item {
    pub(super) const fn new(payload: Piece, draft: Option<u32>) -> Self {
        Self { payload, head: 0, draft, rank: 0, serial: 0, is_removed: false }
    }

    /// The item of a record that this writer has written, so that its tag is the shortest.
    pub(super) const fn of_number(record: Piece, field: &Field) -> Self {
        let head = field.tag_width();
        Self { head: head as u8, ..Self::new(record.part(Span::new(head, record.len())), None) }
    }

    fn of_record(record: &Record, within: Piece) -> Self {
        let head = (record.payload.start - record.start) as u8;
        Self { head, ..Self::new(within.part(record.payload), None) }
    }
}

/// The values of a field that was touched. Unless it is changed, the draft's runs stand for it.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    /// The field, or the member of its oneof that the items belong to.
    pub field: &'static Field,
    pub items: Vec<Item>,
    pub is_changed: bool,
    /// How many of a map's first entries are known to have ascending keys.
    sorted: usize,
}

#[inline(never)]
fn rank_of(map: &Field, entry: &[u8]) -> u64 {
    Key::of_entry(Key::type_in(map), entry, Span::new(0, entry.len())).rank
}

impl Default for Patch {
    fn default() -> Self {
        Self { field: &Field::PLACEHOLDER, items: Vec::new(), is_changed: false, sorted: 0 }
    }
}

impl Patch {
    pub(super) fn select(&mut self, field: &'static Field) {
        (self.field, self.sorted) = (field, 0);
        self.items.clear();
    }

    /// Whether `field` is set, rather than nothing or another member of its oneof.
    pub(super) fn holds(&self, field: &Field) -> bool {
        self.field.index == field.index && !self.items.is_empty()
    }

    /// Adds the values in those runs that are of this patch's field or oneof.
    #[inline(never)]
    pub(super) fn add_runs(&mut self, runs: &[Run], store: &Store, source: &[u8]) {
        let group = self.field.group;
        for run in runs {
            if let Some(member) = run.field.filter(|member| member.group == group) {
                self.add_records(member, run.records, Bytes { store, source });
            }
        }
    }

    #[inline(always)]
    pub(super) fn add_records(&mut self, field: &'static Field, records: Piece, bytes: Bytes<'_>) {
        for record in bytes.records(records) {
            let item = Item::of_record(&record, records);
            if field.label == Label::Repeated && record.tag != field.value_tag() {
                // Packed numbers in a field that is written unpacked.
                let mut numbers = bytes.records(item.payload);
                while let (start, Ok(_)) = (numbers.pos(), numbers.number(field.ty.wire_type())) {
                    self.add(
                        field,
                        Item::new(item.payload.part(Span::new(start, numbers.pos())), None),
                        bytes,
                    );
                }
            } else {
                self.add(field, item, bytes);
            }
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, field: &'static Field, mut item: Item, bytes: Bytes<'_>) {
        if self.field.index != field.index {
            self.select(field);
        }
        if field.label == Label::Map {
            item.rank = rank_of(field, bytes.of(item.payload));
            item.serial = self.items.len() as u32;
        }
        self.items.push(item);
    }

    /// Takes out the element at `index`, and gives the place among the items where it was. Fails
    /// with the number of elements.
    pub(super) fn cut(&mut self, index: usize, bytes: Bytes<'_>) -> Result<usize, usize> {
        if self.field.label != Label::Packed {
            self.items.get(index).ok_or(self.items.len())?;
            self.items.remove(index);
            return Ok(index);
        }
        let (width, mut before) = (self.field.ty.wire_type().fixed_width(), 0);
        for (place, item) in self.items.iter_mut().enumerate() {
            let numbers = bytes.of(item.payload);
            let (start, skipped) = simd::skip_numbers(numbers, index - before, width);
            before += skipped;
            if start < numbers.len() {
                let end = start + simd::skip_numbers(&numbers[start..], 1, width).0;
                let after = Item::new(item.payload.part(Span::new(end, numbers.len())), None);
                item.payload = item.payload.part(Span::new(0, start));
                self.items.insert(place + 1, after);
                return Ok(place + 1);
            }
        }
        Err(before)
    }

    /// The place among the items of the entry that a map has under `key`.
    pub(super) fn find(&mut self, key: Key<'_>, bytes: Bytes<'_>) -> Option<usize> {
        // New entries wait in a short list, since sorting after each would be quadratic.
        if self.items.len() - self.sorted > 16 + 8 * self.sorted.isqrt() {
            self.sort(bytes);
        }
        let ty = Key::type_in(self.field);
        let compare = |item: &Item| {
            item.rank.cmp(&key.rank).then_with(|| bytes.key(ty, item.payload).cmp(&key))
        };
        let (sorted, recent) = self.items.split_at(self.sorted);
        let recent = recent.iter().rposition(|item| compare(item).is_eq());
        let found = recent
            .map(|place| self.sorted + place)
            .or_else(|| sorted.binary_search_by(compare).ok());
        found.filter(|&place| !self.items[place].is_removed)
    }

    /// Leaves a map's live entries, by key.
    pub(super) fn sort(&mut self, bytes: Bytes<'_>) {
        /// The most entries for which a look at tied keys costs less than ranking all twice.
        const FEW: usize = 64;
        let ty = Key::type_in(self.field);
        let key = |item: &Item| bytes.key(ty, item.payload);
        let has_many_names = ty == Type::String && self.items.len() - self.sorted > FEW;
        let shared =
            if has_many_names { Key::common_prefix(self.items.iter().map(key)) } else { 0 };
        let rank_without = |items: &mut [Item], prefix| {
            if shared > 0 {
                items.iter_mut().for_each(|item| item.rank = key(item).without(prefix).rank);
            }
        };
        rank_without(&mut self.items, shared);
        let by_key = |a: &Item, b: &Item| match a.rank.cmp(&b.rank) {
            Ordering::Equal if ty == Type::String => key(a).cmp(&key(b)),
            order => order,
        };
        self.items
            .sort_unstable_by(|a, b| by_key(a, b).then(Reverse(a.serial).cmp(&Reverse(b.serial))));
        self.items.dedup_by(|a, b| by_key(a, b).is_eq());
        self.items.retain_mut(|item| {
            item.serial = 0;
            !item.is_removed
        });
        rank_without(&mut self.items, 0);
        self.sorted = self.items.len();
    }
}
