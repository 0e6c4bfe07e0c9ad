//! Canonical form: what C++ protobuf writes in deterministic mode.
//!
//! Known fields come by number, numbers packed and map keys sorted, and then unknown fields in their
//! order. A message that is already so is taken whole; only those around a fault are written anew.
//!
//! A debug build inlines none of the steps, which would make each level take many kilobytes of stack.

use super::dynamic::put;
use super::editor::Editor;
use super::input::Put;
use super::shortest::is_packed_well;
use super::{WriteError, irregular};
use crate::MAX_DEPTH;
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn regular_bytes(self, message: Dynamic<'_>) -> Result<&[u8], Self> {
        let (Self(mut checked), source) = (self, message.source());
        let span = source.span().ok_or(self)?;
        if !(checked.start..checked.end).contains(&span.start) {
            let fault = irregular::first(source.buf(), span, message.descriptor().table());
            checked = Span::new(span.start, fault.unwrap_or(span.end));
        }
        if span.end <= checked.end { Ok(span.of(source.buf())) } else { Err(Self(checked)) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_fields(self, editor: &mut Editor<'_>, message: Dynamic<'_>) {
        message.with_fields(|fields| {
            for occurrence in fields.occurrences() {
                self.write_field(editor, occurrence);
            }
            if fields.has_unknown() {
                editor.set_unknown(&mut message.unknown_fields());
            }
        });
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_field(self, editor: &mut Editor<'_>, occurrence: Occurrence<'_>) {
        if occurrence.field().field.op == Op::Message {
            self.write_value(editor, occurrence.field(), occurrence.value());
        } else if !write_plain(editor, occurrence) {
            self.write_elements(editor, &occurrence);
        }
    }

    #[inline(never)]
    fn write_elements(self, editor: &mut Editor<'_>, occurrence: &Occurrence<'_>) {
        match occurrence.value() {
            Value::List(list) if list.field().ty().is_number() => write_numbers(editor, &list),
            Value::List(list) => {
                for value in &mut list.iter() {
                    self.write_value(editor, list.field(), value);
                }
            }
            Value::Map(map) => self.write_map(editor, map),
            _ => {}
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_message(self, editor: &mut Editor<'_>, field: &'static Field, message: Dynamic<'_>) {
        match self.regular_bytes(message) {
            // An entry that lacked its value is given one, a level deeper than the input went.
            Ok(_) if editor.writer.depth() >= MAX_DEPTH => editor.writer.fail(WriteError::TooDeep),
            Ok(bytes) => append(editor, field, Ok(Put::Bytes(bytes))),
            Err(checked) => checked.write_fields(&mut editor.reborrow().open_new(field), message),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn write_value(
        self,
        editor: &mut Editor<'_>,
        field: &'static FieldDescriptor,
        value: Value<'_>,
    ) {
        match value {
            Value::Message(message) => self.write_message(editor, &field.field, message),
            _ => append(editor, &field.field, put(field, value)),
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

/// Writes a field straight from its slot, unless it has messages in it or elements to respell.
#[cfg_attr(not(debug_assertions), inline(always))]
fn write_plain(editor: &mut Editor<'_>, occurrence: Occurrence<'_>) -> bool {
    let field = &occurrence.field().field;
    let is_well = |run| field.label == Label::Packed && is_packed_well(run, field.ty);
    match (field.op, occurrence.payload()) {
        (Op::Varint | Op::Fixed32 | Op::Fixed64, _) => {
            editor.set(field, Put::Bits(field.ty.normalize(occurrence.bits())));
        }
        (Op::Bytes | Op::String, Some(bytes)) => editor.set(field, Put::Bytes(bytes)),
        (_, Some([])) => {}
        (_, Some(run)) if is_well(run) => editor.set(field, Put::Bytes(run)),
        _ => return false,
    }
    true
}

#[inline(never)]
fn write_numbers(editor: &mut Editor<'_>, list: &DynamicList<'_>) {
    let field = list.field();
    let numbers = list.iter().filter_map(|value| value.to_bits(field));
    editor.append_numbers(&field.field, field.ty().wire_type(), numbers, |bits| bits);
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn append(editor: &mut Editor<'_>, field: &'static Field, value: Result<Put<'_>, WriteError>) {
    match value {
        Ok(value) => editor.append(field, value),
        Err(error) => editor.writer.fail(error),
    }
}
