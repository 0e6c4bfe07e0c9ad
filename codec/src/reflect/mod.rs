//! Messages by name rather than by type, from the same declarations as the views.
//!
//! ```
//! use xlawire_codec::reflect::{Dynamic, Value};
//! # xlawire_codec::message! { pub struct Chip = "acme.Chip" { 1 name: string, 2 cores: int32, } }
//!
//! let chip = Dynamic::parse(Chip::DESCRIPTOR, b"\x10\x04")?;
//! assert_eq!(chip.get("cores"), Some(Value::I32(4)));
//! chip.with_fields(|fields| {
//!     for (field, value) in fields.iter() {
//!         println!("{} = {value}", field.name());
//!     }
//! });
//! # Ok::<(), xlawire_codec::Error>(())
//! ```

pub(crate) mod any;
mod descriptor;
mod value;

pub use any::{Resolver, no_types};
pub(crate) use descriptor::Link;
pub use descriptor::{EnumDescriptor, FieldDescriptor, MessageDescriptor};
pub use value::Value;

pub use crate::read::{Dynamic, DynamicList, DynamicMap, Fields};
pub use crate::schema::{Label, Type};
#[cfg(feature = "alloc")]
pub use crate::write::DynamicEditor;
