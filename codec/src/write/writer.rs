//! The writer's memory, and the stack of messages that are open in it.

use alloc::vec::Vec;
use core::ops::Range;

use super::draft::{Bytes, Draft};
use super::editor::Editor;
use super::emit::emit;
use super::patch::Item;
use super::piece::{Piece, Pool, Store};
use super::stream::{Tag, put_opening, set_length};
use super::{LARGE, WriteError};
use crate::read::Source;
use crate::schema::{Field, LazyTable, Table};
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
// What every setter touches comes first, where the shortest instructions reach it.
#[repr(C)]
pub struct Writer {
    /// How far the innermost open message has got.
    pub(super) progress: Progress,
    pub(super) store: Store,
    /// If its last record is packed or a map entry: where its length is, and its key's rank.
    pub(super) last_length: usize,
    pub(super) last_rank: u64,
    /// The open messages below the outermost.
    frames: Vec<Frame>,
    root_table: Option<LazyTable>,
    drafts: Pool<Draft>,
    /// The result, unless it is the whole arena.
    pub(super) pieces: Vec<Piece>,
    /// The first failure. Later operations go on, and are thrown away.
    error: Option<WriteError>,
}

/// The number of the last record that a message has streamed. Above all numbers, so that one
/// comparison says whether a field can follow, are the states in which none can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Progress(pub u32);

impl Progress {
    /// Records of any number have been streamed.
    pub(super) const SEALED: Self = Self(1 << 29);
    /// The message is the first of the drafts. Those after it count up from here.
    const DRAFT: Self = Self(Self::SEALED.0 + 1);

    const fn of_draft(index: usize) -> Self {
        Self(Self::DRAFT.0 + index as u32)
    }

    #[inline(always)]
    fn draft(self) -> Option<usize> {
        self.0.checked_sub(Self::DRAFT.0).map(|index| index as usize)
    }
}

/// An open message.
#[derive(Clone, Copy, Debug)]
struct Frame {
    /// The field of its parent that holds it.
    field: &'static Field,
    /// Where its bytes start in the arena, after a tag and one byte for the length. Zero if it was
    /// reopened, and so is an item of its parent's draft already.
    start: usize,
    /// The rank of its key, if it is a map entry.
    rank: u64,
    parent: Progress,
}

impl Writer {
    /// A writer that has not allocated yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Runs `edit` on `base`, a message of the table's type, and gives the length of the result. An
    /// error is left in the writer, so that the length stays in a register.
    #[inline(always)]
    pub(super) fn write(
        &mut self,
        table: LazyTable,
        base: Option<Source<'_>>,
        source: &[u8],
        edit: impl FnOnce(Editor<'_>),
    ) -> Option<usize> {
        self.store.clear();
        self.frames.clear();
        self.drafts.truncate(0);
        (self.progress, self.root_table, self.error) = (Progress::default(), Some(table), None);
        if let Some(base) = base {
            self.load(base);
        }
        edit(Editor { writer: self, source, opened: 0 });

        self.pieces.clear();
        let len = self.store.arena.len();
        let is_streamed = self.progress.draft().is_none() && self.depth() == 0 && len <= MAX_LEN;
        if is_streamed && self.error.is_none() { Some(len) } else { self.finish(source) }
    }

    #[inline(never)]
    fn finish(&mut self, source: &[u8]) -> Option<usize> {
        if self.depth() > 0 {
            self.fail(WriteError::LeakedEditor);
        }
        let len = match self.progress.draft().filter(|_| self.error.is_none()) {
            None => self.store.arena.len(),
            Some(root) => self.emit(0, root, source),
        };
        if len > MAX_LEN {
            self.fail(WriteError::TooLarge);
        }
        self.error.is_none().then_some(len)
    }

    /// Why [`Self::write`] gave nothing.
    #[cold]
    pub(super) fn error(&self) -> WriteError {
        self.error.expect("the write has failed")
    }

    #[inline(always)]
    fn load(&mut self, base: Source<'_>) {
        base.for_each_part(|span| {
            if span.len() > 0 {
                self.draft(0, &[]).0.add_records(Piece::source(span), span.of(base.buf()));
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
        self.frames.len()
    }

    /// The field that holds the open message, unless that is the outermost.
    pub(super) fn field(&self) -> Option<&'static Field> {
        self.frames.last().map(|frame| frame.field)
    }

    /// Whether nothing of `field`, of its oneof, or of any later field has been streamed.
    #[inline(always)]
    pub(super) fn is_before(&self, field: &Field) -> bool {
        self.progress < Progress(field.group_number)
    }

    fn start(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.start)
    }

    fn table(&self) -> &'static Table {
        let table = self.field().map_or(self.root_table, |field| Some(field.child?.table));
        table.map_or(&Table::EMPTY, |table| table())
    }

    /// The draft of the open message. If it has none, its bytes up to `end` become one.
    #[inline(always)]
    pub(super) fn draft<'s>(
        &'s mut self,
        end: usize,
        source: &'s [u8],
    ) -> (&'s mut Draft, Bytes<'s>) {
        let index = self.progress.draft().unwrap_or_else(|| self.start_draft(end));
        (&mut self.drafts[index], Bytes { store: &self.store, source })
    }

    #[inline(never)]
    fn start_draft(&mut self, end: usize) -> usize {
        let (table, streamed) = (self.table(), Piece::arena(self.start(), end));
        let index = self.drafts.reuse();
        self.progress = Progress::of_draft(index);
        let draft = &mut self.drafts[index];
        draft.reset(table);
        draft.streamed = streamed;
        if streamed.len() > 0 {
            draft.add_records(streamed, self.store.bytes(streamed, &[]));
        }
        index
    }

    /// Adds to the open message the record of `field` that runs from `record` to the arena's end.
    #[inline(always)]
    pub(super) fn commit(&mut self, field: &'static Field, record: usize, source: &[u8]) {
        if self.progress <= Progress(field.number()) {
            self.progress = Progress(field.number());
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
                self.store.arena.put_slice(records);
                self.commit_records(start, source);
            }
        }
    }

    /// As [`Self::append_records`], for those that run from `start` to the arena's end.
    #[inline]
    pub(super) fn commit_records(&mut self, start: usize, source: &[u8]) {
        match (Piece::arena(start, self.store.arena.len()), self.progress.draft()) {
            (records, _) if records.len() == 0 => {}
            (records, Some(_)) => self.add_to_draft(records, start, source),
            (_, None) => self.progress = Progress::SEALED,
        }
    }

    fn add_to_draft(&mut self, records: Piece, streamed_end: usize, source: &[u8]) {
        let (draft, bytes) = self.draft(streamed_end, source);
        draft.add_records(records, bytes.of(records));
        draft.is_changed = true;
    }

    /// Empties the open message.
    #[inline]
    pub(super) fn restart(&mut self) {
        if let Some(index) = self.progress.draft() {
            let table = self.table();
            self.drafts[index].reset(table);
            self.drafts[index].is_changed = true;
        } else {
            self.store.arena.truncate(self.start());
            self.progress = Progress::default();
        }
    }

    /// Opens a new message, to be added to `field` when it is closed.
    #[inline(always)]
    pub(super) fn open_new(&mut self, field: &'static Field, rank: u64) {
        put_opening(&mut self.store.arena, Tag::delimited(field));
        self.push(field, self.store.arena.len(), rank, Progress::default());
    }

    /// Opens the message whose parts are these items of a patch of the open draft.
    #[inline(always)]
    pub(super) fn reopen(&mut self, field: &'static Field, parts: Range<usize>, source: &[u8]) {
        let parent = self.progress.draft().expect("only a draft has items");
        let index = match self.drafts[parent].items(field)[parts.start].draft {
            Some(index) => index,
            None => {
                let index = self.drafts.reuse();
                let (earlier, [child]) = self.drafts.split_at_mut(index) else {
                    unreachable!("the pool has just grown by one")
                };
                let items = earlier[parent].items(field);
                child.reset(field.child_table());
                for part in &items[parts.clone()] {
                    child.add_records(part.payload, self.store.bytes(part.payload, source));
                }
                // If the field is ever emitted from its items, the draft has changed or is one part.
                if parts.len() > 1 {
                    items.drain(parts.start + 1..parts.end);
                }
                *items[parts.start].draft.insert(index as u32)
            }
        };
        self.push(field, 0, 0, Progress::of_draft(index as usize));
    }

    #[inline(always)]
    fn push(&mut self, field: &'static Field, start: usize, rank: u64, progress: Progress) {
        let parent = core::mem::replace(&mut self.progress, progress);
        self.frames.push(Frame { field, start, rank, parent });
        if self.depth() > MAX_DEPTH {
            self.fail(WriteError::TooDeep);
        }
    }

    /// Closes the innermost one or two messages, if they and their parent are streamed, and their
    /// lengths take a byte. Of two, the outer is a map entry.
    #[inline(always)]
    pub(super) fn try_close_short(&mut self, count: usize) -> Option<()> {
        let depth = self.depth().checked_sub(count)?;
        let (outer, inner) = (self.frames.get(depth)?, self.frames.last()?);
        let (number, end) = (Progress(outer.field.number()), self.store.arena.len());
        let are_streamed = self.progress <= Progress::SEALED
            && outer.parent <= number
            && inner.parent <= Progress::SEALED;
        if !are_streamed || end - outer.start >= 0x80 {
            return None;
        }
        for start in [outer.start, inner.start] {
            *self.store.arena.get_mut(start.wrapping_sub(1))? = (end - start) as u8;
        }
        (self.progress, self.last_length, self.last_rank) = (number, outer.start - 1, outer.rank);
        self.frames.truncate(depth);
        Some(())
    }

    /// Closes the open message, and makes it part of its parent.
    #[inline(always)]
    pub(super) fn close(&mut self, source: &[u8]) {
        let Some(Frame { field, start, rank, parent }) = self.frames.pop() else {
            return;
        };
        let (number, child) = (Progress(field.number()), self.progress);
        (self.last_length, self.last_rank) = (start.wrapping_sub(1), rank);
        if child <= Progress::SEALED && parent <= number && self.store.arena.len() - start < LARGE {
            self.progress = number;
            set_length(&mut self.store.arena, start - 1, start);
        } else if let (0, Some(child), Some(index)) = (start, child.draft(), parent.draft()) {
            self.progress = parent;
            if self.drafts[child].is_changed {
                self.drafts[index].mark_changed(field);
            }
        } else {
            self.progress = parent;
            self.close_with_drafts(field, start, child.draft(), source);
        }
    }

    #[inline(never)]
    fn close_with_drafts(
        &mut self,
        field: &'static Field,
        start: usize,
        draft: Option<usize>,
        source: &[u8],
    ) {
        let end = self.store.arena.len();
        let record = start - 1 - field.tag_width();
        if end - start < LARGE && self.store.last_reference < start && self.error.is_none() {
            let mut payload = start;
            if let Some(index) = draft {
                // Written out at once, so that its parent can go on streaming.
                let len = self.emit(index, index, source);
                payload = self.store.arena.len() - len;
                self.drafts.truncate(index);
            }
            set_length(&mut self.store.arena, start - 1, payload);
            return self.commit(field, record, source);
        }
        let item = match draft {
            None => Item::new(Piece::arena(start, end), None),
            Some(index) => {
                self.drafts[index].is_changed = true;
                Item::new(self.drafts[index].streamed, Some(index as u32))
            }
        };
        let (draft, bytes) = self.draft(record, source);
        draft.change(field, bytes).add(field, item, bytes);
    }
}
