//! A name in text or JSON that is not declared, such as one from a later release of the schema.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use crate::reflect::{EnumDescriptor, FieldDescriptor, MessageDescriptor};

/// The most characters of the input that an error repeats.
const MAX_QUOTED: usize = 80;

/// What kind of error a [`ParseError`](super::ParseError) is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// A message has no field of this name.
    UnknownField,
    /// An enum has no value of this name.
    UnknownEnumValue,
    /// The type in an `Any` is not known.
    UnknownType,
    /// Anything else: bad syntax, a value that does not suit its field, or a limit.
    Invalid,
}

/// A name that is not declared. It displays as a sentence that is safe to print on a terminal.
#[derive(Clone, Debug)]
pub struct UnknownName {
    scope: Scope,
    name: String,
}

/// Where a name was looked for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Scope {
    Fields { message: &'static str, fields: &'static [FieldDescriptor], is_json: bool },
    Values(&'static EnumDescriptor),
    Types,
}

impl Scope {
    pub(crate) const fn fields(message: &MessageDescriptor) -> Self {
        Self::Fields { message: message.name(), fields: message.fields(), is_json: false }
    }

    #[cfg(feature = "json")]
    pub(crate) const fn json_fields(message: &MessageDescriptor) -> Self {
        Self::Fields { message: message.name(), fields: message.fields(), is_json: true }
    }
}

impl PartialEq for UnknownName {
    fn eq(&self, other: &Self) -> bool {
        (self.parent(), &self.name) == (other.parent(), &other.name)
    }
}

impl Eq for UnknownName {}

impl UnknownName {
    pub(crate) fn new(scope: Scope, name: &str) -> Self {
        Self { scope, name: name.into() }
    }

    /// The name as the input had it, not escaped.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it stood for a field, an enum value or the type in an `Any`.
    pub const fn kind(&self) -> ParseErrorKind {
        match self.scope {
            Scope::Fields { .. } => ParseErrorKind::UnknownField,
            Scope::Values(_) => ParseErrorKind::UnknownEnumValue,
            Scope::Types => ParseErrorKind::UnknownType,
        }
    }

    /// The full name of the message or the enum that lacks it.
    pub const fn parent(&self) -> Option<&'static str> {
        match self.scope {
            Scope::Fields { message, .. } => Some(message),
            Scope::Values(enumeration) => Some(enumeration.name()),
            Scope::Types => None,
        }
    }

    /// The declared name that it most likely misspells. Each call compares it with them all.
    pub fn nearest(&self) -> Option<String> {
        match self.scope {
            Scope::Fields { fields, is_json, .. } => {
                let written = |field: &FieldDescriptor| match is_json {
                    true => camel_case(field.name()),
                    false => field.name().into(),
                };
                let names: Vec<_> = fields.iter().map(written).collect();
                nearest(&self.name, names.iter().map(String::as_str)).map(String::from)
            }
            Scope::Values(enumeration) => {
                let names = enumeration.values().iter().map(|value| value.0);
                nearest(&self.name, names).map(String::from)
            }
            Scope::Types => None,
        }
    }
}

impl fmt::Display for UnknownName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = quote(&self.name);
        match (self.parent(), self.scope) {
            (None, _) => write!(f, "no message type is known for {name}")?,
            (Some(parent), Scope::Values(_)) => write!(f, "{parent} has no value {name}")?,
            (Some(parent), _) => write!(f, "{parent} has no field {name}")?,
        }
        self.nearest().map_or(Ok(()), |near| write!(f, "; did you mean {near}?"))
    }
}

/// Drops each underscore, and makes a capital of the letter after it.
pub(crate) fn camel_case(name: &str) -> String {
    let mut camel = String::with_capacity(name.len());
    let mut is_after_underscore = false;
    for letter in name.chars() {
        match (core::mem::replace(&mut is_after_underscore, letter == '_'), letter) {
            (_, '_') => {}
            (true, _) => camel.push(letter.to_ascii_uppercase()),
            (false, _) => camel.push(letter),
        }
    }
    camel
}

/// The start of some input, in quotes and escaped.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(MAX_QUOTED) {
        Some((end, _)) => format!("\"{}\"...", text[..end].escape_default()),
        None => format!("\"{}\"", text.escape_default()),
    }
}

#[cold]
pub(crate) fn no_field(message: &MessageDescriptor, name: &str) -> UnknownName {
    UnknownName::new(Scope::fields(message), name)
}

#[cold]
pub(crate) fn no_type(name: &str) -> UnknownName {
    UnknownName::new(Scope::Types, name)
}

/// The candidate that `name` most likely misspells, if any is close. None is without `std`.
///
/// ```
/// use xlawire_codec::text::nearest;
///
/// assert_eq!(nearest("num_replcias", ["num_partitions", "num_replicas"]), Some("num_replicas"));
/// assert_eq!(nearest("colour", ["num_partitions", "num_replicas"]), None);
/// ```
pub fn nearest<'c>(name: &str, candidates: impl IntoIterator<Item = &'c str>) -> Option<&'c str> {
    /// The share of characters that must be right.
    const CLOSE: f64 = 0.6;
    #[cfg(feature = "std")]
    use strsim::normalized_damerau_levenshtein as likeness;
    #[cfg(not(feature = "std"))]
    let likeness = |_: &str, _: &str| 0.0;

    let name: String = name.chars().take(2 * MAX_QUOTED).flat_map(char::to_lowercase).collect();
    let scored =
        candidates.into_iter().map(|other| (likeness(&name, &other.to_lowercase()), other));
    let close = scored.filter(|(score, _)| *score >= CLOSE);
    close.max_by(|a, b| f64::total_cmp(&a.0, &b.0)).map(|(_, other)| other)
}
