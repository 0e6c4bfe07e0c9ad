//! The header that IFRT writes before a serialized executable.

mod messages;

pub use messages::*;
