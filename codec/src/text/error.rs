//! Why text, JSON or a path could not be read.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;

use super::unknown_name::{ParseErrorKind, UnknownName};

/// The most characters of a reason, part of which a library may have worded.
const MAX_REASON: usize = 400;

/// The first error in some text, and where it is. It is safe to print on a terminal.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {}, column {}: {}", .0.line, .0.column, .0.reason)]
pub struct ParseError(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    line: usize,
    column: usize,
    reason: String,
    unknown_name: Option<UnknownName>,
}

impl ParseError {
    /// An error at a byte offset of `text`.
    #[cold]
    pub(crate) fn new(text: &str, offset: usize, reason: impl fmt::Display) -> Self {
        let before = &text.as_bytes()[..offset.min(text.len())];
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        let on_line = text[line_start..].char_indices();
        let column = on_line.take_while(|(at, _)| line_start + at < offset).count() + 1;

        let mut safe = String::new();
        for character in reason.to_string().chars().take(MAX_REASON) {
            match character {
                ' '..='~' => safe.push(character),
                _ => safe.extend(character.escape_default()),
            }
        }
        Self(Box::new(Details { line, column, reason: safe, unknown_name: None }))
    }

    /// The same error, with the name that caused it.
    pub(crate) fn caused_by(mut self, name: Option<UnknownName>) -> Self {
        self.0.unknown_name = name;
        self
    }

    /// What kind of error it is.
    pub fn kind(&self) -> ParseErrorKind {
        self.unknown_name().map_or(ParseErrorKind::Invalid, UnknownName::kind)
    }

    /// The name that is not declared, if that is the error.
    pub fn unknown_name(&self) -> Option<&UnknownName> {
        self.0.unknown_name.as_ref()
    }

    /// The line, counted from 1.
    pub fn line(&self) -> usize {
        self.0.line
    }

    /// The character in that line, counted from 1.
    pub fn column(&self) -> usize {
        self.0.column
    }

    /// What is wrong, without the place.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }
}
