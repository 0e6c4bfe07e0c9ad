//! Descriptions of GPUs and of clusters of them and, with the `gpu` feature, compiled GPU programs.

#[cfg(feature = "gpu")]
pub mod executable;
mod messages;

#[cfg(feature = "gpu")]
pub use executable::GpuExecutableProto;
pub use messages::*;
