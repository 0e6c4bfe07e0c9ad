//! The names and punctuation of text format, which paths share.

use core::fmt::Display;

use super::error::ParseError;
use super::unknown_name::{UnknownName, quote};
use crate::wire::varint::word_at;

pub(crate) type Outcome<T = ()> = Result<T, ParseError>;

static IS_WORD: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// Whether a byte can be part of a name or a number.
#[inline(always)]
pub(super) fn is_word(byte: u8) -> bool {
    IS_WORD[usize::from(byte)]
}

/// A place in some text. Between calls it is at a token, or at the end.
#[derive(Clone, Copy)]
pub(crate) struct Lexer<'t> {
    pub(super) text: &'t str,
    pub(super) pos: usize,
}

impl<'t> Lexer<'t> {
    pub(crate) fn new(text: &'t str) -> Self {
        let mut lexer = Self { text, pos: 0 };
        lexer.advance(0);
        lexer
    }

    #[inline(always)]
    pub(crate) const fn pos(&self) -> usize {
        self.pos
    }

    #[inline(always)]
    pub(crate) fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.pos).copied()
    }

    #[inline(always)]
    pub(super) fn rest(&self) -> &'t [u8] {
        self.text.as_bytes().get(self.pos..).unwrap_or_default()
    }

    /// Steps over a token of `len` bytes, and the space and comments after it.
    #[inline(always)]
    pub(super) fn advance(&mut self, len: usize) {
        const SPACES: u64 = u64::from_le_bytes([b' '; 8]);
        let (bytes, mut pos) = (self.text.as_bytes(), self.pos + len);
        while let Some(&byte @ ..=b'#') = bytes.get(pos) {
            pos += match byte {
                // With the indentation that follows, a word at a time.
                b' ' | b'\t'..=b'\r' => {
                    let spaces = |word: u64| (word ^ SPACES).trailing_zeros() as usize / 8;
                    1 + word_at(bytes, pos + 1).map_or(0, spaces)
                }
                b'#' => line_len(&bytes[pos..]),
                _ => break,
            };
        }
        self.pos = pos;
    }

    /// Steps over a punctuation mark, if it is next.
    #[inline(always)]
    pub(crate) fn eat(&mut self, mark: u8) -> bool {
        let is_next = self.peek() == Some(mark);
        if is_next {
            self.advance(1);
        }
        is_next
    }

    #[inline(always)]
    pub(crate) fn expect(&mut self, mark: u8) -> Outcome {
        match self.eat(mark) {
            true => Ok(()),
            false => Err(self.expected(format_args!("'{}'", char::from(mark)))),
        }
    }

    /// Fails if there is more text, saying `what` was expected.
    pub(crate) fn end(&self, what: &str) -> Outcome {
        self.peek().map_or(Ok(()), |_| Err(self.expected(what)))
    }

    /// Reads a name, if one is next.
    #[inline]
    pub(crate) fn name(&mut self) -> Option<&'t str> {
        let name = self.word();
        name.bytes().next().filter(|first| !first.is_ascii_digit())?;
        self.advance(name.len());
        Some(name)
    }

    /// Steps over `name`, if it is the next token.
    #[inline(always)]
    pub(super) fn eat_name(&mut self, name: &str) -> bool {
        let rest = self.rest();
        let is_next = rest.get(name.len()).is_some_and(|&after| !is_word(after))
            && rest.starts_with(name.as_bytes());
        if is_next {
            self.advance(name.len());
        }
        is_next
    }

    /// The letters, digits and underscores that come next.
    #[inline(always)]
    fn word(&self) -> &'t str {
        let rest = self.rest();
        self.ahead(rest.iter().position(|&byte| !is_word(byte)).unwrap_or(rest.len()))
    }

    /// The next `len` bytes, which are whole characters.
    #[inline(always)]
    pub(super) fn ahead(&self, len: usize) -> &'t str {
        self.text.get(self.pos..self.pos + len).unwrap_or_default()
    }

    #[cold]
    pub(crate) fn error(&self, offset: usize, reason: impl Display) -> ParseError {
        ParseError::new(self.text, offset, reason)
    }

    /// The error for a name at `offset` that is not declared.
    #[cold]
    pub(crate) fn unknown(&self, offset: usize, name: UnknownName) -> ParseError {
        self.error(offset, &name).caused_by(Some(name))
    }

    /// The error for a next token that is not `what`.
    #[cold]
    pub(crate) fn expected(&self, what: impl Display) -> ParseError {
        let first = self.text.get(self.pos..).and_then(|rest| rest.chars().next());
        let found = match (self.word(), first) {
            (_, None) => "the end".into(),
            (_, Some('"' | '\'')) => "a string".into(),
            ("", Some(first)) => quote(self.ahead(first.len_utf8())),
            (word, _) => quote(word),
        };
        self.error(self.pos, format_args!("expected {what}, found {found}"))
    }
}

#[cold]
fn line_len(bytes: &[u8]) -> usize {
    // A bare carriage return ends a line in files from classic Mac editors.
    memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len())
}
