//! The requests of XRT, TensorFlow's runtime for XLA programs.

mod config;
mod messages;
mod tuple;

pub use config::ConfigError;
pub use messages::*;
pub use tuple::{Leaf, TupleError};
