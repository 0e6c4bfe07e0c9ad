//! How upb's generated functions are spelled.

use bench_codegen::{FieldDescriptor, Kind, Member, MessageDescriptor, lines};

use crate::generate::{Api, term};

pub struct Upb;

fn flat(full_name: &str) -> String {
    full_name.replace('.', "_")
}

/// The function that does `verb`, such as `set_`, to a field.
fn function(verb: &str, field: &FieldDescriptor) -> String {
    format!("{}_{verb}{}", flat(field.parent_message().full_name()), field.name())
}

fn add_field(field: &FieldDescriptor) -> String {
    format!("sum += {};", term(&field.kind(), &format!("{}(m)", function("", field))))
}

fn argument(kind: &Kind, plain: &str) -> String {
    match kind {
        Kind::Message(message) => {
            format!("Filled({}_new(arena), {plain}, arena)", flat(message.full_name()))
        }
        Kind::String | Kind::Bytes => format!("View({plain})"),
        _ => plain.to_owned(),
    }
}

impl Api for Upb {
    const HEADER: &str = ".upb.h";
    const FILL_CONTEXT: &str = ", upb_Arena* arena";

    fn message(&self, message: &MessageDescriptor) -> String {
        flat(message.full_name())
    }

    fn add(&self, member: Member) -> String {
        match member {
            Member::Explicit(field) if field.kind().as_message().is_some() => {
                format!("if ({}(m)) {}", function("has_", &field), add_field(&field))
            }
            // An absent scalar reads as zero, so there is no need to ask whether it is there.
            Member::Implicit(field) | Member::Explicit(field) => add_field(&field),
            Member::Repeated(field) => {
                let (get, term) = (function("", &field), term(&field.kind(), "v"));
                format!("for (auto v : Items({get}, m)) sum += {term};")
            }
            Member::Map(field, key, value) => {
                let (get, key, value) = (function("", &field), term(&key, "k"), term(&value, "v"));
                format!(
                    "EachEntry({get}_next, m, [&](auto k, auto v) {{ sum += {key} + {value}; }});"
                )
            }
            Member::Oneof(oneof) => {
                let cases = lines(oneof.fields(), |field| {
                    format!("case {}: {} break;", field.number(), add_field(&field))
                });
                format!("switch (int({}_case(m))) {{\n{cases}}}", flat(oneof.full_name()))
            }
        }
    }

    fn set(&self, member: Member, source: &str) -> String {
        let set = |field: &FieldDescriptor, plain: &str| {
            format!("{}(m, {});", function("set_", field), argument(&field.kind(), plain))
        };
        match member {
            Member::Implicit(field) => set(&field, source),
            Member::Explicit(field) => match field.kind() {
                Kind::Message(_) => format!("if ({source}) {}", set(&field, &format!("*{source}"))),
                _ => format!("if ({source}.present) {}", set(&field, &format!("{source}.value"))),
            },
            Member::Repeated(field) => {
                let array = format!("{}(m, {source}.size, arena)", function("resize_", &field));
                let fill = match argument(&field.kind(), "v").as_str() {
                    "v" => format!("std::copy({source}.begin(), {source}.end(), out);"),
                    item => format!("for (const auto& v : {source}) *out++ = {item};"),
                };
                format!("if ({source}.size) {{ auto* out = {array}; {fill} }}")
            }
            Member::Map(field, key, value) => {
                let (key, value) = (argument(&key, "e.key"), argument(&value, "e.value"));
                let map = function("", &field);
                format!("for (const auto& e : {source}) {map}_set(m, {key}, {value}, arena);")
            }
            Member::Oneof(_) => unreachable!("a oneof's fields are set one by one"),
        }
    }
}
