//! Each SIMD backend of this CPU against a loop over single bytes.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [count, bytes @ ..] = input {
        xlawire_codec::__private::simd::assert_backends_agree(bytes, usize::from(*count));
    }
});
