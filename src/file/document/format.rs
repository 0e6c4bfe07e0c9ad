//! The three formats of a message.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use std::io::Write;
use std::path::Path;

use super::error::DocumentError;
use super::outline;
use crate::file::container;
use crate::json::{self, Json};
use crate::reflect::{Dynamic, MessageDescriptor};
use crate::text::{self, ParseError, Text, UnknownName};
use crate::{Writer, release, types};

/// How a message is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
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
            "txtpb" | "textproto" | "textpb" | "pbtxt" | "prototxt" | "debug_options" => {
                Some(Self::Text)
            }
            "txt" if container::type_by_name(path).is_some() => Some(Self::Text),
            "json" => Some(Self::Json),
            _ => None,
        }
    }

    /// A bare message in this format. Binary is canonical.
    ///
    /// `message` has today's numbers, as one from a [`Document`](super::Document) does, and binary
    /// gets [those of its release](crate::release).
    ///
    /// # Errors
    ///
    /// If the format cannot carry all of the message: text and JSON have no unknown fields.
    pub fn encode(self, message: Dynamic<'_>) -> Result<Vec<u8>, DocumentError> {
        let mut bytes = Vec::new();
        self.write(message, &mut bytes).map(|()| bytes)
    }

    /// As [`Self::encode`], to a writer, which should be a buffered one.
    ///
    /// # Errors
    ///
    /// As for [`Self::encode`], or the writer's. Some of the message may have been written by then.
    pub fn write(self, message: Dynamic<'_>, mut out: impl Write) -> Result<(), DocumentError> {
        let written = match self {
            Self::Binary => {
                let (descriptor, mut writer) = (message.descriptor(), Writer::new());
                let canonical = writer.canonical_dynamic(message)?;
                match message.as_bytes().map(|bytes| release::downgrade(descriptor, bytes)) {
                    // No number changes, so a large payload need not be copied.
                    Some(Cow::Borrowed(_)) => {
                        canonical.chunks().try_for_each(|chunk| out.write_all(chunk))
                    }
                    _ => out.write_all(&release::downgrade(descriptor, &canonical.to_vec())),
                }
            }
            Self::Text => Text::new(message).resolving(types::resolve).export_to(out),
            Self::Json => {
                let json = Json::new(message).resolving(types::resolve).pretty();
                json.export_to(&mut out).and_then(|()| writeln!(out))
            }
        };
        Ok(written?)
    }

    /// The wire format of a message in JSON, or else in text format, and the names passed over.
    pub(super) fn parse(
        self,
        descriptor: &'static MessageDescriptor,
        text: &str,
        is_lenient: bool,
    ) -> Result<(Vec<u8>, Vec<UnknownName>), ParseError> {
        let as_json = json::Parser::new(descriptor).resolving(types::resolve);
        let as_text = text::Parser::new(descriptor).resolving(types::resolve);
        match (self, is_lenient) {
            (Self::Json, true) => as_json.parse_lenient(text),
            (Self::Json, false) => Ok((as_json.parse(text)?, Vec::new())),
            (_, true) => as_text.parse_lenient(&text[outline::start(text)..]),
            (_, false) => Ok((as_text.parse(&text[outline::start(text)..])?, Vec::new())),
        }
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

pub(super) fn utf8(bytes: &[u8]) -> Result<&str, DocumentError> {
    str::from_utf8(bytes).map_err(|error| {
        let before = String::from_utf8_lossy(&bytes[..error.valid_up_to()]);
        let column = 1 + before.chars().rev().take_while(|&c| c != '\n').count();
        DocumentError::NotUtf8 { line: before.split('\n').count(), column }
    })
}
