//! The autotuner's results, and the algorithms that it chooses among.

mod messages;

pub use messages::*;
