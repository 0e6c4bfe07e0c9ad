//! The fields of a dynamic message.

use super::descriptor::{FieldDescriptor, MessageDescriptor};
use super::unknown::UnknownFields;
use super::value::{Dynamic, DynamicList, DynamicMap, Value};
use crate::error::Error;
use crate::types::Label;
use crate::validated::{Content, Index, Validated};

impl<'a> Dynamic<'a> {
    /// Validates `bytes` as the described message.
    ///
    /// # Errors
    ///
    /// The first error in the input, as a typed `parse` gives it.
    pub fn parse(descriptor: &'static MessageDescriptor, bytes: &'a [u8]) -> Result<Self, Error> {
        Ok(Self { descriptor, message: Validated::parse(bytes, descriptor.table)? })
    }

    /// The described message with no field set.
    pub const fn empty(descriptor: &'static MessageDescriptor) -> Self {
        Self { descriptor, message: Validated::empty(descriptor.table) }
    }

    /// The type of the message.
    pub const fn descriptor(self) -> &'static MessageDescriptor {
        self.descriptor
    }

    /// The message's bytes, unless the input gave it in several parts that merge.
    pub fn as_bytes(self) -> Option<&'a [u8]> {
        self.message.source().as_bytes()
    }

    /// The records that belong to no declared field.
    #[inline]
    pub fn unknown_fields(self) -> UnknownFields<'a> {
        UnknownFields::of(&self.message)
    }

    /// The value of the field with this name, if there is one and it is set.
    pub fn get(self, name: &str) -> Option<Value<'a>> {
        let field = self.descriptor.field(name)?;
        self.with_fields(|fields| fields.get(field))
    }

    /// Indexes the message on the stack, and lends the result to `visit`.
    #[inline]
    pub fn with_fields<R>(self, visit: impl FnOnce(Fields<'_, 'a>) -> R) -> R {
        self.message.with_index(|index| visit(Fields { descriptor: self.descriptor, index }))
    }
}

/// The fields of a [`Dynamic`], indexed so that each is found in constant time.
#[derive(Clone, Copy, Debug)]
pub struct Fields<'s, 'a> {
    descriptor: &'static MessageDescriptor,
    index: Index<'s, 'a>,
}

impl<'s, 'a> Fields<'s, 'a> {
    /// The fields that are set, by ascending number: those that canonical form would write.
    #[inline]
    pub fn iter(self) -> impl Iterator<Item = (&'static FieldDescriptor, Value<'a>)> + use<'s, 'a> {
        self.index.present().filter_map(move |field| {
            let field = &self.descriptor.fields()[usize::from(field.index)];
            Some((field, self.if_set(field)?))
        })
    }

    /// Whether the message has an unknown field, which costs nothing to ask here.
    pub const fn has_unknown(self) -> bool {
        self.index.has_unknown()
    }

    /// The value of `field`, if it is a field of this message and is set.
    pub fn get(self, field: &FieldDescriptor) -> Option<Value<'a>> {
        self.if_set(self.descriptor.own(field).filter(|own| self.index.is_present(&own.field))?)
    }

    /// The value of `field`, or its default. `None` only if it is a field of another message.
    pub fn get_or_default(self, field: &FieldDescriptor) -> Option<Value<'a>> {
        Some(self.value(self.descriptor.own(field)?))
    }

    #[inline(always)]
    fn value(self, field: &'static FieldDescriptor) -> Value<'a> {
        match self.index.get(field.index()) {
            Content::Item(item) => Value::of(field, item),
            Content::List(list) if field.label() == Label::Map => {
                Value::Map(DynamicMap(DynamicList { field, list }))
            }
            Content::List(list) => Value::List(DynamicList { field, list }),
        }
    }

    /// The value of a field that occurs, unless it is a default that counts as absent.
    #[inline(always)]
    fn if_set(self, field: &'static FieldDescriptor) -> Option<Value<'a>> {
        let value = self.value(field);
        (field.label() == Label::Optional || !value.is_default()).then_some(value)
    }
}
