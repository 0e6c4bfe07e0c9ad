//! The wire vectors, and random messages spelled in the same odd ways.

use xlawire::reflect::Dynamic;
use xlawire_testkit::typed::{self, Route};
use xlawire_testkit::{Random, assert_same, corpus, oracle};

#[test]
fn every_vector_gets_the_verdict_of_cpp() {
    let vectors = corpus::vectors();
    assert_eq!(vectors.len(), 239);
    for vector in vectors {
        let message = typed::named(&vector.type_name);
        let verdict = message.walk(&vector.input, Route::Plain, &mut |_| {});
        assert_eq!(verdict.is_ok(), vector.canonical.is_some(), "{}: {verdict:?}", vector.name);
        let dynamic = Dynamic::parse(message.descriptor(), &vector.input);
        assert_eq!(dynamic.err(), verdict.err(), "{}", vector.name);
    }
}

#[test]
fn a_valid_vector_reads_as_its_canonical_form() {
    for vector in corpus::vectors() {
        let Some(canonical) = &vector.canonical else { continue };
        let message = typed::named(&vector.type_name);
        for route in Route::ALL {
            let (actual, expected) =
                (message.events(&vector.input, route), message.events(canonical, Route::Plain));
            assert_same(actual, expected, &format!("{} by {route:?}", vector.name));
        }
        assert!(message.equal(&vector.input, canonical), "{}", vector.name);
    }
}

#[test]
fn vectors_are_equal_only_if_cpp_writes_them_alike() {
    let mut vectors = corpus::vectors();
    vectors.retain(|vector| vector.canonical.is_some());
    for (index, left) in vectors.iter().enumerate() {
        for right in vectors[..index].iter().filter(|right| right.type_name == left.type_name) {
            let equal = typed::named(&left.type_name).equal(&left.input, &right.input);
            assert_eq!(
                equal,
                left.canonical == right.canonical,
                "{} and {}",
                left.name,
                right.name
            );
        }
    }
}

#[test]
fn random_messages_of_every_type_read_as_in_an_independent_decoder() {
    for message in typed::all() {
        let schema = oracle::descriptor(message.name());
        for seed in 0..20 {
            let input = Random::new(seed).message(&schema, 4);
            let expected = oracle::decode(&schema, &input);
            for route in Route::ALL {
                let case = format!("{} with seed {seed} by {route:?}", message.name());
                assert_same(message.events(&input, route), oracle::events(&expected), &case);
            }
        }
    }
}
