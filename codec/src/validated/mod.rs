//! The sealed core: the one module that knows that some bytes were validated as some message.
//!
//! Validation establishes, for each field in the message's table and to full depth, that every
//! record is whole and inside its message, every string is UTF-8, and every packed field ends with
//! its last number. Nothing voids that, as the bytes are borrowed and never written.
//!
//! The fact leaves this module only as a *handle*, which has private fields and which no safe code
//! can make:
//!
//! | handle | is a validated |
//! | --- | --- |
//! | [`Validated`] | message of any type |
//! | [`Indexed`], [`Shared`] | message of the type `M`, with a slot for each field |
//! | [`Item`] | value of a singular field, or element of a repeated one |
//! | [`List`], [`Entries`] | repeated field, map |
//!
//! The `unsafe` in the files marked below relies on this safe code, and on no other:
//!
//! - [`table`](mod@table), for a table that agrees with itself, whoever declared the message;
//! - [`scan`] and [`slots`], for the verdict and for slots that hold only their own field's spans;
//! - [`source`], for the parts of a split message;
//! - outside this module, [`Cursor`](crate::wire::Cursor) for the framing, [`Type`](crate::types::Type)
//!   for wire types, and [`simd`](crate::simd) for UTF-8 and for the bounds of packed numbers.

#[allow(unsafe_code)]
mod item;
#[allow(unsafe_code)]
mod list;
#[allow(unsafe_code)]
mod map;
#[allow(unsafe_code)]
mod message;
mod scan;
mod slots;
mod source;
mod table;
#[allow(unsafe_code)]
mod view;

pub use item::{Item, Of, Typed};
pub(crate) use list::{Elements, List};
pub(crate) use map::{Entries, Map};
pub use message::Validated;
pub(crate) use message::{Content, Index};
pub use slots::{Layout, Slots};
pub(crate) use source::Records;
pub(crate) use table::{Child, LazyTable, Table, table};
pub use table::{Field, Schema};
pub use view::Indexed;
#[cfg(feature = "alloc")]
pub(crate) use {
    source::Source,
    table::field,
    view::{Shared, field_of},
};
