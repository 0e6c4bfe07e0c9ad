//! The generators that the Rust contenders share.

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::{
    FieldDescriptor, Kind, Member, MessageDescriptor, OneofDescriptor, function_name, lines,
    members, nesting, plain_name, reachable,
};

/// How a library spells reading. Every expression is about a message `m`.
pub trait Api {
    /// The path of the type that is read.
    fn message(&self, message: &MessageDescriptor) -> String;
    /// The path of a oneof's enum.
    fn oneof(&self, oneof: &OneofDescriptor) -> String;
    /// The value of the field or oneof called `name`.
    fn get(&self, name: &str) -> String {
        format!("(&m.r#{name})")
    }
    /// A message field, as an `Option`.
    fn child(&self, name: &str) -> String {
        self.get(name)
    }
    /// The `i32` in an enum's `value`.
    fn enum_number(&self, value: &str) -> String;
}

/// How a repeated field or a map is walked.
#[derive(Clone, Copy)]
pub enum Walk {
    /// With `Iterator::fold`.
    Fold,
    /// With a plain `for` loop.
    For,
}

/// A checksum function for each message that `roots` reach.
pub fn checksums(api: &impl Api, roots: &[MessageDescriptor], walk: Walk) -> String {
    let functions = lines(reachable(roots), |message| {
        let (name, path) = (function_name(&message), api.message(&message));
        let body = lines(members(&message), |member| add_member(api, member, walk));
        format!("pub fn {name}(m: &{path}) -> Sum {{\nlet mut sum = Sum::default();\n{body}sum\n}}")
    });
    format!("use bench_model::{{ONE, Sum, Term}};\n{functions}")
}

fn add_member(api: &impl Api, member: Member, walk: Walk) -> String {
    let term = |kind: Kind, value: &str| match kind {
        Kind::Message(message) => format!("(ONE + {}(&{value}))", function_name(&message)),
        Kind::Enum(_) => format!("{}.term()", api.enum_number(value)),
        _ => format!("{value}.term()"),
    };
    let each = |field: &FieldDescriptor, item: &str, term: String| {
        let items = api.get(field.name());
        match walk {
            Walk::Fold => format!("sum = {items}.iter().fold(sum, |sum, {item}| sum + {term});"),
            Walk::For => format!("for {item} in {items}.iter() {{ sum += {term}; }}"),
        }
    };
    match member {
        Member::Implicit(field) => {
            format!("sum += {};", term(field.kind(), &api.get(field.name())))
        }
        Member::Explicit(field) => {
            let option = match field.kind() {
                Kind::Message(_) => api.child(field.name()),
                _ => api.get(field.name()),
            };
            format!("if let Some(v) = {option} {{ sum += {}; }}", term(field.kind(), "v"))
        }
        Member::Repeated(field) => each(&field, "v", term(field.kind(), "v")),
        Member::Map(field, key, value) => {
            each(&field, "(k, v)", format!("{} + {}", term(key, "k"), term(value, "v")))
        }
        Member::Oneof(oneof) => {
            let arms = lines(oneof.fields(), |field| {
                let variant = variant(api, &oneof, &field);
                format!("Some({variant}(v)) => sum += {},", term(field.kind(), "v"))
            });
            format!("match {} {{\n{arms}_ => {{}}\n}}", api.get(oneof.name()))
        }
    }
}

fn variant(api: &impl Api, oneof: &OneofDescriptor, field: &FieldDescriptor) -> String {
    format!("{}::{}", api.oneof(oneof), field.name().to_upper_camel_case())
}

/// How a library whose messages are structs with public fields spells making one.
pub trait StructApi: Api {
    /// What ends a struct expression, for any fields that the schema does not have.
    const OTHER_FIELDS: &str;
    /// A string, bytes or enum field's value, from the plain `value`.
    fn convert(&self, kind: &Kind, value: &str) -> String;
    /// A message field's value, from the `Option` of a message.
    fn wrap_child(&self, option: &str) -> String;
}

/// For each message that `roots` reach, a function from its plain values to its struct.
pub fn struct_builders<A: StructApi>(api: &A, roots: &[MessageDescriptor]) -> String {
    lines(reachable(roots), |message| {
        let (name, plain) = (function_name(&message), plain_path(&message));
        let (path, rest) = (api.message(&message), A::OTHER_FIELDS);
        let body = lines(members(&message), |member| initialize(api, member));
        format!("pub fn {name}(p: &'static {plain}) -> {path} {{\n{path} {{\n{body}{rest}}}\n}}")
    })
}

fn initialize(api: &impl StructApi, member: Member) -> String {
    let convert = |kind: Kind, value: &str| match kind {
        Kind::Message(message) => format!("{}(&{value})", function_name(&message)),
        Kind::String | Kind::Bytes | Kind::Enum(_) => api.convert(&kind, value),
        _ => value.to_owned(),
    };
    let option = |field: &FieldDescriptor, wrap: &str| {
        let (name, value) = (field.name(), convert(field.kind(), "v"));
        format!("p.r#{name}.map(|v| {wrap}({value}.into()))")
    };
    let (name, value) = match &member {
        Member::Implicit(field) => {
            (field.name(), convert(field.kind(), &format!("p.r#{}", field.name())))
        }
        Member::Explicit(field) => match field.kind() {
            Kind::Message(_) => (field.name(), api.wrap_child(&option(field, ""))),
            _ => (field.name(), option(field, "")),
        },
        Member::Repeated(field) => {
            let items = format!("p.r#{}.get()", field.name());
            let value = match convert(field.kind(), "(*v)").as_str() {
                "(*v)" => format!("{items}.to_vec().into()"),
                item => format!("{items}.iter().map(|v| {item}).collect()"),
            };
            (field.name(), value)
        }
        Member::Map(field, key, value) => {
            let (key, value) = (convert(key.clone(), "e.key"), convert(value.clone(), "e.value"));
            let name = field.name();
            (name, format!("p.r#{name}.get().iter().map(|e| ({key}, {value})).collect()"))
        }
        Member::Oneof(oneof) => {
            let choices = lines(oneof.fields(), |field| {
                format!(".or_else(|| {})", option(&field, &variant(api, oneof, &field)))
            });
            (oneof.name(), format!("None{choices}"))
        }
    };
    format!("r#{name}: {value},")
}

/// The path of the struct of plain values for `message`.
pub fn plain_path(message: &MessageDescriptor) -> String {
    format!("bench_model::plain::{}", plain_name(message))
}

/// The modules that hold a nested message, each followed by `::`.
pub fn parent_modules(message: &MessageDescriptor) -> String {
    let names = nesting(message);
    let parents = &names[..names.len() - 1];
    parents.iter().map(|name| name.to_snake_case() + "::").collect()
}

/// The path of a oneof's enum from its package's module.
pub fn oneof_path(oneof: &OneofDescriptor) -> String {
    let message = oneof.parent_message();
    let (parents, module) = (parent_modules(message), message.name().to_snake_case());
    format!("{parents}{module}::{}", oneof.name().to_upper_camel_case())
}

/// A macro that goes from a type's name at run time to the type, and to its function in `module`.
///
/// `NAME!(full_name, Type, function => body)` gives `Some(body)`, or `None` for another name.
pub fn dispatch(name: &str, api: &impl Api, roots: &[MessageDescriptor], module: &str) -> String {
    let arms = lines(roots, |message| {
        let (path, function) = (api.message(message), function_name(message));
        format!(
            "{:?} => {{
                #[allow(unused_imports)]
                use {{{path} as $type, {module}::{function} as $function}};
                Some($body)
            }}",
            message.full_name()
        )
    });
    format!(
        "#[allow(clippy::crate_in_macro_def)]
        macro_rules! {name} {{
            ($name:expr, $type:ident, $function:ident => $body:expr) => {{
                match $name {{\n{arms}_ => None }}
            }};
        }}\n"
    )
}

/// `code` as a module that lints leave alone.
pub fn module(name: &str, code: &str) -> String {
    format!("#[allow(warnings, clippy::all)]\npub mod {name} {{\n{code}}}\n")
}
