//! Generates prost's messages, and the code that reads and builds them.

use bench_codegen::rust::{self, Api, StructApi, Walk};
use bench_codegen::{Kind, MessageDescriptor, OneofDescriptor, Schemas, write};
use heck::ToUpperCamelCase;

struct Prost;

fn package(message: &MessageDescriptor) -> String {
    format!("crate::messages::{}", message.package_name().replace('.', "::"))
}

impl Api for Prost {
    fn message(&self, message: &MessageDescriptor) -> String {
        let (parents, name) = (rust::parent_modules(message), message.name().to_upper_camel_case());
        format!("{}::{parents}{name}", package(message))
    }

    fn oneof(&self, oneof: &OneofDescriptor) -> String {
        format!("{}::{}", package(oneof.parent_message()), rust::oneof_path(oneof))
    }

    fn enum_number(&self, value: &str) -> String {
        value.to_owned()
    }
}

impl StructApi for Prost {
    const OTHER_FIELDS: &str = "";

    fn convert(&self, kind: &Kind, value: &str) -> String {
        match kind {
            Kind::String => format!("{value}.get().to_owned()"),
            Kind::Bytes => format!("bytes::Bytes::from_static({value}.get())"),
            _ => value.to_owned(),
        }
    }

    fn wrap_child(&self, option: &str) -> String {
        option.to_owned()
    }
}

fn main() {
    let schemas = Schemas::compile();
    let file = schemas.pool.file_descriptor_protos().cloned().collect();
    prost_build::Config::new()
        .bytes(["."])
        // Canonical output needs sorted keys, and these small maps gain nothing from hashing.
        .btree_map(["."])
        .compile_well_known_types()
        .include_file("messages.rs")
        .compile_fds(prost_types::FileDescriptorSet { file })
        .expect("prost accepts the schemas");
    let (read, built) = (schemas.read(), schemas.built());
    let code = [
        rust::module("messages", "include!(\"messages.rs\");"),
        rust::module("checksums", &rust::checksums(&Prost, &read, Walk::Fold)),
        rust::module("builders", &rust::struct_builders(&Prost, &built)),
        rust::dispatch("with_checksum", &Prost, &read, "crate::checksums"),
        rust::dispatch("with_builder", &Prost, &built, "crate::builders"),
    ];
    write("generated.rs", code.concat());
}
