//! Deserializes the JSON form of each type of message straight into wire bytes. The forms hold one
//! another, as an object does an `Any` and that an object.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::{self, Vec};
use core::fmt;

use serde::de::value::CowStrDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor,
};
use serde_json::value::RawValue;

use super::names::{Form, Member, Names};
use super::scalar::{ScalarSeed, StringSeed, map_key};
use crate::reflect::{Builder, Label, Scalar, any};
use crate::text::context::{Context, Seen, given_twice};
use crate::text::unknown_name::{Scope, quote};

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
fn pass_over<'de, A: MapAccess<'de>>(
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
struct FieldSeed<'p, 'w> {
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

/// Reads a well-known type that has a form of its own.
struct WellKnown<'p, 'w>(pub MessageSeed<'p, 'w>);

impl<'de> DeserializeSeed<'de> for WellKnown<'_, '_> {
    type Value = ();

    #[inline(never)]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let MessageSeed { names, builder, context } = self.0;
        match names.form {
            Form::Any => input.deserialize_map(Any(MessageSeed { names, builder, context })),
            Form::Value => input.deserialize_any(Value(MessageSeed { names, builder, context })),
            Form::String(form) => {
                let text = StringSeed.deserialize(input)?;
                form.parse(names, &text, builder).ok_or_else(|| {
                    Error::invalid_value(Unexpected::Other(&quote(&text)), &form.example())
                })
            }
            Form::Transparent | Form::Object => {
                FieldSeed { member: &names.members[0], builder, context }.deserialize(input)
            }
        }
    }
}

/// Reads a `google.protobuf.Value`, whose oneof has a member for each kind of JSON value.
struct Value<'p, 'w>(MessageSeed<'p, 'w>);

impl Value<'_, '_> {
    fn put<E>(self, index: usize, value: Scalar<'_>) -> Result<(), E> {
        self.0.builder.put(self.0.names.members[index].field, value);
        Ok(())
    }

    /// Opens the `Struct` or the `ListValue`, and has `read` read its only field.
    fn nest<E: Error>(
        self,
        index: usize,
        read: impl FnOnce(FieldSeed<'_, '_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (holder, context) = (&self.0.names.members[index], self.0.context);
        let names = holder.child().filter(|names| names.form == Form::Transparent);
        let names = names.ok_or_else(|| E::custom("google.protobuf.Value is declared wrongly"))?;
        let context = &context.nested().map_err(E::custom)?;
        read(FieldSeed {
            member: &names.members[0],
            builder: &mut self.0.builder.open(holder.field),
            context,
        })
    }
}

impl<'de> Visitor<'de> for Value<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any JSON value")
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        self.put(0, Scalar::Bits(0))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        self.put(1, Scalar::Bits(value.to_bits()))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        self.put(2, Scalar::Bytes(text.as_bytes()))
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        self.put(3, Scalar::Bits(value.into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<(), A::Error> {
        self.nest(4, |fields| fields.visit_map(object))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, array: A) -> Result<(), A::Error> {
        self.nest(5, |values| values.visit_seq(array))
    }
}

struct Any<'p, 'w>(MessageSeed<'p, 'w>);

impl<'de> Visitor<'de> for Any<'_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.expecting(f)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let mut early = Vec::new();
        let url = loop {
            match object.next_key_seed(StringSeed)? {
                Some(name) if name == "@type" => break object.next_value_seed(StringSeed)?,
                Some(name) => early.push((name, object.next_value()?)),
                None if early.is_empty() => return Ok(()),
                None => return Err(Error::custom("an Any has no \"@type\"")),
            }
        };
        let Some(descriptor) = any::resolve(&url, self.0.context.options.resolver) else {
            self.0.context.pass_over(Scope::Types, &url).map_err(Error::custom)?;
            return IgnoredAny.visit_map(object).map(|IgnoredAny| ());
        };
        let context = &self.0.context.payload().map_err(Error::custom)?;
        let (names, rest) = (Names::of(descriptor), object);
        let object = Replay { early: early.into_iter(), pending: None, rest };
        let payload = Builder::build(descriptor, |builder| {
            payload(MessageSeed { names, builder, context }, object)
        })?;
        let payload = payload.map_err(Error::custom)?;
        for (member, bytes) in self.0.names.members.iter().zip([url.as_bytes(), &payload]) {
            self.0.builder.put(member.field, Scalar::Bytes(bytes));
        }
        Ok(())
    }
}

/// Reads the other members of an `Any`: the message's fields, or a well-known type as `value`.
fn payload<'de, A: MapAccess<'de>>(
    seed: MessageSeed<'_, '_>,
    mut object: A,
) -> Result<(), A::Error> {
    let (names, context) = (seed.names, seed.context);
    if names.form == Form::Object {
        return seed.visit_map(object);
    }
    let mut seed = Some(seed);
    while let Some(name) = object.next_key_seed(StringSeed)? {
        match seed.take_if(|_| name == "value") {
            Some(seed) => object.next_value_seed(seed)?,
            None if name == "value" => return Err(Error::duplicate_field("value")),
            None => pass_over(names, &name, &mut object, context)?,
        }
    }
    seed.map_or(Ok(()), |_| Err(Error::missing_field("value")))
}

/// An object's members, of which the first had to be put aside until the type was known.
struct Replay<'de, A> {
    early: vec::IntoIter<(Cow<'de, str>, &'de RawValue)>,
    pending: Option<&'de RawValue>,
    rest: A,
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Replay<'de, A> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, A::Error> {
        let Some((name, value)) = self.early.next() else {
            return self.rest.next_key_seed(seed);
        };
        self.pending = Some(value);
        seed.deserialize(CowStrDeserializer::new(name)).map(Some)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        match self.pending.take() {
            Some(value) => {
                from_str(value.get(), seed).map_err(|error| Error::custom(reason(&error)))
            }
            None => self.rest.next_value_seed(seed),
        }
    }
}
