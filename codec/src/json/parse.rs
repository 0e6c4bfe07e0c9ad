//! The parser of JSON.

use alloc::format;
use alloc::vec::Vec;

use serde::de::{DeserializeSeed, Deserializer, Error};

use super::names::Names;
use super::seeds::{MessageSeed, from_str, reason};
use crate::reflect::{Builder, MessageDescriptor, Resolver};
use crate::text::ParseError;
use crate::text::context::{Context, Log, Options, without_mark};
use crate::text::unknown_name::{UnknownName, quote};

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

    /// The canonical bytes of the message that `text` stands for.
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
