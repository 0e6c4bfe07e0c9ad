//! What the fuzz targets share.

mod every_type;

use std::sync::LazyLock;

pub use every_type::EveryType;
use xlawire::reflect::{Dynamic, MessageDescriptor};
use xlawire::{WriteError, Writer};
use xlawire_testkit::typed::{self, MessageType};

/// Every message of XLA's, and one with the protobuf types that none of them has.
pub static TYPES: LazyLock<Vec<&'static MessageDescriptor>> = LazyLock::new(|| {
    let mut types = vec![EveryType::DESCRIPTOR];
    types.extend(xlawire::types::all());
    types
});

/// The type that an input's first two bytes choose, and the rest of the input.
pub fn split_type(input: &[u8]) -> Option<(&'static MessageDescriptor, &[u8])> {
    let (choice, rest) = input.split_first_chunk()?;
    let index = usize::from(u16::from_le_bytes(*choice));
    Some((TYPES.get(index).unwrap_or(&TYPES[0]), rest))
}

/// An input that [`split_type`] takes apart again.
pub fn join_type(type_name: &str, rest: &[u8]) -> Option<Vec<u8>> {
    let index = TYPES.iter().position(|message| message.name() == type_name)?;
    Some([&(index as u16).to_le_bytes(), rest].concat())
}

/// The typed accessors and setters of one of XLA's messages.
pub fn typed(descriptor: &MessageDescriptor) -> Option<&'static MessageType> {
    typed::all().iter().find(|message| message.descriptor() == descriptor)
}

/// The canonical form of a message.
pub fn canonical(message: Dynamic<'_>) -> Result<Vec<u8>, WriteError> {
    Ok(Writer::new().canonical_dynamic(message)?.to_vec())
}

/// The resolver of [`TYPES`].
pub fn resolve(name: &str) -> Option<&'static MessageDescriptor> {
    TYPES.iter().copied().find(|message| message.name() == name)
}

/// Panics unless all that is displayed is safe for a terminal.
pub fn assert_printable(shown: &impl std::fmt::Display) {
    let text = shown.to_string();
    assert!(text.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')), "{text:?}");
}

/// The target for a textual format, given its parser and its printer: any input gives a printable
/// error, or canonical bytes that print and read back the same.
#[macro_export]
macro_rules! fuzz_format {
    ($parser:ty, $printer:ty) => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| {
            use xlawire::reflect::Dynamic;
            use $crate::{assert_printable, canonical, resolve, split_type};

            let Some((descriptor, text)) = split_type(input) else { return };
            let text = String::from_utf8_lossy(text);
            let parser = <$parser>::new(descriptor).resolving(resolve);
            let lenient = parser.ignore_unknown().parse(&text);
            match parser.parse(&text) {
                Ok(bytes) => assert_eq!(Ok(bytes), lenient),
                Err(error) => assert_printable(&error),
            }
            let Ok(bytes) = lenient else { return };
            let message = Dynamic::parse(descriptor, &bytes).unwrap();
            assert_eq!(canonical(message).unwrap(), bytes);

            let export = |message| {
                <$printer>::new(message).resolving(resolve).without_unknown().export().unwrap()
            };
            let printed = export(message);
            assert_printable(&printed);
            let again = parser.parse(&printed).unwrap();
            assert_eq!(export(Dynamic::parse(descriptor, &again).unwrap()), printed);
        });
    };
}
