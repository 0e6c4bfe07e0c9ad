//! What the accessors of a declared message call.

use super::declare::Entry;
use super::kind::{Kind, MAX_INLINED, MapKey};
use super::map::Map;
use super::message::Message;
use super::repeated::Repeated;
use crate::reflect::UnknownFields;
use crate::validated::Indexed;

impl<'a, M: Message> Indexed<'a, M> {
    /// The value of a singular field, or its default.
    #[inline(always)]
    pub fn get<const NUMBER: u32, K: Kind>(&self) -> K::Value<'a> {
        K::read::<MAX_INLINED>(self.item::<NUMBER, K>())
    }

    /// The value of a field with presence.
    #[inline(always)]
    pub fn optional<const NUMBER: u32, K: Kind>(&self) -> Option<K::Value<'a>> {
        if self.has::<NUMBER>() { Some(self.get::<NUMBER, K>()) } else { None }
    }

    /// The elements of a repeated field.
    #[inline(always)]
    pub fn repeated<const NUMBER: u32, K: Kind>(&self) -> Repeated<'a, K> {
        Repeated(self.list::<NUMBER, K>())
    }

    /// The entries of a map.
    #[inline(always)]
    pub fn map<const NUMBER: u32, K: MapKey, V: Kind>(&self) -> Map<'a, K, V> {
        Map(self.entries::<NUMBER, Entry<K, V>, K, V>())
    }

    /// The message's bytes, unless it is split.
    pub fn as_bytes(&self) -> Option<&'a [u8]> {
        self.source().as_bytes()
    }

    /// The records that belong to no declared field.
    pub fn unknown_fields(&self) -> UnknownFields<'a> {
        UnknownFields::of(&self.erase())
    }
}
