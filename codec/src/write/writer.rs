//! The writer's memory, and the stack of messages that are open in it.

use alloc::vec::Vec;
use core::ops::Range;

use super::draft::{Bytes, Draft, Item};
use super::editor::Editor;
use super::emit::emit;
use super::piece::{Home, Piece, Pool, Store};
use super::stream::{put_head, set_length};
use super::{LARGE, WriteError};
use crate::read::Source;
use crate::schema::{Field, Table};
use crate::wire::WireType;
use crate::{MAX_DEPTH, MAX_LEN};

/// Reusable memory for building and editing. Once warm, it allocates nothing.
///
/// Fields that are set in ascending order, with map keys ascending too, go straight into the buffer.
/// Any other order gives the same bytes, a little more slowly.
///
/// ```
/// use xlawire_codec::Writer;
/// # xlawire_codec::message! {
/// #     pub struct Mesh = "acme.Mesh" { 1 extents: repeated int32, 2 name: string, }
/// # }
///
/// let mut writer = Writer::new();
/// let bytes = writer.build::<Mesh>(|mesh| {
///     mesh.extents([4, 4]).name("m");
/// })?.to_vec();
/// assert_eq!(bytes, b"\x0a\x02\x04\x04\x12\x01m");
///
/// let grown = writer.edit(Mesh::parse(&bytes)?, |mesh| {
///     mesh.extents_mut().push(2);
/// })?;
/// assert_eq!(grown.to_vec(), b"\x0a\x03\x04\x04\x02\x12\x01m");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Writer {
    pub(super) store: Store,
    /// The innermost open message.
    pub(super) frame: Frame,
    /// The messages around it, outermost first.
    outer: Vec<Frame>,
    root_table: Option<&'static Table>,
    drafts: Pool<Draft>,
    /// The result, unless it is the whole arena.
    pub(super) pieces: Vec<Piece>,
    /// The first failure. Later operations go on, and are thrown away.
    error: Option<WriteError>,
}

/// An open message.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Frame {
    /// The field of its parent that holds it.
    pub field: Option<&'static Field>,
    /// Where its bytes start in the arena, after a tag and one byte for the length.
    start: usize,
    /// The number of the last record that was streamed, or one of the constants.
    pub last_number: u32,
    /// Where that record starts.
    pub last_record: usize,
    /// Its index among the drafts, if it is one.
    draft: u32,
    /// How many drafts and references there were when it was opened.
    drafts_before: u32,
    references_before: u32,
    /// Whether its parent's draft already has an item for it.
    is_reopened: bool,
}

impl Frame {
    /// Records of any number have been streamed, so no field can follow.
    pub(super) const SEALED: u32 = u32::MAX - 1;
    const DRAFTED: u32 = u32::MAX;

    #[inline(always)]
    fn draft(&self) -> Option<usize> {
        (self.last_number == Self::DRAFTED).then_some(self.draft as usize)
    }
}

impl Writer {
    /// A writer that has not allocated yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs `edit` on `base`, a message of the table's type, and gives the length of the result.
    #[inline(always)]
    pub(super) fn write(
        &mut self,
        table: &'static Table,
        base: Option<Source<'_>>,
        source: &[u8],
        edit: impl FnOnce(Editor<'_>),
    ) -> Result<usize, WriteError> {
        self.store.clear();
        self.outer.clear();
        self.drafts.truncate(0);
        (self.frame, self.root_table, self.error) = (Frame::default(), Some(table), None);
        if let Some(base) = base {
            self.load(base);
        }
        edit(Editor { writer: self, source, opened: 0 });

        if self.depth() > 0 {
            self.fail(WriteError::LeakedEditor);
        }
        self.error.map_or(Ok(()), Err)?;
        self.pieces.clear();
        let len = match self.frame.draft() {
            None => self.store.arena.len(),
            Some(root) => self.emit(0, root, source),
        };
        if len > MAX_LEN { Err(WriteError::TooLarge) } else { Ok(len) }
    }

    fn load(&mut self, base: Source<'_>) {
        let (table, source) = (self.table(), base.buf());
        base.for_each_part(|span| {
            if span.len() > 0 {
                let (draft, bytes) = self.draft(0, source);
                draft.add_records(table, Piece { home: Home::Source, span }, bytes);
            }
        });
    }

    #[inline(never)]
    fn emit(&mut self, first: usize, root: usize, source: &[u8]) -> usize {
        let len = emit(&mut self.drafts, (first, root), &mut self.store, source, &mut self.pieces);
        if len == 0 {
            self.pieces.push(Piece::arena(0, 0));
        }
        len
    }

    #[cold]
    pub(super) fn fail(&mut self, error: WriteError) {
        self.error.get_or_insert(error);
    }

    /// How many levels below the outermost message the open one lies.
    #[inline(always)]
    pub(super) fn depth(&self) -> usize {
        self.outer.len()
    }

    fn table(&self) -> &'static Table {
        match (self.frame.field, self.root_table) {
            (Some(field), _) => field.child_table(),
            (None, table) => table.unwrap_or(&Table::EMPTY),
        }
    }

    /// The draft of the open message. If it has none, its bytes up to `end` become one.
    #[inline(never)]
    pub(super) fn draft<'s>(
        &'s mut self,
        end: usize,
        source: &'s [u8],
    ) -> (&'s mut Draft, Bytes<'s>) {
        let bytes = Bytes { store: &self.store, source };
        if self.frame.draft().is_none() {
            let (table, index) = (self.table(), self.drafts.reuse());
            (self.frame.last_number, self.frame.draft) = (Frame::DRAFTED, index as u32);
            self.frame.last_record = end;
            self.drafts[index].reset(table);
            self.drafts[index].add_records(table, Piece::arena(self.frame.start, end), bytes);
        }
        (&mut self.drafts[self.frame.draft as usize], bytes)
    }

    #[inline(never)]
    pub(super) fn empty(&mut self, field: &'static Field, source: &[u8]) {
        self.draft(self.store.arena.len(), source).0.empty(field);
    }

    /// Adds to the open message the record of `field` that runs from `record` to the arena's end.
    #[inline(always)]
    pub(super) fn commit(&mut self, field: &'static Field, record: usize, source: &[u8]) {
        if self.frame.last_number <= field.number() {
            (self.frame.last_number, self.frame.last_record) = (field.number(), record);
        } else {
            self.commit_to_draft(field, record, source);
        }
    }

    #[inline(never)]
    fn commit_to_draft(&mut self, field: &'static Field, record: usize, source: &[u8]) {
        let records = Piece::arena(record, self.store.arena.len());
        if records.len() > MAX_LEN {
            return self.fail(WriteError::TooLarge);
        }
        let (draft, bytes) = self.draft(record, source);
        draft.change(field, bytes).add_records(field, records, bytes);
    }

    /// Adds records that are valid in the open message, and of no field that has been touched.
    #[inline]
    pub(super) fn append_records(&mut self, records: &[u8], source: &[u8]) {
        let start = self.store.arena.len();
        match self.store.borrow(records, source) {
            Some(piece) => self.add_to_draft(piece, start, source),
            None => {
                self.store.arena.extend_from_slice(records);
                self.commit_records(start, source);
            }
        }
    }

    /// As [`Self::append_records`], for those that run from `start` to the arena's end.
    #[inline]
    pub(super) fn commit_records(&mut self, start: usize, source: &[u8]) {
        match (Piece::arena(start, self.store.arena.len()), self.frame.draft()) {
            (records, _) if records.len() == 0 => {}
            (records, Some(_)) => self.add_to_draft(records, start, source),
            (_, None) => self.frame.last_number = Frame::SEALED,
        }
    }

    fn add_to_draft(&mut self, records: Piece, streamed_end: usize, source: &[u8]) {
        let table = self.table();
        let (draft, bytes) = self.draft(streamed_end, source);
        draft.add_records(table, records, bytes);
        draft.is_changed = true;
    }

    /// Empties the open message.
    #[inline]
    pub(super) fn restart(&mut self) {
        if let Some(index) = self.frame.draft() {
            let table = self.table();
            self.drafts[index].reset(table);
            self.drafts[index].is_changed = true;
        } else {
            self.store.arena.truncate(self.frame.start);
            self.frame.last_number = 0;
        }
    }

    /// Opens a new message, to be added to `field` when it is closed.
    #[inline(always)]
    pub(super) fn open_new(&mut self, field: &'static Field) {
        put_head(&mut self.store.arena, field.number(), WireType::Delimited, 0);
        self.push(field, 0, 0);
    }

    /// Opens the message whose parts are these items of the patch of `field`.
    pub(super) fn reopen(&mut self, field: &'static Field, parts: Range<usize>, source: &[u8]) {
        let (parent, bytes) = (self.frame.draft as usize, Bytes { store: &self.store, source });
        let index = match self.drafts[parent].read(field, bytes).items[parts.start].draft {
            Some(index) => index,
            None => {
                let (table, index) = (field.child_table(), self.drafts.reuse());
                let (earlier, [child]) = self.drafts.split_at_mut(index) else {
                    unreachable!("the pool has just grown by one")
                };
                let items = &mut earlier[parent].read(field, bytes).items;
                child.reset(table);
                items[parts.clone()]
                    .iter()
                    .for_each(|part| child.add_records(table, part.payload, bytes));
                // If the field is ever emitted from its items, the draft has changed or is one part.
                items.drain(parts.start + 1..parts.end);
                *items[parts.start].draft.insert(index as u32)
            }
        };
        self.push(field, Frame::DRAFTED, index);
        self.frame.is_reopened = true;
    }

    #[inline(always)]
    fn push(&mut self, field: &'static Field, last_number: u32, draft: u32) {
        let frame = Frame {
            field: Some(field),
            start: self.store.arena.len(),
            last_number,
            last_record: 0,
            draft,
            drafts_before: self.drafts.len() as u32,
            references_before: self.store.references,
            is_reopened: false,
        };
        self.outer.push(core::mem::replace(&mut self.frame, frame));
        if self.depth() > MAX_DEPTH {
            self.fail(WriteError::TooDeep);
        }
    }

    /// Closes the open message, and makes it part of its parent.
    #[inline]
    pub(super) fn close(&mut self, source: &[u8]) {
        let (Some(field), Some(parent)) = (self.frame.field, self.outer.pop()) else {
            return;
        };
        let child = core::mem::replace(&mut self.frame, parent);
        let is_small = self.store.arena.len() - child.start < LARGE;
        if !is_small || child.draft().is_some() {
            return self.close_draft_or_large(field, child, source);
        }
        set_length(&mut self.store.arena, child.start - 1, child.start);
        self.commit(field, child.start - 1 - field.tag_width(), source);
    }

    #[inline(never)]
    fn close_draft_or_large(&mut self, field: &'static Field, child: Frame, source: &[u8]) {
        let end = self.store.arena.len();
        if child.is_reopened {
            if self.drafts[child.draft as usize].is_changed {
                let (draft, bytes) = self.draft(end, source);
                draft.change(field, bytes);
            }
            return;
        }
        let record = child.start - 1 - field.tag_width();
        let is_small =
            end - child.start < LARGE && self.store.references == child.references_before;
        if let Some(index) = child.draft().filter(|_| is_small && self.error.is_none()) {
            // Written out at once, so that its parent can go on streaming and its memory is reused.
            let len = self.emit(child.drafts_before as usize, index, source);
            let arena = &mut self.store.arena;
            let written = arena.len() - len;
            arena.copy_within(written.., child.start);
            arena.truncate(child.start + len);
            set_length(arena, child.start - 1, child.start);
            self.drafts.truncate(child.drafts_before as usize);
            return self.commit(field, record, source);
        }
        let item = match child.draft() {
            None => Item::new(Piece::arena(child.start, end), None),
            Some(index) => {
                self.drafts[index].is_changed = true;
                // What it streamed before it became a draft: of a map entry, the key at least.
                Item::new(Piece::arena(child.start, child.last_record), Some(child.draft))
            }
        };
        let (draft, bytes) = self.draft(record, source);
        draft.change(field, bytes).add(field, item, bytes);
    }
}
