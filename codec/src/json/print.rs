//! Serializes messages.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::NumBuffer;
use std::io;

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;
use serde::ser::{Error as _, Serialize, SerializeMap, SerializeSeq, Serializer};
use serde_json::ser::{CompactFormatter, PrettyFormatter};

use super::export;
use super::names::{Form, Member, Names, is_null};
use crate::reflect::{Dynamic, DynamicList, DynamicMap, Resolver, Value, any, no_types};
use crate::text::output::survives_narrowing;
use crate::text::unknown_name::{no_type, quote};
use crate::unknown::UnknownError;

/// A message as JSON: either [`export`](Self::export) it, or give it to any `serde` serializer.
///
/// Both fail on unknown fields, unless [`without_unknown`](Self::without_unknown) drops them.
#[derive(Clone, Copy, Debug)]
pub struct Json<'a> {
    message: Dynamic<'a>,
    style: Style,
    is_pretty: bool,
}

#[derive(Clone, Copy, Debug)]
struct Style {
    resolver: Resolver,
    drops_unknown: bool,
}

/// Why a message cannot be written as JSON.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// It has unknown fields.
    #[error(transparent)]
    Unknown(UnknownError),
    /// JSON has no form for a value, such as an `Any` whose type is not known.
    #[error("{0}")]
    Value(String),
}

impl<'a> Json<'a> {
    /// All of `message`.
    pub const fn new(message: Dynamic<'a>) -> Self {
        Self {
            message,
            style: Style { resolver: no_types, drops_unknown: false },
            is_pretty: false,
        }
    }

    /// Looks up the type of each `Any` with `resolver`. JSON has no form for one without its type.
    #[must_use]
    pub const fn resolving(self, resolver: Resolver) -> Self {
        Self { style: Style { resolver, ..self.style }, ..self }
    }

    /// Leaves out unknown fields.
    #[must_use]
    pub const fn without_unknown(self) -> Self {
        Self { style: Style { drops_unknown: true, ..self.style }, ..self }
    }

    /// Has [`Self::export`] indent, with a value a line.
    #[must_use]
    pub const fn pretty(self) -> Self {
        Self { is_pretty: true, ..self }
    }

    /// The JSON text. All but printable ASCII is escaped, so it is safe for a terminal.
    ///
    /// # Errors
    ///
    /// If the message has unknown fields, or a value that JSON has no form for.
    pub fn export(self) -> Result<String, Error> {
        // JSON is mostly a few times as long as the wire. Growing to that would copy it twice over.
        let capacity = 3 * self.message.as_bytes().map_or(0, |bytes| bytes.len().min(1 << 26));
        let text =
            self.write(Vec::with_capacity(capacity)).map_err(|error| self.explain(&error))?;
        Ok(String::from_utf8(text).expect("all but ASCII is escaped"))
    }

    /// As [`Self::export`], to a writer, which should be a buffered one.
    ///
    /// # Errors
    ///
    /// The writer's, or one that downcasts to an [`Error`]. Some of the text
    /// may have been written by then.
    pub fn export_to(self, out: impl io::Write) -> io::Result<()> {
        self.write(out).map(drop).map_err(|error| match error.is_io() {
            true => error.into(),
            false => io::Error::other(self.explain(&error)),
        })
    }

    fn write<W: io::Write>(&self, out: W) -> serde_json::Result<W> {
        match self.is_pretty {
            true => export::write(self, PrettyFormatter::new(), out),
            false => export::write(self, CompactFormatter, out),
        }
    }

    fn explain(&self, error: &serde_json::Error) -> Error {
        let unknown = UnknownError::of(self.message, self.style.resolver);
        match self.style.drops_unknown || unknown.paths().is_empty() {
            true => Error::Value(error.to_string()),
            false => Error::Unknown(unknown),
        }
    }
}

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let (message, names) = (self.message, Names::of(self.message.descriptor()));
        Message { message, names, style: &self.style, depth: 0 }.serialize(out)
    }
}

struct Message<'p> {
    message: Dynamic<'p>,
    names: &'static Names,
    style: &'p Style,
    depth: usize,
}

/// The value of a field, or one of its elements.
struct Item<'p> {
    value: &'p Value<'p>,
    member: &'static Member,
    style: &'p Style,
    /// That of the message that has the field.
    depth: usize,
}

impl Serialize for Message<'_> {
    #[inline]
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        if self.names.form != Form::Object {
            return self.well_known(out);
        }
        let mut object = out.serialize_map(None)?;
        self.members(&mut object)?;
        object.end()
    }
}

impl Message<'_> {
    fn members<M: SerializeMap>(&self, object: &mut M) -> Result<(), M::Error> {
        self.message.with_fields(|fields| {
            if fields.has_unknown() {
                self.refuse_unknown()?;
            }
            fields.iter().try_for_each(|(field, value)| {
                let member = &self.names.members[field.index()];
                object.serialize_key(member.json_name.as_str())?;
                object.serialize_value(&self.item(member, &value))
            })
        })
    }

    #[inline(always)]
    fn item<'p>(&'p self, member: &'static Member, value: &'p Value<'p>) -> Item<'p> {
        Item { value, member, style: self.style, depth: self.depth }
    }

    #[inline(never)]
    fn refuse_unknown<E: serde::ser::Error>(&self) -> Result<(), E> {
        if self.style.drops_unknown {
            return Ok(());
        }
        self.message.unknown_fields().next().map_or(Ok(()), |field| {
            let (name, number) = (self.names.descriptor.name(), field.number());
            Err(E::custom(format_args!("unknown field {number} of {name} would be lost")))
        })
    }

    #[inline(never)]
    fn well_known<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        self.refuse_unknown()?;
        let (names, name) = (self.names, self.names.descriptor.name());
        let no_form = || S::Error::custom(format_args!("JSON has no form for this {name}"));
        let only = match names.form {
            Form::Any => return self.any(out),
            Form::String(form) => {
                let text = self.message.with_fields(|fields| form.print(names, fields));
                return out.serialize_str(&text.ok_or_else(no_form)?);
            }
            Form::Value => self.message.with_fields(|fields| {
                let is_infinite = |value: &_| matches!(value, Value::F64(own) if !own.is_finite());
                fields.iter().next().filter(|(_, value)| !is_infinite(value))
            }),
            Form::Transparent | Form::Object => self.message.with_fields(|fields| {
                let field = names.descriptor.fields().first()?;
                Some((field, fields.get_or_default(field)?))
            }),
        };
        let (field, value) = only.ok_or_else(no_form)?;
        self.item(&names.members[field.index()], &value).serialize(out)
    }

    fn any<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let mut object = out.serialize_map(None)?;
        let Some((url, _)) = any::parts(self.message).filter(|parts| *parts != ("", &[])) else {
            return object.end();
        };
        let Some((_, message)) = any::unpack(self.message, self.style.resolver, self.depth) else {
            return Err(match any::resolve(url, self.style.resolver) {
                None => S::Error::custom(no_type(url)),
                Some(_) => S::Error::custom(format_args!(
                    "an Any of {} is not valid, or lies too deep",
                    quote(url)
                )),
            });
        };
        let names = Names::of(message.descriptor());
        let inner = Message { message, names, style: self.style, depth: self.depth + 1 };
        object.serialize_entry("@type", url)?;
        match names.form {
            Form::Object => inner.members(&mut object)?,
            _ => object.serialize_entry("value", &inner)?,
        }
        object.end()
    }
}

impl Serialize for Item<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match *self.value {
            Value::Bool(value) => out.serialize_bool(value),
            Value::I32(value) => out.serialize_i32(value),
            Value::U32(value) => out.serialize_u32(value),
            Value::I64(value) => out.serialize_str(value.format_into(&mut NumBuffer::new())),
            Value::U64(value) => out.serialize_str(value.format_into(&mut NumBuffer::new())),
            Value::F32(value) if value.is_finite() && survives_narrowing(value) => {
                out.serialize_f32(value)
            }
            Value::F32(value) => double(value.into(), out),
            Value::F64(value) => double(value, out),
            Value::Enum(..) if is_null(self.member.field) => out.serialize_unit(),
            Value::Enum(names, number) => match names.name_of(number) {
                Some(name) => out.serialize_str(name),
                None => out.serialize_i32(number),
            },
            Value::String(text) => out.serialize_str(text),
            Value::Bytes(bytes) => base64(bytes, out),
            Value::Message(message) => {
                let names = self.member.child().unwrap_or_else(|| Names::of(message.descriptor()));
                Message { message, names, style: self.style, depth: self.depth + 1 }.serialize(out)
            }
            Value::List(list) => self.list(list, out),
            Value::Map(map) => self.map(map, out),
        }
    }
}

impl Item<'_> {
    #[inline(never)]
    fn list<S: Serializer>(&self, list: DynamicList<'_>, out: S) -> Result<S::Ok, S::Error> {
        let mut array = out.serialize_seq(None)?;
        for value in list.iter() {
            array.serialize_element(&Item { value: &value, ..*self })?;
        }
        array.end()
    }

    #[inline(never)]
    fn map<S: Serializer>(&self, map: DynamicMap<'_>, out: S) -> Result<S::Ok, S::Error> {
        let mut object = out.serialize_map(None)?;
        let member = self.member.entry().map_or(self.member, |[_, value]| value);
        for (key, value) in map.iter() {
            match key {
                Value::String(key) => object.serialize_key(key)?,
                _ => object.serialize_key(&key.to_string())?,
            }
            object.serialize_value(&Item {
                value: &value,
                member,
                depth: self.depth + 1,
                ..*self
            })?;
        }
        object.end()
    }
}

#[inline(never)]
fn base64<S: Serializer>(bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
    out.collect_str(&Base64Display::new(bytes, &STANDARD))
}

fn double<S: Serializer>(value: f64, out: S) -> Result<S::Ok, S::Error> {
    match value {
        f64::INFINITY => out.serialize_str("Infinity"),
        f64::NEG_INFINITY => out.serialize_str("-Infinity"),
        _ if value.is_nan() => out.serialize_str("NaN"),
        _ => out.serialize_f64(value),
    }
}
