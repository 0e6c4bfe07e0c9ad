//! Protobuf text format. `Debug` on any view prints it: `{:?}` on one line, `{:#?}` a field a line.
//!
//! ```
//! use xlawire_codec::text::{Parser, Text};
//! # xlawire_codec::message! { pub struct Mesh = "acme.Mesh" { 1 ids: repeated int32, } }
//!
//! let bytes = Parser::new(Mesh::DESCRIPTOR).parse("ids: [7, 0x8]  # Two cores.")?;
//! let mesh = Mesh::parse(&bytes)?;
//! assert_eq!(Text::new(mesh.reflect()).export()?, "ids: 7\nids: 8\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[cfg(feature = "alloc")]
pub(crate) mod context;
#[cfg(feature = "alloc")]
pub(crate) mod error;
#[cfg(feature = "alloc")]
pub(crate) mod lex;
#[cfg(feature = "alloc")]
pub(crate) mod literal;
pub(crate) mod output;
#[cfg(feature = "alloc")]
pub(crate) mod parse;
mod print;
#[cfg(feature = "alloc")]
pub(crate) mod unknown_name;

#[cfg(feature = "alloc")]
pub use error::ParseError;
#[cfg(feature = "alloc")]
pub use parse::Parser;
pub use print::Text;
#[cfg(feature = "alloc")]
pub use unknown_name::{ParseErrorKind, UnknownName, nearest};
