//! What xlawire's tests and fuzz targets share.
//!
//! [`corpus`] loads the test data and [`oracle`] decodes it independently. [`typed`] reaches every
//! typed accessor and setter of every message by the message's name, through code that the build
//! script generates from `schemas/`.

pub mod corpus;
pub mod edit;
mod event;
mod literals;
pub mod oracle;
mod random;
#[cfg(feature = "typed")]
pub mod typed;
mod variation;
pub mod wire;

pub use event::{Event, assert_same};
pub use prost_reflect;
pub use random::Random;
pub use variation::Variation;
