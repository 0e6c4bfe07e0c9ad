//! Any bytes as any message, then every accessor, `Debug` and the canonical encoder.

#![no_main]

use xlawire::delimited::{Split, split};
use xlawire::reflect::{Dynamic, Value};
use xlawire::text::Text;
use xlawire::{Bytes, Owned, WriteError};
use xlawire_fuzz::{EveryType, canonical, split_type, typed};
use xlawire_testkit::assert_same;
use xlawire_testkit::typed::Route;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((descriptor, bytes)) = split_type(input) else { return };
    if let Ok(Split::Complete { message, rest }) = split(bytes) {
        assert!(bytes.ends_with(&[message, rest].concat()));
    }

    let parsed = Dynamic::parse(descriptor, bytes);
    let verdict = match typed(descriptor) {
        Some(typed) => typed.walk(bytes, Route::ALL[0], &mut |_| {}),
        None if descriptor == EveryType::DESCRIPTOR => {
            Owned::<EveryType>::parse(Bytes::copy_from_slice(bytes)).map(share)
        }
        // The testkit has no typed calls for GPU programs.
        None => parsed.map(drop),
    };
    assert_eq!(verdict, parsed.map(drop), "straight code and the table loop disagree");
    let message = match parsed {
        Ok(message) => message,
        Err(error) => {
            assert!(error.offset() <= bytes.len());
            return assert_printable(&format!("{error} in {}", error.path(descriptor, bytes)));
        }
    };

    assert_printable(&format!("{message:?}{}", Text::new(message).abridged(2, 8)));
    assert_lookups_agree(message);
    let canonical = match canonical(message) {
        // A map entry at the depth limit may lack the value that canonical form must give it.
        Err(WriteError::TooDeep) => return,
        written => written.unwrap(),
    };
    let reread = Dynamic::parse(descriptor, &canonical).unwrap();
    assert_eq!(reread, message);
    assert_eq!(self::canonical(reread).unwrap(), canonical);
    if let Some(typed) = typed(descriptor) {
        for route in Route::ALL {
            assert_same(
                typed.events(bytes, route),
                typed.events(&canonical, Route::ALL[0]),
                "canonical",
            );
        }
    }
});

fn assert_printable(text: &str) {
    assert!(text.chars().all(|c| c == '\n' || !c.is_control()), "{text:?}");
}

/// Counting and indexing must agree with iterating.
fn assert_lookups_agree(message: Dynamic<'_>) {
    message.with_fields(|fields| {
        for (field, value) in fields.iter() {
            assert_eq!(message.get(field.name()), Some(value));
            match value {
                Value::Message(child) => assert_lookups_agree(child),
                Value::List(list) => {
                    assert_eq!(list.len(), list.iter().count());
                    assert_eq!(list.get(list.len() / 2), list.iter().nth(list.len() / 2));
                    assert_eq!(list.get(list.len()), None);
                }
                Value::Map(map) => {
                    assert_eq!(map.len(), map.iter().count());
                    map.iter()
                        .take(4)
                        .for_each(|(key, value)| assert_eq!(map.get(key), Some(value)));
                }
                _ => {}
            }
        }
    });
}

/// A sub-message must mean the same when it is shared, copied or joined from its parts.
fn share(owned: Owned<EveryType<'static>>) {
    let view = owned.view();
    for child in [view.left(), view.right().and_then(|right| right.chosen())].into_iter().flatten()
    {
        for owner in [&owned, &Owned::default()] {
            let shared = owner.share_message(&child);
            assert_eq!(shared.view(), child);
            assert_eq!(EveryType::parse(&shared.to_bytes()).unwrap(), child);
        }
    }
}
