//! The message declarations.

mod debug;
mod options;

pub use debug::*;
pub use options::*;
