//! Compile options, compiler flags and serialized executables.

mod messages;

pub use messages::*;
