//! Reads text format straight into wire bytes.

use alloc::string::String;
use alloc::vec::Vec;

use super::context::{Context, Log, Options, Seen, find_from, given_twice, without_mark};
use super::error::ParseError;
use super::lex::{Lexer, Outcome};
use super::literal::Literal;
use super::unknown_name::{Scope, UnknownName, no_field};
use crate::WriteError;
use crate::reflect::{
    Builder, FieldDescriptor, Label, MessageDescriptor, Resolver, Scalar, Type, any,
};

/// Reads text format, as C++ protobuf does, in time linear in the text.
///
/// ```
/// use xlawire_codec::text::Parser;
/// # xlawire_codec::message! { pub struct Chip = "acme.Chip" { 1 name: string, 2 cores: int32, } }
///
/// let parser = Parser::new(Chip::DESCRIPTOR);
/// assert_eq!(parser.parse("cores: 4")?, b"\x10\x04");
/// assert_eq!(
///     parser.parse("name: 'npu'\ncorse: 4").unwrap_err().to_string(),
///     r#"line 2, column 1: acme.Chip has no field "corse"; did you mean cores?"#,
/// );
/// # Ok::<(), xlawire_codec::text::ParseError>(())
/// ```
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

    /// Also reads an `Any` that is written `[url] { ... }`, if `resolver` knows its type.
    #[must_use]
    pub const fn resolving(mut self, resolver: Resolver) -> Self {
        self.options.resolver = resolver;
        self
    }

    /// Passes over every field that is not declared, such as those of another release.
    #[must_use]
    pub const fn ignore_unknown(self) -> Self {
        self.ignore_unknown_if(|_| true)
    }

    /// Passes over the undeclared fields whose names `ignores` picks, such as reserved ones.
    #[must_use]
    pub const fn ignore_unknown_if(mut self, ignores: fn(&str) -> bool) -> Self {
        self.options.ignores = ignores;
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
        let (descriptor, context) = (self.descriptor, &Context::new(self.options, Some(log)));
        Lexer::new(without_mark(text))
            .build(descriptor, |lexer, builder| lexer.fields(descriptor, None, builder, context))
    }

    /// As [`Self::parse`], for a message in braces.
    pub(crate) fn parse_braced(&self, text: &str) -> Outcome<Vec<u8>> {
        Lexer::new(text).build(self.descriptor, |lexer, builder| {
            lexer.message(self.descriptor, builder, &Context::new(self.options, None))?;
            lexer.end("the end of the value")
        })
    }
}

/// The bytes of a `message` in which only `field` is set, to the value that is all of `text`.
pub(crate) fn parse_value(
    message: &'static MessageDescriptor,
    field: &'static FieldDescriptor,
    text: &str,
    resolver: Resolver,
) -> Outcome<Vec<u8>> {
    let context = Context::new(Options { resolver, ..Options::NEW }, None);
    Lexer::new(text).build(message, |lexer, builder| {
        lexer.values(field, builder, &context)?;
        lexer.end("the end of the value")
    })
}

/// What stands before a value.
enum Name {
    Field(&'static FieldDescriptor),
    /// The type of the message in an `Any`.
    Url(String),
    Ignored,
}

impl<'t> Lexer<'t> {
    /// The bytes of a message of its own, which `fill` reads.
    fn build(
        &mut self,
        descriptor: &'static MessageDescriptor,
        fill: impl FnOnce(&mut Self, &mut Builder<'_>) -> Outcome,
    ) -> Outcome<Vec<u8>> {
        let bytes = Builder::build(descriptor, |builder| fill(self, builder))?;
        self.within_limits(bytes)
    }

    #[inline(always)]
    fn within_limits<T>(&self, result: Result<T, WriteError>) -> Outcome<T> {
        result.map_err(|limit| self.error(self.pos, limit))
    }

    /// Reads a message in braces.
    #[inline]
    fn message(
        &mut self,
        descriptor: &'static MessageDescriptor,
        builder: &mut Builder<'_>,
        context: &Context,
    ) -> Outcome {
        let close = self.open()?;
        self.fields(descriptor, Some(close), builder, context)
    }

    /// Steps into braces, and gives the mark that closes them.
    #[inline(always)]
    fn open(&mut self) -> Outcome<u8> {
        let close = match self.peek() {
            Some(b'{') => b'}',
            Some(b'<') => b'>',
            _ => return Err(self.expected("a message in braces")),
        };
        self.advance(1);
        Ok(close)
    }

    /// Calls `read` at each field, up to a closing mark or else the end of the text.
    #[inline(always)]
    fn each_field(
        &mut self,
        close: Option<u8>,
        mut read: impl FnMut(&mut Self) -> Outcome,
    ) -> Outcome {
        while self.peek().is_some() && self.peek() != close {
            read(self)?;
            if matches!(self.peek(), Some(b',' | b';')) {
                self.advance(1);
            }
        }
        close.map_or(Ok(()), |close| self.expect(close))
    }

    /// Calls `read` at each element of a list in brackets.
    fn each_element(&mut self, mut read: impl FnMut(&mut Self) -> Outcome) -> Outcome {
        self.expect(b'[')?;
        let mut is_more = self.peek() != Some(b']');
        while is_more {
            read(self)?;
            is_more = self.eat(b',');
        }
        self.expect(b']')
    }

    fn fields(
        &mut self,
        descriptor: &'static MessageDescriptor,
        close: Option<u8>,
        builder: &mut Builder<'_>,
        context: &Context,
    ) -> Outcome {
        let (mut seen, mut next) = (Seen::default(), 0);
        self.each_field(close, |lexer| {
            let start = lexer.pos;
            let field = match lexer.field_name(descriptor, next, context)? {
                Name::Field(field) => field,
                Name::Url(url) => {
                    return lexer.any(descriptor, (start, &url), &mut seen, builder, context);
                }
                Name::Ignored => return lexer.skip_values(context),
            };
            next = field.index();
            if field.label().is_singular() {
                lexer.note(field, start, &mut seen)?;
                next += 1;
            }
            lexer.colon(field)?;
            lexer.values(field, builder, context)
        })
    }

    /// Reads a name, which is likely that of the field at the index `next`.
    #[inline(always)]
    fn field_name(
        &mut self,
        descriptor: &'static MessageDescriptor,
        next: usize,
        context: &Context,
    ) -> Outcome<Name> {
        let (start, fields) = (self.pos, descriptor.fields());
        if let Some(field) = fields.get(next).filter(|field| self.eat_name(field.name())) {
            return Ok(Name::Field(field));
        }
        let Some(name) = self.name() else {
            return self.other_name(descriptor, context);
        };
        match find_from(fields, next, |field| field.name() == name)
            .or_else(|| descriptor.field(name))
        {
            Some(field) => Ok(Name::Field(field)),
            None => self
                .pass_over(start, Scope::fields(descriptor), name, context)
                .map(|()| Name::Ignored),
        }
    }

    #[cold]
    fn pass_over(&self, start: usize, scope: Scope, name: &str, context: &Context) -> Outcome {
        context.pass_over(scope, name).map_err(|name| self.unknown(start, name))
    }

    /// In a lenient parse, steps over the name of a value that the field's enum does not have.
    #[inline(always)]
    fn skip_unknown_value(&mut self, field: &FieldDescriptor, context: &Context) -> bool {
        let Some(values) = field.enumeration().filter(|_| context.is_lenient()) else {
            return false;
        };
        let mut after = *self;
        let name = after.name().filter(|name| values.number_of(name).is_none());
        let is_skipped =
            name.is_some_and(|name| context.pass_over(Scope::Values(values), name).is_ok());
        if is_skipped {
            *self = after;
        }
        is_skipped
    }

    /// Reads a URL in brackets, or the number that an unknown field is printed under.
    #[cold]
    fn other_name(
        &mut self,
        descriptor: &'static MessageDescriptor,
        context: &Context,
    ) -> Outcome<Name> {
        let start = self.pos;
        if self.peek().is_some_and(|byte| byte.is_ascii_digit()) {
            let number = self.natural()?;
            return match context.pass_over(
                Scope::fields(descriptor),
                number.format_into(&mut core::fmt::NumBuffer::new()),
            ) {
                Ok(()) => Ok(Name::Ignored),
                Err(_) => Err(self.error(start, "a field must be given by name, not by number")),
            };
        }
        self.url().map(Name::Url)
    }

    fn url(&mut self) -> Outcome<String> {
        if !self.eat(b'[') {
            return Err(self.expected("the name of a field"));
        }
        let mut url = String::new();
        while let Some(byte) = self.peek().filter(|&byte| byte.is_ascii() && byte != b']') {
            url.push(byte.into());
            self.advance(1);
        }
        self.expect(b']')?;
        Ok(url)
    }

    #[inline(always)]
    fn note(&self, field: &FieldDescriptor, start: usize, seen: &mut Seen) -> Outcome {
        if seen.insert(field) { Ok(()) } else { Err(self.error(start, given_twice(field))) }
    }

    /// Reads the colon after a name, which a message may do without.
    #[inline(always)]
    fn colon(&mut self, field: &FieldDescriptor) -> Outcome {
        match self.eat(b':') || field.ty() == Type::Message {
            true => Ok(()),
            false => Err(self.expected("':'")),
        }
    }

    /// Reads a value or, for a repeated field or a map, perhaps a list of them.
    #[inline(always)]
    fn values(
        &mut self,
        field: &'static FieldDescriptor,
        builder: &mut Builder<'_>,
        context: &Context,
    ) -> Outcome {
        match self.peek() == Some(b'[') && !field.label().is_singular() {
            true => self.each_element(|lexer| lexer.value(field, builder, context)),
            false => self.value(field, builder, context),
        }
    }

    #[inline]
    fn value(
        &mut self,
        field: &'static FieldDescriptor,
        builder: &mut Builder<'_>,
        context: &Context,
    ) -> Outcome {
        let Some(descriptor) = field.message() else {
            if !self.skip_unknown_value(field, context) {
                builder.put(field, self.literal(field)?.scalar());
            }
            return Ok(());
        };
        let context = &self.within_limits(context.nested())?;
        match descriptor.fields() {
            [key, value] if field.label() == Label::Map => {
                self.entry([field, key, value], descriptor, builder, context)
            }
            _ => self.message(descriptor, &mut builder.open(field), context),
        }
    }

    /// Reads an entry of a map. Its key and its value may each be missing, or come in either order.
    #[inline(never)]
    fn entry(
        &mut self,
        [map, key_field, value_field]: [&'static FieldDescriptor; 3],
        descriptor: &'static MessageDescriptor,
        builder: &mut Builder<'_>,
        context: &Context,
    ) -> Outcome {
        let (close, mut seen) = (self.open()?, Seen::default());
        let (mut key, mut early_value, mut is_written) = (None, None, false);
        self.each_field(Some(close), |lexer| {
            let start = lexer.pos;
            let field = match lexer.field_name(descriptor, key.iter().len(), context)? {
                Name::Field(field) => field,
                Name::Url(url) => return Err(lexer.unknown(start, no_field(descriptor, &url))),
                Name::Ignored => return lexer.skip_values(context),
            };
            lexer.note(field, start, &mut seen)?;
            lexer.colon(field)?;
            match &key {
                _ if field.index() == key_field.index() => key = Some(lexer.literal(field)?),
                // An unknown enum value leaves out the whole entry.
                _ if lexer.skip_unknown_value(field, context) => is_written = true,
                None => early_value = Some(lexer.detached_value(field, context)?),
                Some(key) => {
                    lexer.value(
                        field,
                        &mut builder.entry(map, key_field, key.scalar()),
                        context,
                    )?;
                    is_written = true;
                }
            }
            Ok(())
        })?;
        if !is_written {
            let key = key.as_ref().map_or(Scalar::default_of(key_field), Literal::scalar);
            let value =
                early_value.as_ref().map_or(Scalar::default_of(value_field), Literal::scalar);
            builder.entry(map, key_field, key).put(value_field, value);
        }
        Ok(())
    }

    /// Reads a value that cannot be written yet.
    fn detached_value(
        &mut self,
        field: &FieldDescriptor,
        context: &Context,
    ) -> Outcome<Literal<'t>> {
        let Some(descriptor) = field.message() else {
            return self.literal(field);
        };
        let context = &self.within_limits(context.nested())?;
        let bytes =
            self.build(descriptor, |lexer, builder| lexer.message(descriptor, builder, context))?;
        Ok(Literal::Bytes(bytes.into()))
    }

    /// Reads the message after a URL, which began at `start`.
    #[cold]
    fn any(
        &mut self,
        descriptor: &'static MessageDescriptor,
        (start, url): (usize, &str),
        seen: &mut Seen,
        builder: &mut Builder<'_>,
        context: &Context,
    ) -> Outcome {
        let Some([url_field, value_field]) = any::fields(descriptor) else {
            self.pass_over(start, Scope::fields(descriptor), url, context)?;
            return self.skip_values(context);
        };
        let inner = any::resolve(url, context.options.resolver).filter(|_| any::is_plain_url(url));
        let Some(inner) = inner else {
            self.pass_over(start, Scope::Types, url, context)?;
            return self.skip_values(context);
        };
        self.note(url_field, start, seen)?;
        self.note(value_field, start, seen)?;
        self.eat(b':');
        let context = &self.within_limits(context.payload())?;
        let payload = self.build(inner, |lexer, builder| lexer.message(inner, builder, context))?;
        builder.put(url_field, Scalar::Bytes(url.as_bytes()));
        builder.put(value_field, Scalar::Bytes(&payload));
        Ok(())
    }

    /// Steps over all that follows the name of an ignored field.
    #[cold]
    fn skip_values(&mut self, context: &Context) -> Outcome {
        let has_colon = self.eat(b':');
        let skip_value = |lexer: &mut Self| {
            if has_colon && !matches!(lexer.peek(), Some(b'{' | b'<')) {
                return lexer.skip_literal();
            }
            let context = lexer.within_limits(context.nested())?;
            let close = lexer.open()?;
            lexer.each_field(Some(close), |lexer| {
                match lexer.peek() {
                    Some(b'0'..=b'9') => _ = lexer.natural()?,
                    _ if lexer.name().is_some() => {}
                    _ => drop(lexer.url()?),
                }
                lexer.skip_values(&context)
            })
        };
        if self.peek() == Some(b'[') { self.each_element(skip_value) } else { skip_value(self) }
    }
}
