//! PJRT's description of a platform's devices.

mod messages;

pub use messages::*;
