//! Numbers whose meaning changed, and telling the release.

use std::borrow::Cow;

use xlawire::compile::DebugOptions;
use xlawire::data::OriginalValueProto;
use xlawire::reflect::{MessageDescriptor, Value};
use xlawire::release::{NOT_UNDERSTOOD, Releases, downgrade, upgrade};
use xlawire::types;
use xlawire_testkit::prost_reflect::prost_types::field_descriptor_proto::Type;
use xlawire_testkit::{Random, oracle, wire};

use crate::schema::{SCHEMAS, Schema};

const FLAGS: &MessageDescriptor = DebugOptions::DESCRIPTOR;

/// Every flag of a release that is a bool or an integer, set to 1.
fn plain_flags(schema: &Schema) -> Vec<u8> {
    let flags = schema.messages[".xla.DebugOptions"].field.iter();
    let plain =
        flags.filter(|flag| matches!(flag.r#type(), Type::Bool | Type::Int32 | Type::Int64));
    plain.flat_map(|flag| wire::integer(flag.number() as u32, 1)).collect()
}

/// Upgrades, and checks that this can be undone.
fn upgraded(descriptor: &'static MessageDescriptor, old: &[u8]) -> Vec<u8> {
    let new = upgrade(descriptor, old).into_owned();
    assert_eq!(downgrade(descriptor, &new), old);
    new
}

#[test]
fn every_flag_and_value_of_every_release_keeps_its_name() {
    for schema in SCHEMAS.iter() {
        let base = plain_flags(schema);
        let new = upgraded(FLAGS, &base);
        let flags = DebugOptions::parse(&new).unwrap();
        assert!(Releases::of_flags(&flags).known().any(|known| known == schema.version));
        for flag in &schema.messages[".xla.DebugOptions"].field {
            if flag.r#type() == Type::Bool {
                assert_eq!(flags.flag(flag.name()), Some(Value::Bool(true)), "{}", flag.name());
            }
            for value in schema.enums.get(flag.type_name()).iter().flat_map(|each| &each.value) {
                let record = wire::integer(flag.number() as u32, value.number() as u64);
                let new = upgraded(FLAGS, &[&base[..], &record].concat());
                let read = match DebugOptions::parse(&new).unwrap().flag(flag.name()) {
                    Some(Value::List(list)) => list.iter().next(),
                    single => single,
                };
                let Some(Value::Enum(names, number)) = read else { panic!("{read:?}") };
                assert_eq!(names.number_of(value.name()), Some(number), "{}", schema.version);
            }
        }
    }
}

#[test]
fn one_flag_alone_gives_the_releases_that_had_it() {
    let mut numbers: Vec<_> = FLAGS.fields().iter().map(|flag| flag.number()).collect();
    // The two that share the number 351 are told apart by the other flags.
    numbers.retain(|number| *number != 1999);
    for number in numbers {
        let has_it = |schema: &&Schema| {
            schema.messages[".xla.DebugOptions"]
                .field
                .iter()
                .any(|own| own.number() as u32 == number)
        };
        let record = wire::integer(number, 1);
        let range = Releases::of_flags(&DebugOptions::parse(&record).unwrap());
        assert!(range.known().eq(SCHEMAS.iter().filter(has_it).map(|own| own.version)), "{number}");
    }
}

#[test]
fn ranges_are_worded() {
    let of = |bytes: &[u8]| Releases::of_flags(&DebugOptions::parse(bytes).unwrap()).to_string();
    assert_eq!(of(b""), "any release");
    assert_eq!(of(&wire::integer(999, 1)), "later than 0.12.2");
    for (version, range) in [
        (None, "0.8.3 or earlier"),
        (Some(0), "0.9.0 to 0.9.2"),
        (Some(3), "0.10.0 to 0.11.2"),
        (Some(4), "0.12.0 or later"),
        (Some(5), "later than 0.12.2"),
    ] {
        assert_eq!(Releases::of_ifrt_version(version).to_string(), range);
    }
}

#[test]
fn a_value_of_no_known_release_has_no_name() {
    // A flag that releases on both sides of the change had, and that is gone today.
    let retired = FLAGS.fields().iter().find(|flag| {
        flag.number() < 300 && flag.last_release().is_some_and(|last| last.starts_with("0.6"))
    });
    let flags = [wire::integer(retired.unwrap().number(), 1), wire::packed(258, [1, 6])].concat();
    let new = upgraded(FLAGS, &flags);
    let commands = DebugOptions::parse(&new).unwrap().xla_gpu_enable_command_buffer();
    assert!(commands.iter().map(|own| own.0).eq([1, NOT_UNDERSTOOD + 6]));
    assert_eq!(commands.get(1).unwrap().name(), None);
}

#[test]
fn options_with_only_todays_flags_mean_what_they_do_today() {
    for flags in [wire::packed(258, [1, 6]), wire::integer(469, 1)] {
        assert_eq!(upgraded(FLAGS, &flags), flags);
    }
}

#[test]
fn every_form_of_an_original_value_is_read() {
    let nest = |number, parts: &[&[u8]]| wire::delimited(number, &parts.concat());
    let (index, shape) = (wire::packed(1, [7]), nest(1, &[&wire::integer(2, 11)]));
    let (name, array) = (nest(2, &[b"x"]), nest(2, &[&nest(1, &[b"x"])]));
    let leaf = r#"leaves { leaf_shape_index: 7 instruction_name: "x" }"#;
    let node = r#"{ shape_index: 7 original_array { instruction_name: "x" } }"#;
    for (old, text) in [
        (nest(1, &[&index, &name]), leaf.to_owned()),
        (
            [&shape[..], &nest(2, &[&index, &name])].concat(),
            format!("shape {{ element_type: F32 }} {leaf}"),
        ),
        (
            [&shape[..], &nest(2, &[&index, &array])].concat(),
            format!("shape {{ element_type: F32 }} leaves {node}"),
        ),
        (nest(1, &[&index, &array]), format!("elements {node}")),
    ] {
        let expected = xlawire::text::Parser::new(OriginalValueProto::DESCRIPTOR).parse(&text);
        assert_eq!(upgraded(OriginalValueProto::DESCRIPTOR, &old), expected.unwrap(), "{text}");
    }
}

#[test]
fn damaged_messages_do_not_make_it_panic() {
    let module = types::find("HloModuleProtoWithConfig").unwrap();
    for seed in 0..200 {
        let mut bytes = Random::new(seed).message(&oracle::descriptor(module.name()), 5);
        let mut random = fastrand::Rng::with_seed(seed);
        if let Some(at) = random.choice(0..bytes.len()) {
            bytes[at] = random.u8(..);
        }
        let _ = downgrade(module, &upgrade(module, &bytes));
    }
    assert!(matches!(upgrade(module, b"\x0a\x05"), Cow::Borrowed(_)));
}
