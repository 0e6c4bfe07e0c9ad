//! Profiles: what the profiler records, and the costs that guide the scheduler.

mod messages;

pub use messages::*;
