//! What the parsers of text and JSON write with.
//!
//! They take each field from the message's own descriptor, give a singular one at most once, and
//! read each value as its field's type, so none of that is checked again.

use alloc::vec::Vec;

use super::descriptor::{FieldDescriptor, MessageDescriptor};
use super::value::Dynamic;
use crate::types::Label;
use crate::write::{Editor, Put, WriteError, Writer};

/// A number as the wire has it, or the contents of a string, bytes or an encoded message.
#[derive(Clone, Copy)]
pub(crate) enum Scalar<'a> {
    Bits(u64),
    Bytes(&'a [u8]),
}

impl<'a> Scalar<'a> {
    /// The default of a field. That of a message is the empty one.
    pub(crate) const fn default_of(field: &FieldDescriptor) -> Self {
        if field.ty().is_number() { Self::Bits(0) } else { Self::Bytes(&[]) }
    }

    #[inline]
    const fn put(self) -> Put<'a> {
        match self {
            Self::Bits(bits) => Put::Bits(bits),
            Self::Bytes(bytes) => Put::Bytes(bytes),
        }
    }
}

/// A new message. Its fields may come in any order, and the result is canonical.
pub(crate) struct Builder<'w>(Editor<'w>);

impl Builder<'_> {
    /// The bytes of the message that `fill` writes. The outer error is that of `fill`.
    pub(crate) fn build<E>(
        descriptor: &'static MessageDescriptor,
        fill: impl FnOnce(&mut Builder<'_>) -> Result<(), E>,
    ) -> Result<Result<Vec<u8>, WriteError>, E> {
        let (mut writer, mut outcome) = (Writer::new(), Ok(()));
        let encoded = writer.edit_dynamic(Dynamic::empty(descriptor), |message| {
            outcome = fill(&mut Builder(message.editor.reborrow()));
            Ok(())
        });
        outcome.map(|()| encoded.map(|encoded| encoded.to_vec()))
    }

    /// Sets a singular field, or appends to a repeated one.
    #[inline]
    pub(crate) fn put(&mut self, field: &'static FieldDescriptor, value: Scalar<'_>) {
        match (field.label(), value) {
            (Label::Implicit, Scalar::Bits(0) | Scalar::Bytes([])) => {}
            (Label::Packed, Scalar::Bits(bits)) => self.put_numbers(field, &[bits]),
            _ => self.0.append(&field.field, value.put()),
        }
    }

    /// Appends to a repeated field of numbers.
    pub(crate) fn put_numbers(&mut self, field: &'static FieldDescriptor, bits: &[u64]) {
        self.0.append_numbers(&field.field, field.ty().wire_type(), bits.iter().copied(), |bits| {
            bits
        });
    }

    /// Opens a singular message, or a new element of a repeated one.
    #[inline]
    pub(crate) fn open(&mut self, field: &'static FieldDescriptor) -> Builder<'_> {
        Builder(self.0.reborrow().open_new(&field.field))
    }

    /// Opens an entry of a map, which replaces any under that key. Its value must be put.
    pub(crate) fn entry(
        &mut self,
        map: &'static FieldDescriptor,
        key_field: &'static FieldDescriptor,
        key: Scalar<'_>,
    ) -> Builder<'_> {
        Builder(self.0.reborrow().open_new_entry(&map.field, &key_field.field, key.put()))
    }
}
