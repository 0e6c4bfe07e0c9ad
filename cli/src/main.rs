//! The `xlawire` command: arguments, files and printing around `xlawire::document`.

mod args;
mod check;
mod failure;
mod input;
mod output;
mod rewrite;
mod show;
mod terminal;

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use xlawire::diff::Difference;
use xlawire::reflect::{MessageDescriptor, Value};
use xlawire::text::Text;
use xlawire::types;

use args::{Command, Reading};
use failure::{Failure, Outcome, Status};
use input::Input;
use output::{Output, print};
use terminal::{BAD, GOOD, is_standard, shown};

fn main() -> ExitCode {
    ExitCode::from(run(Command::parse()).unwrap_or_else(Failure::report) as u8)
}

fn run(command: Command) -> Outcome<Status> {
    match command {
        Command::Check(check) => return check::run(&check),
        Command::Diff { a, b, reading } => return diff(&a, &b, &reading),
        Command::Show { file, all: false, reading } => show::run(&file, &reading),
        Command::Show { file, all: true, reading } => get(&file, "", &reading),
        Command::Get { file, path, raw: false, reading } => get(&file, &path, &reading),
        Command::Get { file, path, raw: true, reading } => get_raw(&file, &path, &reading),
        Command::Set { file, assignments, clear, drop_unknown, output, reading } => {
            rewrite::set(&file, &clear, &assignments, drop_unknown, &output, &reading)
        }
        Command::Convert { file, to, drop_unknown, output, reading } => {
            rewrite::convert(&file, to, drop_unknown, &output, &reading)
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

fn get(file: &Path, path: &str, reading: &Reading) -> Outcome {
    let input = Input::read(file, reading)?.lenient(true);
    let document = input.open()?;
    let value = document.get(path).map_err(input.blame())?;
    print(|out| match value {
        Value::Message(message) => write!(out, "{}", Text::new(message).resolving(types::resolve)),
        _ => writeln!(out, "{value:#}"),
    })
}

fn get_raw(file: &Path, path: &str, reading: &Reading) -> Outcome {
    let input = Input::read(file, reading)?.lenient(true);
    let document = input.open()?;
    let bytes = document.get_raw(path).map_err(input.blame())?;
    Output::new("-".as_ref(), false)?.write_all(&bytes)
}

fn diff(a: &Path, b: &Path, reading: &Reading) -> Outcome<Status> {
    if is_standard(a) && is_standard(b) {
        return Err(Failure::wrong_call("only one of the two files can be standard input"));
    }
    let inputs =
        [Input::read(a, reading)?, Input::read(b, reading)?].map(|input| input.lenient(true));
    let [a, b] = inputs.each_ref().map(|input| {
        let document = input.open()?;
        document.message().map_err(input.blame())?;
        Ok(document)
    });
    let (a, b) = (a?, b?);
    let ([old, new], mut status) = ([BAD, GOOD].map(shown), Status::Fine);
    print(|out| {
        let printed = a.try_for_each_difference(&b, |Difference { path, left, right }| {
            status = Status::InvalidOrDifferent;
            writeln!(out, "{path}: {old}{left}{old:#} -> {new}{right}{new:#}")
        });
        printed.expect("both messages have been validated")
    })?;
    Ok(status)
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
