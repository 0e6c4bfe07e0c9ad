//! Overrides that no known flag has.

use core::fmt;

use crate::Excerpt;
use crate::compile::{CompileOptionsProto, DebugOptions};
use crate::reflect::FieldDescriptor;
use crate::text::nearest;

/// An override whose key is no debug option. XLA's CPU and GPU compilers refuse it, but a plugin
/// may know it. It displays as a sentence that is safe to print on a terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownOverride<'a> {
    /// The key, not escaped.
    pub key: &'a str,
}

impl UnknownOverride<'_> {
    /// The flag that it most likely misspells. Each call compares it with them all.
    pub fn nearest(&self) -> Option<&'static str> {
        nearest(self.key, DebugOptions::DESCRIPTOR.fields().iter().map(FieldDescriptor::name))
    }
}

impl fmt::Display for UnknownOverride<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no known flag has the name {}", Excerpt::<100>::from(self.key))?;
        self.nearest().map_or(Ok(()), |flag| write!(f, "; did you mean {flag}?"))
    }
}

/// The overrides that no known flag has, by ascending key. They are no violation, since they may
/// be a plugin's own.
///
/// ```
/// use xlawire::{check, compile::CompileOptionsProto};
///
/// let options = CompileOptionsProto::single_device().edit(|options| {
///     options.option("xla_cpu_enable_fastmath", false).option("xla_dump_to", "dump");
/// })?.into_owned();
/// let unknown = Vec::from_iter(check::unknown_overrides(&options.view()));
/// assert_eq!((unknown.len(), unknown[0].nearest()), (1, Some("xla_cpu_enable_fast_math")));
/// # Ok::<(), xlawire::WriteError>(())
/// ```
pub fn unknown_overrides<'a>(
    options: &CompileOptionsProto<'a>,
) -> impl Iterator<Item = UnknownOverride<'a>> + use<'a> {
    let keys = options.env_option_overrides().into_iter().map(|(key, _)| key);
    let unknown = keys.filter(|key| DebugOptions::DESCRIPTOR.field(key).is_none());
    unknown.map(|key| UnknownOverride { key })
}
