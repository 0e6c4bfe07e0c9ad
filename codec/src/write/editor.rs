//! The operations on the message that is open, whatever its type.
//!
//! Each first asks whether the message can go on being streamed, and otherwise works on its draft.

use super::draft::{Bytes, Draft, Item, Patch};
use super::input::Put;
use super::stream::{put_head, put_packed, set_length};
use super::writer::{Frame, Writer};
use super::{LARGE, WriteError};
use crate::read::{Key, Source};
use crate::schema::{Field, Label, Type};
use crate::wire::{Reader, Span, WireType};
use crate::{MAX_DEPTH, MAX_LEN, UnknownField, varint};

/// A handle on the innermost open message. Dropping it closes what it opened.
pub struct Editor<'w> {
    pub(super) writer: &'w mut Writer,
    /// The buffer of the message that is being edited.
    pub(super) source: &'w [u8],
    /// How many messages this handle has opened. A map's value takes two.
    pub(super) opened: u8,
}

impl Drop for Editor<'_> {
    #[inline]
    fn drop(&mut self) {
        for _ in 0..self.opened {
            self.writer.close(self.source);
        }
    }
}

impl<'w> Editor<'w> {
    /// A handle on the same message that closes nothing.
    #[inline(always)]
    pub(super) fn reborrow(&mut self) -> Editor<'_> {
        Editor { writer: self.writer, source: self.source, opened: 0 }
    }

    #[inline(always)]
    fn frame(&mut self) -> &mut Frame {
        &mut self.writer.frame
    }

    #[inline(always)]
    fn end(&self) -> usize {
        self.writer.store.arena.len()
    }

    /// Whether nothing of `field`, of its oneof, or of any later field has been streamed.
    #[inline(always)]
    fn is_before(&self, field: &Field) -> bool {
        self.writer.frame.last_number < field.group_number
    }

    fn draft(&mut self) -> (&mut Draft, Bytes<'_>) {
        self.writer.draft(self.writer.store.arena.len(), self.source)
    }

    fn read(&mut self, field: &'static Field) -> (&mut Patch, Bytes<'_>) {
        let (draft, bytes) = self.draft();
        (draft.read(field, bytes), bytes)
    }

    fn change(&mut self, field: &'static Field) -> (&mut Patch, Bytes<'_>) {
        let (draft, bytes) = self.draft();
        (draft.change(field, bytes), bytes)
    }

    /// Replaces a singular field.
    #[inline(always)]
    pub(super) fn set(&mut self, field: &'static Field, value: Put<'_>) {
        self.empty(field);
        if field.label != Label::Implicit || !value.is_default() {
            self.append(field, value);
        }
    }

    /// Empties a field, and the rest of its oneof.
    #[inline(always)]
    pub(super) fn empty(&mut self, field: &'static Field) {
        if !self.is_before(field) {
            self.writer.empty(field, self.source);
        }
    }

    /// Empties a field, but no other member of its oneof.
    pub(super) fn clear(&mut self, field: &'static Field) {
        if !self.is_before(field) && (!field.label.is_singular() || self.read(field).0.holds(field))
        {
            self.empty(field);
        }
    }

    /// Adds a record to a field that is not packed.
    #[inline(always)]
    pub(super) fn append(&mut self, field: &'static Field, value: Put<'_>) {
        let record = self.end();
        let bytes = match value {
            Put::Bits(bits) => {
                put_head(&mut self.writer.store.arena, field.number(), field.ty.wire_type(), bits);
                return self.writer.commit(field, record, self.source);
            }
            Put::Message(message) => return self.reborrow().open_new(field).copy_from(message),
            Put::Bytes(bytes) => bytes,
            Put::Shared(bytes) => bytes,
        };
        if bytes.len() >= LARGE && self.reborrow().append_without_copy(field, value, bytes) {
            return;
        }
        put_head(
            &mut self.writer.store.arena,
            field.number(),
            WireType::Delimited,
            bytes.len() as u64,
        );
        self.writer.store.arena.extend_from_slice(bytes);
        self.writer.commit(field, record, self.source);
    }

    #[cold]
    fn append_without_copy(mut self, field: &'static Field, value: Put<'_>, bytes: &[u8]) -> bool {
        if bytes.len() > MAX_LEN {
            self.writer.fail(WriteError::TooLarge);
            return true;
        }
        let payload = match value {
            Put::Shared(shared) => Some(self.writer.store.share(shared)),
            _ => self.writer.store.borrow(bytes, self.source),
        };
        if let Some(payload) = payload {
            let (patch, bytes) = self.change(field);
            patch.add(field, Item::new(payload, None), bytes);
        }
        payload.is_some()
    }

    /// Adds numbers to a repeated field.
    #[inline(always)]
    pub(super) fn append_numbers<T: Copy>(
        &mut self,
        field: &'static Field,
        values: impl Iterator<Item = T>,
        to_bits: impl Fn(T) -> u64,
    ) {
        if field.label != Label::Packed {
            return values.for_each(|value| self.append(field, Put::Bits(to_bits(value))));
        }
        let wire_type = field.ty.wire_type();
        let least = values.size_hint().0.saturating_mul(wire_type.fixed_width().unwrap_or(1));
        if least > MAX_LEN {
            return self.writer.fail(WriteError::TooLarge);
        }
        let continues = self.frame().last_number == field.number();
        let record = if continues { self.frame().last_record } else { self.end() };
        let length = record + field.tag_width();
        let arena = &mut self.writer.store.arena;
        let payload = if continues {
            varint::read(arena, length).1
        } else {
            // A guess at the length, which spares moving the numbers if it has the right width.
            put_head(arena, field.number(), WireType::Delimited, least as u64);
            arena.len()
        };
        put_packed(arena, wire_type, values, to_bits);
        if arena.len() == payload {
            return arena.truncate(record);
        }
        set_length(arena, length, payload);
        self.writer.commit(field, record, self.source);
    }

    /// Replaces the element at `index` with the one that `append` adds, or with none.
    pub(super) fn splice(
        &mut self,
        field: &'static Field,
        index: usize,
        append: impl FnOnce(&mut Self),
    ) {
        let (patch, _) = self.change(field);
        let before = patch.items.len();
        append(self);
        let (patch, bytes) = self.change(field);
        let new = patch.items.drain(before..).next();
        match (new, patch.items.get_mut(index)) {
            (Some(new), Some(old)) if field.label != Label::Packed => *old = new,
            _ => match patch.cut(index, bytes) {
                Ok(place) => new.into_iter().for_each(|new| patch.items.insert(place, new)),
                Err(len) => self.writer.fail(WriteError::NoSuchElement {
                    field: field.number(),
                    index,
                    len,
                }),
            },
        }
    }

    /// Opens a singular message, which is added if it is absent.
    #[inline(always)]
    pub(super) fn open(mut self, field: &'static Field) -> Self {
        if !self.is_before(field) && self.reborrow().reopen_singular(field) {
            return self.opened(1);
        }
        self.open_new(field)
    }

    #[inline(never)]
    fn reopen_singular(mut self, field: &'static Field) -> bool {
        let (patch, _) = self.read(field);
        let (is_present, parts) = (patch.holds(field), patch.items.len());
        match is_present {
            true => self.writer.reopen(field, 0..parts, self.source),
            false => self.empty(field),
        }
        is_present
    }

    /// Opens a new message at the end of a field.
    #[inline(always)]
    pub(super) fn open_new(self, field: &'static Field) -> Self {
        self.writer.open_new(field);
        self.opened(1)
    }

    /// Opens an element of a repeated field of messages.
    pub(super) fn open_element(mut self, field: &'static Field, index: usize) -> Self {
        let len = self.read(field).0.items.len();
        if index >= len {
            self.writer.fail(WriteError::NoSuchElement { field: field.number(), index, len });
            return self.open_new(field);
        }
        self.writer.reopen(field, index..index + 1, self.source);
        self.opened(1)
    }

    #[inline(always)]
    fn opened(mut self, levels: u8) -> Self {
        self.opened += levels;
        self
    }

    /// Replaces the open message with another of its type.
    #[inline]
    pub(super) fn copy_from(&mut self, message: Source<'_>) {
        let room = MAX_DEPTH.saturating_sub(self.writer.depth());
        if self.frame().field.is_some_and(|field| !message.nests_within(field, room)) {
            return self.writer.fail(WriteError::TooDeep);
        }
        self.writer.restart();
        message
            .for_each_part(|part| self.writer.append_records(part.of(message.buf()), self.source));
    }

    /// Replaces the unknown fields of the open message with some that are unknown to its type, in
    /// their shortest spelling.
    #[inline(never)]
    pub(super) fn set_unknown<'v>(&mut self, fields: impl Iterator<Item = UnknownField<'v>>) {
        if self.frame().last_number >= Frame::SEALED {
            self.draft().0.remove_unknown();
        }
        let room = MAX_DEPTH.saturating_sub(self.writer.depth());
        let start = self.end();
        for field in fields {
            let bytes = field.as_bytes();
            if Reader::new(bytes, Span::new(0, bytes.len())).record(room).is_err() {
                return self.writer.fail(WriteError::TooDeep);
            }
            for (token, payload) in field.tokens() {
                let arena = &mut self.writer.store.arena;
                put_head(arena, token.number(), token.wire_type, token.bits);
                if token.wire_type == WireType::Delimited {
                    arena.extend_from_slice(payload);
                }
            }
        }
        self.writer.commit_records(start, self.source);
    }
}

/// Maps. A caller gives the key as an entry's first field would take it.
impl<'w> Editor<'w> {
    /// Whether an entry under `key` would come after all that has been streamed.
    #[inline(always)]
    fn is_before_entry(&self, map: &Field, key_type: Type, key: Key<'_>) -> bool {
        let Frame { last_number, last_record, .. } = self.writer.frame;
        let arena = &self.writer.store.arena;
        let last_key = || {
            let entry = Reader::new(arena, Span::new(last_record + map.tag_width(), arena.len()))
                .delimited();
            entry.map(|entry| Key::of_entry(key_type, arena, entry))
        };
        last_number < map.number()
            || last_number == map.number() && last_key().is_ok_and(|last| last < key)
    }

    /// Opens a new entry under `key`, which replaces any that the map has. Its value is to be set.
    #[inline(always)]
    pub(super) fn open_new_entry(
        mut self,
        map: &'static Field,
        key_field: &'static Field,
        key: Put<'_>,
    ) -> Self {
        if !self.is_before_entry(map, key_field.ty, key.as_key(key_field.ty)) {
            self.draft();
        }
        self.writer.open_new(map);
        self.append_key(key_field, key);
        self.opened(1)
    }

    /// Opens the message under `key`, which is added if it is absent.
    #[inline(always)]
    pub(super) fn open_value(
        mut self,
        map: &'static Field,
        [key_field, value_field]: [&'static Field; 2],
        key: Put<'_>,
    ) -> Self {
        match self.find(map, key_field.ty, key) {
            Some(place) => self.writer.reopen(map, place..place + 1, self.source),
            None => {
                self.writer.open_new(map);
                self.append_key(key_field, key);
            }
        }
        if self.is_before(value_field) || !self.reborrow().reopen_singular(value_field) {
            self.writer.open_new(value_field);
        }
        self.opened(2)
    }

    pub(super) fn remove_key(&mut self, map: &'static Field, key_type: Type, key: Put<'_>) {
        if let Some(place) = self.find(map, key_type, key) {
            self.change(map).0.items[place].is_removed = true;
        }
    }

    #[inline(always)]
    fn find(&mut self, map: &'static Field, key_type: Type, key: Put<'_>) -> Option<usize> {
        let key = key.as_key(key_type);
        if self.is_before_entry(map, key_type, key) {
            return None;
        }
        let (patch, bytes) = self.read(map);
        patch.find(key, bytes)
    }

    /// Streams the key, even a large one: that is where a draft looks for it.
    #[inline(always)]
    fn append_key(&mut self, key_field: &'static Field, key: Put<'_>) {
        let (record, arena) = (self.end(), &mut self.writer.store.arena);
        match key {
            Put::Bytes(text) => {
                put_head(arena, 1, WireType::Delimited, text.len() as u64);
                arena.extend_from_slice(text);
                self.writer.commit(key_field, record, self.source);
            }
            _ => self.append(key_field, key),
        }
    }
}

impl core::fmt::Debug for Editor<'_> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        f.debug_struct("Editor").field("depth", &self.writer.depth()).finish_non_exhaustive()
    }
}
