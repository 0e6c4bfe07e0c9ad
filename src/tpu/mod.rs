//! The topology of a TPU slice.

#[cfg(feature = "alloc")]
mod index;
mod mesh;
mod messages;
mod topology;

#[cfg(feature = "alloc")]
pub use index::TopologyIndex;
pub use mesh::{Coordinates, Mesh};
pub use messages::*;
pub use topology::{TaskDevice, TopologyError};
