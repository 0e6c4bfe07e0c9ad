//! What went wrong, what to do about it, and the exit status.

use std::fmt::Display;
use std::io::Write;
use std::path::Path;

use anstyle::{AnsiColor, Style};
use xlawire::container::ContainerError;
use xlawire::document::DocumentError;
use xlawire::path;

use crate::files::is_standard;

pub const BAD: Style = AnsiColor::Red.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();

/// The exit status. The greatest wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Fine = 0,
    InvalidOrDifferent = 1,
    WrongCall = 2,
}

pub struct Failure {
    pub status: Status,
    pub message: String,
    pub hint: Option<String>,
}

impl Failure {
    pub fn wrong_call(message: impl Display) -> Self {
        Self { status: Status::WrongCall, message: message.to_string(), hint: None }
    }

    /// A file cannot be read or written.
    pub fn io(file: &Path, error: impl Display) -> Self {
        Self::wrong_call(format_args!("{}: {error}", name(file)))
    }

    pub fn of(file: &Path, error: DocumentError) -> Self {
        use {ContainerError as Container, DocumentError as Document};

        let status = match error {
            Document::Untyped { .. }
            | Document::Container(Container::WrongType { .. })
            | Document::NoPayload
            | Document::BadPath(_)
            | Document::Path(path::Error::Value(_))
            | Document::NotBytes => Status::WrongCall,
            _ => Status::InvalidOrDifferent,
        };
        let hint = match &error {
            Document::Untyped { likely } if likely.is_empty() => {
                Some("name it with --type; `xlawire types` lists them".into())
            }
            Document::Untyped { likely } => {
                Some(format!("name it with --type; likely: {}", likely.join(", ")))
            }
            Document::Container(Container::TooLarge { .. }) => {
                Some("--max-decompressed raises the limit".into())
            }
            Document::BadPath(error)
                if error.reason().starts_with("serialized_executable is not") =>
            {
                Some("--payload cpu goes on into the payload of a CPU executable".into())
            }
            Document::Path(path::Error::Value(error)) if error.reason().contains("in quotes") => {
                Some(r#"keep the shell from removing the quotes: 'PATH="text"'"#.into())
            }
            Document::Unknown(_) => Some("--drop-unknown leaves them out".into()),
            _ => None,
        };
        Self { status, message: format!("{}: {error}", name(file)), hint }
    }

    /// Names the one of several arguments that is at fault.
    pub fn at(self, argument: &str) -> Self {
        Self { message: format!("{} (in {})", self.message, printable(argument)), ..self }
    }

    pub fn report(self) -> Status {
        let hint = self.hint.map(|hint| format!("hint: {hint}\n")).unwrap_or_default();
        // If even this cannot be written, the status is all that is left.
        let _ = write!(anstream::stderr(), "{BAD}error{BAD:#}: {}\n{hint}", self.message);
        self.status
    }
}

/// A file's name, safe for a terminal.
pub fn name(file: &Path) -> String {
    if is_standard(file) { "standard input".into() } else { printable(&file.to_string_lossy()) }
}

fn printable(text: &str) -> String {
    let escape = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    text.chars().map(escape).collect()
}
