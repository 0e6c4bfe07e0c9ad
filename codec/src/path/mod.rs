//! Paths to a field, an element or a map's value, at any depth.
//!
//! | path | leads to |
//! | --- | --- |
//! | `options.num_replicas` | a field of a field |
//! | `processes[3].devices[0]` | an element |
//! | `overrides["xla_dump_to"]` | the value under a key, which is written as in text format |
//! | `topology.(xla.CpuTopologyProto)` | the message inside an `Any` |
//! | the empty path | the message itself |
//!
//! ```
//! use xlawire_codec::path::Path;
//! use xlawire_codec::reflect::Value;
//! # xlawire_codec::message! {
//! #     pub struct Tree = "acme.Tree" { 1 name: string, 2 children: repeated Tree, }
//! # }
//!
//! let tree = Tree::parse(b"\x12\x00\x12\x03\x0a\x01b")?;
//! let path = Path::parse(Tree::DESCRIPTOR, "children[1].name")?;
//! assert_eq!(path.get(tree.reflect())?, Some(Value::String("b")));
//! assert_eq!(path.set(tree.reflect(), r#""c""#)?, b"\x12\x00\x12\x03\x0a\x01c");
//! assert_eq!(path.clear(tree.reflect())?, b"\x12\x00\x12\x00");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod edit;
mod parse;

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::WriteError;
use crate::reflect::{Dynamic, FieldDescriptor, Label, MessageDescriptor, Resolver, Value, any};
pub use crate::text::ParseError;
use crate::trail::Segment;

/// A path in messages of one type. It displays as it is parsed, with each field's current name.
#[derive(Clone, Debug)]
pub struct Path {
    root: &'static MessageDescriptor,
    steps: Vec<Step>,
    resolver: Resolver,
}

#[derive(Clone, Debug)]
enum Step {
    Field(&'static FieldDescriptor),
    Element(&'static FieldDescriptor, usize),
    Entry(&'static FieldDescriptor, Key),
    Payload(&'static MessageDescriptor),
}

#[derive(Clone, Debug)]
enum Key {
    Number(Value<'static>),
    String(String),
}

impl Key {
    fn value(&self) -> Value<'_> {
        match self {
            Self::Number(number) => *number,
            Self::String(text) => Value::String(text),
        }
    }
}

/// Why a path could not be followed in a message, or its value not be changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The path is for another type than the message's.
    #[error("the path is for {expected}, and the message is {found}")]
    WrongType {
        /// The type of the path.
        expected: &'static str,
        /// The type of the message.
        found: &'static str,
    },
    /// A repeated field is too short.
    #[error("there is no {path}: the length is {len}")]
    NoSuchElement {
        /// The path up to the element.
        path: String,
        /// How many elements there are.
        len: usize,
    },
    /// A map does not have a key.
    #[error("there is no {path}: the map does not have that key")]
    NoSuchKey {
        /// The path up to the key.
        path: String,
    },
    /// An `Any` holds something other than a valid message of the type that the path names.
    #[error("there is no {path}: the Any holds no valid message of that type")]
    NoSuchPayload {
        /// The path up to the type.
        path: String,
    },
    /// The new value is not text format for the field.
    #[error("in the value, {0}")]
    Value(ParseError),
    /// The field is a string or bytes, and the new value is not in quotes.
    #[error("in the value, {0}")]
    Unquoted(ParseError),
    /// The result would be past a limit.
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl Path {
    /// The value at the path, or `None` for a message or another field with presence that is not
    /// set. Any other field that is not set has its default.
    ///
    /// It reads only the records of the messages on the way, and copies nothing.
    ///
    /// # Errors
    ///
    /// If the message lacks an element, a key or a payload that the path names.
    pub fn get<'a>(&self, message: Dynamic<'a>) -> Result<Option<Value<'a>>, Error> {
        self.check_type(message)?;
        let (mut value, mut message) = (Some(Value::Message(message)), message);
        for (at, step) in self.steps.iter().enumerate() {
            value = self.follow(at, message)?;
            if let Some(descriptor) = step.message() {
                message = message_or_empty(value, descriptor);
            }
        }
        Ok(value)
    }

    fn check_type(&self, message: Dynamic<'_>) -> Result<(), Error> {
        let (expected, found) = (self.root.name(), message.descriptor().name());
        (message.descriptor() == self.root)
            .then_some(())
            .ok_or(Error::WrongType { expected, found })
    }

    /// Takes the step with the index `at`, from the message that the steps before it lead to.
    fn follow<'a>(&self, at: usize, message: Dynamic<'a>) -> Result<Option<Value<'a>>, Error> {
        let path = || Steps(&self.steps[..=at]).to_string();
        let value_of = |field: &FieldDescriptor| {
            message.with_fields(|fields| match field.label() {
                Label::Optional => fields.get(field),
                _ => fields.get_or_default(field),
            })
        };
        let value = match &self.steps[at] {
            Step::Field(field) => return Ok(value_of(field)),
            &Step::Element(field, index) => {
                let Some(Value::List(list)) = value_of(field) else { return Ok(None) };
                list.get(index)
                    .ok_or_else(|| Error::NoSuchElement { path: path(), len: list.len() })
            }
            Step::Entry(field, key) => {
                let Some(Value::Map(map)) = value_of(field) else { return Ok(None) };
                map.get(key.value()).ok_or_else(|| Error::NoSuchKey { path: path() })
            }
            &Step::Payload(descriptor) => match any::unpack(message, self.resolver, 0) {
                Some((_, inner)) if inner.descriptor() == descriptor => Ok(Value::Message(inner)),
                _ => Err(Error::NoSuchPayload { path: path() }),
            },
        };
        value.map(Some)
    }
}

fn message_or_empty<'a>(
    value: Option<Value<'a>>,
    descriptor: &'static MessageDescriptor,
) -> Dynamic<'a> {
    value.and_then(|value| value.try_into().ok()).unwrap_or(Dynamic::empty(descriptor))
}

impl Step {
    /// The type of the message that the step leads to, if it leads to one.
    fn message(&self) -> Option<&'static MessageDescriptor> {
        match *self {
            Self::Field(field) => field.message().filter(|_| field.label().is_singular()),
            Self::Element(field, _) => field.message(),
            Self::Entry(field, _) => field.map_fields()?.1.message(),
            Self::Payload(descriptor) => Some(descriptor),
        }
    }
}

struct Steps<'p>(&'p [Step]);

impl fmt::Display for Steps<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let segments = self.0.iter().flat_map(|step| match step {
            Step::Field(field) => [Some(Segment::Field(field.name())), None],
            Step::Element(field, at) => {
                [Segment::Field(field.name()), Segment::Index(*at)].map(Some)
            }
            Step::Entry(field, key) => {
                [Segment::Field(field.name()), Segment::Key(key.value())].map(Some)
            }
            Step::Payload(descriptor) => [Some(Segment::Payload(descriptor)), None],
        });
        segments.flatten().enumerate().try_for_each(|(at, segment)| segment.write(at == 0, f))
    }
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Steps(&self.steps).fmt(f)
    }
}
