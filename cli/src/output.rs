//! Writes to standard output and to files, and never leaves half of a file.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use atomic_write_file::AtomicWriteFile;
use signal_hook::consts::{SIGINT, SIGTERM};
use xlawire::document::DocumentError;

use crate::failure::{Failure, Outcome};
use crate::terminal::is_standard;

const BUFFER: usize = 64 << 10;

/// As many links as Linux follows.
const MAX_LINKS: usize = 40;

/// Writes to standard output. A reader that has seen enough and gone is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    let mut out = BufWriter::with_capacity(BUFFER, io::stdout().lock());
    printed(write(&mut out).and_then(|()| out.flush()))
}

fn printed(outcome: io::Result<()>) -> Outcome {
    match outcome {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Failure::wrong_call(format_args!("standard output: {error}")))
        }
        _ => Ok(()),
    }
}

/// Where `-o` leads.
pub struct Output<'p> {
    path: &'p Path,
    target: Target,
}

enum Target {
    Standard,
    /// A device, a pipe or an open descriptor, in whose place a rename would put a file.
    Stream,
    /// A file, which may not exist yet, behind any links.
    File(PathBuf),
}

impl<'p> Output<'p> {
    pub fn new(path: &'p Path, is_text: bool) -> Outcome<Self> {
        let target = Target::of(path).map_err(|error| Failure::io(path, error))?;
        if matches!(target, Target::Standard) && !is_text && io::stdout().is_terminal() {
            return Err(Failure::wrong_call("raw bytes are not for a terminal; redirect them"));
        }
        Ok(Self { path, target })
    }

    /// Whether a failure halfway leaves nothing behind.
    pub const fn is_atomic(&self) -> bool {
        matches!(self.target, Target::File(_))
    }

    /// Whether writing takes the place of the file `input`.
    pub fn replaces(&self, input: &Path) -> bool {
        let Target::File(target) = &self.target else { return false };
        match is_standard(input) {
            true => same_file::Handle::stdin().is_ok_and(|stdin| {
                same_file::Handle::from_path(target).is_ok_and(|own| own == stdin)
            }),
            // Opening a pipe again would wait for another writer.
            false => input.is_file() && same_file::is_same_file(input, target).unwrap_or(false),
        }
    }

    pub fn write_all(&self, bytes: &[u8]) -> Outcome {
        self.write(self.path, |out| Ok(out.write_all(bytes)?))
    }

    /// Writes what `produce` makes of the file `input`.
    pub fn write(
        &self,
        input: &Path,
        produce: impl FnOnce(&mut Buffered<'_>) -> Result<(), DocumentError>,
    ) -> Outcome {
        let fill = |out: &mut dyn Write| {
            let mut out = BufWriter::with_capacity(BUFFER, out);
            produce(&mut out)?;
            Ok(out.flush()?)
        };
        let outcome = match &self.target {
            Target::Standard => fill(&mut io::stdout().lock()),
            Target::Stream => {
                let stream = File::options().append(true).open(self.path);
                stream.map_err(DocumentError::Io).and_then(|mut stream| fill(&mut stream))
            }
            Target::File(path) => replace(path, fill),
        };
        match (outcome, &self.target) {
            (Ok(()), _) => Ok(()),
            (Err(DocumentError::Io(error)), Target::Standard) => printed(Err(error)),
            (Err(DocumentError::Io(error)), _) => Err(Failure::io(self.path, error)),
            (Err(error), _) => Err(Failure::of(input, error)),
        }
    }
}

pub type Buffered<'w> = BufWriter<&'w mut dyn Write>;

impl Target {
    fn of(path: &Path) -> io::Result<Self> {
        if is_standard(path) {
            return Ok(Self::Standard);
        }
        let mut path = std::path::absolute(path)?;
        for _ in 0..MAX_LINKS {
            let folder = path.parent().unwrap_or(&path).canonicalize()?;
            // `/dev/stdout` is a link into one of these, and from there on to a file that is open.
            if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev"))
            {
                return Ok(if path.ends_with("1") { Self::Standard } else { Self::Stream });
            }
            match fs::symlink_metadata(&path) {
                Ok(link) if link.is_symlink() => path = folder.join(fs::read_link(&path)?),
                Ok(other) if !other.is_file() => return Ok(Self::Stream),
                // A rename asks only for the folder's permission.
                Ok(file) if file.permissions().readonly() => {
                    return Err(io::Error::other("the file is read-only"));
                }
                Ok(_) => return File::options().write(true).open(&path).map(|_| Self::File(path)),
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Self::File(path)),
                Err(error) => return Err(error),
            }
        }
        Err(io::Error::other("too many levels of symbolic links"))
    }
}

/// Replaces a file all at once or not at all. A signal ends the process only once the temporary
/// file is gone.
fn replace(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> Result<(), DocumentError>,
) -> Result<(), DocumentError> {
    let signal = Arc::new(AtomicUsize::new(0));
    for number in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
    }
    let mut file = Interruptible { file: AtomicWriteFile::open(path)?, signal: &signal };
    let outcome = match fill(&mut file) {
        Ok(()) => file.file.commit().map_err(DocumentError::Io),
        Err(error) => file.file.discard().map_err(DocumentError::Io).and(Err(error)),
    };
    if let number @ 1.. = signal.load(Ordering::Relaxed) {
        signal_hook::low_level::emulate_default_handler(number as i32)?;
    }
    outcome
}

/// A file that takes no more once a signal has come.
struct Interruptible<'s> {
    file: AtomicWriteFile,
    signal: &'s AtomicUsize,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.signal.load(Ordering::Relaxed) {
            0 => self.file.write(&bytes[..bytes.len().min(64 * BUFFER)]),
            _ => Err(io::Error::other("interrupted")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
