//! Random sequences of edits, against the same edits on a tree of plain values.

#![no_main]

use xlawire::WriteError;
use xlawire::reflect::Dynamic;
use xlawire_fuzz::{split_type, typed};
use xlawire_testkit::prost_reflect::DynamicMessage;
use xlawire_testkit::typed::{Job, Route};
use xlawire_testkit::{Random, assert_same, oracle};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((descriptor, bytes)) = split_type(input) else { return };
    let Some(typed) = typed(descriptor) else { return };
    let schema = oracle::descriptor(descriptor.name());

    // The last bytes choose the edits. The whole is the message to edit, if it is one.
    let seeds: Vec<_> = bytes
        .rchunks(2)
        .take(4)
        .map(|seed| seed.iter().fold(0, |all, &byte| all << 8 | u64::from(byte)))
        .collect();
    let is_message = Dynamic::parse(descriptor, bytes).is_ok()
        && DynamicMessage::decode(schema.clone(), bytes).is_ok();
    let base = if is_message {
        bytes.to_vec()
    } else {
        Random::new(bytes.len() as u64).message(&schema, 3)
    };
    assert_eq!(typed.write(&base, Job::Edit(&[])).unwrap(), base);

    for (start, is_edit) in [(&base[..], true), (&[][..], false)] {
        let mut model = oracle::decode(&schema, start);
        let edits: Vec<_> =
            seeds.iter().flat_map(|&seed| Random::new(seed).edits(&mut model, 3)).collect();
        let written = match typed
            .write(start, if is_edit { Job::Edit(&edits) } else { Job::Build(&edits) })
        {
            Err(WriteError::TooDeep) if is_message => return,
            written => written.unwrap(),
        };
        assert_same(
            typed.events(&written, Route::ALL[0]),
            oracle::events(&model),
            descriptor.name(),
        );
    }
});
