//! The requests of XRT, TensorFlow's runtime for XLA programs.

mod messages;

pub use messages::*;
