//! Views of a message whose type is only known at run time.

mod collections;
mod fields;

use core::any::TypeId;

pub use collections::{DynamicList, DynamicMap};
pub use fields::Fields;
#[cfg(feature = "alloc")]
pub(crate) use fields::Occurrence;

use super::slots::{Slot, SlotsMut, Storage};
use super::view::{RawView, Source};
use super::{Kind, UnknownFields, scan};
use crate::Error;
use crate::reflect::{FieldDescriptor, MessageDescriptor, Value};
use crate::schema::{Message, Type, View};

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
