//! CPU targets and, with the `cpu` feature, compiled CPU programs.

mod messages;
#[cfg(feature = "cpu")]
mod result;

pub use messages::*;
#[cfg(feature = "cpu")]
pub use result::BufferRange;
