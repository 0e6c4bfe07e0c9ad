//! Writes the macro calls that `src/typed` includes: one for each type, with a line for each field.
//!
//! Names are cased by heck, as prost cases them, so a type that is named otherwise fails to compile.

use std::collections::BTreeMap;

use heck::{ToSnakeCase, ToUpperCamelCase};
use protox::prost_reflect::{
    DescriptorPool, FieldDescriptor, FileDescriptor, Kind, MessageDescriptor,
};

use crate::renamed::earlier_name;

pub fn source(pool: &DescriptorPool) -> String {
    let messages = declared_messages(pool);
    let mut lines: Vec<_> = messages.values().map(message).collect();
    for each in pool.all_enums().filter(|each| !is_gpu(&each.parent_file())) {
        lines.push(format!("typed_enum!({});", path(each.package_name(), each.full_name())));
    }
    let table =
        messages.values().map(|each| format!("MessageType::of::<{}>(),", message_path(each)));
    lines
        .push(format!("pub(super) static ALL: &[MessageType] = &[{}];", table.collect::<String>()));
    lines.join("\n")
}

/// The types of the `gpu` feature are left out: they would be slow to compile here, and
/// use nothing of the codec that the others do not.
fn is_gpu(file: &FileDescriptor) -> bool {
    file.name().starts_with("gpu/")
}

/// All but map entries, well-known types that XLA does not use, and mere parents of nested types.
fn declared_messages(pool: &DescriptorPool) -> BTreeMap<String, MessageDescriptor> {
    let is_wanted = |message: &MessageDescriptor| {
        message.package_name() != "google.protobuf" && !is_gpu(&message.parent_file())
    };
    let mut declared = BTreeMap::new();
    for message in pool.all_messages().filter(is_wanted) {
        let held = message.fields().filter_map(|field| field.kind().as_message().cloned());
        let itself = (message.fields().len() > 0).then(|| message.clone());
        let found = held.chain(itself).filter(|message| !message.is_map_entry());
        declared.extend(found.map(|message| (message.full_name().to_owned(), message)));
    }
    declared
}

fn message(message: &MessageDescriptor) -> String {
    let fields: String = message.fields().map(|each| field(&each)).collect();
    format!("typed_message!({}; {fields});", message_path(message))
}

/// The field's number, its form, its types, its methods, and any second way of reading it.
fn field(field: &FieldDescriptor) -> String {
    let types = match field.kind() {
        Kind::Message(entry) if field.is_map() => {
            entry.fields().map(|part| rust_type(&part)).collect::<Vec<_>>().join(", ")
        }
        _ => rust_type(field),
    };
    let form = match field.kind() {
        Kind::Message(entry) if field.is_map() => match entry.map_entry_value_field().kind() {
            Kind::Message(_) => "message_map",
            _ => "map",
        },
        Kind::Message(_) if field.is_list() => "messages",
        Kind::Message(_) => "message",
        Kind::String | Kind::Bytes if field.is_list() => "list",
        _ if field.is_list() => "numbers",
        _ if field.supports_presence() => "optional",
        _ => "implicit",
    };
    let second = match (field.containing_oneof(), earlier_name(field.full_name())) {
        (Some(oneof), _) if !oneof.is_synthetic() => {
            let parent = field.parent_message();
            let (own, variant) = (oneof.name(), field.name().to_upper_camel_case());
            let path = path(parent.package_name(), oneof.full_name());
            format!("oneof r#{own} {path}::{variant}")
        }
        (_, Some(earlier)) => format!("earlier {earlier}"),
        _ => String::new(),
    };
    let (number, name) = (field.number(), field.name());
    format!("\n    {number} {form} ({types}) r#{name} {name}_mut clear_{name} [{second}]")
}

fn rust_type(field: &FieldDescriptor) -> String {
    let scalar = match field.kind() {
        Kind::Message(message) => return message_path(&message),
        Kind::Enum(each) => return path(each.package_name(), each.full_name()),
        Kind::Bool => "bool",
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 => "i32",
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => "i64",
        Kind::Uint32 | Kind::Fixed32 => "u32",
        Kind::Uint64 | Kind::Fixed64 => "u64",
        Kind::Float => "f32",
        Kind::Double => "f64",
        Kind::String => "&str",
        Kind::Bytes => "&[u8]",
    };
    scalar.into()
}

fn message_path(message: &MessageDescriptor) -> String {
    path(message.package_name(), message.full_name())
}

/// The Rust path of a type. Only IFRT's share their names with those of other packages.
fn path(package: &str, full_name: &str) -> String {
    let mut parents: Vec<_> = full_name[package.len() + 1..].split('.').collect();
    let name = parents.pop().unwrap().to_upper_camel_case();
    let root = if package == "xla.ifrt" { "xlawire::ifrt" } else { "types" };
    let modules: String = parents.iter().map(|parent| parent.to_snake_case() + "::").collect();
    format!("{root}::{modules}{name}")
}
