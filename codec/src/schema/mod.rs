//! What a declaration says, as traits and as the tables that are compiled from them.

pub mod kind;
mod table;

#[cfg(feature = "alloc")]
pub(crate) use table::field;
pub(crate) use table::{Child, Field, LazyTable, Op, Table, Tables, field_of, table};
pub use table::{Label, Type};

use crate::read::{Checked, RawView, Storage};
use crate::reflect::{EnumDescriptor, FieldDescriptor};
#[cfg(feature = "alloc")]
use crate::write::RawEditor;

/// Ties a handle to the types that it was checked for, which no subtyping may then change.
pub(crate) type Invariant<T> = core::marker::PhantomData<fn(T) -> T>;

/// A message type, named by the `'static` form of its view. [`message!`](crate::message)
/// implements it.
///
/// Validation and every read are derived from `FIELDS` alone, so an implementation can be wrong
/// about a schema, but cannot be unsound.
pub trait Message: Sized + 'static {
    /// The full protobuf name.
    const NAME: &'static str;

    /// The view of this message in a buffer that lives for `'a`.
    type View<'a>: View<'a, Message = Self> + Clone;

    /// What builds and edits this message.
    #[cfg(feature = "alloc")]
    type Editor<'w>;

    #[doc(hidden)]
    const FIELDS: &'static [FieldDescriptor];

    #[doc(hidden)]
    const IS_MAP_ENTRY: bool = false;

    #[doc(hidden)]
    type Slots: Storage + Tables<Self>;

    #[doc(hidden)]
    fn view(raw: RawView<'_, Self>) -> Self::View<'_>;

    #[doc(hidden)]
    fn raw<'r, 'a>(view: &'r mut Self::View<'a>) -> &'r mut RawView<'a, Self>;

    #[doc(hidden)]
    #[cfg(feature = "alloc")]
    fn editor(raw: RawEditor<'_, Self>) -> Self::Editor<'_>;
}

/// A validated message in a buffer that lives for `'a`: a view, or a reference to one or to an
/// `Owned`.
pub trait View<'a> {
    /// The type of the message.
    type Message: Message;

    #[doc(hidden)]
    fn checked(&self) -> Checked<'a, Self::Message>;
}

impl<'a, V: View<'a>> View<'a> for &V {
    type Message = V::Message;

    #[inline]
    fn checked(&self) -> Checked<'a, V::Message> {
        V::checked(self)
    }
}

/// An open enum: some of its numbers have names, and all are kept.
pub trait Enumeration: Copy + Default + From<i32> + Into<i32> + 'static {
    /// The names and their numbers.
    const DESCRIPTOR: &'static EnumDescriptor;
}
