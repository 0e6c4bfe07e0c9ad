//! Descriptors for NVIDIA's Tensor Memory Accelerator.

#[cfg(feature = "alloc")]
mod derive;
mod messages;
mod rules;

pub use messages::*;
pub use rules::{ArgumentError, Status, TmaError};
