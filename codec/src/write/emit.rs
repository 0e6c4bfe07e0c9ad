//! Turns a draft into the pieces of its encoding, in one pass.

use alloc::vec::Vec;

use super::LARGE;
use super::arena::Arena;
use super::draft::{Bytes, Draft};
use super::patch::{Item, Patch};
use super::piece::{Piece, Store};
use super::stream::{Tag, put_head, put_varint};
use crate::schema::{Field, Label};

/// Fills `pieces` with the encoding of `drafts[root]`, and gives its length. Large pieces stay where
/// they are, and each run of small ones is copied into one.
///
/// The drafts from `first` on must be the root and those below it.
pub(super) fn emit(
    drafts: &mut [Draft],
    (first, root): (usize, usize),
    store: &mut Store,
    source: &[u8],
    pieces: &mut Vec<Piece>,
) -> usize {
    drafts[first..].iter_mut().for_each(|draft| draft.settle(Bytes { store, source }));
    pieces.clear();
    let mut emitter = Emitter { drafts, arena: &mut store.arena, pieces, len: 0 };
    emitter.draft(&drafts[root]);
    let len = emitter.len;

    let mut kept: usize = 0;
    for index in 0..pieces.len() {
        let mut piece = pieces[index];
        if piece.len() < LARGE {
            piece = store.copy(piece, source);
        }
        if !pieces[..kept].last_mut().is_some_and(|last| last.absorb(piece)) {
            pieces[kept] = piece;
            kept += 1;
        }
    }
    pieces.truncate(kept);
    len
}

struct Emitter<'e> {
    drafts: &'e [Draft],
    arena: &'e mut Arena,
    pieces: &'e mut Vec<Piece>,
    len: usize,
}

impl Emitter<'_> {
    /// A changed field takes the place of its first record. One that had none goes before the first
    /// field with a greater number, or else before the unknown fields at the end.
    fn draft(&mut self, draft: &Draft) {
        let known =
            draft.runs.iter().rposition(|run| run.field.is_some()).map_or(0, |last| last + 1);
        let (body, trailer) = draft.runs.split_at(known);
        let mut added = &draft.added[..];
        // Untouched runs are joined here, which is cheaper than among the pieces.
        let mut untouched = Piece::default();
        for (place, run) in body.iter().enumerate() {
            let patch = run.field.and_then(|field| draft.changed(field));
            let index = run.field.map_or(0, |field| field.index);
            let follows_added = added.first().is_some_and(|added| added.0 < index);
            if patch.is_none() && !follows_added && untouched.absorb(run.records) {
                continue;
            }
            self.push(core::mem::take(&mut untouched));
            while let [(first, patch), later @ ..] = added
                && *first < index
            {
                self.patch(&draft.patches[usize::from(*patch)]);
                added = later;
            }
            // The search ends at the field's previous run, so all of them together are linear.
            let mut earlier = body[..place].iter().rev().filter_map(|run| run.field);
            match patch {
                None => untouched = run.records,
                Some(patch) if earlier.any(|field| field.group == patch.field.group) => {}
                Some(patch) => self.patch(patch),
            }
        }
        self.push(untouched);
        added.iter().for_each(|&(_, patch)| self.patch(&draft.patches[usize::from(patch)]));
        trailer.iter().for_each(|run| self.push(run.records));
    }

    fn patch(&mut self, patch: &Patch) {
        if patch.field.label != Label::Packed {
            patch.items.iter().for_each(|item| self.item(patch.field, item));
        } else if patch.items.iter().any(|item| item.payload.len() > 0) {
            self.delimited(patch.field, |emitter| {
                patch.items.iter().for_each(|item| emitter.push(item.payload))
            });
        }
    }

    fn item(&mut self, field: &Field, item: &Item) {
        let drafts = self.drafts;
        if let Some(draft) =
            item.draft.map(|index| &drafts[index as usize]).filter(|draft| draft.is_changed)
        {
            self.delimited(field, |emitter| emitter.draft(draft));
        } else if item.head > 0 {
            self.push(item.payload.with_head(item.head));
        } else if field.ty.is_number() {
            let start = self.arena.len();
            put_varint(self.arena, field.value_tag().into());
            self.push(Piece::arena(start, self.arena.len()));
            self.push(item.payload);
        } else {
            self.delimited(field, |emitter| emitter.push(item.payload));
        }
    }

    /// Emits a payload, and then the tag and the length in a place that was kept before it.
    fn delimited(&mut self, field: &Field, payload: impl FnOnce(&mut Self)) {
        let (place, before) = (self.pieces.len(), self.len);
        self.pieces.push(Piece::PLACEHOLDER);
        payload(self);
        let start = self.arena.len();
        put_head(self.arena, Tag::delimited(field), (self.len - before) as u64);
        self.pieces[place] = Piece::arena(start, self.arena.len());
        self.len = self.len.saturating_add(self.arena.len() - start);
    }

    #[inline(always)]
    fn push(&mut self, piece: Piece) {
        self.len = self.len.saturating_add(piece.len());
        if piece.len() > 0 && !self.pieces.last_mut().is_some_and(|last| last.absorb(piece)) {
            self.pieces.push(piece);
        }
    }
}
