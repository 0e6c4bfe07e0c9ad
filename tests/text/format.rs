//! Text format, both ways.

use xlawire::compile::{CompileOptionsProto, DebugOptions};
use xlawire::data::{LiteralProto, ShapeProto};
use xlawire::distributed::{DeviceProto, GlobalTopologyProto};
use xlawire::pjrt::PjRtTopologyDescriptionProto;
use xlawire::text::Text;
use xlawire::unknown;
use xlawire::well_known::Any;

use super::*;

const DEVICE: &MessageDescriptor = DeviceProto::DESCRIPTOR;

fn dumped(name: &str) -> String {
    String::from_utf8(corpus::read(&format!("dump/module_0000.jit_f{name}"))).unwrap()
}

fn fault(descriptor: &'static MessageDescriptor, text: &str) -> String {
    Parser::new(descriptor).resolving(resolve).parse(text).unwrap_err().to_string()
}

#[test]
fn prints_what_cpp_prints_and_reads_it_back() {
    for Printed { descriptor, bytes, output } in printed_by_cpp("txtpb") {
        assert_eq!(
            Text::new(view(descriptor, &bytes)).resolving(resolve).export().unwrap(),
            output
        );
        assert_eq!(from_text(descriptor, &output), canonical(descriptor, &bytes));
    }
}

#[test]
fn reads_and_reproduces_the_text_that_xla_dumps() {
    let topology = PjRtTopologyDescriptionProto::DESCRIPTOR;
    let bytes = corpus::read("dump/module_0000.jit_f/topology.pb");
    assert_eq!(from_text(topology, &dumped("/topology.textproto")), bytes);
    assert_eq!(Text::new(view(topology, &bytes)).to_string(), dumped("/topology.textproto"));

    let text = dumped("/compile_options.textproto");
    let options = from_text(CompileOptionsProto::DESCRIPTOR, &text);
    assert_eq!(Text::new(view(CompileOptionsProto::DESCRIPTOR, &options)).to_string(), text);

    let flags = from_text(DebugOptions::DESCRIPTOR, &dumped(".debug_options"));
    assert_eq!(flags, canonical(DebugOptions::DESCRIPTOR, &flags));
    let flags = DebugOptions::parse(&flags).unwrap();
    assert!(flags.xla_disable_hlo_passes().iter().eq(["cse", "dce"]));
    assert_eq!(flags.xla_backend_extra_options().get("a"), Some("b"));
}

#[test]
fn every_message_survives_the_round_trip() {
    for (descriptor, bytes) in samples() {
        let message = view(descriptor, &bytes);
        let text = Text::new(message).resolving(resolve).without_unknown().export().unwrap();
        assert_safe_for_a_terminal(&text);
        let known = unknown::remove(message, resolve).unwrap();
        // Text has only one NaN.
        if !text.contains(": nan\n") {
            assert_eq!(from_text(descriptor, &text), known, "{text}");
        }
        let has_unknown = known != canonical(descriptor, &bytes);
        assert_eq!(Text::new(message).export().is_err(), has_unknown, "{text}");
    }
}

#[test]
fn every_spelling_gives_the_same_bytes() {
    let entry = |key: &[u8], value: &[u8]| {
        wire::delimited(11, &[wire::delimited(1, key), wire::delimited(2, value)].concat())
    };
    let fields = [wire::delimited(2, "é\n".as_bytes()), wire::integer(5, 16)];
    let expected = [fields.concat(), entry(b"", b""), entry(b"k", &wire::integer(2, 1))].concat();
    for text in [
        r#"name: "é\n" partition_index: 16 attributes {} attributes { key: "k" value { bool_value: true } }"#,
        r#"attributes: [{ value: < bool_value: t >, key: 'k' }, {}]; slice_index: 0x10, name: "\u00e9" '\012'"#,
        "\u{feff}# Saved on Windows.\r\nname: '\\xc3\\xa9\\n'\r\n\tpartition_index : 020 # octal\r\n\
         attributes { key: 'k' value { int_value: 7 } }\r\nattributes { key: '' value {} }\r\n\
         attributes { key: 'k' value { bool_value: 1 } } core_count: 0 # no newline",
    ] {
        assert_eq!(from_text(DEVICE, text), expected, "{text}");
    }
}

#[test]
fn floats_read_back_bit_for_bit() {
    let rounds_twice = f32::from_bits(0x15ae_43fd);
    assert_ne!(rounds_twice.to_string().parse::<f64>().unwrap() as f32, rounds_twice);
    let floats =
        [rounds_twice, -rounds_twice, -0.0, f32::MAX, f32::from_bits(1), f32::NEG_INFINITY];
    let bytes = LiteralProto::build(|literal| {
        literal.f32s(floats).f64s([f64::MIN, 5e-324, 0.1 + 0.2, 1e21]);
    });
    let bytes = bytes.unwrap().to_vec();
    let text = Text::new(view(LiteralProto::DESCRIPTOR, &bytes)).to_string();
    assert_eq!(from_text(LiteralProto::DESCRIPTOR, &text), bytes);
}

#[test]
fn errors_give_the_place_and_the_cause() {
    for (text, expected) in [
        (
            "\n  vendr: ''",
            r#"2, column 3: xla.DeviceProto has no field "vendr"; did you mean vendor?"#,
        ),
        ("name: 'é' name: ''", "1, column 11: name is given twice"),
        ("name 'a'", "1, column 6: expected ':', found a string"),
        ("name: a", r#"1, column 7: expected a string in quotes, found "a""#),
        ("name: 'a\r\n'", "1, column 7: the string is not closed on its line"),
        (r"name: 'a\q'", "1, column 9: the escape is not valid"),
        (r"name: '\377'", "1, column 7: the string is not UTF-8"),
        ("core_count: 1.5", r#"1, column 13: expected an integer, found "1.5""#),
        ("core_count: [1]", r#"1, column 13: expected an integer, found "[""#),
        (
            "core_count: 2147483648",
            "1, column 13: the number is out of range for core_count (int32)",
        ),
        ("7: 1", "1, column 1: a field must be given by name, not by number"),
        ("attributes {\n", "2, column 1: expected '}', found the end"),
        ("\u{1b}[2J", r#"1, column 1: expected the name of a field, found "\u{1b}""#),
        (
            "attributes { value { int_value: 1 bool_value: true } }",
            "1, column 35: bool_value is in the oneof attribute, which is already set",
        ),
    ] {
        assert_eq!(fault(DEVICE, text), format!("line {expected}"));
    }
    assert!(fault(ShapeProto::DESCRIPTOR, "element_type: bf16").ends_with("did you mean BF16?"));
    assert!(fault(Any::DESCRIPTOR, "[a/b.C] {}").ends_with(r#"known for "a/b.C""#));
    assert!(fault(DEVICE, &"x".repeat(100_000)).len() < 200);
}

#[test]
fn undeclared_fields_can_be_passed_over() {
    let text = "old: [1, -inf, 'a' 'b'] 9 { [x/y.Z] < deep: [{}, {}] > } core_count: 4 gone {}";
    assert_eq!(Parser::new(DEVICE).ignore_unknown().parse(text).unwrap(), wire::integer(7, 4));
    let error =
        Parser::new(DEVICE).ignore_unknown_if(|name| name != "gone").parse(text).unwrap_err();
    assert_eq!((error.line(), error.column()), (1, 72));
}

#[test]
fn unknown_fields_are_shown_refused_or_dropped() {
    let device = [wire::integer(7, 4), wire::integer(99, 1), wire::integer(99, 2)].concat();
    let process = [wire::delimited(3, &device), wire::delimited(50, b"\x08\x01")].concat();
    let bytes = wire::delimited(1, &process);
    let message = view(GlobalTopologyProto::DESCRIPTOR, &bytes);
    assert_eq!(
        format!("{message:?}"),
        "processes { devices { core_count: 4 99: 1 99: 2 } 50 { 1: 1 } }"
    );
    assert_eq!(
        Text::new(message).export().unwrap_err().to_string(),
        "unknown fields would be lost: processes[0].devices[0].99, processes[0].50"
    );
    let known = wire::delimited(1, &wire::delimited(3, &wire::integer(7, 4)));
    assert_eq!(unknown::remove(message, resolve).unwrap(), known);
}

#[test]
fn an_any_is_opened_only_where_that_is_safe() {
    let any = |url: &str, payload: &[u8]| {
        [wire::delimited(1, url.as_bytes()), wire::delimited(2, payload)].concat()
    };
    for bytes in [any("\u{1b}]/xla.DeviceProto", b"\x38\x01"), any("a/xla.DeviceProto", b"\x38")] {
        let text = Text::new(view(Any::DESCRIPTOR, &bytes)).resolving(resolve).export().unwrap();
        assert_safe_for_a_terminal(&text);
        assert!(text.starts_with("type_url: "));
        assert_eq!(from_text(Any::DESCRIPTOR, &text), bytes);
    }
    let bytes = any("a/xla.DeviceProto", &wire::integer(99, 1));
    let error = Text::new(view(Any::DESCRIPTOR, &bytes)).resolving(resolve).export().unwrap_err();
    assert_eq!(error.paths(), ["(xla.DeviceProto).99"]);
}

#[test]
fn depth_is_limited_as_on_the_wire() {
    let nested = |name: &str, levels| format!("{name} {{").repeat(levels) + &"}".repeat(levels);
    let shape = ShapeProto::DESCRIPTOR;
    let deepest = from_text(shape, &nested("tuple_shapes", 100));
    assert_eq!(from_text(shape, &Text::new(view(shape, &deepest)).to_string()), deepest);

    let lenient = Parser::new(shape).ignore_unknown();
    for error in [
        fault(shape, &nested("tuple_shapes", 101)),
        fault(Any::DESCRIPTOR, &nested("[a/google.protobuf.Any]", 10_000)),
        lenient.parse(&nested("old", 10_000)).unwrap_err().to_string(),
    ] {
        assert!(error.ends_with("deeper than 100 levels"), "{error}");
    }

    let bytes = nested_anys(1000);
    let message = view(Any::DESCRIPTOR, &bytes);
    let text = Text::new(message).resolving(resolve).export().unwrap();
    assert_eq!(text.matches("] {").count(), 100);
    assert_eq!(from_text(Any::DESCRIPTOR, &text), unknown::remove(message, resolve).unwrap());

    let unknown = (0..1000).fold(vec![8, 1], |inner, _| wire::delimited(99, &inner));
    assert_eq!(format!("{:?}", view(shape, &unknown)).matches("99 {").count(), 100);
}

#[test]
fn a_lenient_parse_says_what_it_passed_over() {
    let parser = Parser::new(ShapeProto::DESCRIPTOR);
    let text =
        "dimenions: 1 tuple_shapes { dimenions: 2 new { deep: 1 } element_type: F2 } dimensions: 3";
    let (bytes, names) = parser.parse_lenient(text).unwrap();
    assert_eq!(bytes, parser.parse("tuple_shapes {} dimensions: 3").unwrap());
    assert!(names.iter().map(|name| name.name()).eq(["F2", "dimenions", "new"]));

    let error = parser.parse(text).unwrap_err();
    assert_eq!(error.kind(), xlawire::text::ParseErrorKind::UnknownField);
    assert_eq!(error.unknown_name(), Some(&names[1]));
    assert_eq!(names[1].nearest().as_deref(), Some("dimensions"));
    assert_eq!(parser.parse("element_type: F2").unwrap_err().unknown_name(), Some(&names[0]));
    assert_eq!(
        parser.parse_lenient("new {").unwrap_err().kind(),
        xlawire::text::ParseErrorKind::Invalid
    );

    let (bytes, names) = Parser::new(Any::DESCRIPTOR).parse_lenient("[a/b.C] { d: 1 }").unwrap();
    assert_eq!(
        (&bytes[..], names[0].kind()),
        (&b""[..], xlawire::text::ParseErrorKind::UnknownType)
    );
}
