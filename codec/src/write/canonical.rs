//! Canonical form: what C++ protobuf writes in deterministic mode.
//!
//! Known fields come by number, numbers packed and map keys sorted, and then unknown fields in their
//! order. A message that is already so is taken whole; only those around a fault are written anew.

use super::dynamic::put;
use super::editor::Editor;
use super::{WriteError, irregular};
use crate::reflect::{Dynamic, DynamicList, DynamicMap, FieldDescriptor, Value};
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
        fields.iter().try_for_each(|(field, value)| match value {
            Value::List(list) => write_list(editor, list, checked),
            Value::Map(map) => write_map(editor, map, checked),
            _ => write_value(editor, field, value, checked),
        })?;
        if fields.has_unknown() {
            editor.set_unknown(message.unknown_fields());
        }
        Ok(())
    })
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
