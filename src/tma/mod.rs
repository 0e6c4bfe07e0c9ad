//! Descriptors for NVIDIA's Tensor Memory Accelerator.

mod messages;

pub use messages::*;
