//! The parts of the generated C++ that do not depend on the library.

use bench_codegen::{
    FieldDescriptor, Kind, Member, MessageDescriptor, Schemas, fields, lines, members, plain_name,
    reachable,
};

/// How a library is spelled. Statements are about a message `m`, and plain values `p`.
pub trait Api {
    /// The extension of protoc's headers.
    const HEADER: &str;
    /// The parameters of `Fill` after the message and the values.
    const FILL_CONTEXT: &str;
    /// The name of a message's type.
    fn message(&self, message: &MessageDescriptor) -> String;
    /// Adds a member to `sum`.
    fn add(&self, member: Member) -> String;
    /// Sets a field, whose plain value is `source`.
    fn set(&self, member: Member, source: &str) -> String;
}

/// For every message, overloads of `Checksum` and `Fill`, and macros that list the root types.
pub fn header<A: Api>(api: &A, schemas: &Schemas) -> String {
    let includes = lines(schemas.file_names(), |file| {
        format!("#include \"{}\"", file.replace(".proto", A::HEADER))
    });
    let checksums = reachable(&schemas.read()).into_iter().map(|message| {
        let body = lines(members(&message), |member| api.add(member));
        let signature = format!("uint64_t Checksum(const {}* m)", api.message(&message));
        (signature, format!("uint64_t sum = 0;\n{body}return sum;"))
    });
    let builders = reachable(&schemas.built()).into_iter().map(|message| {
        let (name, plain) = (api.message(&message), plain_name(&message));
        let body = lines(fields(&message), |field| {
            let source = format!("p.{}_", field.name());
            api.set(Member::of(field), &source)
        });
        (format!("void Fill({name}* m, const plain::{plain}& p{})", A::FILL_CONTEXT), body)
    });
    let functions: Vec<_> = checksums.chain(builders).collect();
    let list = |roots: Vec<MessageDescriptor>| {
        lines(roots, |root| {
            let (name, plain) = (api.message(&root), plain_name(&root));
            format!("X({:?}, {name}, plain::{plain}) \\", root.full_name())
        })
    };
    [
        includes,
        lines(&functions, |(signature, _)| format!("static {signature};")),
        lines(&functions, |(signature, body)| format!("static {signature} {{\n{body}\n}}")),
        format!("#define READ_TYPES(X) \\\n{}\n", list(schemas.read())),
        format!("#define BUILT_TYPES(X) \\\n{}\n", list(schemas.built())),
    ]
    .concat()
}

/// What `value` adds to a checksum. A message's `value` is a pointer.
pub fn term(kind: &Kind, value: &str) -> String {
    match kind {
        Kind::Message(_) => format!("1 + Checksum({value})"),
        _ => format!("Term({value})"),
    }
}

/// The mirror of `bench_model::plain`. Names end in `_`, to be clear of keywords.
pub fn plain_structs(schemas: &Schemas) -> String {
    let messages = reachable(&schemas.built());
    let declarations = lines(&messages, |message| format!("struct {};", plain_name(message)));
    let definitions = lines(&messages, |message| {
        let body = lines(fields(message), |f| format!("{} {}_;", field_type(&f), f.name()));
        format!("struct {} {{\n{body}}};", plain_name(message))
    });
    declarations + &definitions
}

fn field_type(field: &FieldDescriptor) -> String {
    let element = || plain_type(field.kind());
    match Member::of(field.clone()) {
        Member::Repeated(_) => format!("List<{}>", element()),
        Member::Map(_, key, value) => {
            format!("List<Entry<{}, {}>>", plain_type(key), plain_type(value))
        }
        Member::Implicit(_) => element(),
        _ if field.kind().as_message().is_some() => format!("const {}*", element()),
        _ => format!("Optional<{}>", element()),
    }
}

fn plain_type(kind: Kind) -> String {
    let scalar = match kind {
        Kind::Message(message) => return plain_name(&message),
        Kind::Int32 | Kind::Sint32 | Kind::Sfixed32 | Kind::Enum(_) => "int32_t",
        Kind::Int64 | Kind::Sint64 | Kind::Sfixed64 => "int64_t",
        Kind::Uint32 | Kind::Fixed32 => "uint32_t",
        Kind::Uint64 | Kind::Fixed64 => "uint64_t",
        Kind::Float => "float",
        Kind::Double => "double",
        Kind::Bool => "bool",
        Kind::String | Kind::Bytes => "Text",
    };
    scalar.to_owned()
}
