//! Reading and writing files and the standard streams.

use std::fs;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Read, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use atomic_write_file::AtomicWriteFile;
use xlawire::container;
use xlawire::document::{Document, DocumentError, Options};

use crate::args::Reading;
use crate::failure::Failure;

pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// A file in memory.
pub struct Input<'p> {
    path: &'p Path,
    bytes: Vec<u8>,
}

impl<'p> Input<'p> {
    pub fn read(path: &'p Path) -> Result<Self, Failure> {
        let bytes = if is_standard(path) { read_stdin() } else { fs::read(path) };
        Ok(Self { path, bytes: bytes.map_err(|error| Failure::io(path, error))? })
    }

    pub fn open(&self, reading: &Reading) -> Result<Document<'_>, DocumentError> {
        let container = container::Options {
            message_type: reading.message_type,
            max_decompressed: reading.max_decompressed.as_u64(),
        };
        let (name, format, payload) = (Some(self.path), reading.from, reading.payload);
        Document::open(&self.bytes, &Options { name, format, payload, container })
    }

    /// Turns an error into a failure that names this file.
    pub fn blame(&self) -> impl Fn(DocumentError) -> Failure {
        |error| Failure::of(self.path, error)
    }
}

fn read_stdin() -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).map(|_| bytes)
}

pub fn has_colour() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// The style, if standard output takes colour.
pub fn shown(style: anstyle::Style) -> anstyle::Style {
    if has_colour() { style } else { anstyle::Style::new() }
}

/// Writes to standard output. A reader that has seen enough and gone is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::wrong_call(format_args!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Replaces a file all at once or not at all, or writes to standard output.
pub fn write(path: &Path, bytes: &[u8], is_text: bool) -> Result<(), Failure> {
    if !is_standard(path) {
        return replace(path, bytes).map_err(|error| Failure::io(path, error));
    }
    if !is_text && io::stdout().is_terminal() {
        return Err(Failure::wrong_call("raw bytes are not for a terminal; redirect them"));
    }
    print(|out| out.write_all(bytes))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would put a file in the place of a device, a pipe or a link.
    let target = match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => return fs::write(path, bytes),
        Ok(_) => &fs::canonicalize(path)?,
        Err(_) => path,
    };
    let mut file = AtomicWriteFile::open(target)?;
    file.write_all(bytes)?;
    file.commit()
}
