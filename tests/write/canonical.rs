//! Canonical form, from a view and from setters called in number order.

use xlawire_testkit::typed::{self, Job, MessageType, Route};
use xlawire_testkit::{Random, assert_same, corpus, oracle};

fn assert_setters_give(canonical: &[u8], message: &MessageType, input: &[u8], case: &str) {
    assert!(message.write(input, Job::Copy).unwrap() == canonical, "{case}");
}

#[test]
fn every_valid_vector_gives_the_bytes_of_cpp() {
    for vector in corpus::vectors() {
        let Some(canonical) = vector.canonical else { continue };
        let message = typed::named(&vector.type_name);
        assert_eq!(
            message.write(&vector.input, Job::Canonical).unwrap(),
            canonical,
            "{}",
            vector.name
        );
        assert_eq!(
            message.write(&canonical, Job::Canonical).unwrap(),
            canonical,
            "{}",
            vector.name
        );
    }
}

#[test]
fn setting_fields_in_number_order_gives_the_bytes_of_cpp() {
    for vector in corpus::vectors() {
        let Some(canonical) = vector.canonical else { continue };
        assert_setters_give(
            &canonical,
            typed::named(&vector.type_name),
            &vector.input,
            &vector.name,
        );
    }
}

#[test]
fn files_that_xla_wrote_in_canonical_form_are_reproduced() {
    for name in [
        "compile_options_default.binpb",
        "device_assignment_64x8.binpb",
        "executable_transformer12.binpb",
        "gpu_executable_large.binpb",
        "hlo_transformer12_before.binpb",
        "literal_bf16_128x256.binpb",
        "literal_tuple.binpb",
    ] {
        let file = corpus::messages().into_iter().find(|file| file.name == name).unwrap();
        let (input, message) = (file.read(), typed::named(&file.type_name));
        for job in [Job::Canonical, Job::Copy] {
            assert!(message.write(&input, job).unwrap() == input, "{name} by {job:?}");
        }
    }
}

/// The canonical form means what `input` does, and setters give the same bytes.
fn check_both_ways(type_name: &str, input: &[u8], case: &str) {
    let (message, schema) = (typed::named(type_name), oracle::descriptor(type_name));
    let canonical = message.write(input, Job::Canonical).unwrap();
    let reread = oracle::decode(&schema, &canonical);
    assert_same(oracle::events(&reread), message.events(input, Route::Plain), case);
    assert!(message.equal(input, &canonical), "{case}");
    assert_setters_give(&canonical, message, input, case);
}

#[test]
fn every_file_keeps_its_meaning() {
    for file in corpus::messages() {
        check_both_ways(&file.type_name, &file.read(), &file.name);
    }
}

#[test]
fn random_messages_of_every_type_keep_their_meaning() {
    for message in typed::all() {
        for seed in 100..110 {
            let input = Random::new(seed).message(&oracle::descriptor(message.name()), 4);
            check_both_ways(
                message.name(),
                &input,
                &format!("{} with seed {seed}", message.name()),
            );
        }
    }
}
