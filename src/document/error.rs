//! Why a file cannot be opened, read or changed.

use alloc::string::String;
use alloc::vec::Vec;
use std::path::Path;

use super::container_by_name;
use crate::container::ContainerError;
use crate::text::ParseError;
use crate::unknown::UnknownError;
use crate::{Error, WriteError, json, path};

/// Why a file cannot be opened, read or changed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DocumentError {
    /// The container is damaged.
    #[error(transparent)]
    Container(#[from] ContainerError),
    /// The file is a bare message, and nothing tells its type.
    #[error("this is no container, and a bare message does not say its type")]
    Untyped {
        /// The full names of a few types that the bytes fit, the best fit first.
        likely: Vec<&'static str>,
    },
    /// The file has the name of this kind of container, but not its signature.
    #[error("it is named like a {0}, but does not start like one")]
    NotAsNamed(&'static str),
    /// The message breaks the wire format.
    #[error("{error} of the {message_type}{}{path}", if path.is_empty() { "" } else { ", in " })]
    Wire {
        /// The fault, with its offset in the message rather than in a container around it.
        error: Error,
        /// The path to the field that holds it.
        path: String,
        /// The full name of the message's type.
        message_type: &'static str,
    },
    /// Text or JSON is not UTF-8.
    #[error("line {line}, column {column}: the text is not UTF-8")]
    NotUtf8 {
        /// The line, counted from 1.
        line: usize,
        /// The character within it, counted from 1.
        column: usize,
    },
    /// Text or JSON is not a message of the type.
    #[error(transparent)]
    Syntax(#[from] ParseError),
    /// A payload was asked for, and the file has none of that kind.
    #[error("this is not a CPU executable")]
    NoPayload,
    /// The type has no such path.
    #[error("in the path, at column {}: {}", .0.column(), .0.reason())]
    BadPath(ParseError),
    /// A path cannot be followed in the message, or its value not be changed.
    #[error(transparent)]
    Path(#[from] path::Error),
    /// The field at this path has presence, and is not set.
    #[error("{0} is not set")]
    NotSet(String),
    /// Bytes were asked of a number, a repeated field or a map.
    #[error("only a string, a bytes field or a message has raw bytes")]
    NotBytes,
    /// Text or JSON would lose unknown fields.
    #[error(transparent)]
    Unknown(#[from] UnknownError),
    /// A value has no form in JSON.
    #[error(transparent)]
    Json(json::Error),
    /// The result would be past a limit.
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl DocumentError {
    /// Whether the file with this name is of some other kind, rather than a damaged one of ours.
    /// A search through a folder should pass over such a file.
    pub fn is_foreign(&self, name: &Path) -> bool {
        match self {
            Self::Untyped { .. } => true,
            Self::Container(ContainerError::UnknownExecutable) => container_by_name(name).is_none(),
            // JAX keeps a time beside each cache entry, whose bytes can be any signature by chance.
            _ => name.to_string_lossy().ends_with("-atime"),
        }
    }
}

impl From<json::Error> for DocumentError {
    fn from(error: json::Error) -> Self {
        match error {
            json::Error::Unknown(unknown) => Self::Unknown(unknown),
            other => Self::Json(other),
        }
    }
}
