//! Protobuf text format. `Debug` on any view prints it: `{:?}` on one line, `{:#?}` a field a line.

mod literal;
mod print;

pub use print::Text;
pub(crate) use print::debug_unknown;
