//! `xlawire set` and `xlawire convert`, which write a file and lose nothing unasked.

use std::io;
use std::path::Path;

use xlawire::container::Layer;
use xlawire::document::{self, Format};

use crate::args::Reading;
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output::Output;
use crate::terminal::note;

const IGNORED_OPTIONS: &str = "JAX ignores an entry's compile_options on a cache hit; \
    those of a pickle or a serialized executable take effect";

pub fn set(
    file: &Path,
    cleared: &[String],
    assignments: &[String],
    drop_unknown: bool,
    output: &Path,
    reading: &Reading,
) -> Outcome {
    let input = Input::read(file, reading)?.lenient(drop_unknown);
    let mut document = input.open()?;
    let (format, is_bare) = (document.format(), document.layers().is_empty());
    if output != file {
        check_name(output, format, is_bare).map_err(|failure| {
            failure.with_hint("set keeps the form that it read; convert changes the format")
        })?;
    }
    let output = Output::new(output, format != Format::Binary && is_bare)?;
    document.message().map_err(input.blame())?;
    if drop_unknown {
        document.drop_unknown().map_err(input.blame())?;
    }
    for path in cleared {
        document.clear(path).map_err(|error| Failure::of(file, error).at(path))?;
    }
    for assignment in assignments {
        document.set(assignment).map_err(|error| Failure::of(file, error).at(assignment))?;
    }
    let is_entry = document.layers().iter().any(|layer| matches!(layer, Layer::CacheEntry { .. }));
    output.write_all(&document.into_file().map_err(input.blame())?)?;
    let edits_options = |path: &String| path.trim_start().starts_with("compile_options");
    if is_entry && cleared.iter().chain(assignments).any(edits_options) {
        note(file, IGNORED_OPTIONS);
    }
    Ok(())
}

pub fn convert(
    file: &Path,
    format: Format,
    drop_unknown: bool,
    path: &Path,
    reading: &Reading,
) -> Outcome {
    let input = Input::read(file, reading)?.lenient(drop_unknown);
    let mut document = input.open()?;
    let output = Output::new(path, format != Format::Binary)?;
    let lost = match document.layers() {
        [] => document.has_comments().then_some("comments"),
        _ => Some("container"),
    };
    if let Some(lost) = lost.filter(|_| output.replaces(file)) {
        let cause =
            format_args!("convert writes the bare message, so the file would lose its {lost}");
        return Err(Failure::io(path, cause).with_hint("write to another file"));
    }
    check_name(path, format, true)?;
    if drop_unknown {
        document.drop_unknown().map_err(input.blame())?;
    }
    document.message().map_err(input.blame())?;
    if format != Format::Binary && !output.is_atomic() {
        // What a stream has taken cannot be taken back, so any error is found first.
        document.write_as(format, io::sink()).map_err(input.blame())?;
    }
    output.write(file, |out| document.write_as(format, out))
}

/// Refuses a name under which the file would be read as something else.
fn check_name(path: &Path, format: Format, is_bare: bool) -> Outcome {
    if let Some(named) = Format::by_name(path).filter(|&named| named != format) {
        return Err(Failure::io(
            path,
            format_args!("it is named like {named}, and would hold {format}"),
        ));
    }
    match document::container_by_name(path).filter(|_| is_bare) {
        Some(kind) => Err(Failure::io(
            path,
            format_args!("it is named like a {kind}, and would hold a bare message"),
        )),
        None => Ok(()),
    }
}
