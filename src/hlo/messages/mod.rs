//! The message declarations.

mod buffers;
mod config;
mod instruction;
mod module;
mod snapshots;

pub use buffers::*;
pub use config::*;
pub use instruction::*;
pub use module::*;
pub use snapshots::*;
