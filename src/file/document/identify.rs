//! Tells the type and the format of a bare message, or else says what kind of file it is.

use alloc::string::String;
use alloc::vec::Vec;

use super::format::{Format, utf8};
use super::{DocumentError, Options, likely};
use crate::delimited::{self, Split};
use crate::file::container::Signature;
use crate::hlo::{HloModuleProto, HloProto};
use crate::reflect::{Dynamic, MessageDescriptor};
use crate::types;

/// How many leading bytes tell text from binary, and may name a type.
const HEAD_LEN: usize = 4 << 10;

/// The type and the format of a message that no container names.
pub(super) fn bare(
    bytes: &[u8],
    options: &Options<'_>,
) -> Result<(&'static MessageDescriptor, Format), DocumentError> {
    let commented = type_in_comment(bytes);
    let named = options.message_type().map(|named| match named == HloProto::DESCRIPTOR {
        // Outside XLA's dumps, a bare module often has this name too.
        true if starts_with_a_name(bytes) => HloModuleProto::DESCRIPTOR,
        _ => named,
    });
    let Some(descriptor) = options.container.message_type.or(commented).or(named) else {
        let misnamed = options.named_container().map(DocumentError::NotAsNamed);
        return Err(misnamed.unwrap_or_else(|| untyped(bytes, options)));
    };
    let unnamed = if commented.is_some() { Format::Text } else { Format::Binary };
    let format = options.named_format().unwrap_or(unnamed);
    if let Some(kind) = foreign(bytes).filter(|_| Dynamic::parse(descriptor, bytes).is_err()) {
        return Err(DocumentError::Foreign(kind));
    }
    // Text that is valid in the wire format by chance has none of the type's fields.
    let is_message = || {
        Dynamic::parse(descriptor, bytes)
            .is_ok_and(|message| message.with_fields(|fields| fields.iter().next().is_some()))
    };
    if format == Format::Binary
        && let Some(actual) = text_format(bytes)
        && !is_message()
        && utf8(bytes).is_ok_and(|text| actual.parse(descriptor, text, true).is_ok())
    {
        return Err(DocumentError::NotBinary(actual));
    }
    Ok((descriptor, format))
}

/// The error for a file whose type nothing tells.
pub(super) fn untyped(bytes: &[u8], options: &Options<'_>) -> DocumentError {
    if let Some(kind) = foreign(bytes) {
        return DocumentError::Foreign(kind);
    }
    let likely = |format| utf8(bytes).map_or(Vec::new(), |text| likely::text_types(format, text));
    match (options.named_format(), text_format(bytes)) {
        (Some(format @ (Format::Text | Format::Json)), _) => {
            DocumentError::Untyped { likely: likely(format) }
        }
        (_, Some(format)) => DocumentError::UntypedText { format, likely: likely(format) },
        _ => DocumentError::Untyped { likely: likely::types(bytes) },
    }
}

/// The type that a `# proto-message:` line names among the first comments of a text file.
pub(super) fn type_in_comment(bytes: &[u8]) -> Option<&'static MessageDescriptor> {
    let head = head(bytes);
    let lines = head.trim_start_matches('\u{feff}').lines().map(str::trim);
    let mut comments =
        lines.filter(|line| !line.is_empty()).map_while(|line| line.strip_prefix('#'));
    let name = comments.find_map(|line| line.trim_start().strip_prefix("proto-message:"))?;
    types::find(name.trim()).ok()
}

/// What a file is, if it is often taken for a message and is none.
fn foreign(bytes: &[u8]) -> Option<&'static str> {
    const MLIR_BYTECODE: &[u8] = b"ML\xefR";
    let starts = |start: &[u8]| bytes.trim_ascii_start().starts_with(start);
    // A flatbuffer starts with a small offset, and no message has a zero where a tag would be.
    let is_flatbuffer = matches!(bytes, [root, 0, 0, 0, ..] if root % 4 == 0);
    Some(match () {
        () if starts(b"HloModule ") => "HLO text",
        () if starts(MLIR_BYTECODE) => "MLIR bytecode",
        () if starts(b"module @") || starts(b"module {") || starts(b"#loc") => "MLIR text",
        () if is_flatbuffer && bytes.array_windows::<4>().any(|own| own == MLIR_BYTECODE) => {
            "a flatbuffer from jax.export"
        }
        () if Signature::of(bytes) == Some(Signature::Pickle) && bytes.ends_with(b".") => {
            "a pickle with no executable from JAX in protocol 3 or later"
        }
        () => return None,
    })
}

/// Whether the first field is a line of text, as a module's name is and no message is.
fn starts_with_a_name(bytes: &[u8]) -> bool {
    let first = bytes.strip_prefix(b"\x0a").map(delimited::split);
    matches!(first, Some(Ok(Split::Complete { message: name @ [_, ..], .. }))
        if !name.iter().any(u8::is_ascii_control))
}

/// The format that a file would have, if it starts like text.
fn text_format(bytes: &[u8]) -> Option<Format> {
    let head = head(bytes);
    let first = head.trim_start_matches('\u{feff}').trim_start().chars().next()?;
    let is_text = head.chars().all(|each| !each.is_control() || each.is_ascii_whitespace());
    is_text.then_some(if first == '{' { Format::Json } else { Format::Text })
}

fn head(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD_LEN)]).into()
}
