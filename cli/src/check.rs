//! `xlawire check`: a line for each file, or for each of its problems.

use std::fmt::{Display, Write};
use std::path::{Path, PathBuf};

use anstyle::Style;
use indicatif::ProgressBar;
use walkdir::WalkDir;
use xlawire::document::{DocumentError, Unchecked};

use crate::args::Check;
use crate::failure::{Failure, Outcome, Status};
use crate::input::Input;
use crate::output::print;
use crate::show::count;
use crate::terminal::{BAD, GOOD, NOTE, name, shown};

/// The fewest files that get a progress bar.
const MANY: usize = 20;

/// How many bytes of lines are printed together.
const BATCH: usize = 32 << 10;

struct Job {
    path: PathBuf,
    /// Whether it was found in a folder, where files of other kinds are to be expected.
    was_found: bool,
}

#[derive(Clone, Copy)]
enum Verdict {
    Valid,
    Invalid,
    Skipped,
    /// Of one line, and never of a file.
    Warning,
}

pub fn run(check: &Check) -> Outcome<Status> {
    let jobs: Vec<_> = check.files.iter().flat_map(|path| jobs(path)).collect();
    let progress = match jobs.len() {
        ..MANY => ProgressBar::hidden(),
        many => ProgressBar::new(many as u64),
    };
    let styles = [GOOD, BAD, Style::new().dimmed(), NOTE].map(shown);
    let mut report =
        Report { progress: &progress, styles, pending: String::new(), outcome: Ok(()) };
    let (mut status, mut tally, is_batch) = (Status::Fine, [0; 3], jobs.len() != 1);
    for job in progress.wrap_iter(jobs.into_iter()) {
        match job.and_then(|job| judge(&job, check, &mut report)) {
            Ok(verdict) => tally[verdict as usize] += 1,
            Err(failure) => status = status.max(progress.suspend(|| failure.report())),
        }
        report.flush();
        std::mem::replace(&mut report.outcome, Ok(()))?;
    }
    progress.finish_and_clear();
    let [valid, invalid, skipped] = tally;
    if is_batch {
        print(|out| writeln!(out, "{valid} ok, {invalid} invalid, {skipped} skipped"))?;
    }
    Ok(status.max(if invalid > 0 { Status::InvalidOrDifferent } else { Status::Fine }))
}

fn jobs(path: &Path) -> Vec<Outcome<Job>> {
    if !path.is_dir() {
        return vec![Ok(Job { path: path.into(), was_found: false })];
    }
    let entries = WalkDir::new(path).min_depth(1).sort_by_file_name().into_iter();
    let jobs = entries.filter_map(|entry| match entry {
        Ok(entry) if entry.file_type().is_dir() => None,
        Ok(entry) => Some(Ok(Job { path: entry.into_path(), was_found: true })),
        Err(error) => Some(Err(Failure::io(path, error))),
    });
    jobs.collect()
}

fn judge(job: &Job, check: &Check, report: &mut Report<'_>) -> Outcome<Verdict> {
    let (name, reading) = (name(&job.path), &check.reading);
    let mut say = |verdict, detail: &dyn Display| report.line(verdict, &name, detail);
    let input = match job.was_found {
        false => Input::read(&job.path, reading)?,
        true if let Some(kind) = other_than_a_file(&job.path) => {
            return Ok(say(Verdict::Skipped, &kind));
        }
        true if let Some(input) = Input::read_if_known(&job.path, reading)? => input,
        true => return Ok(say(Verdict::Skipped, &"no known type")),
    };
    let input = input.lenient(check.drop_unknown);
    let checked = input.try_open().and_then(|document| {
        let mut verdict = None;
        let unchecked =
            document.for_each_problem(|problem| verdict = Some(say(Verdict::Invalid, &problem)))?;
        for warning in document.warnings()? {
            match check.strict {
                true => verdict = Some(say(Verdict::Invalid, &warning)),
                false => _ = say(Verdict::Warning, &warning),
            }
        }
        Ok(verdict
            .unwrap_or_else(|| say(Verdict::Valid, &describe(document.type_name(), unchecked))))
    });
    checked.or_else(|error| match error {
        DocumentError::UndeclaredType(_) if job.was_found => Ok(say(Verdict::Skipped, &error)),
        DocumentError::Foreign(_) if job.was_found => Ok(say(Verdict::Invalid, &error)),
        DocumentError::Syntax(ref syntax) if syntax.unknown_name().is_some() => {
            Ok(say(Verdict::Invalid, &format_args!("{error} (--drop-unknown passes over it)")))
        }
        _ if Failure::is_invalid_file(&error) => Ok(say(Verdict::Invalid, &error)),
        _ => Err(Failure::of(&job.path, error)),
    })
}

fn describe(type_name: &str, unchecked: Unchecked) -> String {
    let fields = match unchecked.unknown_fields {
        0 => String::new(),
        fields => format!(", with {}", count(fields, "unknown field")),
    };
    let payload = if unchecked.payload { "; its payload was not looked into" } else { "" };
    format!("{type_name}{fields}{payload}")
}

/// A link to a file counts as that file. One to a folder could lead in a circle.
fn other_than_a_file(path: &Path) -> Option<&'static str> {
    match path.metadata() {
        Ok(target) if target.is_file() => None,
        Ok(target) if target.is_dir() => Some("a link to a folder"),
        Ok(_) => Some("not a regular file"),
        Err(_) => path.is_symlink().then_some("a broken link"),
    }
}

/// Prints lines in batches, since a file may have millions of problems.
struct Report<'p> {
    progress: &'p ProgressBar,
    /// For each verdict.
    styles: [Style; 4],
    pending: String,
    outcome: Outcome,
}

impl Report<'_> {
    fn line(&mut self, verdict: Verdict, name: &str, detail: &dyn Display) -> Verdict {
        let (word, style) = (
            ["ok", "invalid", "skipped", "warning"][verdict as usize],
            self.styles[verdict as usize],
        );
        writeln!(self.pending, "{style}{word:7}{style:#}  {name}: {detail}")
            .expect("a string takes any text");
        if self.pending.len() >= BATCH {
            self.flush();
        }
        verdict
    }

    fn flush(&mut self) {
        if self.outcome.is_ok() {
            self.outcome =
                self.progress.suspend(|| print(|out| out.write_all(self.pending.as_bytes())));
        }
        self.pending.clear();
    }
}
