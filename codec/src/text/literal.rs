//! Reads the numbers and strings of text format.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::context::{float_bits, integer_bits, out_of_range};
use super::error::ParseError;
use super::lex::{Lexer, Outcome, is_word};
use super::unknown_name::{Scope, UnknownName};
use crate::reflect::{FieldDescriptor, Scalar, Type};

/// A value of any type but a message.
pub(crate) enum Literal<'t> {
    Bits(u64),
    Bytes(Cow<'t, [u8]>),
}

impl Literal<'_> {
    #[inline(always)]
    pub(super) fn scalar(&self) -> Scalar<'_> {
        match self {
            Self::Bits(bits) => Scalar::Bits(*bits),
            Self::Bytes(bytes) => Scalar::Bytes(bytes),
        }
    }
}

impl<'t> Lexer<'t> {
    /// Reads one value of a field that holds no message.
    #[inline(always)]
    pub(crate) fn literal(&mut self, field: &FieldDescriptor) -> Outcome<Literal<'t>> {
        match field.ty() {
            Type::String | Type::Bytes => self.string(field.ty()).map(Literal::Bytes),
            _ => self.number(field).map(Literal::Bits),
        }
    }

    /// Reads the wire's bits for a number, a bool or an enum.
    #[inline]
    pub(super) fn number(&mut self, field: &FieldDescriptor) -> Outcome<u64> {
        let (start, ty) = (self.pos, field.ty());
        match ty {
            Type::Float | Type::Double => return Ok(float_bits(ty, self.float()?)),
            Type::Bool | Type::Enum if !matches!(self.peek(), Some(b'-' | b'0'..=b'9')) => {
                return self.named(field);
            }
            _ => {}
        }
        let is_negative = self.eat(b'-');
        let size = self.natural()?;
        let value = if is_negative { -i128::from(size) } else { size.into() };
        integer_bits(ty, value).ok_or_else(|| self.error(start, out_of_range(field)))
    }

    fn named(&mut self, field: &FieldDescriptor) -> Outcome<u64> {
        let start = *self;
        match (field.enumeration(), self.name()) {
            (None, Some("true" | "True" | "t")) => Ok(1),
            (None, Some("false" | "False" | "f")) => Ok(0),
            (None, _) => Err(start.expected("true or false")),
            (Some(names), Some(name)) => match names.number_of(name) {
                Some(number) => Ok(number as u64),
                None => Err(self.unknown(start.pos, UnknownName::new(Scope::Values(names), name))),
            },
            (Some(names), None) => Err(self.expected(format_args!("a value of {}", names.name()))),
        }
    }

    /// Reads an integer without a sign: decimal, `0x` hexadecimal or `0` octal.
    #[inline(always)]
    pub(crate) fn natural(&mut self) -> Outcome<u64> {
        match self.rest() {
            [b'0', b'x' | b'X', ..] => self.digits::<16>(2),
            [b'0', b'0'..=b'9', ..] => self.digits::<8>(1),
            _ => self.digits::<10>(0),
        }
    }

    #[inline]
    fn digits<const RADIX: u32>(&mut self, prefix: usize) -> Outcome<u64> {
        let (rest, mut len, mut value) = (self.rest(), prefix, 0u64);
        while let Some(digit) = rest.get(len).and_then(|&byte| char::from(byte).to_digit(RADIX)) {
            let next = value.checked_mul(RADIX.into()).and_then(|so| so.checked_add(digit.into()));
            value = next.ok_or_else(|| self.error(self.pos, "the number takes over 64 bits"))?;
            len += 1;
        }
        if len == prefix || rest.get(len).is_some_and(|&byte| is_word(byte) || byte == b'.') {
            return Err(self.bad_number("an integer"));
        }
        self.advance(len);
        Ok(value)
    }

    fn float(&mut self) -> Outcome<f64> {
        let is_negative = self.eat(b'-');
        let token = self.number_token();
        let size = match token.as_bytes() {
            // Octal, which only an integer may be.
            [b'0', b'0'..=b'9', ..] => None,
            [b'0'..=b'9' | b'.', ..] => {
                token.strip_suffix(['f', 'F']).unwrap_or(token).parse().ok()
            }
            // `inf`, `infinity` and `nan`, in any case.
            _ => token.parse::<f64>().ok(),
        };
        let size = size.ok_or_else(|| self.bad_number("a number"))?;
        self.advance(token.len());
        Ok(if is_negative { -size } else { size })
    }

    /// All that comes next and could belong to a number or a name.
    fn number_token(&self) -> &'t str {
        let mut previous = 0;
        let belongs = |&&byte: &&u8| {
            let is_after_e = matches!(core::mem::replace(&mut previous, byte), b'e' | b'E');
            is_word(byte) || byte == b'.' || is_after_e && matches!(byte, b'+' | b'-')
        };
        self.ahead(self.rest().iter().take_while(belongs).count())
    }

    #[cold]
    fn bad_number(&self, what: &str) -> ParseError {
        match self.number_token() {
            "" => self.expected(what),
            token => {
                let found = super::unknown_name::quote(token);
                self.error(self.pos, format_args!("expected {what}, found {found}"))
            }
        }
    }

    /// Steps over a value of unknown type that is not a message or a list.
    pub(super) fn skip_literal(&mut self) -> Outcome {
        if matches!(self.peek(), Some(b'"' | b'\'')) {
            return self.string(Type::Bytes).map(drop);
        }
        self.eat(b'-');
        let token = self.number_token();
        if token.is_empty() {
            return Err(self.expected("a value"));
        }
        self.advance(token.len());
        Ok(())
    }

    /// Reads a string, joining any that follow it. Without escapes it is borrowed.
    #[inline]
    pub(super) fn string(&mut self, ty: Type) -> Outcome<Cow<'t, [u8]>> {
        let start = *self;
        let [quote @ (b'"' | b'\''), rest @ ..] = self.rest() else {
            return Err(self.expected("a string in quotes"));
        };
        if let Some(len) =
            memchr::memchr3(*quote, b'\\', b'\n', rest).filter(|&at| rest[at] == *quote)
        {
            self.advance(len + 2);
            if !matches!(self.peek(), Some(b'"' | b'\'')) {
                return Ok(Cow::Borrowed(&rest[..len]));
            }
            *self = start;
        }
        self.assemble_string(ty).map(Cow::Owned)
    }

    fn assemble_string(&mut self, ty: Type) -> Outcome<Vec<u8>> {
        let (start, mut bytes) = (self.pos, Vec::with_capacity(64));
        while let [quote @ (b'"' | b'\''), body @ ..] = self.rest() {
            let mut rest = body;
            loop {
                rest = match rest {
                    [] | [b'\n', ..] => {
                        return Err(self.error(self.pos, "the string is not closed on its line"));
                    }
                    [byte, ..] if byte == quote => break,
                    [b'\\', escape @ ..] => unescape(escape, &mut bytes).ok_or_else(|| {
                        self.error(self.text.len() - rest.len(), "the escape is not valid")
                    })?,
                    [byte, rest @ ..] => {
                        bytes.push(*byte);
                        rest
                    }
                };
            }
            self.advance(body.len() - rest.len() + 2);
        }
        if ty == Type::String && simdutf8::basic::from_utf8(&bytes).is_err() {
            return Err(self.error(start, "the string is not UTF-8"));
        }
        Ok(bytes)
    }
}

/// Appends what the escape after a backslash stands for, and gives the text after it.
#[inline]
fn unescape<'t>(escape: &'t [u8], out: &mut Vec<u8>) -> Option<&'t [u8]> {
    /// The value of up to `most` digits, at least `least`, and the text after them.
    fn digits(text: &[u8], radix: u32, least: usize, most: usize) -> Option<(u32, &[u8])> {
        let digits = text.iter().take(most).map_while(|&byte| char::from(byte).to_digit(radix));
        let (value, len) = digits.fold((0, 0), |(so, len), digit| (so * radix + digit, len + 1));
        (len >= least).then(|| (value, &text[len..]))
    }

    let (&first, rest) = escape.split_first()?;
    let (value, rest) = match first {
        b'0'..=b'7' => digits(escape, 8, 1, 3)?,
        b'x' | b'X' => digits(rest, 16, 1, 2)?,
        b'u' | b'U' => {
            let len = if first == b'u' { 4 } else { 8 };
            let (point, rest) = digits(rest, 16, len, len)?;
            out.extend(char::from_u32(point)?.encode_utf8(&mut [0; 4]).bytes());
            return Some(rest);
        }
        b'a' => (0x07, rest),
        b'b' => (0x08, rest),
        b't' => (0x09, rest),
        b'n' => (0x0a, rest),
        b'v' => (0x0b, rest),
        b'f' => (0x0c, rest),
        b'r' => (0x0d, rest),
        b'\\' | b'\'' | b'"' | b'?' => (first.into(), rest),
        _ => return None,
    };
    out.push(value.try_into().ok()?);
    Some(rest)
}
