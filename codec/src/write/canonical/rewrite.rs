//! Writes anew the messages that are not canonical.
//!
//! A debug build inlines none of the steps, which would make each level take kilobytes of stack.

use super::search::{are_canonical, search};
use crate::types::{Label, Type};
use crate::validated::{Content, Field, Item, List, Validated};
use crate::wire::{MAX_DEPTH, Span};
use crate::write::editor::{Editor, Put};
use crate::write::encoded::Encoded;
use crate::write::error::WriteError;
use crate::write::writer::Writer;

impl Writer {
    /// Writes a message in canonical form.
    #[inline(always)]
    pub(crate) fn write_canonical<'s, M>(
        &'s mut self,
        message: &Validated<'s>,
    ) -> Result<Encoded<'s, M>, WriteError> {
        self.write(message.lazy_table(), None, message.source().buf(), |mut editor| {
            match Searched::default().canonical_bytes(message) {
                Ok(bytes) => editor.writer.append_records(bytes, editor.source),
                Err(searched) => searched.write_fields(&mut editor, message),
            }
        })
    }
}

/// What the last search has covered of the messages around the one that is being written. It ends at
/// the record that was found, and keeping it spares searching any byte twice.
#[derive(Clone, Copy, Default)]
struct Searched(Span);

impl Searched {
    /// The bytes of a message that is canonical already. Fails with what has been searched of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn canonical_bytes<'a>(self, message: &Validated<'a>) -> Result<&'a [u8], Self> {
        let (Self(mut searched), buf) = (self, message.source().buf());
        let span = message.source().span().ok_or(self)?;
        if !(searched.start..searched.end).contains(&span.start) {
            let found = search(buf, span, message.table());
            searched = Span::new(span.start, found.unwrap_or(span.end));
        }
        (span.end <= searched.end).then(|| span.of(buf)).ok_or(Self(searched))
    }

    fn write_fields(self, editor: &mut Editor<'_>, message: &Validated<'_>) {
        message.with_index(|index| {
            for field in index.present() {
                match index.get(field.index.into()) {
                    Content::Item(item) if field.ty == Type::Message => {
                        self.append(editor, field, item)
                    }
                    Content::Item(item) => editor.set(field, scalar(field, item)),
                    Content::List(list) if field.ty.is_number() => write_numbers(editor, &list),
                    Content::List(list) if field.label == Label::Map => {
                        self.write_map(editor, &list)
                    }
                    Content::List(list) => self.write_list(editor, &list),
                }
            }
            if index.has_unknown() {
                editor.unknown_fields_from(message);
            }
        });
    }

    #[inline(never)]
    fn write_list(self, editor: &mut Editor<'_>, list: &List<'_, &'static Field>) {
        for item in &mut list.elements() {
            self.append(editor, list.field(), item);
        }
    }

    #[inline(never)]
    fn write_map(self, editor: &mut Editor<'_>, list: &List<'_, &'static Field>) {
        let Some(map) = list.as_map() else { return };
        let (key_field, value_field) = map.types();
        for (key, value) in &mut map.entries() {
            let mut entry =
                editor.reborrow().open_new_entry(list.field(), key_field, scalar(key_field, key));
            self.append(&mut entry, value_field, value);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn append(
        self,
        editor: &mut Editor<'_>,
        field: &'static Field,
        item: Item<'_, &'static Field>,
    ) {
        let Some(message) = item.message() else {
            return editor.append(field, scalar(field, item));
        };
        match self.canonical_bytes(&message) {
            // An entry that lacked its value is given one, a level deeper than the input went.
            Ok(_) if editor.writer.depth() >= MAX_DEPTH => editor.writer.fail(WriteError::TooDeep),
            Ok(bytes) => editor.append(field, Put::Bytes(bytes)),
            Err(searched) => {
                searched.write_fields(&mut editor.reborrow().open_new(field), &message)
            }
        }
    }
}

#[inline]
fn scalar<'a>(field: &Field, item: Item<'a, &'static Field>) -> Put<'a> {
    if field.ty.is_number() {
        Put::Bits(field.ty.normalize(item.bits()))
    } else {
        Put::Bytes(item.bytes())
    }
}

#[inline(never)]
fn write_numbers(editor: &mut Editor<'_>, list: &List<'_, &'static Field>) {
    let (field, mut numbers) = (list.field(), list.elements());
    match numbers.remaining() {
        Some([]) => {}
        Some(packed)
            if field.label == Label::Packed
                && are_canonical(packed, Span::new(0, packed.len()), field.ty) =>
        {
            editor.set(field, Put::Bytes(packed));
        }
        _ => {
            let numbers = numbers.by_ref().map(|number| field.ty.normalize(number.bits()));
            editor.append_numbers(field, field.ty.wire_type(), numbers, |bits| bits);
        }
    }
}
