//! A compiled GPU program and its steps, or thunks, as jaxlib 0.10.2 and later write them.
//!
//! An earlier release's program still gives its module and its buffers. Steps that it had and
//! 0.10.2 did not are unknown fields.

mod messages;

pub use messages::*;
