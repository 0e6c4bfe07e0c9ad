//! Generates the structs of plain values, and how each is filled from a decoded message.

use bench_codegen::{
    FieldDescriptor, Kind, Member, Schemas, fields, lines, plain_name, reachable, write,
};

fn main() {
    let schemas = Schemas::compile();
    schemas.write_descriptor_set();
    let structs = lines(reachable(&schemas.built()), |message| {
        let name = plain_name(&message);
        let declared = lines(fields(&message), |field| {
            format!("pub r#{}: {},", field.name(), type_and_extractor(&field).0)
        });
        let extracted = lines(fields(&message), |field| {
            let extractor = type_and_extractor(&field).1;
            format!("r#{}: {extractor}(m, {}),", field.name(), field.number())
        });
        format!(
            "#[repr(C)]
            pub struct {name} {{\n{declared}}}
            impl Extract for {name} {{
                fn extract(value: &Value) -> Self {{
                    let m = value.as_message().expect(\"a message\");
                    Self {{\n{extracted}}}
                }}
            }}"
        )
    });
    let arms = lines(schemas.built(), |message| {
        let (name, plain) = (message.full_name(), plain_name(&message));
        format!("{name:?} => Some(leak({plain}::extract(&Value::Message(m.clone())))),")
    });
    let extract = format!(
        "fn extract_root(m: &DynamicMessage) -> Option<&'static dyn Any> {{
            match m.descriptor().full_name() {{\n{arms}_ => None }}
        }}"
    );
    write("plain.rs", structs + &extract);
}

fn type_and_extractor(field: &FieldDescriptor) -> (String, &'static str) {
    let element = || rust_type(field.kind());
    match Member::of(field.clone()) {
        Member::Repeated(_) => (format!("List<{}>", element()), "repeated"),
        Member::Map(_, key, value) => {
            (format!("List<Entry<{}, {}>>", rust_type(key), rust_type(value)), "map")
        }
        Member::Implicit(_) => (element(), "implicit"),
        _ if field.kind().as_message().is_some() => {
            (format!("Option<&'static {}>", element()), "child")
        }
        _ => (format!("Optional<{}>", element()), "explicit"),
    }
}

fn rust_type(kind: Kind) -> String {
    let scalar = match kind {
        Kind::Message(message) => return plain_name(&message),
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 | Kind::Enum(_) => "i32",
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => "i64",
        Kind::Uint32 | Kind::Fixed32 => "u32",
        Kind::Uint64 | Kind::Fixed64 => "u64",
        Kind::Float => "f32",
        Kind::Double => "f64",
        Kind::Bool => "bool",
        Kind::String => "Text",
        Kind::Bytes => "List<u8>",
    };
    scalar.to_owned()
}
