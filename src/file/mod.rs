//! File tooling. It builds on XLA's messages, and none of them depends on it.

pub mod container;
#[cfg(feature = "document")]
pub mod document;
#[cfg(feature = "document")]
pub mod summary;
