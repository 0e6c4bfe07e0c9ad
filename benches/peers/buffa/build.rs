//! Generates buffa's views, and the code that reads and builds them.

use std::fs::File;
use std::time::UNIX_EPOCH;

use bench_codegen::rust::{self, Api, StructApi, Walk};
use bench_codegen::{Kind, MessageDescriptor, OneofDescriptor, Schemas, write};

struct Buffa;

fn views(message: &MessageDescriptor) -> String {
    format!("crate::messages::{}::__buffa::view", message.package_name().replace('.', "::"))
}

impl Api for Buffa {
    fn message(&self, message: &MessageDescriptor) -> String {
        format!("{}::{}{}View", views(message), rust::parent_modules(message), message.name())
    }

    fn oneof(&self, oneof: &OneofDescriptor) -> String {
        format!("{}::oneof::{}", views(oneof.parent_message()), rust::oneof_path(oneof))
    }

    fn child(&self, name: &str) -> String {
        format!("m.r#{name}.as_option()")
    }

    fn enum_number(&self, value: &str) -> String {
        format!("{value}.to_i32()")
    }
}

impl StructApi for Buffa {
    const OTHER_FIELDS: &str = "__buffa_unknown_fields: Default::default()";

    fn convert(&self, kind: &Kind, value: &str) -> String {
        match kind {
            Kind::Enum(_) => format!("buffa::EnumValue::from({value})"),
            _ => format!("{value}.get()"),
        }
    }

    fn wrap_child(&self, option: &str) -> String {
        format!("{option}.map_or_else(Default::default, buffa::MessageFieldView::set)")
    }
}

fn main() {
    let schemas = Schemas::compile();
    let descriptors = schemas.write_descriptor_set();
    // buffa has Cargo watch this file. Left new, it would make every build run this script again.
    File::open(&descriptors).and_then(|file| file.set_modified(UNIX_EPOCH)).expect("just written");
    buffa_build::Config::new()
        .descriptor_set(descriptors)
        .files(&schemas.file_names())
        .include_file("messages.rs")
        .compile()
        .expect("buffa accepts the schemas");
    let (read, built) = (schemas.read(), schemas.built());
    let code = [
        rust::module("messages", "include!(\"messages.rs\");"),
        rust::module("checksums", &rust::checksums(&Buffa, &read, Walk::Fold)),
        rust::module("builders", &rust::struct_builders(&Buffa, &built)),
        rust::dispatch("with_checksum", &Buffa, &read, "crate::checksums"),
        rust::dispatch("with_builder", &Buffa, &built, "crate::builders"),
    ];
    write("generated.rs", code.concat());
}
