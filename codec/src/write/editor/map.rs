//! The operations on a map of the open message. A caller gives the key as an entry's first field
//! would take it.

use super::message::Editor;
use super::value::Put;
use crate::key::Key;
use crate::types::Type;
use crate::validated::Field;
use crate::wire::{Cursor, WireType};
use crate::write::stream::{Tag, put_bytes, put_head};
use crate::write::writer::Writer;

impl<'w> Editor<'w> {
    /// Opens a new entry under `key`, which replaces any that the map has. Its value is to be set.
    #[inline(always)]
    pub(crate) fn open_new_entry(
        self,
        map: &'static Field,
        key_field: &'static Field,
        key: Put<'_>,
    ) -> Self {
        let decoded = key.as_key(key_field.ty);
        if !self.writer.is_before_entry(map, key_field.ty, decoded) {
            self.writer.draft(self.end(), self.source);
        }
        self.writer.open_entry(map, key_field, key, decoded.rank);
        self.having_opened(1)
    }

    /// Opens the message under `key`, which is added if it is absent.
    #[inline(always)]
    pub(crate) fn open_value(
        mut self,
        map: &'static Field,
        [key_field, value_field]: [&'static Field; 2],
        key: Put<'_>,
    ) -> Self {
        let decoded = key.as_key(key_field.ty);
        if self.writer.is_before_entry(map, key_field.ty, decoded)
            || !self.reborrow().reenter_value(map, value_field, decoded)
        {
            self.writer.open_entry(map, key_field, key, decoded.rank);
            self.writer.open_new(value_field, 0);
        }
        self.having_opened(2)
    }

    #[inline(never)]
    fn reenter_value(mut self, map: &'static Field, value: &'static Field, key: Key<'_>) -> bool {
        let Some(place) = self.find(map, key) else {
            return false;
        };
        self.writer.reopen(map, place..place + 1, self.source);
        self.enter(value);
        true
    }

    pub(crate) fn remove_key(&mut self, map: &'static Field, key_type: Type, key: Put<'_>) {
        let key = key.as_key(key_type);
        if !self.writer.is_before_entry(map, key_type, key)
            && let Some(place) = self.find(map, key)
        {
            self.change(map).0.occurrences[place].is_removed = true;
        }
    }

    fn find(&mut self, map: &'static Field, key: Key<'_>) -> Option<usize> {
        let (patch, buffers) = self.read(map);
        patch.find(key, buffers)
    }
}

impl Writer {
    /// Whether an entry under `key` would come after all that has been streamed.
    #[inline(always)]
    fn is_before_entry(&self, map: &Field, key_type: Type, key: Key<'_>) -> bool {
        self.open.is_before(map)
            || self.open.is_at(map)
                && (self.last_rank < key.rank
                    || self.last_rank == key.rank && self.last_key(key_type) < key)
    }

    /// The key of the map entry that was streamed last.
    #[inline(never)]
    fn last_key(&self, ty: Type) -> Key<'_> {
        let bytes = &self.store.arena[self.last_length..];
        let (_, entry) = Cursor::whole(bytes).try_value(WireType::Delimited).unwrap_or_default();
        Key::of_entry(ty, entry.of(bytes))
    }

    /// Opens a new entry and streams its key, even a large one: that is where a draft looks for it.
    #[inline(always)]
    fn open_entry(&mut self, map: &'static Field, key_field: &Field, key: Put<'_>, rank: u64) {
        self.open_new(map, rank);
        self.open.streamed(1);
        let (arena, tag) = (&mut self.store.arena, Tag::new(key_field.ty.wire_type().tag(1)));
        match key {
            Put::Bits(bits) => put_head(arena, tag, bits),
            _ => put_bytes(arena, tag, key.as_bytes()),
        }
    }
}
