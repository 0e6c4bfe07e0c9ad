//! Debug options by the names of their flags.

use super::DebugOptions;
use crate::reflect::{FieldDescriptor, Value};

impl<'a> DebugOptions<'a> {
    /// The field behind a flag, named with or without the dashes of `XLA_FLAGS`. Linear in the
    /// number of flags.
    pub fn find_flag(name: &str) -> Option<&'static FieldDescriptor> {
        Self::DESCRIPTOR.field(name.trim_start_matches('-'))
    }

    /// The value of a flag, if there is such a flag and it is set. Linear in the message's size.
    ///
    /// ```
    /// use xlawire::{compile::CompileOptionsProto, reflect::Value};
    ///
    /// let bytes = std::fs::read("tests/data/compile_options_default.binpb")?;
    /// let build = CompileOptionsProto::parse(&bytes)?.build_options();
    /// let flags = build.debug_options().unwrap();
    /// assert_eq!(flags.flag("--xla_cpu_enable_fast_math"), Some(Value::Bool(false)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn flag(&self, name: &str) -> Option<Value<'a>> {
        let field = Self::find_flag(name)?;
        self.reflect().with_fields(|fields| fields.get(field))
    }
}
