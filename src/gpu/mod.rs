//! Descriptions of GPUs and of clusters of them.

mod messages;

pub use messages::*;
