//! `xlawire check`: a line for each file, or for each of its problems.

use std::path::{Path, PathBuf};

use anstyle::Style;
use indicatif::ProgressBar;
use walkdir::WalkDir;

use crate::args::Reading;
use crate::failure::{BAD, Failure, GOOD, Status, name};
use crate::files::{Input, print, shown};

/// The fewest files that get a progress bar.
const MANY: usize = 20;

struct Job {
    path: PathBuf,
    /// Whether it was found in a folder, where files of other kinds are to be expected.
    was_found: bool,
}

enum Verdict {
    Valid { type_name: String },
    Skipped,
    Invalid(Vec<String>),
}

pub fn run(paths: &[PathBuf], reading: &Reading) -> Result<Status, Failure> {
    let jobs: Vec<_> = paths.iter().flat_map(|path| jobs(path)).collect();
    let progress = match jobs.len() {
        ..MANY => ProgressBar::hidden(),
        many => ProgressBar::new(many as u64),
    };
    let (mut status, [mut valid, mut invalid, mut skipped]) = (Status::Fine, [0; 3]);
    let is_batch = jobs.len() != 1;
    for job in progress.wrap_iter(jobs.into_iter()) {
        let (verdict, path) = match job.and_then(|job| Ok((judge(&job, reading)?, job.path))) {
            Ok(judged) => judged,
            Err(failure) => {
                status = status.max(progress.suspend(|| failure.report()));
                continue;
            }
        };
        let (tally, word, style, details) = match verdict {
            Verdict::Valid { type_name } => (&mut valid, "ok", GOOD, vec![type_name]),
            Verdict::Invalid(problems) => (&mut invalid, "invalid", BAD, problems),
            Verdict::Skipped => {
                (&mut skipped, "skipped", Style::new().dimmed(), vec!["no known type".into()])
            }
        };
        *tally += 1;
        let (style, name) = (shown(style), name(&path));
        let line = |detail| format!("{style}{word:7}{style:#}  {name}: {detail}\n");
        let lines: String = details.into_iter().map(line).collect();
        progress.suspend(|| print(|out| out.write_all(lines.as_bytes())))?;
    }
    progress.finish_and_clear();
    if is_batch {
        print(|out| writeln!(out, "{valid} ok, {invalid} invalid, {skipped} skipped"))?;
    }
    Ok(status.max(if invalid > 0 { Status::InvalidOrDifferent } else { Status::Fine }))
}

fn jobs(path: &Path) -> Vec<Result<Job, Failure>> {
    if !path.is_dir() {
        return vec![Ok(Job { path: path.into(), was_found: false })];
    }
    let entries = WalkDir::new(path).sort_by_file_name().into_iter();
    let jobs = entries.map(|entry| match entry {
        Ok(entry) => Ok(Job { path: entry.into_path(), was_found: true }),
        Err(error) => Err(Failure::io(path, error)),
    });
    jobs.filter(|job| job.as_ref().map_or(true, |job| job.path.is_file())).collect()
}

fn judge(job: &Job, reading: &Reading) -> Result<Verdict, Failure> {
    let input = Input::read(&job.path)?;
    let checked = input.open(reading).and_then(|document| {
        Ok((document.check()?, document.type_name().escape_debug().to_string()))
    });
    match checked {
        Ok((problems, type_name)) if problems.is_empty() => Ok(Verdict::Valid { type_name }),
        Ok((problems, _)) => Ok(Verdict::Invalid(problems.iter().map(|p| p.to_string()).collect())),
        Err(error) if job.was_found && error.is_foreign(&job.path) => Ok(Verdict::Skipped),
        Err(error) => {
            let problem = error.to_string();
            match Failure::of(&job.path, error) {
                Failure { status: Status::InvalidOrDifferent, hint: None, .. } => {
                    Ok(Verdict::Invalid(vec![problem]))
                }
                failure => Err(failure),
            }
        }
    }
}
