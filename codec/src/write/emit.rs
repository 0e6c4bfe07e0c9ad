//! Turns a draft into the pieces of its encoding, in one pass.

use alloc::vec::Vec;

use super::LARGE;
use super::arena::Arena;
use super::draft::{Bytes, Draft, Item, Patch};
use super::piece::{Piece, Store};
use super::stream::{put_head, put_varint};
use crate::schema::{Field, Label};
use crate::wire::{Span, WireType};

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
    for patch in drafts[first..].iter_mut().flat_map(|draft| draft.patches.iter_mut()) {
        if patch.is_changed && patch.field.label == Label::Map {
            patch.sort(Bytes { store, source });
        }
    }
    pieces.clear();
    let mut emitter = Emitter { drafts, arena: &mut store.arena, pieces, len: 0 };
    emitter.draft(&drafts[root]);
    let len = emitter.len;

    for piece in pieces.iter_mut().filter(|piece| piece.len() < LARGE) {
        *piece = store.copy(*piece, source);
    }
    pieces.dedup_by(|next, previous| previous.absorb(*next));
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
        let changed = |field: &Field| {
            let index = draft.groups[usize::from(field.group)].patch?;
            Some(&draft.patches[usize::from(index)]).filter(|patch| patch.is_changed)
        };
        let is_added = |patch: &&Patch| {
            patch.is_changed && !draft.groups[usize::from(patch.field.group)].has_runs
        };
        let mut added = (draft.fields.iter())
            .filter_map(|field| changed(field).filter(|patch| patch.field.index == field.index))
            .filter(is_added)
            .take(draft.patches.iter().filter(is_added).count());
        let mut next_added = added.next();

        // Untouched runs are joined here, which is cheaper than among the pieces.
        let mut untouched = Piece::arena(0, 0);
        for (place, run) in body.iter().enumerate() {
            let patch = run.field.and_then(changed);
            let precedes =
                |added: &&Patch| run.field.is_some_and(|field| added.field.index < field.index);
            if patch.is_none()
                && next_added.filter(precedes).is_none()
                && untouched.absorb(run.records)
            {
                continue;
            }
            self.push(core::mem::replace(&mut untouched, Piece::arena(0, 0)));
            while let Some(patch) = next_added.filter(precedes) {
                self.patch(patch);
                next_added = added.next();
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
        next_added.into_iter().chain(added).for_each(|patch| self.patch(patch));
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
        let Piece { home, span } = item.payload;
        if let Some(draft) =
            item.draft.map(|index| &drafts[index as usize]).filter(|draft| draft.is_changed)
        {
            self.delimited(field, |emitter| emitter.draft(draft));
        } else if item.head > 0 {
            self.push(Piece {
                home,
                span: Span::new(span.start - usize::from(item.head), span.end),
            });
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
        // Nothing starts where this ends, so it absorbs nothing.
        self.pieces.push(Piece::arena(usize::MAX, usize::MAX));
        payload(self);
        let start = self.arena.len();
        put_head(self.arena, field.number(), WireType::Delimited, (self.len - before) as u64);
        self.pieces[place] = Piece::arena(start, self.arena.len());
        self.len = self.len.saturating_add(self.arena.len() - start);
    }

    #[inline]
    fn push(&mut self, piece: Piece) {
        self.len = self.len.saturating_add(piece.len());
        if piece.len() > 0 && !self.pieces.last_mut().is_some_and(|last| last.absorb(piece)) {
            self.pieces.push(piece);
        }
    }
}
