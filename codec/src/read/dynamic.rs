//! Views of a message whose type is only known at run time.

use core::any::TypeId;

use super::elements::{Elements, Run};
use super::order::{Entries, MapField, Pair};
use super::slots::{Slot, Slots, SlotsMut, Storage};
use super::view::{RawView, Source};
use super::{Key, Kind, UnknownFields, any_order, scan};
use crate::Error;
use crate::reflect::{FieldDescriptor, MessageDescriptor, Value};
use crate::schema::{Label, Message, Type, View};
use crate::varint;
use crate::wire::{Reader, Span};

/// A validated message together with its descriptor.
///
/// Unlike a typed view it holds no index, so each call reads the message's own records again.
#[derive(Clone, Copy)]
pub struct Dynamic<'a> {
    descriptor: &'static MessageDescriptor,
    /// Valid by the descriptor's table, which every `unsafe` block below relies on.
    source: Source<'a>,
}

/// The type of [`with_index`].
pub(crate) type WithIndex = unsafe fn(Source<'_>, &mut dyn FnMut(SlotsMut<'_>, bool));

/// Indexes a message in slots of the right size, and lends them to a caller that does not know the
/// type, along with whether there is an unknown field.
///
/// # Safety
///
/// `source` must be a valid `M`.
pub(crate) unsafe fn with_index<M: Message>(
    source: Source<'_>,
    visit: &mut dyn FnMut(SlotsMut<'_>, bool),
) {
    let mut slots = M::Slots::EMPTY;
    // SAFETY: the same contract.
    let has_unknown =
        !unsafe { scan::index_all::<M>(source.buf, source.slot, source.anchor, &mut slots) };
    visit(slots.as_mut(), has_unknown);
}

impl<'a> Dynamic<'a> {
    /// Validates `bytes` as the described message.
    ///
    /// # Errors
    ///
    /// The first fault in the input, as a typed `parse` gives it.
    pub fn parse(descriptor: &'static MessageDescriptor, bytes: &'a [u8]) -> Result<Self, Error> {
        Ok(Self { descriptor, source: Source::parse(bytes, descriptor.table)? })
    }

    /// The described message with no field set.
    pub const fn empty(descriptor: &'static MessageDescriptor) -> Self {
        let source = Source::EMPTY;
        Self { descriptor, source }
    }

    /// The message of any view.
    pub fn of<V: View<'a>>(view: V) -> Self {
        let descriptor = MessageDescriptor::of::<V::Message>();
        let source = view.checked().source();
        Self { descriptor, source }
    }

    /// The typed view, if the message is an `M`.
    pub fn downcast<M: Message>(self) -> Option<M::View<'a>> {
        let is_same = self.descriptor.type_id() == TypeId::of::<M>();
        // SAFETY: the descriptor, and so the table that validated the source, is that of `M`.
        is_same.then(|| M::view(unsafe { RawView::index(self.source) }))
    }

    /// The type of the message.
    pub const fn descriptor(self) -> &'static MessageDescriptor {
        self.descriptor
    }

    #[cfg(feature = "alloc")]
    pub(crate) const fn source(self) -> Source<'a> {
        self.source
    }

    /// The message's bytes, unless the input gave it in several parts that merge.
    pub fn as_bytes(self) -> Option<&'a [u8]> {
        self.source.as_bytes()
    }

    /// The records that belong to no declared field.
    #[inline]
    pub fn unknown_fields(self) -> UnknownFields<'a> {
        UnknownFields::new(self.source.records(), self.descriptor.table())
    }

    /// The value of the field with this name, if there is one and it is set.
    pub fn get(self, name: &str) -> Option<Value<'a>> {
        let field = self.descriptor.field(name)?;
        self.with_fields(|fields| fields.get(field))
    }

    /// Indexes the message on the stack, and lends the result to `visit`.
    #[inline]
    pub fn with_fields<R>(self, visit: impl FnOnce(Fields<'_, 'a>) -> R) -> R {
        let (mut visit, mut result) = (Some(visit), None);
        let mut visit = |SlotsMut { values, cases }: SlotsMut<'_>, has_unknown| {
            let fields = Fields { message: self, values, cases, has_unknown };
            result = visit.take().map(|visit| visit(fields));
        };
        // SAFETY: the descriptor is that of the source's type.
        unsafe { (self.descriptor.with_index)(self.source, &mut visit) };
        result.expect("`with_index` calls back once")
    }
}

/// # Safety
///
/// `slot` must be absent, or that of `field`, if singular, or of one of its elements, in `parent`.
#[inline(always)]
unsafe fn read<'a>(field: &'static FieldDescriptor, parent: Source<'a>, slot: Slot) -> Value<'a> {
    if let Some(descriptor) = field.message() {
        let source = parent.child(slot);
        return Value::Message(Dynamic { descriptor, source });
    }
    // SAFETY: the same contract, and the kinds are the field's.
    unsafe {
        match field.ty() {
            Type::String => Value::String(<&str as Kind>::read(parent, slot)),
            Type::Bytes => Value::Bytes(<&[u8] as Kind>::read(parent, slot)),
            _ => Value::number(field, slot.0),
        }
    }
}

/// The fields of a [`Dynamic`], indexed so that each is found in constant time.
#[derive(Clone, Copy, Debug)]
pub struct Fields<'s, 'a> {
    message: Dynamic<'a>,
    values: &'s [Slot],
    cases: &'s [u8],
    has_unknown: bool,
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

/// The elements of a repeated field of a [`Dynamic`]. Costs are those of
/// [`Repeated`](crate::Repeated).
#[derive(Clone, Copy)]
pub struct DynamicList<'a> {
    parent: Source<'a>,
    slot: Slot,
    field: &'static FieldDescriptor,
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

/// The entries of a map field of a [`Dynamic`]. Costs are those of [`Map`](crate::Map).
#[derive(Clone, Copy)]
pub struct DynamicMap<'a> {
    entries: DynamicList<'a>,
    key: &'static FieldDescriptor,
    value: &'static FieldDescriptor,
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
