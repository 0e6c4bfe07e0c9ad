//! A message as the records that it had, and a patch for each field that was touched.

use alloc::vec::Vec;

use super::chunk::{Buffers, Chunk};
use super::patch::{Occurrence, Patch};
use super::pool::Pool;
use crate::types::Label;
use crate::validated::{Field, Table};
use crate::wire::Cursor;

/// Records that the message had: consecutive ones, with one tag.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    pub field: Option<&'static Field>,
    pub records: Chunk,
}

/// What a draft knows of one field, or of one oneof. All zeros is nothing.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(4))]
struct FieldState {
    has_runs: bool,
    /// The index of its patch, plus one.
    patch: u16,
}

#[derive(Clone, Debug)]
pub struct Draft {
    table: &'static Table,
    pub runs: Vec<Run>,
    /// What a new message streamed before it became a draft: of a map entry, the key at least.
    pub streamed: Chunk,
    /// By [`Field::oneof_index`].
    fields: Vec<FieldState>,
    pub patches: Pool<Patch>,
    /// After [`Self::settle`], the changed patches that have no runs: each one's [`Field::index`]
    /// and its own, in ascending order.
    pub added: Vec<(u16, u16)>,
    pub is_changed: bool,
}

impl Default for Draft {
    fn default() -> Self {
        let (runs, streamed, fields, patches, added, is_changed) = Default::default();
        Self { table: &Table::EMPTY, runs, streamed, fields, patches, added, is_changed }
    }
}

impl Draft {
    #[inline]
    pub fn reset(&mut self, table: &'static Table) {
        // Only what the last use touched needs clearing, which is little of a wide message.
        let patched = self.patches.iter().map(|patch| patch.field);
        for field in self.runs.iter().filter_map(|run| run.field).chain(patched) {
            self.fields[usize::from(field.oneof_index)] = FieldState::default();
        }
        if self.fields.len() < table.fields().len() {
            self.fields.resize(table.fields().len(), FieldState::default());
        }
        self.runs.clear();
        self.patches.truncate(0);
        (self.table, self.is_changed) = (table, false);
    }

    /// Appends records that stay as they are unless their field is touched. `bytes` are theirs.
    #[inline(never)]
    pub fn add_records(&mut self, records: Chunk, bytes: &[u8]) {
        let mut previous_tag = 0;
        for record in Cursor::whole(bytes) {
            let records = records.part(record.span());
            if let Some(run) = self.runs.last_mut().filter(|_| record.tag == previous_tag) {
                run.records.absorb(records);
                continue;
            }
            previous_tag = record.tag;
            let field = self.table.find(record.tag);
            self.runs.push(Run { field, records });
            if let Some(field) = field {
                self.fields[usize::from(field.oneof_index)].has_runs = true;
            }
        }
    }

    pub fn remove_unknown(&mut self) {
        let before = self.runs.len();
        self.runs.retain(|run| run.field.is_some());
        self.is_changed |= self.runs.len() < before;
    }

    /// The patch of a field or of its oneof, holding the values that it has now.
    #[inline]
    pub fn read(&mut self, field: &'static Field, buffers: Buffers<'_>) -> &mut Patch {
        let (index, has_unread_runs) = self.patch_index(field);
        let patch = &mut self.patches[index];
        if has_unread_runs {
            Self::add_runs(patch, &self.runs, buffers);
        }
        patch
    }

    /// Gives a patch the values in those runs that are of its field or oneof.
    #[inline(never)]
    fn add_runs(patch: &mut Patch, runs: &[Run], buffers: Buffers<'_>) {
        let oneof = patch.field.oneof_index;
        for run in runs {
            if let Some(member) = run.field.filter(|member| member.oneof_index == oneof) {
                patch.add_records(member, run.records, buffers);
            }
        }
    }

    /// As [`Self::read`], for a caller that changes the patch.
    #[inline]
    pub fn change(&mut self, field: &'static Field, buffers: Buffers<'_>) -> &mut Patch {
        self.is_changed = true;
        let patch = self.read(field, buffers);
        patch.is_changed = true;
        patch
    }

    /// The occurrences of a field that has been read.
    #[inline]
    pub fn occurrences(&mut self, field: &Field) -> &mut Vec<Occurrence> {
        &mut self.patch_of(field).occurrences
    }

    /// Notes a change within an occurrence of a field that has been read.
    #[inline]
    pub fn mark_changed(&mut self, field: &Field) {
        (self.patch_of(field).is_changed, self.is_changed) = (true, true);
    }

    #[inline]
    fn patch_of(&mut self, field: &Field) -> &mut Patch {
        &mut self.patches[usize::from(self.fields[usize::from(field.oneof_index)].patch) - 1]
    }

    /// The patch that stands for a field's runs, if there is one.
    #[inline]
    pub fn changed(&self, field: &Field) -> Option<&Patch> {
        let index = self.fields[usize::from(field.oneof_index)].patch.checked_sub(1)?;
        Some(&self.patches[usize::from(index)]).filter(|patch| patch.is_changed)
    }

    /// Empties a field and the rest of its oneof, and then gives it the occurrence, if there is one.
    #[inline]
    pub fn replace(&mut self, field: &'static Field, occurrence: Option<Occurrence>) {
        let (index, has_unread_runs) = self.patch_index(field);
        let patch = &mut self.patches[index];
        if has_unread_runs || !patch.occurrences.is_empty() || occurrence.is_some() {
            (patch.is_changed, self.is_changed) = (true, true);
        }
        patch.select(field);
        if let Some(occurrence) = occurrence {
            patch.occurrences.push(occurrence);
        }
    }

    /// The index of a field's patch, and whether that is new and lacks the values of some runs.
    #[inline]
    fn patch_index(&mut self, field: &'static Field) -> (usize, bool) {
        let state = &mut self.fields[usize::from(field.oneof_index)];
        if let Some(index) = state.patch.checked_sub(1) {
            return (index.into(), false);
        }
        let index = self.patches.reuse();
        state.patch = index as u16 + 1;
        let patch = &mut self.patches[index];
        patch.select(field);
        patch.is_changed = false;
        (index, state.has_runs)
    }

    /// Puts maps and added fields in the order in which they are emitted.
    #[inline]
    pub fn settle(&mut self, buffers: Buffers<'_>) {
        self.added.clear();
        for (patch, index) in self.patches.iter_mut().zip(0..).filter(|(patch, _)| patch.is_changed)
        {
            if patch.field.label == Label::Map {
                patch.sort(buffers);
            }
            if !self.fields[usize::from(patch.field.oneof_index)].has_runs {
                self.added.push((patch.field.index, index));
            }
        }
        self.added.sort_unstable();
    }
}
