//! The three spellings of a message.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use std::path::Path;

use super::DocumentError;
use crate::json::{self, Json};
use crate::reflect::{Dynamic, MessageDescriptor};
use crate::text::{self, Text};
use crate::{Writer, container, types};

/// How a message is spelled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// The wire format.
    Binary,
    /// Protobuf text format.
    Text,
    /// Proto3 JSON.
    Json,
}

impl Format {
    /// The format that a file's extension stands for. A final `.gz` is ignored.
    pub fn by_name(path: &Path) -> Option<Self> {
        let name = container::unzipped_name(path)?.to_ascii_lowercase();
        match name.rsplit_once('.')?.1 {
            "binpb" | "pb" => Some(Self::Binary),
            "txtpb" | "textproto" | "textpb" | "pbtxt" | "debug_options" => Some(Self::Text),
            "json" => Some(Self::Json),
            _ => None,
        }
    }

    /// A bare message in this format. Binary is canonical.
    ///
    /// # Errors
    ///
    /// If the format cannot carry all of the message: text and JSON have no unknown fields.
    pub fn encode(self, message: Dynamic<'_>) -> Result<Vec<u8>, DocumentError> {
        Ok(match self {
            Self::Binary => Writer::new().canonical_dynamic(message)?.to_vec(),
            Self::Text => Text::new(message).resolving(types::resolve).export()?.into(),
            Self::Json => {
                (Json::new(message).resolving(types::resolve).pretty().export()? + "\n").into()
            }
        })
    }

    /// The same message in the wire format.
    pub(super) fn decode<'a>(
        self,
        descriptor: &'static MessageDescriptor,
        content: Cow<'a, [u8]>,
    ) -> Result<Cow<'a, [u8]>, DocumentError> {
        let parsed = match self {
            Self::Binary => return Ok(content),
            Self::Text => {
                text::Parser::new(descriptor).resolving(types::resolve).parse(utf8(&content)?)
            }
            Self::Json => {
                json::Parser::new(descriptor).resolving(types::resolve).parse(utf8(&content)?)
            }
        };
        Ok(parsed?.into())
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Binary => "binary",
            Self::Text => "text",
            Self::Json => "JSON",
        })
    }
}

fn utf8(bytes: &[u8]) -> Result<&str, DocumentError> {
    str::from_utf8(bytes).map_err(|error| {
        let before = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
        DocumentError::NotUtf8 { line: before.split('\n').count(), column }
    })
}
