//! Deserializes messages straight into wire bytes.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};

use super::ParseError;
use super::names::{Form, Member, Names};
use super::scalar::{ScalarSeed, StringSeed, map_key};
use super::well_known::WellKnown;
use crate::reflect::{Builder, Scalar};
use crate::reflect::{Label, MessageDescriptor, Resolver};
use crate::text::context::{Context, Log, Options, Seen, given_twice, without_mark};
use crate::text::error::quote;
use crate::text::unknown_name::{Scope, UnknownName};

/// Reads JSON, in time linear in the text. A field may have its JSON name or its declared one.
///
/// It is also a [`DeserializeSeed`], for a message inside some larger document. There, an `Any`
/// whose `@type` is not its first member can only be read by `serde_json` from a string or a slice.
#[derive(Clone, Copy, Debug)]
pub struct Parser {
    descriptor: &'static MessageDescriptor,
    options: Options,
}

impl Parser {
    /// A parser of the described message.
    pub const fn new(descriptor: &'static MessageDescriptor) -> Self {
        Self { descriptor, options: Options::NEW }
    }

    /// Looks up the type of each `Any` with `resolver`. None can be read without its type.
    #[must_use]
    pub const fn resolving(mut self, resolver: Resolver) -> Self {
        self.options.resolver = resolver;
        self
    }

    /// Passes over the names of fields and of enum values that are not declared.
    #[must_use]
    pub const fn ignore_unknown(mut self) -> Self {
        self.options.ignores = |_| true;
        self
    }

    /// The canonical bytes of the message that `text` spells.
    ///
    /// # Errors
    ///
    /// The first error in the text, or a message past the limits of depth and size.
    pub fn parse(&self, text: &str) -> Result<Vec<u8>, ParseError> {
        self.parse_logging(text, &Log::default())
    }

    /// As [`Self::parse`], but passes over the fields, the enum values and the types in an `Any`
    /// that are not declared. Gives their names too, each once, sorted by parent and name.
    ///
    /// # Errors
    ///
    /// Any other error in the text.
    pub fn parse_lenient(&self, text: &str) -> Result<(Vec<u8>, Vec<UnknownName>), ParseError> {
        let log = Log::lenient();
        Ok((self.parse_logging(text, &log)?, log.into_passed_over()))
    }

    fn parse_logging(&self, text: &str, log: &Log) -> Result<Vec<u8>, ParseError> {
        let (text, context) = (without_mark(text), Context::new(self.options, Some(log)));
        from_str(text, Root { descriptor: self.descriptor, context }).map_err(|error| {
            // `serde_json` counts columns in bytes, up to and with the last that it has read.
            let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
            let end = lines_before.map(str::len).sum::<usize>() + error.column();
            let offset = end - error.column().min(1);
            let found = text.get(offset..).and_then(|rest| rest.lines().next());
            let reason = match found.filter(|found| error.is_syntax() && !found.is_empty()) {
                Some(found) => format!("not JSON: {} at {}", reason(&error), quote(found)),
                None => reason(&error),
            };
            ParseError::new(text, offset, reason).caused_by(log.refused.take())
        })
    }
}

impl<'de> DeserializeSeed<'de> for Parser {
    type Value = Vec<u8>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Vec<u8>, D::Error> {
        Root { descriptor: self.descriptor, context: Context::new(self.options, None) }
            .deserialize(input)
    }
}

/// Reads the outermost message.
struct Root<'c> {
    descriptor: &'static MessageDescriptor,
    context: Context<'c>,
}

impl<'de> DeserializeSeed<'de> for Root<'_> {
    type Value = Vec<u8>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Vec<u8>, D::Error> {
        let (names, context) = (Names::of(self.descriptor), &self.context);
        Builder::build(self.descriptor, |builder| {
            MessageSeed { names, builder, context }.deserialize(input)
        })?
        .map_err(Error::custom)
    }
}

pub(super) fn from_str<'de, S: DeserializeSeed<'de>>(
    text: &'de str,
    seed: S,
) -> serde_json::Result<S::Value> {
    let mut input = serde_json::Deserializer::from_str(text);
    // A message in an array takes two levels of JSON. `Context` keeps the limit instead.
    input.disable_recursion_limit();
    let value = seed.deserialize(&mut input)?;
    input.end().map(|()| value)
}

/// The words of an error, without its place.
pub(super) fn reason(error: &serde_json::Error) -> String {
    let place = format!(" at line {} column {}", error.line(), error.column());
    let words = error.to_string();
    words.strip_suffix(&place).unwrap_or(&words).into()
}

/// Reads a message into its own builder.
pub(super) struct MessageSeed<'p, 'w> {
    pub names: &'static Names,
    pub builder: &'p mut Builder<'w>,
    pub context: &'p Context<'p>,
}

impl<'de> DeserializeSeed<'de> for MessageSeed<'_, '_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        match self.names.form {
            Form::Object => input.deserialize_map(self),
            _ => WellKnown(self).deserialize(input),
        }
    }
}

impl<'de> Visitor<'de> for MessageSeed<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an object for {}", self.names.descriptor.name())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let Self { names, builder, context } = self;
        let (mut seen, mut next) = (Seen::default(), 0);
        while let Some(name) = object.next_key_seed(StringSeed)? {
            let Some(member) = names.find(&name, next) else {
                pass_over(names, &name, &mut object, context)?;
                continue;
            };
            next = member.field.index() + 1;
            let field = FieldSeed { member, builder, context };
            object.next_value_seed(Nullable { field, seen: &mut seen })?;
        }
        Ok(())
    }
}

/// Steps over the value of a name that the message does not have, if that is allowed.
#[cold]
pub(super) fn pass_over<'de, A: MapAccess<'de>>(
    names: &Names,
    name: &str,
    object: &mut A,
    context: &Context,
) -> Result<(), A::Error> {
    context.pass_over(Scope::json_fields(names.descriptor), name).map_err(Error::custom)?;
    object.next_value().map(|IgnoredAny| ())
}

/// Reads a member of an object, where `null` mostly means that the field is not set.
struct Nullable<'p, 'w> {
    field: FieldSeed<'p, 'w>,
    seen: &'p mut Seen,
}

impl<'de> DeserializeSeed<'de> for Nullable<'_, '_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_option(self)
    }
}

impl<'de> Visitor<'de> for Nullable<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.field.expecting(f)
    }

    #[cold]
    fn visit_none<E: Error>(self) -> Result<(), E> {
        let member = self.field.member;
        if !member.field.label().is_singular() || !member.holds_null() {
            return Ok(());
        }
        self.visit_some(serde::de::value::UnitDeserializer::new())
    }

    #[inline]
    fn visit_some<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        match self.seen.insert(self.field.member.field) {
            true => self.field.deserialize(input),
            false => Err(Error::custom(given_twice(self.field.member.field))),
        }
    }
}

/// Reads all of a field into the builder of its message.
pub(super) struct FieldSeed<'p, 'w> {
    pub member: &'static Member,
    pub builder: &'p mut Builder<'w>,
    pub context: &'p Context<'p>,
}

impl<'de> DeserializeSeed<'de> for FieldSeed<'_, '_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        match self.member.field.label() {
            Label::Implicit | Label::Optional => One(self).deserialize(input),
            Label::Repeated | Label::Packed => input.deserialize_seq(self),
            Label::Map => input.deserialize_map(self),
        }
    }
}

impl<'de> Visitor<'de> for FieldSeed<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} for {}", self.member.field, self.member.field.name())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut array: A) -> Result<(), A::Error> {
        let Self { member, builder, context } = self;
        while array.next_element_seed(One(FieldSeed { member, builder, context }))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let Some([key_member, member]) = self.member.entry() else {
            return Err(Error::invalid_type(serde::de::Unexpected::Map, &self));
        };
        let (map, key_field, field) = (self.member.field, key_member.field, member.field);
        while let Some(key) = object.next_key_seed(StringSeed)? {
            let context = &self.context.nested().map_err(Error::custom)?;
            let key = map_key(key_field, &key, context)?;
            if member.child().is_some() {
                let builder = &mut self.builder.entry(map, key_field, key);
                object.next_value_seed(One(FieldSeed { member, builder, context }))?;
            } else {
                // An ignored enum value leaves out the whole entry.
                let put =
                    |value: Scalar<'_>| self.builder.entry(map, key_field, key).put(field, value);
                object.next_value_seed(ScalarSeed { field, context, put })?;
            }
        }
        Ok(())
    }
}

/// Reads a singular field, or one element of a repeated one.
struct One<'p, 'w>(FieldSeed<'p, 'w>);

impl<'de> DeserializeSeed<'de> for One<'_, '_> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let FieldSeed { member, builder, context } = self.0;
        let field = member.field;
        let Some(names) = member.child() else {
            let put = |value: Scalar<'_>| builder.put(field, value);
            return ScalarSeed { field, context, put }.deserialize(input);
        };
        let context = &context.nested().map_err(Error::custom)?;
        MessageSeed { names, builder: &mut builder.open(field), context }.deserialize(input)
    }
}
