//! What the benchmark asks of a contender.

mod answer;
mod placement;
pub mod plain;

use std::hint::black_box;

pub use answer::{ONE, Sum, Term, digest, tally};
use bytes::Bytes;
pub use placement::place;

/// The contender that the others, its peers, are compared with.
pub const SUBJECT: &str = "xlawire";

/// The schemas, as a `FileDescriptorSet`.
pub const DESCRIPTOR_SET: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/schemas.binpb"));

/// The work that is timed, with any buffers that it reuses. It is given a file's bytes, hands what
/// it writes to the sink, and returns its answer, or 0 if there is no question. It panics when its
/// library reports an error.
pub type Job = Box<dyn FnMut(&Bytes, &mut Sink) -> u64>;

/// A job that answers a question.
pub fn reading(mut work: impl FnMut(&Bytes) -> u64 + 'static) -> Job {
    Box::new(move |input, _| work(input))
}

/// A job that writes a message.
pub fn writing(mut work: impl FnMut(&Bytes, &mut Sink) + 'static) -> Job {
    Box::new(move |input, sink| {
        work(input, sink);
        0
    })
}

/// Where written bytes go.
pub enum Sink {
    /// Nowhere, though the optimizer cannot tell. For timing.
    Discard,
    /// Into one buffer. For checking.
    Keep(Vec<u8>),
}

impl Sink {
    /// Takes the next piece of the output.
    #[inline]
    pub fn put(&mut self, chunk: &[u8]) {
        black_box(chunk);
        if let Self::Keep(output) = self {
            output.extend_from_slice(chunk);
        }
    }
}

/// What a runtime asks of a message. Anything absent reads as its default.
#[derive(Clone, Copy)]
pub enum Query {
    /// Of compile options: the [`digest`] of every id in the device assignment.
    DeviceIds,
    /// Of an executable: the [`digest`] of its payload's length and its number of replicas.
    PayloadAndReplicas,
    /// Of a TPU topology: the [`digest`] of the coordinates of the device at this index.
    Coordinates(usize),
    /// Of a global topology: the [`digest`] of the global ids of the devices of this process.
    ProcessDevices(i32),
    /// Of an HLO module: the [`tally`] of its opcodes.
    Opcodes,
}

/// A protobuf library, set up as well as it can be.
///
/// `message` is a type's full name. A method gives `None` for work that the library does not do.
pub trait Contender {
    /// Its name in tables and filters.
    fn name(&self) -> &'static str;

    /// Whether unknown fields survive decoding and encoding.
    fn keeps_unknown_fields(&self) -> bool {
        true
    }

    /// Makes a fully validated message, and drops it.
    fn parse(&self, message: &str) -> Option<Job>;

    /// Parses, and calls every accessor to full depth. Answers with the checksum.
    fn read(&self, message: &str) -> Option<Job>;

    /// As `read`, with plain `for` loops. That is the same code where fields are arrays.
    fn read_with_for(&self, message: &str) -> Option<Job> {
        self.read(message)
    }

    /// Parses, and answers one question.
    fn query(&self, query: Query) -> Option<Job>;

    /// Writes `values` in one reused buffer, ignoring the job's input.
    fn build(&self, message: &str, values: plain::Values) -> Option<Job>;

    /// Writes an executable with another device assignment, in any number of pieces.
    /// The encoded `assignment` is parsed beforehand.
    fn edit(&self, assignment: &'static [u8]) -> Option<Job>;

    /// Parses, and writes the message again in one reused buffer.
    fn canonical(&self, message: &str) -> Option<Job>;

    /// Parses local topologies that set no partition, and writes the global one in any number of
    /// pieces, ignoring the job's input.
    fn merge(&self, locals: &'static [&'static [u8]]) -> Option<Job>;
}
