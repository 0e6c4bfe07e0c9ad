//! However a message is spelled, it reads the same and has the same canonical form.

#![no_main]

use arbitrary::Unstructured;
use xlawire::reflect::Dynamic;
use xlawire_fuzz::{canonical, spelling, split_type, typed};
use xlawire_testkit::assert_same;
use xlawire_testkit::typed::{Job, Route};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((descriptor, choices)) = split_type(input) else { return };
    let Ok(spelled) = spelling::message(&mut Unstructured::new(choices), descriptor, 5) else {
        return;
    };
    let (plain, respelled) = (spelled.canonical, spelled.records.concat());

    let [expected, message] =
        [&plain, &respelled].map(|bytes| Dynamic::parse(descriptor, bytes).unwrap());
    assert_eq!(message, expected);
    assert_eq!(format!("{message:?}"), format!("{expected:?}"));
    assert_eq!(canonical(message).unwrap(), plain);
    assert_eq!(canonical(expected).unwrap(), plain);
    if let Some(typed) = typed(descriptor) {
        for route in Route::ALL {
            assert_same(
                typed.events(&respelled, route),
                typed.events(&plain, Route::ALL[0]),
                "respelled",
            );
        }
        assert_eq!(typed.write(&plain, Job::Copy).unwrap(), plain);
    }
});
