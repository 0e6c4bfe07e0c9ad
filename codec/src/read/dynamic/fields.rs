//! The fields of a dynamic message, once it has been indexed.

use super::{Dynamic, DynamicList, DynamicMap, read};
use crate::read::slots::Slot;
use crate::read::view::Source;
use crate::reflect::{FieldDescriptor, Value};
use crate::schema::Label;
use crate::varint;

/// The fields of a [`Dynamic`], indexed so that each is found in constant time.
#[derive(Clone, Copy, Debug)]
pub struct Fields<'s, 'a> {
    pub(super) message: Dynamic<'a>,
    pub(super) values: &'s [Slot],
    pub(super) cases: &'s [u8],
    pub(super) has_unknown: bool,
}

impl<'s, 'a> Fields<'s, 'a> {
    /// The fields that are set, by ascending number: those that canonical form would write.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (&'static FieldDescriptor, Value<'a>)> + use<'s, 'a> {
        self.occurrences().filter_map(
            #[inline(always)]
            |occurrence| Some((occurrence.field, occurrence.if_set()?)),
        )
    }

    /// The fields that occurred and were not replaced.
    #[inline]
    pub(crate) fn occurrences(self) -> impl Iterator<Item = Occurrence<'a>> + use<'s, 'a> {
        let (fields, mut index) = (self.message.descriptor.fields(), 0);
        core::iter::from_fn(
            #[inline(always)]
            move || loop {
                // Most fields of a wide message are absent, so pass eight at a time.
                match varint::word_at(self.cases, index) {
                    Some(0) => index += 8,
                    cases => {
                        index += cases.map_or(0, |cases| cases.trailing_zeros() as usize / 8);
                        let (field, &case) = (fields.get(index)?, self.cases.get(index)?);
                        index += 1;
                        if case != 0
                            && let Some(slot) = self.slot(field)
                        {
                            return Some(self.occurrence(field, slot));
                        }
                    }
                }
            },
        )
    }

    /// Whether the message has an unknown field, which costs nothing to ask here.
    pub const fn has_unknown(self) -> bool {
        self.has_unknown
    }

    /// The value of `field`, if it is a field of this message and is set.
    pub fn get(self, field: &FieldDescriptor) -> Option<Value<'a>> {
        let field = self.message.descriptor.own(field)?;
        self.occurrence(field, self.slot(field)?).if_set()
    }

    /// The value of `field`, or its default. `None` only if it is a field of another message.
    pub fn get_or_default(self, field: &FieldDescriptor) -> Option<Value<'a>> {
        let field = self.message.descriptor.own(field)?;
        Some(self.occurrence(field, self.slot(field).unwrap_or(Slot::ABSENT)).value())
    }

    /// The slot of a field of this message, if it occurred and no other member replaced it.
    #[inline]
    fn slot(self, field: &FieldDescriptor) -> Option<Slot> {
        let is_live = self.cases[usize::from(field.field.group)] == field.field.case;
        is_live.then(|| self.values[usize::from(field.field.index)])
    }

    #[inline(always)]
    const fn occurrence(self, field: &'static FieldDescriptor, slot: Slot) -> Occurrence<'a> {
        Occurrence { parent: self.message.source, field, slot }
    }
}

/// A field of a message, with its slot or an absent one.
#[derive(Clone, Copy)]
pub(crate) struct Occurrence<'a> {
    parent: Source<'a>,
    field: &'static FieldDescriptor,
    slot: Slot,
}

impl<'a> Occurrence<'a> {
    #[inline(always)]
    pub(crate) fn value(self) -> Value<'a> {
        let Self { parent, field, slot } = self;
        if field.label().is_singular() {
            // SAFETY: the slot is that of this field in the parent, or absent.
            return unsafe { read(field, parent, slot) };
        }
        let entries = DynamicList { parent, slot, field };
        match field.map_fields() {
            Some((key, value)) => Value::Map(DynamicMap { entries, key, value }),
            None => Value::List(entries),
        }
    }

    #[inline(always)]
    fn if_set(self) -> Option<Value<'a>> {
        let value = self.value();
        (self.field.label() == Label::Optional || !value.is_default()).then_some(value)
    }
}

#[cfg(feature = "alloc")]
impl<'a> Occurrence<'a> {
    pub(crate) const fn field(self) -> &'static FieldDescriptor {
        self.field
    }

    /// A singular number, as the wire has it.
    pub(crate) const fn bits(self) -> u64 {
        self.slot.0
    }

    /// A string, bytes, or packed numbers that lie together.
    #[inline(always)]
    pub(crate) fn payload(self) -> Option<&'a [u8]> {
        self.parent.child(self.slot).as_bytes()
    }
}
