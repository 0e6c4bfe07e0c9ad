//! The manifest of a split container, which holds one message as several records.

mod messages;

pub use messages::*;
