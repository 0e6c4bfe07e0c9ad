//! Edits by reflection that put back what they take out, and every way to get the result.

#![no_main]

use xlawire::bytes::Buf;
use xlawire::delimited::{Split, split};
use xlawire::reflect::{Dynamic, DynamicEditor, DynamicList, DynamicMap, Value};
use xlawire::{Encoded, WriteError, Writer};
use xlawire_fuzz::split_type;

type Outcome = Result<(), WriteError>;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((descriptor, bytes)) = split_type(input) else { return };
    let Ok(message) = Dynamic::parse(descriptor, bytes) else { return };
    let mut writer = Writer::new();
    match writer.edit_dynamic(message, |editor| rewrite(editor, message)) {
        // A map entry at the depth limit may lack the value that an editor must give it.
        Err(WriteError::TooDeep) => assert!(bytes.len() >= 200),
        written => {
            let output = drain(written.unwrap(), bytes.len() % 7 + 1);
            assert_eq!(Dynamic::parse(descriptor, &output).unwrap(), message);
        }
    }
});

/// Writes each field anew, from the last to the first.
fn rewrite(editor: &mut DynamicEditor<'_>, message: Dynamic<'_>) -> Outcome {
    editor.unknown_fields_from(message)?;
    let fields: Vec<_> = message.with_fields(|fields| fields.iter().collect());
    fields.into_iter().rev().try_for_each(|(field, value)| match value {
        Value::Message(child) => rewrite(&mut editor.open(field)?, child),
        Value::List(list) => rewrite_list(editor, list),
        Value::Map(map) => rewrite_map(editor, map),
        _ => editor.clear(field).and_then(|()| editor.set(field, value)),
    })
}

fn rewrite_list(editor: &mut DynamicEditor<'_>, list: DynamicList<'_>) -> Outcome {
    let (field, last) = (list.field(), list.len() - 1);
    let [first, middle, end] = [0, last / 2, last].map(|index| list.get(index).unwrap());
    editor.remove_element(field, last)?;
    match end {
        Value::Message(child) => editor.add(field)?.copy_from(child)?,
        _ => editor.push(field, end)?,
    }
    editor.set_element(field, last / 2, first)?;
    editor.set_element(field, last / 2, middle)?;
    match first {
        Value::Message(child) => rewrite(&mut editor.at(field, 0)?, child),
        _ => Ok(()),
    }
}

fn rewrite_map(editor: &mut DynamicEditor<'_>, map: DynamicMap<'_>) -> Outcome {
    let field = map.field();
    map.iter().enumerate().try_for_each(|(index, (key, value))| match value {
        Value::Message(child) if index == 0 => rewrite(&mut editor.entry(field, key)?, child),
        _ => editor.remove_key(field, key).and_then(|()| editor.insert(field, key, value)),
    })
}

/// The bytes, which every kind of output must agree on.
fn drain<M>(mut encoded: Encoded<'_, M>, step: usize) -> Vec<u8> {
    let bytes = encoded.to_vec();
    let mut stream = Vec::new();
    encoded.write_delimited_to(&mut stream).unwrap();
    assert_eq!(split(&stream), Ok(Split::Complete { message: &bytes, rest: &[] }));
    assert_eq!(encoded.write_to_slice(&mut stream), Ok(bytes.len()));
    assert!(bytes.is_empty() || encoded.write_to_slice(&mut stream[..bytes.len() - 1]).is_err());
    for expected in bytes.chunks(step * 50) {
        assert_eq!(encoded.copy_to_bytes(expected.len()), expected);
    }
    assert!(!encoded.has_remaining());
    bytes
}
