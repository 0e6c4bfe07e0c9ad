//! CPU targets and, with the `cpu` feature, compiled CPU programs.

mod messages;

pub use messages::*;
