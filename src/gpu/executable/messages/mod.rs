//! The message declarations.

mod blas;
mod collectives;
mod dnn;
mod ffi;
mod kernels;
mod program;
mod slices;
mod thunks;
mod transfers;

pub use blas::*;
pub use collectives::*;
pub use dnn::*;
pub use ffi::*;
pub use kernels::*;
pub use program::*;
pub use slices::*;
pub use thunks::*;
pub use transfers::*;
