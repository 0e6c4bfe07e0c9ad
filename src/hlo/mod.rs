//! Programs in HLO, XLA's intermediate representation.

#[cfg(feature = "alloc")]
mod index;
mod lookup;
mod messages;

#[cfg(feature = "alloc")]
pub(crate) use index::{Callees, Scope};
#[cfg(feature = "alloc")]
pub use index::{HloError, InstructionIndex};
pub use messages::*;
