//! Canonical form: what C++ protobuf writes in deterministic mode.
//!
//! Known fields come by number, numbers packed and map keys sorted, and then unknown fields in their
//! order. A message that is already so is taken whole; only those around a fault are written anew.

use super::dynamic::put;
use super::editor::Editor;
use super::input::Put;
use super::{WriteError, irregular};
use crate::read::Slot;
use crate::reflect::{Dynamic, DynamicList, DynamicMap, FieldDescriptor, Value};
use crate::schema::{Field, Label, Op};
use crate::wire::Span;

/// Writes `message` into the open message, which must be empty.
#[inline]
pub(super) fn write(editor: &mut Editor<'_>, message: Dynamic<'_>) -> Result<(), WriteError> {
    write_message(editor, message, Span::default())
}

/// `checked` is what the search for a fault has covered of the messages around this one. It ends at
/// the fault, and keeping it spares searching any byte twice.
fn write_message(
    editor: &mut Editor<'_>,
    message: Dynamic<'_>,
    mut checked: Span,
) -> Result<(), WriteError> {
    let source = message.source();
    if let Some(span) = source.span() {
        if !(checked.start..checked.end).contains(&span.start) {
            let fault = irregular::check(source.buf(), span, message.descriptor().table()).err();
            checked = Span::new(span.start, fault.unwrap_or(span.end));
        }
        if span.end <= checked.end {
            editor.writer.append_records(span.of(source.buf()), editor.source);
            return Ok(());
        }
    }
    message.with_fields(|fields| {
        for (field, slot) in fields.slots() {
            if write_plain(editor, &field.field, slot, source.buf()) {
                continue;
            }
            match fields.get(field) {
                Some(Value::List(list)) => write_list(editor, list, checked)?,
                Some(Value::Map(map)) => write_map(editor, map, checked)?,
                Some(value) => write_value(editor, field, value, checked)?,
                None => {}
            }
        }
        if fields.has_unknown() {
            editor.set_unknown(message.unknown_fields());
        }
        Ok(())
    })
}

/// Writes a field straight from its slot, unless it has messages in it or elements to respell.
#[inline(always)]
fn write_plain(editor: &mut Editor<'_>, field: &'static Field, slot: Slot, buf: &[u8]) -> bool {
    let is_whole_run = || {
        field.label == Label::Packed
            && !slot.is_scattered()
            && irregular::is_packed_well(buf, slot.span(), field.ty)
    };
    match field.op {
        Op::Varint | Op::Fixed32 | Op::Fixed64 => {
            editor.set(field, Put::Bits(field.ty.normalize(slot.0)))
        }
        Op::Bytes | Op::String => editor.set(field, Put::Bytes(slot.span().of(buf))),
        _ if !is_whole_run() => return false,
        _ if slot.span().len() == 0 => {}
        _ => editor.set(field, Put::Bytes(slot.span().of(buf))),
    }
    true
}

fn write_value(
    editor: &mut Editor<'_>,
    field: &'static FieldDescriptor,
    value: Value<'_>,
    checked: Span,
) -> Result<(), WriteError> {
    match value {
        Value::Message(message) => {
            write_message(&mut editor.reborrow().open_new(&field.field), message, checked)
        }
        _ => put(field, value).map(|value| editor.append(&field.field, value)),
    }
}

#[inline(never)]
fn write_list(
    editor: &mut Editor<'_>,
    list: DynamicList<'_>,
    checked: Span,
) -> Result<(), WriteError> {
    let field = list.field();
    if !field.ty().is_number() {
        return list.iter().try_for_each(|value| write_value(editor, field, value, checked));
    }
    editor.append_numbers(
        &field.field,
        field.ty().wire_type(),
        list.iter().filter_map(|value| value.to_bits(field)),
        |bits| bits,
    );
    Ok(())
}

#[inline(never)]
fn write_map(
    editor: &mut Editor<'_>,
    map: DynamicMap<'_>,
    checked: Span,
) -> Result<(), WriteError> {
    let Some((key_field, value_field)) = map.field().map_fields() else {
        return Ok(());
    };
    map.iter().try_for_each(|(key, value)| {
        let key = put(key_field, key)?;
        let mut entry = editor.reborrow().open_new_entry(&map.field().field, &key_field.field, key);
        write_value(&mut entry, value_field, value, checked)
    })
}
