//! The well-known protobuf types that XLA's messages refer to.

mod messages;

pub use messages::*;
