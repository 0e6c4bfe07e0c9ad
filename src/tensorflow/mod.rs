//! The TensorFlow types that XRT refers to.

mod messages;

pub use messages::*;
