//! The repeated fields and the maps of a dynamic message.

use super::read;
use crate::read::elements::{Elements, Run};
use crate::read::order::{Entries, MapField, Pair};
use crate::read::slots::{Slot, Slots, Storage};
use crate::read::view::Source;
use crate::read::{Key, any_order};
use crate::reflect::{FieldDescriptor, Value};
use crate::schema::Type;
use crate::wire::{Reader, Span};

/// The elements of a repeated field of a [`Dynamic`](super::Dynamic). Costs are those of
/// [`Repeated`](crate::Repeated).
#[derive(Clone, Copy)]
pub struct DynamicList<'a> {
    pub(super) parent: Source<'a>,
    pub(super) slot: Slot,
    pub(super) field: &'static FieldDescriptor,
}

impl<'a> DynamicList<'a> {
    /// The field that holds the elements.
    pub const fn field(self) -> &'static FieldDescriptor {
        self.field
    }

    /// The elements in order.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Value<'a>> + use<'a> {
        let mut elements = self.run().elements();
        core::iter::from_fn(move || self.next(&mut elements))
    }

    /// Counts the elements.
    pub fn len(self) -> usize {
        // SAFETY: this is the wire type of the field's elements.
        unsafe { self.run().elements().count(self.field.ty().wire_type()) }
    }

    /// Whether there is no element.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.run().elements().stretch().is_none()
    }

    /// The element at `index`.
    pub fn get(self, index: usize) -> Option<Value<'a>> {
        let mut elements = self.run().elements();
        // SAFETY: this is the wire type of the field's elements.
        unsafe { elements.skip(index, self.field.ty().wire_type())? };
        self.next(&mut elements)
    }

    #[inline(always)]
    fn run(self) -> Run<'a> {
        Run::new(self.parent, self.slot, &self.field.field)
    }

    /// The next element of a walk over `self.run()`.
    #[inline(always)]
    fn next(self, elements: &mut Elements<'a>) -> Option<Value<'a>> {
        // SAFETY: the elements are the field's, in `parent`.
        unsafe { Some(read(self.field, self.parent, elements.next(self.field.ty().wire_type())?)) }
    }
}

/// The entries of a map field of a [`Dynamic`](super::Dynamic). Costs are those of [`Map`](crate::Map).
#[derive(Clone, Copy)]
pub struct DynamicMap<'a> {
    pub(super) entries: DynamicList<'a>,
    pub(super) key: &'static FieldDescriptor,
    pub(super) value: &'static FieldDescriptor,
}

impl<'a> DynamicMap<'a> {
    /// The field that holds the entries.
    pub const fn field(self) -> &'static FieldDescriptor {
        self.entries.field
    }

    #[cfg(feature = "alloc")]
    pub(crate) const fn key_and_value(
        self,
    ) -> (&'static FieldDescriptor, &'static FieldDescriptor) {
        (self.key, self.value)
    }

    /// The pairs by ascending key, each key once.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (Value<'a>, Value<'a>)> + use<'a> {
        Entries::new(self).map(move |pair| self.values(pair))
    }

    /// The value under `key`.
    pub fn get(self, key: Value<'_>) -> Option<Value<'a>> {
        let key = match (key, self.key.ty()) {
            (Value::String(text), Type::String) => Key::text(text.as_bytes()),
            (number, ty) => Key::number(ty, number.to_bits(self.key)?),
        };
        self.find(key).map(|pair| self.values(pair).1)
    }

    /// Counts the distinct keys.
    pub fn len(self) -> usize {
        Entries::new(self).count()
    }

    /// Whether there is no entry.
    pub fn is_empty(self) -> bool {
        self.entries.is_empty()
    }

    /// The key and the value of one of this map's pairs.
    #[inline]
    fn values(self, pair: Pair) -> (Value<'a>, Value<'a>) {
        let parent = pair.parent(self.entries.parent.buf);
        // SAFETY: this private method is given only pairs of this map, whose fields these are.
        unsafe { (read(self.key, parent, pair.key), read(self.value, parent, pair.value)) }
    }
}

impl<'a> MapField<'a> for DynamicMap<'a> {
    fn run(self) -> Run<'a> {
        self.entries.run()
    }

    fn key_type(self) -> Type {
        self.key.ty()
    }

    #[inline]
    unsafe fn index(self, entry: Span) -> [Slot; 2] {
        let (run, mut slots) = (self.run(), Slots::<2>::EMPTY);
        let mut records = Reader::new(run.parent.buf, entry);
        let mut slot = |field: &FieldDescriptor| {
            let record =
                records.usual_record().filter(|record| record.tag == field.field.scan_tag)?;
            Some(if field.ty().is_number() { Slot(record.bits) } else { Slot::of(record.payload) })
        };
        // A key and then a value, as writers have it, needs no loop.
        if let (Some(key), Some(value), true) =
            (slot(self.key), slot(self.value), records.is_done())
        {
            return [key, value];
        }
        if let Some(child) = run.field.child {
            // SAFETY: the caller gives one of the map's entries, which have two fields.
            unsafe {
                any_order::index(run.parent.buf, Slot::of(entry), 0, child.table, slots.erase())
            };
        }
        slots.values
    }
}
