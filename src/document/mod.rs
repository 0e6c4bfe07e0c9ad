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

mod error;
mod format;
mod inspect;
mod likely;
mod payload;

use alloc::borrow::Cow;
use alloc::string::ToString;
use alloc::vec::Vec;

pub use error::DocumentError;
pub use format::Format;
pub use inspect::Problem;
pub use payload::Payload;
pub(crate) use payload::{CpuExecutable, GpuProgram};

use crate::container::{self, Container, Layer, Undeclared};
use crate::path::Path;
use crate::reflect::{Dynamic, MessageDescriptor, Value};
use crate::{types, unknown};

/// What is known about a file before it is opened.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options<'p> {
    /// The file's name, which gives the type and the format unless they are set.
    pub name: Option<&'p std::path::Path>,
    /// The format of a bare message.
    pub format: Option<Format>,
    /// What to read an executable's payload as, if not as bytes.
    pub payload: Option<Payload>,
    /// The type of the message, and the limit on decompression.
    pub container: container::Options,
}

/// The message of a file, and the form that it came in.
#[derive(Clone, Debug)]
pub struct Document<'a> {
    file_len: usize,
    max_decompressed: u64,
    layers: Vec<Layer<'a>>,
    format: Format,
    descriptor: &'static MessageDescriptor,
    /// In the wire format, whatever the file's.
    bytes: Cow<'a, [u8]>,
}

impl<'a> Document<'a> {
    /// Takes off any container, and parses text or JSON. A binary message is validated by each
    /// method that reads it.
    ///
    /// # Errors
    ///
    /// If the container or the text is invalid, or nothing tells the type.
    pub fn open(file: &'a [u8], options: &Options<'_>) -> Result<Self, DocumentError> {
        let named_type = || options.name.and_then(container::type_by_name);
        let message_type = options.container.message_type.or_else(named_type);
        let container =
            Container::open_with(file, container::Options { message_type, ..options.container })?;

        let (descriptor, format) = match container.type_name() {
            Some(name) => (types::resolve(name).unwrap_or(Undeclared::DESCRIPTOR), Format::Binary),
            None => {
                let named_format = || options.name.and_then(Format::by_name);
                let format = options.format.or_else(named_format).unwrap_or(Format::Binary);
                let untyped = || match options.name.and_then(container_by_name) {
                    Some(kind) => DocumentError::NotAsNamed(kind),
                    None => DocumentError::Untyped { likely: likely::types(container.message()) },
                };
                (message_type.ok_or_else(untyped)?, format)
            }
        };
        let (layers, content) = container.into_parts();
        let bytes = format.decode(descriptor, content)?;
        let (file_len, max_decompressed) = (file.len(), options.container.max_decompressed);
        let mut document = Self { file_len, max_decompressed, layers, format, descriptor, bytes };
        if let Some(payload) = options.payload {
            document.enter(payload)?;
        }
        Ok(document)
    }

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

    /// The full name of the message's type. A split container may name one that is not declared,
    /// and all the fields of that are unknown ones.
    pub fn type_name(&self) -> &str {
        self.layers.last().and_then(Layer::type_name).unwrap_or(self.descriptor.name())
    }

    /// Validates the message.
    ///
    /// # Errors
    ///
    /// Its first fault, with the path to it. The other methods fail with this too.
    pub fn message(&self) -> Result<Dynamic<'_>, DocumentError> {
        Dynamic::parse(self.descriptor, &self.bytes).map_err(|error| DocumentError::Wire {
            error,
            path: error.path(self.descriptor, &self.bytes).to_string(),
            message_type: self.descriptor.name(),
        })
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
        let (path, value) = Path::parse_assignment(self.descriptor, assignment, types::resolve)
            .map_err(DocumentError::BadPath)?;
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

    /// The message in the format and the containers that it came in. Text loses its comments.
    ///
    /// # Errors
    ///
    /// As for [`Format::encode`].
    pub fn into_file(self) -> Result<Vec<u8>, DocumentError> {
        let content = match self.format {
            Format::Binary => self.bytes.into_owned(),
            format => format.encode(self.message()?)?,
        };
        Ok(container::wrap(&self.layers, content)?)
    }

    fn path(&self, text: &str) -> Result<Path, DocumentError> {
        Path::parse_resolving(self.descriptor, text, types::resolve).map_err(DocumentError::BadPath)
    }
}

/// The kind of container that JAX or XLA gives such a name.
fn container_by_name(path: &std::path::Path) -> Option<&'static str> {
    let name = container::unzipped_name(path)?;
    let kinds = [("-cache", "JAX cache entry"), (".riegeli", "split container")];
    kinds.into_iter().find(|(ending, _)| name.ends_with(ending)).map(|(_, kind)| kind)
}
