//! Finds, counts and removes the unknown fields of a message, at any depth.
//!
//! ```
//! use xlawire_codec::reflect::no_types;
//! use xlawire_codec::unknown;
//! # xlawire_codec::message! { pub struct Tree = "acme.Tree" { 2 children: repeated Tree, } }
//!
//! let tree = Tree::parse(b"\x12\x00\x12\x02\x38\x01")?.reflect();
//! assert_eq!(unknown::paths(tree, no_types), ["children[1].7"]);
//! assert_eq!(unknown::survey(tree, no_types, 0).unknown, 1);
//! assert_eq!(unknown::remove(tree, no_types)?, b"\x12\x00\x12\x00");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::reflect::{
    Dynamic, DynamicEditor, DynamicList, DynamicMap, FieldDescriptor, Resolver, Type, Value, any,
};
use crate::trail::{Segment, Trail};
use crate::{MAX_DEPTH, WriteError, Writer};

/// A message has unknown fields, which text and JSON cannot carry back to bytes.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct UnknownError {
    paths: Vec<String>,
    count: usize,
}

impl UnknownError {
    pub(crate) fn of(message: Dynamic<'_>, resolver: Resolver) -> Self {
        let Survey { paths, unknown, .. } = survey(message, resolver, 1000);
        Self { paths, count: unknown }
    }

    /// Where the first thousand are, as [`paths`] gives it.
    pub fn paths(&self) -> &[String] {
        &self.paths
    }
}

impl fmt::Display for UnknownError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let named = &self.paths[..self.paths.len().min(8)];
        write!(f, "unknown fields would be lost: {}", named.join(", "))?;
        match self.count - named.len() {
            0 => Ok(()),
            rest => write!(f, " and {rest} more"),
        }
    }
}

/// How much of a message its type explains.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Survey {
    /// How many known fields hold something other than messages.
    pub known: usize,
    /// How many unknown fields there are. A number that repeats in one message counts once.
    pub unknown: usize,
    /// The bytes that they take.
    pub unknown_bytes: usize,
    /// The paths of the first of them, each ending in its number.
    pub paths: Vec<String>,
    /// The first that is unknown only for its wire type: its path, and the field with its number.
    pub mistyped: Option<(String, &'static FieldDescriptor)>,
    /// The path of the first `Any` that names a known type and holds no valid message of it.
    pub invalid_any: Option<String>,
}

/// Counts the known and the unknown fields, and keeps the paths of up to `max_paths` unknown ones.
///
/// It looks inside each `Any` whose type `resolver` knows.
pub fn survey(message: Dynamic<'_>, resolver: Resolver, max_paths: usize) -> Survey {
    let mut search = Search { resolver, max_paths, found: Survey::default() };
    search.message(message, &Trail::ROOT);
    search.found
}

/// The path of each unknown field, ending in its number. A number that repeats is given once.
///
/// It looks inside each `Any` whose type `resolver` knows.
pub fn paths(message: Dynamic<'_>, resolver: Resolver) -> Vec<String> {
    survey(message, resolver, usize::MAX).paths
}

struct Search {
    resolver: Resolver,
    max_paths: usize,
    found: Survey,
}

// Iterators are large, so each has a function of its own and stays out of the others' frames.
impl Search {
    fn value(&mut self, value: Value<'_>, trail: &Trail<'_>) {
        match value {
            Value::Message(message) => self.message(message, trail),
            Value::List(list) if list.field().ty() == Type::Message => self.list(list, trail),
            Value::Map(map) => self.map(map, trail),
            _ => self.found.known += 1,
        }
    }

    fn message(&mut self, message: Dynamic<'_>, trail: &Trail<'_>) {
        if let Some((_, inner)) = any::unpack(message, self.resolver, trail.depth) {
            self.message(inner, &trail.then(Segment::Payload(inner.descriptor())));
        } else if let Some((url, _)) = any::parts(message)
            && trail.depth < MAX_DEPTH
            && any::resolve(url, self.resolver).is_some()
        {
            self.found.invalid_any.get_or_insert_with(|| trail.to_string());
        }
        let has_unknown = message.with_fields(|fields| {
            for (field, value) in fields.iter() {
                self.value(value, &trail.then(Segment::Field(field.name())));
            }
            fields.has_unknown()
        });
        if has_unknown {
            self.unknown(message, trail);
        }
    }

    #[inline(never)]
    fn list(&mut self, list: DynamicList<'_>, trail: &Trail<'_>) {
        for (index, element) in list.iter().enumerate() {
            self.value(element, &trail.then(Segment::Index(index)));
        }
    }

    #[inline(never)]
    fn map(&mut self, map: DynamicMap<'_>, trail: &Trail<'_>) {
        for (key, value) in map.iter() {
            self.value(value, &trail.then(Segment::Key(key)));
        }
    }

    #[inline(never)]
    fn unknown(&mut self, message: Dynamic<'_>, trail: &Trail<'_>) {
        let (found, mut numbers) = (&mut self.found, BTreeSet::new());
        for field in message.unknown_fields() {
            found.unknown_bytes += field.as_bytes().len();
            numbers.insert(field.number());
        }
        found.unknown += numbers.len();
        for number in numbers {
            let path = || trail.then(Segment::Number(number)).to_string();
            if found.paths.len() < self.max_paths {
                found.paths.push(path());
            }
            if let Some(field) = message.descriptor().field_by_number(number) {
                found.mistyped.get_or_insert_with(|| (path(), field));
            }
        }
    }
}

/// The canonical bytes of the message, without the fields that [`paths`] finds.
///
/// # Errors
///
/// If they would be too large.
pub fn remove(message: Dynamic<'_>, resolver: Resolver) -> Result<Vec<u8>, WriteError> {
    Copier { resolver, depth: 0 }.rebuild(message)
}

/// Copies the known fields of a message.
#[derive(Clone, Copy)]
struct Copier {
    resolver: Resolver,
    depth: usize,
}

type Outcome<T = ()> = Result<T, WriteError>;

// As in `Search`, the functions are small so that deep messages take little stack.
impl Copier {
    const fn below(self, levels: usize) -> Self {
        Self { depth: self.depth + levels, ..self }
    }

    fn rebuild(self, message: Dynamic<'_>) -> Outcome<Vec<u8>> {
        // Each `Any` on the way down has a writer.
        let (mut writer, empty) = (Box::<Writer>::default(), Dynamic::empty(message.descriptor()));
        writer.edit_dynamic(empty, |editor| self.message(message, editor)).map(|own| own.to_vec())
    }

    fn message(self, message: Dynamic<'_>, editor: &mut DynamicEditor<'_>) -> Outcome {
        if let Some((url, inner)) = any::unpack(message, self.resolver, self.depth)
            && let Some([url_field, value_field]) = any::fields(message.descriptor())
        {
            editor.set(url_field, Value::String(url))?;
            return editor.set(value_field, Value::Bytes(&self.below(1).rebuild(inner)?));
        }
        message.with_fields(|fields| {
            fields.iter().try_for_each(|(field, value)| match value {
                Value::Message(child) => self.below(1).message(child, &mut editor.open(field)?),
                Value::List(list) => self.list(list, editor),
                Value::Map(map) => self.map(map, editor),
                _ => editor.set(field, value),
            })
        })
    }

    #[inline(never)]
    fn list(self, list: DynamicList<'_>, editor: &mut DynamicEditor<'_>) -> Outcome {
        list.iter().try_for_each(|value| match value {
            Value::Message(child) => self.below(1).message(child, &mut editor.add(list.field())?),
            _ => editor.push(list.field(), value),
        })
    }

    #[inline(never)]
    fn map(self, map: DynamicMap<'_>, editor: &mut DynamicEditor<'_>) -> Outcome {
        map.iter().try_for_each(|(key, value)| match value {
            Value::Message(child) => {
                self.below(2).message(child, &mut editor.entry(map.field(), key)?)
            }
            _ => editor.insert(map.field(), key, value),
        })
    }
}
