//! JSON, both ways.

use serde_json::Value;
use xlawire::data::{LiteralProto, ShapeProto};
use xlawire::distributed::{DeviceProto, GlobalTopologyProto};
use xlawire::json::{Error, Json, Parser};
use xlawire::unknown;
use xlawire::well_known::{Any, Duration};

use super::{
    MessageDescriptor, Printed, assert_safe_for_a_terminal, canonical, nested_anys, printed_by_cpp,
    resolve, samples, view, wire,
};

const DEVICE: &MessageDescriptor = DeviceProto::DESCRIPTOR;

fn from_json(descriptor: &'static MessageDescriptor, text: &str) -> Vec<u8> {
    Parser::new(descriptor).resolving(resolve).parse(text).unwrap()
}

fn fault(descriptor: &'static MessageDescriptor, text: &str) -> String {
    Parser::new(descriptor).resolving(resolve).parse(text).unwrap_err().to_string()
}

/// The same document with each number as a float, so that `1` equals `1.0`.
fn with_floats(value: Value) -> Value {
    match value {
        Value::Number(number) => number.as_f64().into(),
        Value::Array(items) => items.into_iter().map(with_floats).collect(),
        Value::Object(all) => all.into_iter().map(|(key, one)| (key, with_floats(one))).collect(),
        other => other,
    }
}

#[test]
fn prints_what_cpp_prints_and_reads_it_back() {
    let document = |text: &str| with_floats(serde_json::from_str(text).unwrap());
    for Printed { descriptor, bytes, output } in printed_by_cpp("json") {
        let json = Json::new(view(descriptor, &bytes)).resolving(resolve);
        assert_eq!(document(&json.export().unwrap()), document(&output));
        assert_eq!(document(&json.pretty().export().unwrap()), document(&output));
        assert_eq!(from_json(descriptor, &output), canonical(descriptor, &bytes));
    }
}

#[test]
fn every_message_survives_the_round_trip() {
    let (all, mut written) = (samples(), 0);
    for (descriptor, bytes) in &all {
        let message = view(descriptor, bytes);
        // A random `Any` or `Duration` has no JSON form.
        let Ok(text) = Json::new(message).resolving(resolve).without_unknown().export() else {
            continue;
        };
        assert_safe_for_a_terminal(&text);
        if !text.contains(r#""NaN""#) {
            assert_eq!(from_json(descriptor, &text), unknown::remove(message, resolve).unwrap());
            written += 1;
        }
    }
    assert!(written > all.len() * 8 / 10, "{written} of {}", all.len());
}

#[test]
fn every_spelling_gives_the_same_bytes() {
    let expected = wire::delimited(1, &[wire::integer(1, 3), wire::integer(4, 100)].concat());
    for text in [
        r#"{"processes": [{"processId": 3, "partitionIndex": 100}]}"#,
        r#"{"processes": [{"partition_index": "100", "process_id": 3.0, "bootId": null}]}"#,
        "\u{feff}{\r\n\t\"nodes\": [{\"nodeId\": 3, \"slice_index\": 1e2}]\r\n}\r\n",
    ] {
        assert_eq!(from_json(GlobalTopologyProto::DESCRIPTOR, text), expected, "{text}");
    }
    let late = r#"{"coreCount": 4, "@type": "a/xla.DeviceProto", "name": "b"}"#;
    let device = [wire::delimited(2, b"b"), wire::integer(7, 4)].concat();
    assert_eq!(Any::parse(&from_json(Any::DESCRIPTOR, late)).unwrap().value(), device);
}

#[test]
fn numbers_keep_every_bit_or_are_refused() {
    let bytes = LiteralProto::build(|literal| {
        literal.s64s([i64::MIN]).u64s([u64::MAX]).f64s([5e-324, -0.0, 0.1 + 0.2]);
        literal.f32s([f32::from_bits(0x15ae_43fd), f32::MAX, f32::NEG_INFINITY]);
    });
    let bytes = bytes.unwrap().to_vec();
    let text = Json::new(view(LiteralProto::DESCRIPTOR, &bytes)).export().unwrap();
    assert_eq!(from_json(LiteralProto::DESCRIPTOR, &text), bytes);
    for inexact in ["9007199254740993.0", "-9223372036854775809", "\"1e19\""] {
        let error = fault(LiteralProto::DESCRIPTOR, &format!(r#"{{"s64s": [{inexact}]}}"#));
        assert!(error.ends_with("out of range for s64s (int64)"), "{error}");
    }
}

#[test]
fn errors_give_the_place_and_the_cause() {
    for (text, expected) in [
        (
            "{\"name\": \"é\",\r\n \"corCount\": 1}",
            r#"2, column 11: xla.DeviceProto has no field "corCount"; did you mean coreCount?"#,
        ),
        (
            r#"{"name": "é", "coreCount": 1.5}"#,
            "1, column 30: invalid type: floating point `1.5`, expected int32 for core_count",
        ),
        (r#"{"coreCount": 1, "core_count": 1}"#, "1, column 31: core_count is given twice"),
        (r#"{"name": "a",}"#, r#"1, column 14: not JSON: trailing comma at "}""#),
        ("// Hi.\n{}", r#"1, column 1: not JSON: expected value at "// Hi.""#),
        ("", "1, column 1: EOF while parsing a value"),
    ] {
        assert_eq!(fault(DEVICE, text), format!("line {expected}"));
    }
    let hostile = format!(r#""\u001b[2J{}""#, "\u{9b}\u{202e}".repeat(10_000));
    for text in [format!("{{{hostile}: 1}}"), format!(r#"{{"attributes": {hostile}}}"#)] {
        assert_safe_for_a_terminal(&fault(DEVICE, &text));
        assert!(fault(DEVICE, &text).len() < 1000);
    }
}

#[test]
fn what_json_cannot_carry_is_refused() {
    let bytes = [wire::delimited(2, "\u{7f}\u{9b}😀".as_bytes()), wire::integer(99, 1)].concat();
    let json = Json::new(view(DEVICE, &bytes));
    assert!(matches!(json.export(), Err(Error::Unknown(error)) if error.paths() == ["99"]));
    assert!(serde_json::to_value(json).is_err());
    assert_eq!(json.without_unknown().export().unwrap(), r#"{"name":"\u007f\u009b\ud83d\ude00"}"#);

    let refusal = |descriptor, bytes: &[u8]| {
        Json::new(view(descriptor, bytes)).resolving(resolve).export().unwrap_err().to_string()
    };
    assert_eq!(
        refusal(Any::DESCRIPTOR, &wire::delimited(1, b"a/\x1b")),
        r#"no message type is known for "a/\u{1b}""#
    );
    assert_eq!(
        refusal(Duration::DESCRIPTOR, &wire::integer(1, 1 << 63)),
        "JSON has no form for this google.protobuf.Duration"
    );
    assert!(refusal(Any::DESCRIPTOR, &nested_anys(1000)).ends_with("lies too deep"));
}

#[test]
fn depth_is_limited_as_on_the_wire() {
    let nested =
        |open: &str, close: &str, levels| open.repeat(levels) + "{}" + &close.repeat(levels);
    let shapes = |levels| nested(r#"{"tupleShapes":["#, "]}", levels);
    let deepest = from_json(ShapeProto::DESCRIPTOR, &shapes(100));
    assert_eq!(Json::new(view(ShapeProto::DESCRIPTOR, &deepest)).export().unwrap(), shapes(100));

    let url = r#""@type":"a/google.protobuf.Any""#;
    for error in [
        fault(ShapeProto::DESCRIPTOR, &shapes(101)),
        fault(Any::DESCRIPTOR, &nested(&format!(r#"{{{url},"value":"#), "}", 1000)),
        fault(Any::DESCRIPTOR, &nested(r#"{"value":"#, &format!(",{url}}}"), 1000)),
    ] {
        assert!(error.ends_with("deeper than 100 levels"), "{error}");
    }
    let ignored = format!(r#"{{"old": {}}}"#, nested("[", "]", 100_000));
    assert_eq!(Parser::new(DEVICE).ignore_unknown().parse(&ignored).unwrap(), b"");
}

#[test]
fn a_lenient_parse_says_what_it_passed_over() {
    let parser = Parser::new(xlawire::data::ShapeProto::DESCRIPTOR);
    let json = r#"{"tupleShape": [{"a": 1}], "elementType": "F2", "dimensions": [3]}"#;
    let (bytes, names) = parser.parse_lenient(json).unwrap();
    assert_eq!(bytes, parser.parse(r#"{"dimensions": [3]}"#).unwrap());
    assert!(names.iter().map(|name| name.name()).eq(["F2", "tupleShape"]));
    assert_eq!(parser.parse(json).unwrap_err().unknown_name(), Some(&names[1]));
    assert_eq!(names[1].nearest().as_deref(), Some("tupleShapes"));

    let any = Parser::new(xlawire::well_known::Any::DESCRIPTOR);
    let (bytes, names) = any.parse_lenient(r#"{"@type": "a/b.C", "d": 1}"#).unwrap();
    assert_eq!((&bytes[..], names[0].name()), (&b""[..], "a/b.C"));
}

#[test]
fn every_earlier_name_is_accepted() {
    let parser = Parser::new(xlawire::hlo::original_value_recovery_table_proto::Entry::DESCRIPTOR);
    for name in ["oldOriginalArray", "replaced_original_array", "removedOriginalArray"] {
        assert_eq!(parser.parse(&format!(r#"{{"{name}": {{}}}}"#)).unwrap(), b"\x0a\x00");
    }
}
