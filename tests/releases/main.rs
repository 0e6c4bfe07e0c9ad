//! Files of every release, held to that release's own descriptors.

mod declarations;
mod files;
#[cfg(feature = "gpu")]
mod gpu;
mod numbers;
mod schema;
