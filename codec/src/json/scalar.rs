//! Deserializes numbers, bools, enums, strings and bytes.

use alloc::borrow::Cow;
use core::fmt;

use base64::Engine;
use base64::alphabet::{STANDARD, URL_SAFE};
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use serde::de::{DeserializeSeed, Deserializer, Error, Unexpected, Visitor};

use super::names::is_null;
use crate::reflect::{FieldDescriptor, Scalar, Type};
use crate::text::context::{Context, float_bits, integer_bits, out_of_range};
use crate::text::unknown_name::Scope;
use crate::text::unknown_name::quote;

/// The size from which a double no longer tells each integer from the next.
const INEXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;

const PADDED_OR_NOT: GeneralPurposeConfig = GeneralPurposeConfig::new()
    .with_decode_padding_mode(DecodePaddingMode::Indifferent)
    .with_decode_allow_trailing_bits(true);

static BASE64: [GeneralPurpose; 2] =
    [GeneralPurpose::new(&STANDARD, PADDED_OR_NOT), GeneralPurpose::new(&URL_SAFE, PADDED_OR_NOT)];

/// Reads one value of a field that holds no message, and gives it to `put` unless it is ignored.
pub(super) struct ScalarSeed<'p, F> {
    pub field: &'static FieldDescriptor,
    pub context: &'p Context<'p>,
    pub put: F,
}

impl<'de, F: FnOnce(Scalar<'_>)> DeserializeSeed<'de> for ScalarSeed<'_, F> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_any(self)
    }
}

impl<F: FnOnce(Scalar<'_>)> ScalarSeed<'_, F> {
    #[inline(always)]
    fn bits<E: Error>(self, bits: Option<u64>) -> Result<(), E> {
        (self.put)(Scalar::Bits(bits.ok_or_else(|| E::custom(out_of_range(self.field)))?));
        Ok(())
    }

    #[inline(always)]
    fn integer<E: Error>(self, value: i128, as_float: f64, found: Unexpected<'_>) -> Result<(), E> {
        match self.field.ty() {
            Type::Bool | Type::String | Type::Bytes => Err(E::invalid_type(found, &self)),
            ty @ (Type::Float | Type::Double) => self.bits(Some(float_bits(ty, as_float))),
            ty => self.bits(integer_bits(ty, value)),
        }
    }

    /// A number in quotes has the syntax that it would have without them.
    fn quoted_number<E: Error>(self, text: &str) -> Result<(), E> {
        let Ok(number) = text.parse::<serde_json::Number>() else {
            return Err(self.unsuited(text));
        };
        match (number.as_u64(), number.as_i64(), number.as_f64()) {
            (Some(value), ..) => self.visit_u64(value),
            (_, Some(value), _) => self.visit_i64(value),
            (.., value) => self.visit_f64(value.unwrap_or(f64::INFINITY)),
        }
    }

    #[cold]
    fn unsuited<E: Error>(&self, text: &str) -> E {
        E::invalid_value(Unexpected::Other(&quote(text)), self)
    }
}

impl<F: FnOnce(Scalar<'_>)> Visitor<'_> for ScalarSeed<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ty = if self.field.ty() == Type::Bytes { "base64" } else { self.field.type_name() };
        write!(f, "{ty} for {}", self.field.name())
    }

    fn visit_unit<E: Error>(self) -> Result<(), E> {
        match is_null(self.field) {
            true => self.bits(Some(0)),
            false => Err(E::invalid_type(Unexpected::Unit, &self)),
        }
    }

    #[inline]
    fn visit_bool<E: Error>(self, value: bool) -> Result<(), E> {
        match self.field.ty() {
            Type::Bool => self.bits(Some(value.into())),
            _ => Err(E::invalid_type(Unexpected::Bool(value), &self)),
        }
    }

    #[inline]
    fn visit_u64<E: Error>(self, value: u64) -> Result<(), E> {
        self.integer(value.into(), value as f64, Unexpected::Unsigned(value))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Result<(), E> {
        self.integer(value.into(), value as f64, Unexpected::Signed(value))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<(), E> {
        let fits = match self.field.ty() {
            Type::Float => (value as f32).is_finite(),
            Type::Double => value.is_finite(),
            _ if value.fract() == 0.0 => value.abs() < INEXACT,
            _ => return Err(E::invalid_type(Unexpected::Float(value), &self)),
        };
        match fits {
            true => self.integer(value as i128, value, Unexpected::Float(value)),
            false => self.bits(None),
        }
    }

    #[inline]
    fn visit_str<E: Error>(self, text: &str) -> Result<(), E> {
        let (ty, names) = (self.field.ty(), self.field.enumeration());
        let float = |value| Scalar::Bits(float_bits(ty, value));
        match (ty, text) {
            (Type::String, _) => (self.put)(Scalar::Bytes(text.as_bytes())),
            (Type::Bytes, _) => {
                let bytes = BASE64.iter().find_map(|alphabet| alphabet.decode(text).ok());
                let bytes = bytes.ok_or_else(|| self.unsuited::<E>(text))?;
                (self.put)(Scalar::Bytes(&bytes));
            }
            (Type::Float | Type::Double, "NaN") => (self.put)(float(f64::NAN)),
            (Type::Float | Type::Double, "Infinity") => (self.put)(float(f64::INFINITY)),
            (Type::Float | Type::Double, "-Infinity") => (self.put)(float(f64::NEG_INFINITY)),
            (Type::Bool, _) => return Err(self.unsuited(text)),
            _ => match names.map(|names| names.number_of(text).ok_or(names)) {
                Some(Ok(number)) => (self.put)(Scalar::Bits(number as u64)),
                Some(Err(names)) if text.parse::<i32>().is_err() => {
                    self.context.pass_over(Scope::Values(names), text).map_err(E::custom)?;
                }
                _ => return self.quoted_number(text),
            },
        }
        Ok(())
    }
}

/// The key of a map's entry, which JSON always has in quotes.
pub(super) fn map_key<'k, E: Error>(
    field: &'static FieldDescriptor,
    text: &'k str,
    context: &Context,
) -> Result<Scalar<'k>, E> {
    let mut key = Scalar::Bytes(text.as_bytes());
    let put = |number: Scalar<'_>| {
        if let Scalar::Bits(bits) = number {
            key = Scalar::Bits(bits);
        }
    };
    let seed = ScalarSeed { field, context, put };
    match (field.ty(), text) {
        (Type::String, _) => {}
        (Type::Bool, "true" | "false") => seed.visit_bool(text == "true")?,
        _ => seed.visit_str(text)?,
    }
    Ok(key)
}

/// Reads a string, borrowing it if it has no escapes.
pub(super) struct StringSeed;

impl<'de> DeserializeSeed<'de> for StringSeed {
    type Value = Cow<'de, str>;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        input.deserialize_str(self)
    }
}

impl<'de> Visitor<'de> for StringSeed {
    type Value = Cow<'de, str>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    #[inline]
    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(text.into())
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Cow::Owned(text.into()))
    }
}
