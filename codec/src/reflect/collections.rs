//! The repeated fields and the maps of a dynamic message.

use super::descriptor::FieldDescriptor;
use super::value::{DynamicList, DynamicMap, Value};
use crate::key::Key;
use crate::types::Type;

impl<'a> DynamicList<'a> {
    /// The field that holds the elements.
    pub const fn field(self) -> &'static FieldDescriptor {
        self.field
    }

    /// The elements in order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        self.list.elements().map(move |item| Value::of(self.field, item))
    }

    /// Counts the elements.
    pub fn len(self) -> usize {
        self.list.elements().count()
    }

    /// Whether there is no element.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.list.is_empty()
    }

    /// The element at `index`.
    pub fn get(self, index: usize) -> Option<Value<'a>> {
        self.list.elements().nth(index).map(|item| Value::of(self.field, item))
    }
}

impl<'a> DynamicMap<'a> {
    /// The field that holds the entries.
    pub const fn field(self) -> &'static FieldDescriptor {
        self.0.field
    }

    /// The pairs by ascending key, each key once.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> + use<'a> {
        let ((key, value), map) =
            self.field().map_fields().zip(self.0.list.as_map()).expect("a map");
        map.entries().map(move |items| (Value::of(key, items.0), Value::of(value, items.1)))
    }

    /// The value under `key`.
    pub fn get(self, key: Value<'_>) -> Option<Value<'a>> {
        let (key_field, value_field): (&FieldDescriptor, _) = self.field().map_fields()?;
        let key = match (key, key_field.ty()) {
            (Value::String(text), Type::String) => Key::text(text.as_bytes()),
            (number, ty) => Key::number(ty, number.to_bits(key_field)?),
        };
        self.0.list.as_map()?.get(key).map(|item| Value::of(value_field, item))
    }

    /// Counts the distinct keys.
    pub fn len(self) -> usize {
        self.iter().count()
    }

    /// Whether there is no entry.
    pub fn is_empty(self) -> bool {
        self.0.is_empty()
    }
}
