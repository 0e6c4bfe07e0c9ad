//! The message declarations.

#[cfg(feature = "cpu")]
mod collectives;
#[cfg(feature = "cpu")]
mod onednn;
#[cfg(feature = "cpu")]
mod result;
mod target;
#[cfg(feature = "cpu")]
mod thunks;
#[cfg(feature = "cpu")]
mod xnnpack;

#[cfg(feature = "cpu")]
pub use collectives::*;
#[cfg(feature = "cpu")]
pub use onednn::*;
#[cfg(feature = "cpu")]
pub use result::*;
pub use target::*;
#[cfg(feature = "cpu")]
pub use thunks::*;
#[cfg(feature = "cpu")]
pub use xnnpack::*;
