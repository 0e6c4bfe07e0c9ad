//! A message as the records that it had, and a patch for each field that was touched.

use alloc::vec::Vec;
use core::cmp::{Ordering, Reverse};

use super::piece::{Piece, Pool, Store};
use crate::read::Key;
use crate::schema::{Field, Label, Table, Type};
use crate::simd;
use crate::wire::{Reader, Record, Span};

/// Finds the bytes of pieces.
#[derive(Clone, Copy)]
pub(super) struct Bytes<'s> {
    pub store: &'s Store,
    pub source: &'s [u8],
}

impl<'s> Bytes<'s> {
    #[inline(always)]
    pub(super) fn of(self, piece: Piece) -> &'s [u8] {
        self.store.bytes(piece, self.source)
    }

    /// The records in a piece, with offsets from its start.
    #[inline]
    fn records(self, piece: Piece) -> Reader<'s> {
        Reader::new(self.of(piece), Span::new(0, piece.len()))
    }

    #[inline]
    pub(super) fn key(self, ty: Type, entry: Piece) -> Key<'s> {
        Key::of_entry(ty, self.of(entry), Span::new(0, entry.len()))
    }
}

/// Consecutive records with one tag.
#[derive(Clone, Copy, Debug)]
pub(super) struct Run {
    pub field: Option<&'static Field>,
    pub records: Piece,
}

/// What a draft knows of one field, or of one oneof. All zeros is nothing.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(4))]
struct Group {
    has_runs: bool,
    /// The index of its patch, plus one.
    patch: u16,
}

#[derive(Clone, Debug)]
pub(super) struct Draft {
    table: &'static Table,
    pub runs: Vec<Run>,
    /// What a new message streamed before it became a draft: of a map entry, the key at least.
    pub streamed: Piece,
    /// By [`Field::group`].
    groups: Vec<Group>,
    pub patches: Pool<Patch>,
    /// After [`Self::settle`], the changed patches that have no runs: each one's [`Field::index`]
    /// and its own, in ascending order.
    pub added: Vec<(u16, u16)>,
    pub is_changed: bool,
}

impl Default for Draft {
    fn default() -> Self {
        let (runs, streamed, groups, patches, added, is_changed) = Default::default();
        Self { table: &Table::EMPTY, runs, streamed, groups, patches, added, is_changed }
    }
}

impl Draft {
    #[inline(always)]
    pub(super) fn reset(&mut self, table: &'static Table) {
        // Only what the last use touched needs clearing, which is little of a wide message.
        let patched = self.patches.iter().map(|patch| patch.field);
        for field in self.runs.iter().filter_map(|run| run.field).chain(patched) {
            self.groups[usize::from(field.group)] = Group::default();
        }
        if self.groups.len() < table.fields.len() {
            self.groups.resize(table.fields.len(), Group::default());
        }
        self.runs.clear();
        self.patches.truncate(0);
        (self.table, self.is_changed) = (table, false);
    }

    /// Appends records that stay as they are unless their field is touched. `bytes` are theirs.
    #[inline(never)]
    pub(super) fn add_records(&mut self, records: Piece, bytes: &[u8]) {
        let mut previous_tag = 0;
        for record in Reader::new(bytes, Span::new(0, bytes.len())) {
            let records = records.part(record.span());
            if let Some(run) = self.runs.last_mut().filter(|_| record.tag == previous_tag) {
                run.records.absorb(records);
                continue;
            }
            previous_tag = record.tag;
            let field = self.table.find(record.tag);
            self.runs.push(Run { field, records });
            if let Some(field) = field {
                self.groups[usize::from(field.group)].has_runs = true;
            }
        }
    }

    pub(super) fn remove_unknown(&mut self) {
        let before = self.runs.len();
        self.runs.retain(|run| run.field.is_some());
        self.is_changed |= self.runs.len() < before;
    }

    /// The patch of a field or of its oneof, holding the values that it has now.
    #[inline(always)]
    pub(super) fn read(&mut self, field: &'static Field, bytes: Bytes<'_>) -> &mut Patch {
        let (index, has_unread_runs) = self.patch_index(field);
        let patch = &mut self.patches[index];
        if has_unread_runs {
            patch.add_runs(&self.runs, bytes.store, bytes.source);
        }
        patch
    }

    /// As [`Self::read`], for a caller that changes the patch.
    #[inline(always)]
    pub(super) fn change(&mut self, field: &'static Field, bytes: Bytes<'_>) -> &mut Patch {
        self.is_changed = true;
        let patch = self.read(field, bytes);
        patch.is_changed = true;
        patch
    }

    /// The items of a field that has been read.
    #[inline(always)]
    pub(super) fn items(&mut self, field: &Field) -> &mut Vec<Item> {
        &mut self.patch_of(field).items
    }

    /// Notes a change within an item of a field that has been read.
    #[inline(always)]
    pub(super) fn mark_changed(&mut self, field: &Field) {
        (self.patch_of(field).is_changed, self.is_changed) = (true, true);
    }

    #[inline(always)]
    fn patch_of(&mut self, field: &Field) -> &mut Patch {
        &mut self.patches[usize::from(self.groups[usize::from(field.group)].patch) - 1]
    }

    /// The patch that stands for a field's runs, if there is one.
    #[inline(always)]
    pub(super) fn changed(&self, field: &Field) -> Option<&Patch> {
        let index = self.groups[usize::from(field.group)].patch.checked_sub(1)?;
        Some(&self.patches[usize::from(index)]).filter(|patch| patch.is_changed)
    }

    /// Empties a field and the rest of its oneof, and then gives it the item, if there is one.
    #[inline(always)]
    pub(super) fn replace(&mut self, field: &'static Field, item: Option<Item>) {
        let (index, has_unread_runs) = self.patch_index(field);
        let patch = &mut self.patches[index];
        if has_unread_runs || !patch.items.is_empty() || item.is_some() {
            (patch.is_changed, self.is_changed) = (true, true);
        }
        patch.select(field);
        if let Some(item) = item {
            patch.items.push(item);
        }
    }

    /// The index of a field's patch, and whether that is new and lacks the values of some runs.
    #[inline(always)]
    fn patch_index(&mut self, field: &'static Field) -> (usize, bool) {
        let group = &mut self.groups[usize::from(field.group)];
        if let Some(index) = group.patch.checked_sub(1) {
            return (index.into(), false);
        }
        let index = self.patches.reuse();
        group.patch = index as u16 + 1;
        let patch = &mut self.patches[index];
        patch.select(field);
        patch.is_changed = false;
        (index, group.has_runs)
    }

    /// Puts maps and added fields in the order in which they are emitted.
    #[inline(always)]
    pub(super) fn settle(&mut self, bytes: Bytes<'_>) {
        self.added.clear();
        for (patch, index) in self.patches.iter_mut().zip(0..).filter(|(patch, _)| patch.is_changed)
        {
            if patch.field.label == Label::Map {
                patch.sort(bytes);
            }
            if !self.groups[usize::from(patch.field.group)].has_runs {
                self.added.push((patch.field.index, index));
            }
        }
        self.added.sort_unstable();
    }
}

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
    fn select(&mut self, field: &'static Field) {
        (self.field, self.sorted) = (field, 0);
        self.items.clear();
    }

    /// Whether `field` is set, rather than nothing or another member of its oneof.
    pub(super) fn holds(&self, field: &Field) -> bool {
        self.field.index == field.index && !self.items.is_empty()
    }

    /// Adds the values in those runs that are of this patch's field or oneof.
    #[inline(never)]
    fn add_runs(&mut self, runs: &[Run], store: &Store, source: &[u8]) {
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
        let ty = Key::type_in(self.field);
        let by_key = |a: &Item, b: &Item| match a.rank.cmp(&b.rank) {
            Ordering::Equal if ty == Type::String => {
                bytes.key(ty, a.payload).cmp(&bytes.key(ty, b.payload))
            }
            order => order,
        };
        self.items
            .sort_unstable_by(|a, b| by_key(a, b).then(Reverse(a.serial).cmp(&Reverse(b.serial))));
        self.items.dedup_by(|a, b| by_key(a, b).is_eq());
        self.items.retain_mut(|item| {
            item.serial = 0;
            !item.is_removed
        });
        self.sorted = self.items.len();
    }
}
