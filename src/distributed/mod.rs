//! The topologies that the processes of a distributed PJRT job exchange.

mod messages;

pub use messages::*;
