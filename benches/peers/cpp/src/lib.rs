//! C++ protobuf and upb. The work is done in `native/`; this is the bridge to it.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::slice;

use bench_model::plain::Values;
use bench_model::{Contender, Job, Query, Sink};

/// A contender that is written in C++.
pub struct Native {
    name: &'static str,
    library: &'static Library,
}

impl Native {
    /// C++ protobuf's generated classes.
    pub fn classes() -> Self {
        Self { name: "C++", library: &classes_library }
    }

    /// upb.
    pub fn upb() -> Self {
        Self { name: "upb", library: &upb_library }
    }

    fn job(&self, job: NewJob) -> Option<Job> {
        let mut job = NativeJob { job: job?, library: self.library };
        Some(Box::new(move |input, sink| job.run(input, sink)))
    }
}

impl Contender for Native {
    fn name(&self) -> &'static str {
        self.name
    }

    fn parse(&self, message: &str) -> Option<Job> {
        self.job((self.library.parse)(Text::of(message)))
    }

    fn read(&self, message: &str) -> Option<Job> {
        self.job((self.library.read)(Text::of(message)))
    }

    fn query(&self, query: Query) -> Option<Job> {
        self.job(match query {
            Query::DeviceIds => (self.library.device_ids)(),
            Query::PayloadAndReplicas => (self.library.payload_and_replicas)(),
            Query::Coordinates(device) => (self.library.coordinates)(device),
            Query::ProcessDevices(id) => (self.library.process_devices)(id),
            Query::Opcodes => (self.library.opcodes)(),
        })
    }

    fn build(&self, message: &str, values: Values) -> Option<Job> {
        self.job((self.library.build)(Text::of(message), values.as_ptr().cast()))
    }

    fn edit(&self, assignment: &'static [u8]) -> Option<Job> {
        self.job((self.library.edit)(Text::of(assignment)))
    }

    fn merge(&self, locals: &'static [&'static [u8]]) -> Option<Job> {
        let locals = Vec::from_iter(locals.iter().map(Text::of));
        self.job((self.library.merge)(locals.as_ptr(), locals.len()))
    }

    fn canonical(&self, message: &str) -> Option<Job> {
        self.job((self.library.canonical)(Text::of(message)))
    }
}

// SAFETY: both are constants in `native/`, of the type that `Library` mirrors.
unsafe extern "C" {
    safe static classes_library: Library;
    safe static upb_library: Library;
}

type NewJob = Option<NonNull<c_void>>;

/// `Library` in `native/contender.h`. Only `merge` keeps its `Text`s after it returns.
#[repr(C)]
struct Library {
    parse: extern "C" fn(Text) -> NewJob,
    read: extern "C" fn(Text) -> NewJob,
    device_ids: extern "C" fn() -> NewJob,
    payload_and_replicas: extern "C" fn() -> NewJob,
    coordinates: extern "C" fn(usize) -> NewJob,
    process_devices: extern "C" fn(i32) -> NewJob,
    opcodes: extern "C" fn() -> NewJob,
    build: extern "C" fn(Text, *const c_void) -> NewJob,
    edit: extern "C" fn(Text) -> NewJob,
    canonical: extern "C" fn(Text) -> NewJob,
    merge: extern "C" fn(*const Text, usize) -> NewJob,
    run: extern "C" fn(NonNull<c_void>, Text, NativeSink) -> u64,
    destroy: extern "C" fn(NonNull<c_void>),
}

#[repr(C)]
struct Text {
    data: *const u8,
    size: usize,
}

impl Text {
    fn of(bytes: &(impl AsRef<[u8]> + ?Sized)) -> Self {
        let bytes = bytes.as_ref();
        Self { data: bytes.as_ptr(), size: bytes.len() }
    }
}

#[repr(C)]
struct NativeSink {
    state: *mut c_void,
    put: unsafe extern "C" fn(*mut c_void, *const u8, usize),
}

unsafe extern "C" fn put(sink: *mut c_void, data: *const u8, size: usize) {
    // SAFETY: C++ passes back the sink that `run` lent it, with a buffer that it has just written.
    unsafe { (*sink.cast::<Sink>()).put(slice::from_raw_parts(data, size)) }
}

struct NativeJob {
    job: NonNull<c_void>,
    library: &'static Library,
}

impl NativeJob {
    fn run(&mut self, input: &[u8], sink: &mut Sink) -> u64 {
        let sink = NativeSink { state: std::ptr::from_mut(sink).cast(), put };
        (self.library.run)(self.job, Text::of(input), sink)
    }
}

impl Drop for NativeJob {
    fn drop(&mut self) {
        (self.library.destroy)(self.job);
    }
}
