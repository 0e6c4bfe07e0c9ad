//! Edits as data, so that the same ones can be made through two implementations.

use prost_reflect::{FieldDescriptor, Kind, Value};

/// One call on a message's editor.
#[derive(Debug, Clone)]
pub enum Edit {
    /// `copy_from` of the message with this encoding.
    CopyFrom(Vec<u8>),
    /// A change to the field with this number.
    Field(u32, Change),
}

/// A change to one field. A message is given as the [`Value::Bytes`] of its encoding.
#[derive(Debug, Clone)]
pub enum Change {
    /// `clear_f()`.
    Clear,
    /// `f(value)` on a singular field.
    Set(Value),
    /// Edits through `f_mut()` on a singular message.
    Child(Vec<Edit>),
    /// `f(values)` on a repeated field.
    SetList(Vec<Value>),
    /// `f_mut().push(value)`.
    Push(Value),
    /// `f_mut().extend(values)`.
    Extend(Vec<Value>),
    /// `f_mut().set(index, value)`.
    SetAt(usize, Value),
    /// `f_mut().remove(index)`.
    RemoveAt(usize),
    /// Edits through `f_mut().add()`.
    Add(Vec<Edit>),
    /// Edits through `f_mut().at(index)`.
    At(usize, Vec<Edit>),
    /// `f(pairs)` on a map.
    SetMap(Vec<(Value, Value)>),
    /// `f_mut().insert(key, value)`.
    Insert(Value, Value),
    /// `f_mut().remove(key)`.
    RemoveKey(Value),
    /// Edits through `f_mut().entry(key)`.
    Entry(Value, Vec<Edit>),
}

/// The type of a field, of its elements if it is repeated, or of its values if it is a map.
pub(crate) fn value_kind(field: &FieldDescriptor) -> Kind {
    match field.kind() {
        Kind::Message(entry) if field.is_map() => entry.map_entry_value_field().kind(),
        kind => kind,
    }
}
