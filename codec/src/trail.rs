//! The way from the outermost message to where a walk is, formatted only when it is needed.

use core::fmt;

use crate::reflect::{MessageDescriptor, Value};

/// One step of a path.
#[derive(Clone, Copy)]
pub(crate) enum Segment<'s> {
    Field(&'static str),
    Index(usize),
    Key(Value<'s>),
    /// The message inside an `Any`.
    Payload(&'static MessageDescriptor),
    /// An unknown field.
    Number(u32),
}

impl Segment<'_> {
    pub(crate) fn write(&self, is_first: bool, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let dot = if is_first { "" } else { "." };
        match self {
            Self::Field(name) => write!(f, "{dot}{name}"),
            Self::Index(index) => write!(f, "[{index}]"),
            Self::Key(key) => write!(f, "[{key}]"),
            Self::Payload(message) => write!(f, "{dot}({})", message.name()),
            Self::Number(number) => write!(f, "{dot}{number}"),
        }
    }
}

/// A path as a list on the stack. It displays as [`Path`](crate::path::Path) does.
#[derive(Clone, Copy)]
pub(crate) struct Trail<'s> {
    last: Option<(&'s Self, Segment<'s>)>,
    /// How many messages lie around the place, not counting the outermost.
    pub depth: usize,
}

impl<'s> Trail<'s> {
    pub(crate) const ROOT: Self = Self { last: None, depth: 0 };

    pub(crate) const fn then(&'s self, segment: Segment<'s>) -> Self {
        // An element is as deep as its field, while a map's value lies inside an entry.
        let levels = if let Segment::Index(_) = segment { 0 } else { 1 };
        Self { last: Some((self, segment)), depth: self.depth + levels }
    }
}

impl fmt::Display for Trail<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some((parent, segment)) = self.last else {
            return Ok(());
        };
        parent.fmt(f)?;
        segment.write(parent.last.is_none(), f)
    }
}
