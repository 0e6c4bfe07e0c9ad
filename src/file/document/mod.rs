//! A file of any form: binary, text format or JSON, bare or in a container.
//!
//! This is all that the `xlawire` command does, less arguments, files and printing.
//!
//! ```
//! use xlawire::document::{Document, Options};
//! use xlawire::reflect::Value;
//!
//! let file = std::fs::read("tests/data/cache_entry_mlp_zstd.bin")?;
//! let mut entry = Document::open(&file, &Options::default())?;
//! entry.set("compile_options.profile_version=7")?;
//!
//! let rewritten = entry.into_file()?;
//! let entry = Document::open(&rewritten, &Options::default())?;
//! assert_eq!(entry.get("compile_options.profile_version")?, Value::I64(7));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod comments;
mod diff;
mod error;
mod format;
mod likely;
mod open;
mod options;
mod outline;
mod payload;

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

pub use check::{Problem, Unchecked};
pub use error::DocumentError;
pub use format::Format;
pub use options::Options;
pub use payload::Payload;
pub(crate) use payload::{CpuExecutable, GpuProgram};

use crate::compile::ExecutableAndOptionsProto;
use crate::file::container::{self, Container, ContainerError, Content, Layer, Signature};
use crate::path::{ParseError, Path};
use crate::reflect::{Dynamic, MessageDescriptor, Value};
use crate::text::Text;
use crate::{types, unknown};

/// The kind of container that a file with this name is taken for, such as "gzip file".
pub fn container_by_name(name: &std::path::Path) -> Option<&'static str> {
    let is_gzip = name.extension().is_some_and(|extension| extension == "gz");
    container::container_by_name(name).or(is_gzip.then_some("gzip file"))
}

/// The message of a file, and the form that it came in.
#[derive(Clone, Debug)]
pub struct Document<'a> {
    file_len: usize,
    max_decompressed: u64,
    layers: Vec<Layer<'a>>,
    format: Format,
    /// The file's text, if it has comments.
    commented: Option<String>,
    descriptor: &'static MessageDescriptor,
    /// The type that the file's text was written as, which may differ in its payload.
    written_as: &'static MessageDescriptor,
    /// In the wire format, whatever the file's.
    bytes: Content<'a>,
}

impl<'a> Document<'a> {
    /// The size of the file that was opened.
    pub const fn file_len(&self) -> usize {
        self.file_len
    }

    /// The containers around the message, outermost first.
    pub fn layers(&self) -> &[Layer<'a>] {
        &self.layers
    }

    /// The format that the message came in.
    pub const fn format(&self) -> Format {
        self.format
    }

    /// Whether the file is text format with comments, which its message does not hold.
    pub fn has_comments(&self) -> bool {
        self.commented.is_some()
    }

    /// The full name of the message's type. A split container may name one that is not declared,
    /// and all the fields of that are unknown ones.
    pub fn type_name(&self) -> &str {
        self.layers.last().and_then(Layer::type_name).unwrap_or(self.descriptor.name())
    }

    /// Validates the message.
    ///
    /// # Errors
    ///
    /// Its first error, with the path to it. The other methods fail with this too.
    pub fn message(&self) -> Result<Dynamic<'_>, DocumentError> {
        self.message_as(self.descriptor)
    }

    /// The value at a [path](crate::path).
    ///
    /// # Errors
    ///
    /// If the type has no such path, or the message has nothing there.
    pub fn get(&self, path: &str) -> Result<Value<'_>, DocumentError> {
        let path = self.path(path)?;
        path.get(self.message()?)?.ok_or_else(|| DocumentError::NotSet(path.to_string()))
    }

    /// The bytes of the string, the payload or the message at a path.
    ///
    /// # Errors
    ///
    /// As for [`Self::get`], or if the value is of another kind.
    pub fn get_raw(&self, path: &str) -> Result<Cow<'_, [u8]>, DocumentError> {
        match self.get(path)? {
            Value::Bytes(bytes) => Ok(bytes.into()),
            Value::String(text) => Ok(text.as_bytes().into()),
            Value::Message(message) => match message.as_bytes() {
                Some(bytes) => Ok(bytes.into()),
                None => Format::Binary.encode(message).map(Cow::Owned),
            },
            _ => Err(DocumentError::NotBytes),
        }
    }

    /// Applies `PATH=VALUE`, with the value as in text format. Other fields stay byte for byte.
    ///
    /// # Errors
    ///
    /// If the path or the value does not suit the message, which is then unchanged.
    pub fn set(&mut self, assignment: &str) -> Result<(), DocumentError> {
        let (path, value) =
            self.parse_path(|root| Path::parse_assignment(root, assignment, types::resolve))?;
        self.bytes = path.set(self.message()?, value)?.into();
        Ok(())
    }

    /// Removes the field, the element or the key at a path.
    ///
    /// # Errors
    ///
    /// If the path does not suit the message, which is then unchanged.
    pub fn clear(&mut self, path: &str) -> Result<(), DocumentError> {
        self.bytes = self.path(path)?.clear(self.message()?)?.into();
        Ok(())
    }

    /// Removes the unknown fields, at any depth.
    ///
    /// # Errors
    ///
    /// As for [`Self::message`].
    pub fn drop_unknown(&mut self) -> Result<(), DocumentError> {
        self.bytes = unknown::remove(self.message()?, types::resolve)?.into();
        Ok(())
    }

    /// The message in the format and the containers that it came in. Text with comments changes
    /// only where the message has; other text, and JSON, is written anew.
    ///
    /// # Errors
    ///
    /// As for [`Format::encode`], or if a comment lies inside a value that has been replaced, or if
    /// the file could not be opened again.
    pub fn into_file(self) -> Result<Vec<u8>, DocumentError> {
        if matches!(
            self.layers.last(),
            Some(Layer::CacheEntry { .. } | Layer::Pickle(_) | Layer::Ifrt(_))
        ) && !container::is_bare_executable(&self.bytes)
        {
            return Err(DocumentError::EmptyExecutable);
        }
        let content = match (self.format, &self.commented) {
            (Format::Binary, _) => self.bytes.into_cow().into_owned(),
            (format, None) => format.encode(self.message_as(self.written_as)?)?,
            (_, Some(old)) => {
                let new = Text::new(self.message_as(self.written_as)?).resolving(types::resolve);
                comments::merge(self.written_as, old, &new.export()?)?.into()
            }
        };
        Ok(container::wrap(&self.layers, content)?)
    }

    /// Opens the payload, if `message` is an executable and that is a split container.
    pub(crate) fn split_payload<'m>(
        &self,
        message: Dynamic<'m>,
    ) -> Option<Result<Container<'m>, ContainerError>> {
        let payload = message.downcast::<ExecutableAndOptionsProto>()?.serialized_executable();
        let options = container::Options::default().with_max_decompressed(self.max_decompressed);
        let is_split = Signature::of(payload) == Some(Signature::Split);
        is_split.then(|| Container::open_with(payload, options))
    }

    fn message_as(
        &self,
        descriptor: &'static MessageDescriptor,
    ) -> Result<Dynamic<'_>, DocumentError> {
        Dynamic::parse(descriptor, &self.bytes).map_err(|error| DocumentError::Wire {
            error,
            path: error.path(descriptor, &self.bytes).to_string(),
            message_type: descriptor.name(),
        })
    }

    fn path(&self, text: &str) -> Result<Path, DocumentError> {
        self.parse_path(|root| Path::parse_resolving(root, text, types::resolve))
    }

    fn parse_path<T>(
        &self,
        parse: impl Fn(&'static MessageDescriptor) -> Result<T, ParseError>,
    ) -> Result<T, DocumentError> {
        parse(self.descriptor).map_err(|error| {
            // A path that fares otherwise once the payload is a message must go into the payload.
            let is_in_payload = self.descriptor == ExecutableAndOptionsProto::DESCRIPTOR
                && parse(CpuExecutable::DESCRIPTOR).err().as_ref() != Some(&error);
            if is_in_payload { DocumentError::OpaquePayload } else { DocumentError::BadPath(error) }
        })
    }
}
