//! Times conversions between wire bytes and text format or JSON, and prints a Markdown table.

#[cfg(feature = "cpp")]
mod cpp;

use std::hint::black_box;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use bench_harness::report::{Markdown, size, time, times};
use bench_harness::{SUBJECT, memory, selected, timing};
use clap::Parser;
use xlawire::reflect::Dynamic;
use xlawire::{json, text, types};
use xlawire_testkit::corpus;

/// Each even one prints, and the one after it reads that back.
const DIRECTIONS: [&str; 4] = ["to text", "from text", "to JSON", "from JSON"];

/// The peers, and how many times as fast as each xlawire aims to be.
const TARGETS: [(&str, f64); 2] = [("buffa", 1.0), ("C++", 2.0)];

const FILES: [(&str, &str); 4] = [
    ("compile_options_sharded", "xla.CompileOptionsProto"),
    ("global_topology_gpu_2048x8", "xla.GlobalTopologyProto"),
    ("hlo_transformer12_before", "xla.HloModuleProto"),
    ("hlo_transformer12_after", "xla.HloModuleProto"),
];

/// Converts an input, and lends the output to a callback. It panics on an error.
type Job = Box<dyn Fn(&[u8], &mut dyn FnMut(&[u8]))>;

/// Times xlawire and its peers from wire bytes to text format and JSON, and back to wire bytes.
///
/// Every result is first checked to mean the same message.
#[derive(Parser)]
struct Options {
    /// Only the files with one of these in their name.
    #[arg(short, long, value_delimiter = ',')]
    file: Vec<String>,
    /// The time to spend on each case, in milliseconds.
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u64).range(1..))]
    millis: u64,
    /// Only check that the contenders agree.
    #[arg(long)]
    check: bool,
}

fn xlawire(message: &str, direction: usize) -> Option<Job> {
    let descriptor = types::resolve(message)?;
    Some(Box::new(move |input, take| {
        let message = || Dynamic::parse(descriptor, input).unwrap();
        let source = || str::from_utf8(input).unwrap();
        take(&match direction {
            0 => text::Text::new(message()).export().unwrap().into_bytes(),
            1 => text::Parser::new(descriptor).parse(source()).unwrap(),
            2 => json::Json::new(message()).export().unwrap().into_bytes(),
            _ => json::Parser::new(descriptor).parse(source()).unwrap(),
        });
    }))
}

fn job(contender: &str, message: &str, direction: usize) -> Option<Job> {
    match contender {
        SUBJECT => xlawire(message, direction),
        "buffa" => {
            let convert = bench_text::conversions(message)?[direction];
            Some(Box::new(move |input, take| take(&convert(input))))
        }
        #[cfg(feature = "cpp")]
        "C++" => cpp::job(message, direction),
        _ => None,
    }
}

fn output(job: &Job, input: &[u8]) -> Vec<u8> {
    let mut kept = Vec::new();
    job(input, &mut |output| kept = output.to_vec());
    kept
}

/// The input of a conversion, once every contender is seen to keep its meaning. Peers read what
/// xlawire has printed, and it reads what they have.
fn checked_input(bytes: &[u8], message: &str, direction: usize) -> Result<Vec<u8>> {
    let descriptor = types::find(message)?;
    let ours = |direction, input: &[u8]| xlawire(message, direction).map(|job| output(&job, input));
    let prints = direction.is_multiple_of(2);
    let input = if prints { Some(bytes.to_vec()) } else { ours(direction - 1, bytes) };
    let input = input.context("the type is declared")?;
    for contender in [SUBJECT].into_iter().chain(TARGETS.map(|(peer, _)| peer)) {
        let Some(job) = job(contender, message, direction) else { continue };
        let output = output(&job, &input);
        let result = if prints { ours(direction + 1, &output) } else { Some(output) };
        let result = result.context("the type is declared")?;
        ensure!(
            Dynamic::parse(descriptor, &result)? == Dynamic::parse(descriptor, bytes)?,
            "{contender} gives another message"
        );
    }
    Ok(input)
}

fn main() -> Result<()> {
    let options = Options::parse();
    memory::keep_freed_pages();
    let mut table =
        Markdown::new(&["conversion", "input", SUBJECT, "buffa", "C++", "vs buffa", "vs C++"]);
    let mut cases = 0;
    for (file, message) in FILES.into_iter().filter(|(file, _)| selected(&options.file, file)) {
        let bytes = corpus::read(&format!("{file}.binpb"));
        for (direction, name) in DIRECTIONS.into_iter().enumerate() {
            let case = format!("{file} {name}");
            let input = checked_input(&bytes, message, direction).context(case.clone())?;
            cases += 1;
            if options.check {
                continue;
            }
            let nanos = |contender| {
                let job = job(contender, message, direction)?;
                Some(timing::median(Duration::from_millis(options.millis), || {
                    job(black_box(&input), &mut |output| _ = black_box(output));
                    0
                }))
            };
            let ours = nanos(SUBJECT).context("the type is declared")??;
            let (mut cells, mut ratios) = (vec![case, size(input.len()), time(ours)], Vec::new());
            for (peer, target) in TARGETS {
                let theirs = nanos(peer).transpose()?;
                let mark = |ratio: f64| times(ratio) + if ratio < target { " ✗" } else { "" };
                cells.push(theirs.map(time).unwrap_or_default());
                ratios.push(theirs.map(|theirs| mark(theirs / ours)).unwrap_or_default());
            }
            table.row(cells.into_iter().chain(ratios));
        }
    }
    ensure!(cases > 0, "the filter leaves nothing to run");
    match options.check {
        true => println!("The contenders agree on all {cases} conversions."),
        false => println!("{table}"),
    }
    Ok(())
}
