//! Building and editing, which are one thing: building edits the empty message.
//!
//! A message that is being written is in one of two states.
//!
//! - It is *streamed* for as long as it is new and its fields come in ascending order. Each setter
//!   appends finished bytes to the writer's arena ([`stream`]), and that is all.
//! - Anything else makes it a *draft* ([`draft`]): the runs of records that it had, and a [`patch`] for
//!   each field that was touched. Both refer to bytes rather than hold them, and [`emit`] turns them
//!   into a list of pieces at the end, in one pass.
//!
//! A small child gets its length by moving its bytes. A large one makes its parent a draft, so no
//! byte is moved once for each level above it. [`editor`] chooses between the two states, and
//! [`typed`] and [`dynamic`] put types on it. There is no `unsafe` here: what is written becomes a
//! view only by being parsed.

mod arena;
mod canonical;
mod draft;
mod dynamic;
mod editor;
mod emit;
mod encoded;
mod input;
mod irregular;
mod map;
mod patch;
mod piece;
mod repeated;
mod shortest;
mod sink;
mod stream;
mod typed;
mod writer;

pub use dynamic::DynamicEditor;
pub use encoded::Encoded;
pub use input::Input;
pub(crate) use sink::{Scalar, Sink};
pub use typed::{MapEditor, RawEditor, RepeatedEditor};
pub use writer::Writer;

/// The fewest bytes that are worth referring to, rather than copying or moving.
const LARGE: usize = 4096;

/// Why a message could not be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WriteError {
    /// It would be longer than [`MAX_LEN`](crate::MAX_LEN).
    #[error("the message would take 2 GiB or more")]
    TooLarge,
    /// It would nest deeper than [`MAX_DEPTH`](crate::MAX_DEPTH).
    #[error("the message would nest deeper than 100 levels")]
    TooDeep,
    /// An edit named an element that a repeated field does not have.
    #[error("field {field} has no element {index}, only {len}")]
    NoSuchElement {
        /// The number of the field.
        field: u32,
        /// The element that was asked for.
        index: usize,
        /// How many there are.
        len: usize,
    },
    /// A [`DynamicEditor`] was given a value, or an operation, that does not suit a field.
    #[error("the value or the operation does not suit field `{field}`")]
    Mismatch {
        /// The name of the field.
        field: &'static str,
    },
    /// The caller's buffer cannot hold it.
    #[error("the message takes {needed} bytes, and the buffer has room for {available}")]
    BufferTooSmall {
        /// The size of the message.
        needed: usize,
        /// The room in the buffer.
        available: usize,
    },
    /// An editor was leaked rather than dropped, so later changes went to the wrong message.
    #[error("an editor was leaked")]
    LeakedEditor,
}
