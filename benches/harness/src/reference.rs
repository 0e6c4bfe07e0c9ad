//! What the contenders are checked against: prost-reflect's dynamic messages.

use std::sync::LazyLock;

use bench_model::{ONE, Sum, Term};
use bytes::Bytes;
use prost::DecodeError;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, ReflectMessage, Value};

/// The type with this full name.
pub fn descriptor(name: &str) -> MessageDescriptor {
    static POOL: LazyLock<DescriptorPool> =
        LazyLock::new(|| DescriptorPool::decode(bench_model::DESCRIPTOR_SET).expect("the schemas"));
    POOL.get_message_by_name(name).unwrap_or_else(|| panic!("no schema for {name}"))
}

pub fn decode(name: &str, bytes: Bytes) -> Result<DynamicMessage, DecodeError> {
    DynamicMessage::decode(descriptor(name), bytes)
}

/// The value at a path of field names, or its default.
pub fn get(message: &DynamicMessage, path: &[&str]) -> Value {
    let field = message.get_field_by_name(path[0]).expect("a field");
    match &path[1..] {
        [] => field.into_owned(),
        rest => get(field.as_message().expect("a message"), rest),
    }
}

/// The elements of a repeated field.
pub fn list<'a>(message: &'a DynamicMessage, name: &str) -> &'a [Value] {
    let field = message.fields().find(|(field, _)| field.name() == name);
    field.map_or(&[], |(_, value)| value.as_list().expect("a list"))
}

/// The elements of a repeated field of messages.
pub fn children<'a>(
    message: &'a DynamicMessage,
    name: &str,
) -> impl Iterator<Item = &'a DynamicMessage> + use<'a> {
    list(message, name).iter().map(|value| value.as_message().expect("a message"))
}

pub fn checksum(message: &DynamicMessage) -> Sum {
    message.fields().map(|(_, value)| term(value)).sum()
}

/// What `value` adds to a checksum.
pub fn term(value: &Value) -> Sum {
    match value {
        Value::Bool(value) => value.term(),
        Value::I32(value) | Value::EnumNumber(value) => value.term(),
        Value::I64(value) => value.term(),
        Value::U32(value) => value.term(),
        Value::U64(value) => value.term(),
        Value::F32(value) => value.term(),
        Value::F64(value) => value.term(),
        Value::String(value) => value.term(),
        Value::Bytes(value) => value.term(),
        Value::Message(message) => ONE + checksum(message),
        Value::List(items) => items.iter().map(term).sum(),
        Value::Map(map) => map.iter().map(|(k, v)| term(&k.clone().into()) + term(v)).sum(),
    }
}

/// Whether unknown fields count in a comparison.
#[derive(Clone, Copy, PartialEq)]
pub enum Unknown {
    Compared,
    Ignored,
}

/// Whether two messages hold the same values. Unlike `==`, this compares floats by their bits.
pub fn same(a: &DynamicMessage, b: &DynamicMessage, unknown: Unknown) -> bool {
    a.descriptor() == b.descriptor()
        && a.fields().map(|(field, _)| field).eq(b.fields().map(|(field, _)| field))
        && a.fields().zip(b.fields()).all(|((_, a), (_, b))| same_value(a, b, unknown))
        && (unknown == Unknown::Ignored || a.unknown_fields().eq(b.unknown_fields()))
}

fn same_value(a: &Value, b: &Value, unknown: Unknown) -> bool {
    match (a, b) {
        (Value::F32(_), Value::F32(_)) | (Value::F64(_), Value::F64(_)) => term(a) == term(b),
        (Value::Message(a), Value::Message(b)) => same(a, b, unknown),
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_value(a, b, unknown))
        }
        (Value::Map(a), Value::Map(b)) => {
            let in_b = |(key, a)| b.get(key).is_some_and(|b| same_value(a, b, unknown));
            a.len() == b.len() && a.iter().all(in_b)
        }
        _ => a == b,
    }
}
