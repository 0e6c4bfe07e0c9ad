//! Compile options, compiler flags and serialized executables.

mod flags;
mod messages;
mod options;
mod overrides;
mod rules;

pub use messages::*;
pub use overrides::{OptionValue, OverrideError, OverrideFault};
pub use rules::OptionsError;
