//! The bridge to `convert.cc`.

use std::ffi::c_void;
use std::hint::black_box;
use std::ptr::NonNull;
use std::slice;

use crate::Job;

#[repr(C)]
struct Text {
    data: *const u8,
    size: usize,
}

impl Text {
    fn of(bytes: &[u8]) -> Self {
        Self { data: bytes.as_ptr(), size: bytes.len() }
    }
}

unsafe extern "C" {
    fn find_prototype(name: Text) -> Option<NonNull<c_void>>;
    fn convert(prototype: NonNull<c_void>, direction: usize, input: Text) -> Text;
}

pub fn job(message: &str, direction: usize) -> Option<Job> {
    // This is what makes the linker keep the generated classes.
    black_box(peer_cpp::Native::classes());
    // SAFETY: the name outlives the call.
    let prototype = unsafe { find_prototype(Text::of(message.as_bytes())) }?;
    Some(Box::new(move |input, take| {
        // SAFETY: the prototype is static, the input outlives the call, and there is one thread.
        let output = unsafe { convert(prototype, direction, Text::of(input)) };
        assert!(!output.data.is_null(), "C++ protobuf refuses the input");
        // SAFETY: the output lasts until the next conversion, and `take` starts none.
        take(unsafe { slice::from_raw_parts(output.data, output.size) });
    }))
}
