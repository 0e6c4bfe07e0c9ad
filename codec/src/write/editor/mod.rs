//! The operations on the message that is open, whatever its type. Each first asks whether the message
//! can go on being streamed, and otherwise works on its draft.

mod map;
mod message;
mod repeated;
mod value;

pub use message::Editor;
pub use value::Put;
