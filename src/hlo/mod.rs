//! Programs in HLO, XLA's intermediate representation.

mod messages;

pub use messages::*;
