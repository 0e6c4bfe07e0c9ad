//! Validation, and the views that rely on it.
//!
//! `parse` runs [`scan`] over a buffer with every check on. If that succeeds, then for each field
//! in the message's table, to full depth: every record is whole and inside its message, every
//! string is UTF-8, and every packed run ends with its last number. A [`Source`] stands for that
//! fact. Views index and read a `Source` with the same code, and the checks compiled out.
//!
//! Nothing voids the guarantee, as the bytes are borrowed and never written. All `unsafe` outside
//! `simd` is in this module, and none of it trusts a value that a user can construct.

mod any_order;
mod blocks;
mod cursor;
mod decode;
mod diagnose;
mod dynamic;
mod elements;
mod key;
mod map;
mod order;
#[cfg(feature = "alloc")]
mod owned;
mod parts;
mod repeated;
mod scan;
mod slots;
mod sorted;
mod unknown;
mod view;

pub use decode::Kind;
pub use diagnose::ErrorPath;
#[cfg(feature = "alloc")]
pub(crate) use dynamic::Occurrence;
pub use dynamic::{Dynamic, DynamicList, DynamicMap, Fields};
pub(crate) use dynamic::{WithIndex, with_index};
pub use key::Key;
pub use map::{Map, MapIter};
#[cfg(feature = "alloc")]
pub use owned::Owned;
pub use repeated::{Repeated, RepeatedIter};
pub(crate) use scan::{Check, check_for};
pub use slots::{Slots, Storage};
pub use unknown::{UnknownField, UnknownFields, UnknownValue};
#[cfg(feature = "alloc")]
pub use view::Source;
pub use view::{Checked, RawView};

/// The depth that `parse` tries first. Nearly every message is within it, and can then be put inside
/// another without being searched for its depth.
pub(crate) const SHALLOW: usize = 32;
