//! The paths that only long runs, wide messages and large maps take, held to plain collections.

use std::collections::BTreeMap;

use xlawire::ErrorKind;
use xlawire::compile::DebugOptions;
use xlawire::data::FrontendAttributes;
use xlawire::tpu::TopologyProto;
use xlawire_testkit::typed::{self, Route};
use xlawire_testkit::{oracle, wire};

fn assert_coordinates(input: &[u8], expected: &[i32]) {
    let coordinates = TopologyProto::parse(input).unwrap().device_coordinates();
    assert_eq!(coordinates.len(), expected.len());
    for index in 0..=expected.len() {
        assert_eq!(coordinates.get(index), expected.get(index).copied(), "at {index}");
    }
    for skipped in [0, 1, expected.len() / 2] {
        let (mut folded, mut rest) = (Vec::new(), coordinates.iter());
        folded.extend((0..skipped).map_while(|_| rest.next()));
        let ((least, most), left) = (rest.size_hint(), expected.len() - folded.len());
        assert!(least <= left && most.is_none_or(|most| left <= most));
        rest.for_each(|value| folded.push(value));
        assert_eq!(folded, expected);
    }
    let mut decoded = vec![0; expected.len() + 1];
    assert_eq!(coordinates.decode_into(&mut decoded), expected.len());
    assert_eq!(decoded[..expected.len()], *expected);
}

#[test]
fn a_run_reads_the_same_wherever_its_widths_change() {
    let packed = |values: &[i32]| wire::packed(4, values.iter().map(|&value| value as u64));
    for len in [1, 10, 11, 33, 47, 48, 64, 65, 128, 129, 257] {
        for (usual, odd) in [(5, 5), (5, 300), (5, -1), (300, 5)] {
            for place in [0, len / 2, len - 1] {
                let mut values = Vec::from_iter((0..len as i32).map(|index| usual + index % 100));
                values[place] = odd;
                assert_coordinates(&packed(&values), &values);

                let (first, rest) = values.split_at(place);
                let in_two = [packed(first), wire::integer(2, 1), packed(rest)].concat();
                assert_coordinates(&in_two, &values);
            }
        }
    }
}

/// Records of three bytes around `middle`.
fn among_flags(middle: &[u8]) -> Vec<u8> {
    let flags = |numbers: [u32; 3]| numbers.map(|number| wire::integer(number, 1)).concat();
    [&flags([31, 35, 60]), middle, &flags([70, 71, 72])].concat()
}

#[test]
fn a_run_of_flags_may_hold_any_other_record() {
    let schema = oracle::descriptor("xla.DebugOptions");
    let options = typed::all().iter().find(|message| message.name() == schema.full_name()).unwrap();
    let unknown = (16..).find(|&number| schema.get_field(number).is_none()).unwrap();
    let middles = [
        (wire::integer(31, 0), 0),
        (wire::integer(31, 300), 0),
        // An element of a repeated field, and then a number beyond the last field's.
        (wire::integer(258, 2), 0),
        (wire::integer(2000, 1), 1),
        (wire::integer(unknown, 1), 1),
    ];
    for (middle, unknown_count) in middles {
        let input = among_flags(&middle);
        let expected = oracle::decode(&schema, &input);
        for route in Route::ALL {
            assert_eq!(options.events(&input, route), oracle::events(&expected), "{middle:?}");
        }
        let options = DebugOptions::parse(&input).unwrap();
        assert_eq!(options.unknown_fields().count(), unknown_count);
        assert_eq!(options.reflect().with_fields(|fields| fields.has_unknown()), unknown_count > 0);
    }
}

macro_rules! wide {
    ($($number:literal)*) => { xlawire_codec::__private::paste! { xlawire::message! {
        /// Wide enough to have its flags taken in a loop of their own.
        pub struct Wide = "test.Wide" {
            $($number [<flag $number>]: bool,)*
            oneof choice {
                100 first: int32,
                101 second: int32,
            },
            1500 high: string,
            2047 highest_short: int32,
            2048 lowest_long: int32,
        }
    } } };
}
wide! {
    1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36
    37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66 67 68
    69 70 71 72 73 74 75 76 77 78 79 80 81 82 83 84 85 86 87 88 89 90 91 92 93 94 95 96
}

#[test]
fn a_flag_replaces_the_other_members_of_its_oneof() {
    for (numbers, expected) in [([100, 101], (None, Some(2))), ([101, 100], (Some(2), None))] {
        let input =
            among_flags(&[wire::integer(numbers[0], 1), wire::integer(numbers[1], 2)].concat());
        let wide = Wide::parse(&input).unwrap();
        assert_eq!((wide.first(), wide.second()), expected);
    }
}

#[test]
fn a_high_number_is_not_taken_for_an_unknown_one() {
    let numbers = [1499, 2046, 2047, 2048, 2049].map(|number| wire::integer(number, number.into()));
    let input = among_flags(&[numbers.concat(), wire::delimited(1500, b"text")].concat());
    let wide = Wide::parse(&input).unwrap();
    assert_eq!((wide.high(), wide.highest_short(), wide.lowest_long()), ("text", 2047, 2048));
    assert!(wide.unknown_fields().map(|field| field.number()).eq([1499, 2046, 2049]));

    let error = Wide::parse(&wire::delimited(1500, b"\xff")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::InvalidUtf8);
}

#[test]
fn field_number_zero_is_no_flag() {
    let error = DebugOptions::parse(&among_flags(&[0x80, 0, 1])).unwrap_err();
    assert_eq!((error.kind(), error.offset()), (ErrorKind::FieldNumberZero, 9));
}

#[test]
fn a_map_of_any_size_gives_the_last_value_of_each_key_in_order() {
    let mut rng = fastrand::Rng::with_seed(1);
    for len in [16, 17, 128, 129, 256, 1024, 1025, 3000] {
        // The first key is the start of all others.
        let key = |index: usize| format!("xla_gpu_flag{}", "0123456789".get(..index % 11).unwrap());
        let distinct = |index| if index == 0 { key(0) } else { key(index) + &index.to_string() };
        let mut ascending = Vec::from_iter((0..len).map(distinct));
        ascending.sort();
        let descending = Vec::from_iter(ascending.iter().rev().cloned());
        let repeating = Vec::from_iter((0..len).map(|_| distinct(rng.usize(..len))));
        for keys in [ascending, descending, repeating] {
            let pairs = Vec::from_iter(keys.into_iter().zip((0..).map(|age: u32| age.to_string())));
            let entry = |(key, value): &(String, String)| {
                let fields = [wire::delimited(1, key.as_ref()), wire::delimited(2, value.as_ref())];
                wire::delimited(1, &fields.concat())
            };
            let input = Vec::from_iter(pairs.iter().flat_map(entry));
            let mut expected = BTreeMap::new();
            expected.extend(pairs.iter().map(|(key, value)| (key.as_str(), value.as_str())));
            let map = FrontendAttributes::parse(&input).unwrap().map();
            assert_eq!(map.len(), expected.len());
            assert!(map.iter().eq(expected), "{len} entries");
        }
    }
}
