//! A zero-copy protobuf codec whose only representation of a message is its wire bytes.
//!
//! [`message!`] declares a message. Its `parse` validates a buffer once, to full depth, and gives
//! the verdict that C++ protobuf gives (but see [`ErrorKind::FieldNumberTooHigh`]). The view that it returns reads with no error path and no
//! allocation. An edit writes new bytes around the old ones.
//!
//! ```
//! xlawire_codec::message! {
//!     /// A plugin's own settings.
//!     pub struct Settings = "acme.Settings" {
//!         1 name: string,
//!         2 cores: repeated int32,
//!     }
//! }
//!
//! let settings = Settings::parse(b"\x0a\x03npu\x12\x02\x00\x01")?;
//! assert_eq!(settings.name(), "npu");
//! assert!(settings.cores().iter().eq([0, 1]));
//! # Ok::<(), xlawire_codec::Error>(())
//! ```
//!
//! This crate knows nothing of XLA; `xlawire` declares those messages and re-exports all of this.

#![no_std]
#![deny(unsafe_code)]

#[cfg(feature = "alloc")]
extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub mod delimited;
#[cfg(feature = "alloc")]
pub mod diff;
mod error;
mod hint;
#[cfg(feature = "json")]
pub mod json;
mod macros;
#[cfg(doctest)]
mod misuse;
#[cfg(feature = "alloc")]
pub mod path;
#[allow(unsafe_code)]
mod read;
pub mod reflect;
mod schema;
#[allow(unsafe_code)]
mod simd;
pub mod text;
#[cfg(feature = "alloc")]
mod trail;
#[cfg(feature = "alloc")]
pub mod unknown;
mod varint;
mod wire;
#[cfg(feature = "alloc")]
mod write;

#[cfg(feature = "alloc")]
pub use bytes::{self, Bytes};
pub use error::{Error, ErrorKind};
#[cfg(feature = "alloc")]
pub use read::Owned;
pub use read::{
    ErrorPath, Map, MapIter, Repeated, RepeatedIter, UnknownField, UnknownFields, UnknownValue,
};
pub use schema::kind::{self, Enum};
pub use schema::{Enumeration, Message, View};
#[cfg(feature = "alloc")]
pub use write::{Encoded, Input, MapEditor, RepeatedEditor, WriteError, Writer};

/// How many levels of messages and groups may lie below the outermost message.
pub const MAX_DEPTH: usize = 100;

/// The size of the largest message in bytes: one less than 2 GiB.
pub const MAX_LEN: usize = i32::MAX as usize;

/// What [`message!`] expands to. Safe to misuse, but not a stable interface.
#[doc(hidden)]
pub mod __private {
    pub use pastey::paste;

    pub use crate::read::{Checked, RawView, Slots};
    pub use crate::simd::testing as simd;
    #[cfg(feature = "alloc")]
    pub use crate::write::RawEditor;
}
