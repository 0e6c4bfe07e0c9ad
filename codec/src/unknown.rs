//! Finds and removes the unknown fields of a message, at any depth.
//!
//! ```
//! use xlawire_codec::reflect::no_types;
//! use xlawire_codec::unknown;
//! # xlawire_codec::message! { pub struct Tree = "acme.Tree" { 2 children: repeated Tree, } }
//!
//! let tree = Tree::parse(b"\x12\x00\x12\x02\x38\x01")?.reflect();
//! assert_eq!(unknown::paths(tree, no_types), ["children[1].7"]);
//! assert_eq!(unknown::remove(tree, no_types)?, b"\x12\x00\x12\x00");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::path::{Segment, Trail};
use crate::reflect::{Dynamic, DynamicEditor, Resolver, Type, Value, any};
use crate::{WriteError, Writer};

/// A message has unknown fields, which text and JSON cannot carry back to bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownError {
    paths: Vec<String>,
}

impl UnknownError {
    pub(crate) fn of(message: Dynamic<'_>, resolver: Resolver) -> Self {
        Self { paths: paths(message, resolver) }
    }

    /// Where they are, as [`paths`] gives it.
    pub fn paths(&self) -> &[String] {
        &self.paths
    }
}

impl fmt::Display for UnknownError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMED: usize = 8;
        let (named, rest) = self.paths.split_at(self.paths.len().min(NAMED));
        write!(f, "unknown fields would be lost: {}", named.join(", "))?;
        if rest.is_empty() { Ok(()) } else { write!(f, " and {} more", rest.len()) }
    }
}

/// The path of each unknown field, ending in its number. A number that repeats is given once.
///
/// It looks inside each `Any` whose type `resolver` knows.
pub fn paths(message: Dynamic<'_>, resolver: Resolver) -> Vec<String> {
    let mut paths = Vec::new();
    search(Value::Message(message), &Trail::ROOT, resolver, &mut paths);
    paths
}

fn search(value: Value<'_>, trail: &Trail<'_>, resolver: Resolver, paths: &mut Vec<String>) {
    let mut visit = |segment, value| search(value, &trail.then(segment), resolver, paths);
    match value {
        Value::List(list) if list.field().ty() == Type::Message => {
            list.iter().enumerate().for_each(|(index, value)| visit(Segment::Index(index), value));
        }
        Value::Map(map) => map.iter().for_each(|(key, value)| visit(Segment::Key(key), value)),
        Value::Message(message) => {
            if let Some((_, inner)) = any::unpack(message, resolver, trail.depth) {
                visit(Segment::Payload(inner.descriptor()), Value::Message(inner));
            }
            message.with_fields(|fields| {
                fields.iter().for_each(|(field, value)| visit(Segment::Field(field.name()), value));
            });
            let numbers: BTreeSet<u32> = message.unknown_fields().map(|own| own.number()).collect();
            paths.extend(
                numbers.into_iter().map(|own| trail.then(Segment::Number(own)).to_string()),
            );
        }
        _ => {}
    }
}

/// The canonical bytes of the message, without the fields that [`paths`] finds.
///
/// # Errors
///
/// If they would be too large.
pub fn remove(message: Dynamic<'_>, resolver: Resolver) -> Result<Vec<u8>, WriteError> {
    rebuild(message, resolver, 0)
}

fn rebuild(message: Dynamic<'_>, resolver: Resolver, depth: usize) -> Result<Vec<u8>, WriteError> {
    let empty = Dynamic::empty(message.descriptor());
    Ok(Writer::new().edit_dynamic(empty, |editor| copy(message, editor, resolver, depth))?.to_vec())
}

fn copy(
    message: Dynamic<'_>,
    editor: &mut DynamicEditor<'_>,
    resolver: Resolver,
    depth: usize,
) -> Result<(), WriteError> {
    if let Some((url, inner)) = any::unpack(message, resolver, depth)
        && let Some([url_field, value_field]) = any::fields(message.descriptor())
    {
        editor.set(url_field, Value::String(url))?;
        return editor.set(value_field, Value::Bytes(&rebuild(inner, resolver, depth + 1)?));
    }
    message.with_fields(|fields| {
        fields.iter().try_for_each(|(field, value)| match value {
            Value::Message(child) => copy(child, &mut editor.open(field)?, resolver, depth + 1),
            Value::List(list) => list.iter().try_for_each(|value| match value {
                Value::Message(child) => copy(child, &mut editor.add(field)?, resolver, depth + 1),
                _ => editor.push(field, value),
            }),
            Value::Map(map) => map.iter().try_for_each(|(key, value)| match value {
                Value::Message(child) => {
                    copy(child, &mut editor.entry(field, key)?, resolver, depth + 2)
                }
                _ => editor.insert(field, key, value),
            }),
            _ => editor.set(field, value),
        })
    })
}
