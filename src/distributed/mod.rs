//! The topologies that the processes of a distributed PJRT job exchange.

mod attribute;
#[cfg(feature = "alloc")]
mod gpu;
mod keys;
#[cfg(feature = "alloc")]
mod merge;
mod messages;
mod restart;
mod topology;

pub use attribute::{AttributeError, AttributeValue};
#[cfg(feature = "alloc")]
pub use gpu::GpuCounts;
pub use keys::StoreKey;
#[cfg(feature = "alloc")]
pub use merge::DeviceIds;
pub use messages::*;
pub use restart::RestartError;
pub use topology::TopologyError;
