//! Deserializes the well-known types that have JSON forms of their own.

use alloc::borrow::Cow;
use alloc::vec::{self, Vec};
use core::fmt;

use serde::de::value::CowStrDeserializer;
use serde::de::{
    DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor,
};
use serde_json::value::RawValue;

use super::names::{Form, Names};
use super::parse::{FieldSeed, MessageSeed, from_str, pass_over, reason};
use super::scalar::StringSeed;
use crate::reflect::any;
use crate::reflect::{Builder, Scalar};
use crate::text::error::quote;
use crate::text::unknown_name::Scope;

pub(super) struct WellKnown<'p, 'w>(pub MessageSeed<'p, 'w>);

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
