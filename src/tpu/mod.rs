//! The topology of a TPU slice.

mod messages;

pub use messages::*;
