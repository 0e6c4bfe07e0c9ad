//! The independent implementation: prost-reflect, over the descriptors of `schemas/`.

use std::borrow::Cow;
use std::sync::LazyLock;

use prost_reflect::{
    DescriptorPool, DynamicMessage, MapKey, MessageDescriptor, ReflectMessage, Value,
};

use crate::Event;
use crate::edit::{Change, Edit};

/// Every file of `schemas/`, and the well-known ones that they import.
pub fn pool() -> &'static DescriptorPool {
    static POOL: LazyLock<DescriptorPool> = LazyLock::new(|| {
        DescriptorPool::decode(&include_bytes!(concat!(env!("OUT_DIR"), "/schemas.binpb"))[..])
            .unwrap()
    });
    &POOL
}

/// The schema of the message with this full name.
pub fn descriptor(type_name: &str) -> MessageDescriptor {
    pool().get_message_by_name(type_name).unwrap_or_else(|| panic!("no schema for {type_name}"))
}

/// Whether the type with this full name is declared only with the `gpu` feature.
pub fn needs_gpu(name: &str) -> bool {
    let message = pool().get_message_by_name(name).map(|message| message.parent_file());
    let file = message.or_else(|| Some(pool().get_enum_by_name(name)?.parent_file()));
    file.is_some_and(|file| file.name().starts_with("gpu/"))
}

/// Decodes a well-formed message.
pub fn decode(descriptor: &MessageDescriptor, bytes: &[u8]) -> DynamicMessage {
    DynamicMessage::decode(descriptor.clone(), bytes).unwrap()
}

/// What a walk over `message` must find.
pub fn events(message: &DynamicMessage) -> Vec<Event<'_>> {
    let mut events = Vec::new();
    push_message(message, &mut events);
    events
}

fn push_message<'a>(message: &'a DynamicMessage, out: &mut Vec<Event<'a>>) {
    out.push(Event::Begin);
    for field in message.descriptor().fields() {
        if field.supports_presence() && !message.has_field(&field) {
            continue;
        }
        out.push(Event::Field(field.number()));
        match message.get_field(&field) {
            Cow::Borrowed(value) => push_value(value, out),
            // A default, which holds nothing to borrow.
            Cow::Owned(Value::String(_)) => out.push(Event::Str("")),
            Cow::Owned(Value::Bytes(_)) => out.push(Event::Bytes(&[])),
            Cow::Owned(Value::List(_) | Value::Map(_)) => out.push(Event::Len(0)),
            Cow::Owned(zero) => out.push(number(&zero)),
        }
    }
    for unknown in message.unknown_fields() {
        let mut record = Vec::new();
        unknown.encode(&mut record);
        out.push(Event::Unknown(unknown.number(), record.into()));
    }
    out.push(Event::End);
}

fn push_value<'a>(value: &'a Value, out: &mut Vec<Event<'a>>) {
    match value {
        Value::String(text) => out.push(Event::Str(text)),
        Value::Bytes(bytes) => out.push(Event::Bytes(bytes)),
        Value::Message(message) => push_message(message, out),
        Value::List(elements) => {
            out.push(Event::Len(elements.len()));
            elements.iter().for_each(|element| push_value(element, out));
        }
        Value::Map(map) => {
            out.push(Event::Len(map.len()));
            let mut entries: Vec<_> = map.iter().collect();
            entries.sort_by_key(|(key, _)| *key);
            for (key, value) in entries {
                out.push(match key {
                    MapKey::String(text) => Event::Str(text),
                    _ => number(&key.clone().into()),
                });
                push_value(value, out);
            }
        }
        _ => out.push(number(value)),
    }
}

fn number(value: &Value) -> Event<'static> {
    match *value {
        Value::Bool(value) => Event::Bool(value),
        Value::I32(value) => Event::I32(value),
        Value::I64(value) => Event::I64(value),
        Value::U32(value) => Event::U32(value),
        Value::U64(value) => Event::U64(value),
        Value::F32(value) => Event::F32(value.to_bits()),
        Value::F64(value) => Event::F64(value.to_bits()),
        Value::EnumNumber(value) => Event::Enum(value),
        _ => panic!("{value:?} is not a number"),
    }
}

/// Makes `edit` to `message`.
pub fn apply(message: &mut DynamicMessage, edit: &Edit) {
    let (number, change) = match edit {
        Edit::CopyFrom(bytes) => return *message = decode(&message.descriptor(), bytes),
        Edit::Field(number, change) => (*number, change),
    };
    let field = message.descriptor().get_field(number).unwrap();
    let kind = crate::edit::value_kind(&field);
    let load = |value: &Value| match kind.as_message() {
        Some(child) => Value::Message(decode(child, value.as_bytes().unwrap())),
        None => value.clone(),
    };
    let key = |key: &Value| key.clone().into_map_key().unwrap();
    let empty = || Value::default_value(&kind);
    let descend = |child: &mut Value, edits: &[Edit]| {
        edits.iter().for_each(|edit| apply(child.as_message_mut().unwrap(), edit));
    };

    if let Change::Clear = change {
        return message.clear_field(&field);
    }
    match (change, message.get_field_mut(&field)) {
        (Change::Set(value), slot) => *slot = load(value),
        (Change::Child(edits), child) => descend(child, edits),
        (Change::SetList(values), Value::List(list)) => *list = values.iter().map(load).collect(),
        (Change::Push(value), Value::List(list)) => list.push(load(value)),
        (Change::Extend(values), Value::List(list)) => list.extend(values.iter().map(load)),
        (Change::SetAt(index, value), Value::List(list)) => list[*index] = load(value),
        (Change::RemoveAt(index), Value::List(list)) => drop(list.remove(*index)),
        (Change::At(index, edits), Value::List(list)) => descend(&mut list[*index], edits),
        (Change::Add(edits), Value::List(list)) => {
            list.push(empty());
            descend(list.last_mut().unwrap(), edits);
        }
        (Change::SetMap(pairs), Value::Map(map)) => {
            *map = pairs.iter().map(|(k, value)| (key(k), load(value))).collect();
        }
        (Change::Insert(k, value), Value::Map(map)) => drop(map.insert(key(k), load(value))),
        (Change::RemoveKey(k), Value::Map(map)) => drop(map.remove(&key(k))),
        (Change::Entry(k, edits), Value::Map(map)) => {
            descend(map.entry(key(k)).or_insert_with(empty), edits);
        }
        _ => panic!("{change:?} does not fit {}", field.full_name()),
    }
}
