//! Canonical form: what C++ protobuf writes in deterministic mode.
//!
//! Known fields come by number, numbers packed and map keys sorted, and then unknown fields in their
//! order. A message that is already so is taken whole; only those around a fault are written anew.

use super::dynamic::put;
use super::editor::Editor;
use super::input::Put;
use super::irregular;
use crate::read::Occurrence;
use crate::reflect::{Dynamic, DynamicList, DynamicMap, FieldDescriptor, Value};
use crate::schema::{Field, Label, Op};
use crate::wire::Span;

/// Writes `message` into the open message, which must be empty.
#[inline(always)]
pub(super) fn write(editor: &mut Editor<'_>, message: Dynamic<'_>) {
    match Checked::default().regular_bytes(message) {
        Ok(bytes) => editor.writer.append_records(bytes, editor.source),
        Err(checked) => checked.write_fields(editor, message),
    }
}

/// What the search for a fault has covered of the messages around the one that is being written. It
/// ends at the fault, and keeping it spares searching any byte twice.
#[derive(Clone, Copy, Default)]
struct Checked(Span);

impl Checked {
    /// The bytes of a message that is canonical already. Fails with what has been searched of it.
    #[inline(always)]
    fn regular_bytes(self, message: Dynamic<'_>) -> Result<&[u8], Self> {
        let (Self(mut checked), source) = (self, message.source());
        let span = source.span().ok_or(self)?;
        if !(checked.start..checked.end).contains(&span.start) {
            let fault = irregular::first(source.buf(), span, message.descriptor().table());
            checked = Span::new(span.start, fault.unwrap_or(span.end));
        }
        if span.end <= checked.end { Ok(span.of(source.buf())) } else { Err(Self(checked)) }
    }

    #[inline(always)]
    fn write_fields(self, editor: &mut Editor<'_>, message: Dynamic<'_>) {
        message.with_fields(|fields| {
            fields.occurrences().for_each(
                #[inline(always)]
                |occurrence| self.write_field(editor, occurrence),
            );
            if fields.has_unknown() {
                editor.set_unknown(&mut message.unknown_fields());
            }
        });
    }

    #[inline(always)]
    fn write_field(self, editor: &mut Editor<'_>, occurrence: Occurrence<'_>) {
        let field = &occurrence.field().field;
        match field.op {
            Op::Varint | Op::Fixed32 | Op::Fixed64 => {
                editor.set(field, Put::Bits(field.ty.normalize(occurrence.bits())));
            }
            Op::Bytes | Op::String => {
                editor.set(field, Put::Bytes(occurrence.payload().unwrap_or_default()));
            }
            Op::Message => self.write_value(editor, occurrence.field(), occurrence.value()),
            _ => match occurrence.payload().filter(|_| field.label == Label::Packed) {
                Some([]) => {}
                Some(run) if irregular::is_packed_well(run, field.ty) => {
                    editor.set(field, Put::Bytes(run));
                }
                _ => self.write_elements(editor, &occurrence),
            },
        }
    }

    #[inline(never)]
    fn write_elements(self, editor: &mut Editor<'_>, occurrence: &Occurrence<'_>) {
        match occurrence.value() {
            Value::List(list) => self.write_list(editor, list),
            Value::Map(map) => self.write_map(editor, map),
            _ => {}
        }
    }

    #[inline(always)]
    fn write_message(self, editor: &mut Editor<'_>, field: &'static Field, message: Dynamic<'_>) {
        match self.regular_bytes(message) {
            Ok(bytes) => editor.append(field, Put::Bytes(bytes)),
            Err(checked) => checked.write_fields(&mut editor.reborrow().open_new(field), message),
        }
    }

    #[inline(always)]
    fn write_value(
        self,
        editor: &mut Editor<'_>,
        field: &'static FieldDescriptor,
        value: Value<'_>,
    ) {
        match value {
            Value::Message(message) => self.write_message(editor, &field.field, message),
            _ => match put(field, value) {
                Ok(value) => editor.append(&field.field, value),
                Err(error) => editor.writer.fail(error),
            },
        }
    }

    #[inline(always)]
    fn write_list(self, editor: &mut Editor<'_>, list: DynamicList<'_>) {
        let field = list.field();
        if field.ty().is_number() {
            let numbers = list.iter().filter_map(|value| value.to_bits(field));
            editor.append_numbers(&field.field, field.ty().wire_type(), numbers, |bits| bits);
        } else {
            for value in list.iter() {
                self.write_value(editor, field, value);
            }
        }
    }

    #[inline(never)]
    fn write_map(self, editor: &mut Editor<'_>, map: DynamicMap<'_>) {
        let (field, (key_field, value_field)) = (&map.field().field, map.key_and_value());
        for (key, value) in &mut map.iter() {
            let key = match put(key_field, key) {
                Ok(key) => key,
                Err(error) => return editor.writer.fail(error),
            };
            let mut entry = editor.reborrow().open_new_entry(field, &key_field.field, key);
            self.write_value(&mut entry, value_field, value);
        }
    }
}
