//! How C++ protobuf's generated classes are spelled.

use bench_codegen::{FieldDescriptor, Kind, Member, MessageDescriptor, lines};

use crate::generate::{Api, term};

pub struct Classes;

fn qualified(package: &str, full_name: &str) -> String {
    let local = &full_name[package.len() + 1..];
    format!("::{}::{}", package.replace('.', "::"), local.replace('.', "_"))
}

fn value_term(kind: &Kind, value: &str) -> String {
    match kind {
        Kind::Message(_) => term(kind, &format!("&{value}")),
        _ => term(kind, value),
    }
}

fn add_field(field: &FieldDescriptor) -> String {
    format!("sum += {};", value_term(&field.kind(), &format!("m->{}()", field.name())))
}

fn argument(kind: &Kind, plain: &str) -> String {
    match kind {
        Kind::Enum(e) => format!("{}({plain})", qualified(e.package_name(), e.full_name())),
        Kind::String | Kind::Bytes => format!("View({plain})"),
        _ => plain.to_owned(),
    }
}

impl Api for Classes {
    const HEADER: &str = ".pb.h";
    const FILL_CONTEXT: &str = "";

    fn message(&self, message: &MessageDescriptor) -> String {
        qualified(message.package_name(), message.full_name())
    }

    fn add(&self, member: Member) -> String {
        match member {
            Member::Explicit(field) if field.kind().as_message().is_some() => {
                format!("if (m->has_{}()) {}", field.name(), add_field(&field))
            }
            // An absent scalar reads as zero, so there is no need to ask whether it is there.
            Member::Implicit(field) | Member::Explicit(field) => add_field(&field),
            Member::Repeated(field) => {
                let term = value_term(&field.kind(), "v");
                format!("for (const auto& v : m->{}()) sum += {term};", field.name())
            }
            Member::Map(field, key, value) => {
                let (key, value) = (value_term(&key, "k"), value_term(&value, "v"));
                format!("for (const auto& [k, v] : m->{}()) sum += {key} + {value};", field.name())
            }
            Member::Oneof(oneof) => {
                let cases = lines(oneof.fields(), |field| {
                    format!("case {}: {} break;", field.number(), add_field(&field))
                });
                format!("switch (int(m->{}_case())) {{\n{cases}}}", oneof.name())
            }
        }
    }

    fn set(&self, member: Member, source: &str) -> String {
        match member {
            Member::Implicit(field) => {
                let set = format!("m->set_{}({});", field.name(), argument(&field.kind(), source));
                match field.kind() {
                    // Setting an empty string would allocate one.
                    Kind::String | Kind::Bytes => format!("if ({source}.size) {set}"),
                    _ => set,
                }
            }
            Member::Explicit(field) => match (field.name(), field.kind()) {
                (name, Kind::Message(_)) => {
                    format!("if ({source}) Fill(m->mutable_{name}(), *{source});")
                }
                (name, kind) => {
                    let value = argument(&kind, &format!("{source}.value"));
                    format!("if ({source}.present) m->set_{name}({value});")
                }
            },
            Member::Repeated(field) => {
                let name = field.name();
                let reserve = format!("m->mutable_{name}()->Reserve({source}.size);");
                let each = format!("{reserve} for (const auto& v : {source})");
                let fill = match field.kind() {
                    Kind::Message(_) => format!("{each} Fill(m->add_{name}(), v);"),
                    Kind::String | Kind::Bytes => format!("{each} m->add_{name}(View(v));"),
                    _ => format!("m->mutable_{name}()->Add({source}.begin(), {source}.end());"),
                };
                format!("if ({source}.size) {{ {fill} }}")
            }
            Member::Map(field, key, value) => {
                let slot = format!("(*m->mutable_{}())[{}]", field.name(), argument(&key, "e.key"));
                let fill = match value {
                    Kind::Message(_) => format!("Fill(&{slot}, e.value)"),
                    _ => format!("{slot} = {}", argument(&value, "e.value")),
                };
                format!("for (const auto& e : {source}) {fill};")
            }
            Member::Oneof(_) => unreachable!("a oneof's fields are set one by one"),
        }
    }
}
