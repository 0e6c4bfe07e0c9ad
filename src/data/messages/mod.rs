//! The message declarations.

mod attributes;
mod metadata;
mod placement;
mod values;

pub use attributes::*;
pub use metadata::*;
pub use placement::*;
pub use values::*;
