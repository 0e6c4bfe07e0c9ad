//! Any input as text format: a printable error, or canonical bytes that print and read back the same.

#![no_main]

use xlawire::reflect::Dynamic;
use xlawire::text::{Parser, Text};
use xlawire_fuzz::{assert_printable, canonical, resolve, split_type};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((descriptor, text)) = split_type(input) else { return };
    let (text, parser) =
        (String::from_utf8_lossy(text), Parser::new(descriptor).resolving(resolve));
    let lenient = parser.ignore_unknown().parse(&text);
    match parser.parse(&text) {
        Ok(bytes) => assert_eq!(Ok(bytes), lenient),
        Err(error) => assert_printable(&error),
    }
    let Ok(bytes) = lenient else { return };
    let message = Dynamic::parse(descriptor, &bytes).unwrap();
    assert_eq!(canonical(message).unwrap(), bytes);

    let export =
        |message| Text::new(message).resolving(resolve).without_unknown().export().unwrap();
    let printed = export(message);
    assert_printable(&printed);
    let again = parser.parse(&printed).unwrap();
    assert_eq!(export(Dynamic::parse(descriptor, &again).unwrap()), printed);
});
