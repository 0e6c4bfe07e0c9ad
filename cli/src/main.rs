//! The `xlawire` command: arguments, files and printing around `xlawire::document`.

mod args;
mod check;
mod failure;
mod files;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use xlawire::diff::Difference;
use xlawire::document::Format;
use xlawire::reflect::{MessageDescriptor, Value};
use xlawire::summary::Summary;
use xlawire::text::Text;
use xlawire::types;

use args::{Command, Reading};
use failure::{BAD, Failure, GOOD, Status};
use files::{Input, print};

type Outcome<T = ()> = Result<T, Failure>;

fn main() -> ExitCode {
    ExitCode::from(run(Command::parse()).unwrap_or_else(Failure::report) as u8)
}

fn run(command: Command) -> Outcome<Status> {
    match command {
        Command::Check { files, reading } => return check::run(&files, &reading),
        Command::Diff { a, b, reading } => return diff(&a, &b, &reading),
        Command::Show { file, all: false, reading } => show(&file, &reading),
        Command::Show { file, all: true, reading } => get(&file, "", &reading),
        Command::Get { file, path, raw: false, reading } => get(&file, &path, &reading),
        Command::Get { file, path, raw: true, reading } => get_raw(&file, &path, &reading),
        Command::Set { file, assignments, clear, output, reading } => {
            set(&file, &clear, &assignments, &output, &reading)
        }
        Command::Convert { file, to, drop_unknown, output, reading } => {
            convert(&file, to, drop_unknown, &output, &reading)
        }
        Command::Types { name: Some(message) } => list_fields(message),
        Command::Types { name: None } => {
            print(|out| types::all().iter().try_for_each(|each| writeln!(out, "{}", each.name())))
        }
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "xlawire", &mut script);
            print(|out| out.write_all(&script))
        }
    }
    .map(|()| Status::Fine)
}

fn show(file: &Path, reading: &Reading) -> Outcome {
    let input = Input::read(file)?;
    let summary = input.open(reading).and_then(|document| Summary::of(&document));
    let summary = summary.map_err(input.blame())?;
    print(
        |out| {
            if files::has_colour() { write!(out, "{summary:#}") } else { write!(out, "{summary}") }
        },
    )
}

fn get(file: &Path, path: &str, reading: &Reading) -> Outcome {
    let input = Input::read(file)?;
    let document = input.open(reading).map_err(input.blame())?;
    let value = document.get(path).map_err(input.blame())?;
    print(|out| match value {
        Value::Message(message) => write!(out, "{}", Text::new(message).resolving(types::resolve)),
        _ => writeln!(out, "{value:#}"),
    })
}

fn get_raw(file: &Path, path: &str, reading: &Reading) -> Outcome {
    let input = Input::read(file)?;
    let document = input.open(reading).map_err(input.blame())?;
    files::write("-".as_ref(), &document.get_raw(path).map_err(input.blame())?, false)
}

fn set(
    file: &Path,
    cleared: &[String],
    assignments: &[String],
    output: &Path,
    reading: &Reading,
) -> Outcome {
    let input = Input::read(file)?;
    let mut document = input.open(reading).map_err(input.blame())?;
    let format = document.format();
    if output != file && Format::by_name(output).is_some_and(|named| named != format) {
        let advice = format!("set writes {format}, as it read; convert changes the format");
        return Err(Failure::io(output, advice));
    }
    document.message().map_err(input.blame())?;
    for path in cleared {
        document.clear(path).map_err(|error| Failure::of(file, error).at(path))?;
    }
    for assignment in assignments {
        document.set(assignment).map_err(|error| Failure::of(file, error).at(assignment))?;
    }
    let is_text = format != Format::Binary && document.layers().is_empty();
    files::write(output, &document.into_file().map_err(input.blame())?, is_text)
}

fn diff(a: &Path, b: &Path, reading: &Reading) -> Outcome<Status> {
    if files::is_standard(a) && files::is_standard(b) {
        return Err(Failure::wrong_call("only one of the two files can be standard input"));
    }
    let inputs = [Input::read(a)?, Input::read(b)?];
    let [a, b] = inputs.each_ref().map(|input| {
        let document = input.open(reading).map_err(input.blame())?;
        document.message().map_err(input.blame())?;
        Ok(document)
    });
    let (a, b) = (a?, b?);
    let differences = a.diff(&b).map_err(inputs[0].blame())?;
    let [old, new] = [BAD, GOOD].map(files::shown);
    print(|out| {
        differences.iter().try_for_each(|Difference { path, left, right }| {
            writeln!(out, "{path}: {old}{left}{old:#} -> {new}{right}{new:#}")
        })
    })?;
    Ok(if differences.is_empty() { Status::Fine } else { Status::InvalidOrDifferent })
}

fn convert(
    file: &Path,
    format: Format,
    drop_unknown: bool,
    output: &Path,
    reading: &Reading,
) -> Outcome {
    let input = Input::read(file)?;
    let converted = input.open(reading).and_then(|mut document| {
        if drop_unknown {
            document.drop_unknown()?;
        }
        format.encode(document.message()?)
    });
    files::write(output, &converted.map_err(input.blame())?, format != Format::Binary)
}

fn list_fields(message: &MessageDescriptor) -> Outcome {
    print(|out| {
        writeln!(out, "{}", message.name())?;
        message.fields().iter().try_for_each(|field| {
            let oneof = field.oneof().map(|oneof| format!(", in oneof {oneof}"));
            let former = field.former_name().map(|name| format!(", formerly {name}"));
            let notes: String = oneof.into_iter().chain(former).collect();
            writeln!(out, "{:5}  {}: {field}{notes}", field.number(), field.name())
        })
    })
}
