//! Shapes, layouts, literals, shardings and the attributes of operations.

mod messages;

pub use messages::*;
