//! Colours, and text that is safe to show.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};

pub const BAD: Style = AnsiColor::Red.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const NOTE: Style = AnsiColor::Yellow.on_default();

/// Says something about a file on standard error. If that is closed, the work goes on.
pub fn note(file: &Path, text: impl Display) {
    let _ = writeln!(anstream::stderr(), "{NOTE}note{NOTE:#}: {}: {text}", name(file));
}

/// The style, if standard output takes colour.
pub fn shown(style: Style) -> Style {
    if AutoStream::choice(&io::stdout()) == ColorChoice::Never { Style::new() } else { style }
}

/// Whether the path stands for standard input or output.
pub fn is_standard(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// An input file's name, safe for a terminal.
pub fn name(file: &Path) -> String {
    if is_standard(file) { "standard input".into() } else { printable(&file.to_string_lossy()) }
}

pub fn printable(text: &str) -> String {
    let escape = |c: char| if c.is_control() { c.escape_debug().to_string() } else { c.into() };
    text.chars().map(escape).collect()
}
