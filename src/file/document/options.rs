//! What is known about a file before it is opened.

use std::path::Path;

use super::format::Format;
use super::identify;
use super::payload::Payload;
use crate::file::container;
use crate::reflect::MessageDescriptor;

/// What is known about a file before it is opened.
///
/// ```
/// use xlawire::document::{Document, Options};
///
/// let options = Options::default().with_name("dump/module_0.debug_options".as_ref());
/// let document = Document::open(b"xla_dump_to: '/tmp'", &options)?;
/// assert_eq!(document.type_name(), "xla.DebugOptions");
/// # Ok::<(), xlawire::document::DocumentError>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options<'p> {
    /// The file's name, which gives the type and the format unless they are set.
    pub name: Option<&'p Path>,
    /// The format of a bare message.
    pub format: Option<Format>,
    /// What an executable's payload is, if it is not recognized or is to be converted as a message.
    pub payload: Option<Payload>,
    /// Whether names in text or JSON that are not declared are passed over rather than refused.
    pub lenient: bool,
    /// The type of the message, and the limit on decompression.
    pub container: container::Options,
}

impl<'p> Options<'p> {
    /// How many leading bytes of a file [`Self::recognizes`] needs.
    pub const HEAD_LEN: usize = container::HEAD_LEN;

    /// Sets [`Self::name`].
    #[must_use]
    pub const fn with_name(self, name: &'p Path) -> Self {
        Self { name: Some(name), ..self }
    }

    /// Sets [`Self::format`].
    #[must_use]
    pub fn with_format(self, format: impl Into<Option<Format>>) -> Self {
        Self { format: format.into(), ..self }
    }

    /// Sets [`Self::payload`].
    #[must_use]
    pub fn with_payload(self, payload: impl Into<Option<Payload>>) -> Self {
        Self { payload: payload.into(), ..self }
    }

    /// Sets [`Self::lenient`].
    #[must_use]
    pub const fn with_lenient(self, lenient: bool) -> Self {
        Self { lenient, ..self }
    }

    /// Sets [`Self::container`].
    #[must_use]
    pub const fn with_container(self, container: container::Options) -> Self {
        Self { container, ..self }
    }

    /// Whether a file that starts with `head` is one of XLA's, even a damaged one, by these options
    /// or by those bytes. A search through a folder can pass over any other without reading on.
    pub fn recognizes(&self, head: &[u8]) -> bool {
        // JAX keeps the time of its last use beside each cache entry.
        let is_time = self.name.is_some_and(|name| name.to_string_lossy().ends_with("-atime"));
        let names_itself =
            || container::is_container(head) || identify::type_in_comment(head).is_some();
        !is_time && (self.says_what_it_is() || names_itself())
    }

    pub(super) fn says_what_it_is(&self) -> bool {
        self.message_type().is_some() || self.named_container().is_some()
    }

    pub(super) fn message_type(&self) -> Option<&'static MessageDescriptor> {
        self.container.message_type.or_else(|| container::type_by_name(self.name?))
    }

    pub(super) fn named_format(&self) -> Option<Format> {
        self.format.or_else(|| Format::by_name(self.name?))
    }

    pub(super) fn named_container(&self) -> Option<&'static str> {
        container::container_by_name(self.name?)
    }
}
