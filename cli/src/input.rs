//! Reads files and standard input.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use xlawire::container;
use xlawire::document::{Document, DocumentError, Options};

use crate::args::Reading;
use crate::failure::{Failure, Outcome};
use crate::terminal::{is_standard, note};

/// How many of the names that were passed over are listed.
const MAX_NAMES: usize = 10;

/// A file in memory.
pub struct Input<'p> {
    path: &'p Path,
    options: Options<'p>,
    bytes: Vec<u8>,
}

impl<'p> Input<'p> {
    pub fn read(path: &'p Path, reading: &Reading) -> Outcome<Self> {
        let bytes = if is_standard(path) { read_to_end(io::stdin()) } else { fs::read(path) };
        let bytes = bytes.map_err(|error| Failure::io(path, error))?;
        Ok(Self { path, options: options(path, reading), bytes })
    }

    /// As [`Self::read`], unless the file's name and its start show that it is none of XLA's.
    pub fn read_if_known(path: &'p Path, reading: &Reading) -> Outcome<Option<Self>> {
        let head =
            File::open(path).and_then(|file| read_to_end(file.take(Options::HEAD_LEN as u64)));
        let head = head.map_err(|error| Failure::io(path, error))?;
        options(path, reading).recognizes(&head).then(|| Self::read(path, reading)).transpose()
    }

    /// Says whether to pass over the names in text or JSON that are not known.
    pub const fn lenient(mut self, is_lenient: bool) -> Self {
        self.options.lenient = is_lenient;
        self
    }

    pub fn open(&self) -> Outcome<Document<'_>> {
        self.try_open().map_err(self.blame())
    }

    pub fn try_open(&self) -> Result<Document<'_>, DocumentError> {
        let document = Document::open(&self.bytes, &self.options)?;
        let names = document.passed_over();
        for name in names.iter().take(MAX_NAMES) {
            note(self.path, format_args!("passed over: {name}"));
        }
        if let more @ 1.. = names.len().saturating_sub(MAX_NAMES) {
            note(self.path, format_args!("passed over {more} more"));
        }
        Ok(document)
    }

    /// Turns an error into a failure that names this file.
    pub fn blame(&self) -> impl Fn(DocumentError) -> Failure {
        |error| Failure::of(self.path, error)
    }
}

fn options<'p>(path: &'p Path, reading: &Reading) -> Options<'p> {
    let container = container::Options::default()
        .with_message_type(reading.message_type)
        .with_max_decompressed(reading.max_decompressed.as_u64());
    let options = Options::default().with_name(path).with_container(container);
    options.with_format(reading.from).with_payload(reading.payload)
}

fn read_to_end(mut source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).map(|_| bytes)
}
