//! A message as the records that it had, and a patch for each field that was touched.

use alloc::vec::Vec;

use super::patch::{Item, Patch};
use super::piece::{Piece, Pool, Store};
use crate::read::Key;
use crate::schema::{Field, Label, Table, Type};
use crate::wire::{Reader, Span};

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
    pub(super) fn records(self, piece: Piece) -> Reader<'s> {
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
