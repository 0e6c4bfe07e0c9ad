//! The same verdict and the same canonical bytes as C++ protobuf, and the same values as prost.

#![no_main]

use xlawire::WriteError;
use xlawire::reflect::Dynamic;
use xlawire_fuzz::{canonical, split_type, typed};
use xlawire_testkit::prost_reflect::DynamicMessage;
use xlawire_testkit::prost_reflect::prost::Message;
use xlawire_testkit::typed::Route;
use xlawire_testkit::{assert_same, oracle};

unsafe extern "C" {
    fn cpp_canonical(
        name: *const u8,
        name_len: usize,
        input: *const u8,
        input_len: usize,
        len: &mut usize,
    ) -> *const u8;
}

fn cpp(name: &str, input: &[u8]) -> Option<Vec<u8>> {
    let mut len = 0;
    // SAFETY: both slices outlive the call, and its result is copied before the next one.
    unsafe {
        let output =
            cpp_canonical(name.as_ptr(), name.len(), input.as_ptr(), input.len(), &mut len);
        (!output.is_null()).then(|| std::slice::from_raw_parts(output, len).to_vec())
    }
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((descriptor, bytes)) = split_type(input) else { return };
    let name = descriptor.name();
    let (message, expected) = match (Dynamic::parse(descriptor, bytes), cpp(name, bytes)) {
        (Ok(message), Some(expected)) => (message, expected),
        (Err(_), None) => return,
        // Here C++ departs from the conformance suite.
        (Err(error), _) if error.kind() == xlawire::ErrorKind::FieldNumberTooHigh => return,
        (ours, theirs) => panic!("{name}: we say {ours:?}, and C++ says {theirs:02x?}"),
    };
    match canonical(message) {
        Err(WriteError::TooDeep) => {
            return assert_eq!(cpp(name, &expected), None, "C++ reads its own output");
        }
        written => assert_eq!(written.unwrap(), expected, "{name}"),
    }

    // However the input is encoded, it reads as C++'s own encoding of it does.
    let plain = Dynamic::parse(descriptor, &expected).unwrap();
    assert_eq!(message, plain);
    assert_eq!(format!("{message:?}"), format!("{plain:?}"));
    assert_eq!(canonical(plain).unwrap(), expected);

    // prost refuses or misreads a known field with another wire type. C++ judges where it is right.
    if let Some(typed) = typed(descriptor)
        && let Ok(theirs) = DynamicMessage::decode(oracle::descriptor(name), bytes)
        && cpp(name, &theirs.encode_to_vec()).is_some_and(|reread| reread == expected)
    {
        assert_same(typed.events(bytes, Route::ALL[0]), oracle::events(&theirs), name);
    }
});
