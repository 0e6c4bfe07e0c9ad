//! From the bytes of a file to its type and its message.

use alloc::vec::Vec;

use super::format::{Format, utf8};
use super::payload::{CpuExecutable, Payload};
use super::{Document, DocumentError, Options, likely, outline};
use crate::compile::ExecutableAndOptionsProto;
use crate::file::container::{self, Container, ContainerError, Signature, Undeclared};
use crate::reflect::MessageDescriptor;
use crate::text::ParseError;
use crate::types;

/// How much is decompressed of a file with no type, which is only good for suggesting one.
const MAX_UNTYPED: u64 = 64 << 20;

impl<'a> Document<'a> {
    /// Takes off any container, and parses text or JSON. A binary message is validated by each
    /// method that reads it.
    ///
    /// # Errors
    ///
    /// If the container or the text is invalid, or nothing tells the type.
    pub fn open(file: &'a [u8], options: &Options<'_>) -> Result<Self, DocumentError> {
        let container = open_container(file, options)?;
        let (descriptor, format) = match (container.type_name(), options.message_type()) {
            (Some(name), _) => {
                (types::resolve(name).unwrap_or(Undeclared::DESCRIPTOR), Format::Binary)
            }
            (None, Some(descriptor)) => (descriptor, options.bare_format()),
            _ if let Some(kind) = options.named_container() => {
                return Err(DocumentError::NotAsNamed(kind));
            }
            _ => return Err(DocumentError::Untyped { likely: likely::types(container.message()) }),
        };
        let (layers, bytes) = container.into_content();
        let mut document = Self {
            file_len: file.len(),
            max_decompressed: options.container.max_decompressed,
            layers,
            format,
            commented: None,
            descriptor,
            written_as: descriptor,
            bytes,
        };
        if format != Format::Binary {
            let text = utf8(&document.bytes)?;
            let (written_as, bytes) = parse(format, descriptor, text)?;
            if format == Format::Text && outline::first_comment(text, 0..text.len()).is_some() {
                document.commented = Some(text.into());
            }
            (document.written_as, document.bytes) = (written_as, bytes.into());
        }
        if let Some(payload) = options.payload {
            document.enter(payload)?;
        }
        Ok(document)
    }

    fn enter(&mut self, Payload::Cpu: Payload) -> Result<(), DocumentError> {
        let message = self.message()?;
        let executable = message.downcast::<ExecutableAndOptionsProto>();
        let payload = executable.ok_or(DocumentError::NoPayload)?.serialized_executable();
        if Signature::of(payload).is_some() {
            return Err(DocumentError::NoPayload);
        }
        // Of several payloads the last one counts, whereas several messages would merge.
        let records = Undeclared::parse(&self.bytes).unwrap_or_default().unknown_fields();
        if records.filter(|record| record.number() == 1).count() > 1 {
            self.bytes = Format::Binary.encode(message)?.into();
        }
        self.descriptor = CpuExecutable::DESCRIPTOR;
        Ok(())
    }
}

fn open_container<'a>(
    file: &'a [u8],
    options: &Options<'_>,
) -> Result<Container<'a>, DocumentError> {
    let mut settings = options.container.with_message_type(options.message_type());
    let is_foreign = || !options.says_what_it_is() && !container::is_container(file);
    let signature = Signature::of(file);
    let is_foreign_gzip = signature == Some(Signature::Gzip) && is_foreign();
    if is_foreign_gzip {
        settings.max_decompressed = settings.max_decompressed.min(MAX_UNTYPED);
    }
    let is_text = options.bare_format() != Format::Binary;
    Container::open_as(file, settings, is_text).map_err(|error| match error {
        ContainerError::TooLarge { .. } if is_foreign_gzip => {
            DocumentError::Untyped { likely: Vec::new() }
        }
        // Text such as `x^2` starts with zlib's two bytes too.
        _ if signature == Some(Signature::Zlib) && is_foreign() => {
            DocumentError::Untyped { likely: likely::types(file) }
        }
        _ => error.into(),
    })
}

/// Parses text or JSON, in which an executable's payload may be bytes or a CPU program. It gives
/// the type that the text is written as, with the bytes.
fn parse(
    format: Format,
    descriptor: &'static MessageDescriptor,
    text: &str,
) -> Result<(&'static MessageDescriptor, Vec<u8>), ParseError> {
    let parse_as = |descriptor| format.parse(descriptor, text).map(|bytes| (descriptor, bytes));
    parse_as(descriptor).or_else(|first| {
        if descriptor != ExecutableAndOptionsProto::DESCRIPTOR {
            return Err(first);
        }
        // The reading that gets further is the one that was meant.
        let place = |error: &ParseError| (error.line(), error.column());
        parse_as(CpuExecutable::DESCRIPTOR)
            .map_err(|second| if place(&second) > place(&first) { second } else { first })
    })
}
