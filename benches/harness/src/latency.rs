//! The latency of one parse-and-query on a message that is met once, and its peak memory.

use std::hint::black_box;
use std::iter;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use bench_model::{Contender, Job, Query, Sink};
use bytes::Bytes;
use clap::Parser;
use fastrand::Rng;

use crate::report::{Markdown, size, time};
use crate::samples::{Sample, Set};
use crate::workloads::query;
use crate::{memory, reference, selected};
use xlawire_testkit::Variation;

/// A file for each question, small enough to be run the many times that a tail needs.
const FILES: [&str; 6] = [
    "tpu_topology_v4_4x4x4",
    "tpu_topology_v5p_16x20x28",
    "global_topology_gpu_8x8",
    "compile_options_sharded",
    "executable_add",
    "hlo_spmd_after",
];

/// Prints the latency of single queries on messages that are not in the caches, and peak memory.
#[derive(Parser)]
struct Options {
    /// Only the files with one of these in their name.
    #[arg(short, long, value_delimiter = ',')]
    file: Vec<String>,
    /// Only these contenders: xlawire, prost, buffa, c++, upb.
    #[arg(short, long, value_delimiter = ',')]
    contender: Vec<String>,
    /// The total size of the distinct messages. Keep it well above that of the caches.
    #[arg(long, default_value_t = 256, value_parser = clap::value_parser!(u16).range(1..))]
    megabytes: u16,
    /// The least number of queries to time, for each file and contender.
    #[arg(long, default_value_t = 20_000, value_parser = clap::value_parser!(u32).range(1..))]
    queries: u32,
}

/// Runs the benchmark as the command line asks.
///
/// # Errors
///
/// When a contender gives a wrong answer, or the filters leave nothing to run.
pub fn main(contenders: &[Box<dyn Contender>]) -> Result<()> {
    let options = Options::parse();
    memory::keep_freed_pages();
    let mut contenders: Vec<_> = contenders.iter().map(Box::as_ref).collect();
    contenders.retain(|contender| selected(&options.contender, contender.name()));
    let asked = |samples: Vec<Sample>| -> Vec<_> {
        let samples = samples.into_iter().filter(|sample| selected(&options.file, &sample.name));
        samples.filter_map(|sample| Some((query::question(&sample)?, sample))).collect()
    };
    let timed = asked(FILES.map(Sample::named).into());
    let mut weighed = asked(Set::Main.samples());
    // A small message can fit in the gaps of pages that are already in use, and seem to be free.
    weighed.retain(|(_, sample)| sample.is_large());
    ensure!(
        !contenders.is_empty() && timed.len() + weighed.len() > 0,
        "the filters leave nothing to run"
    );
    if !timed.is_empty() {
        println!(
            "### Latency\n\nOne parse-and-query, in random order through {} MB of distinct \
             messages: p50 / p99.9, with one reading of the clock in each.\n\n{}",
            options.megabytes,
            latencies(&options, &contenders, &timed)?
        );
    }
    if !weighed.is_empty() {
        let peaks = peaks(&contenders, &weighed)?;
        println!("### Peak memory\n\nWhat one parse-and-query adds, in whole pages.\n\n{peaks}");
    }
    Ok(())
}

fn table(contenders: &[&dyn Contender], second_heading: &str) -> Markdown {
    let names = contenders.iter().map(|contender| contender.name());
    Markdown::new(&["file", second_heading].into_iter().chain(names).collect::<Vec<_>>())
}

fn job(contender: &dyn Contender, query: Query) -> Result<Job> {
    contender.query(query).with_context(|| format!("{} has no query", contender.name()))
}

fn latencies(
    options: &Options,
    contenders: &[&dyn Contender],
    samples: &[(Query, Sample)],
) -> Result<Markdown> {
    let mut table = table(contenders, "messages");
    for (query, sample) in samples {
        let pool = pool(sample, *query, usize::from(options.megabytes) * 1_000_000)?;
        let mut row = vec![sample.name.clone(), pool.len().to_string()];
        for &contender in contenders {
            let mut nanos = rotate(job(contender, *query)?, &pool, options.queries as usize)
                .with_context(|| format!("{} {}", sample.name, contender.name()))?;
            nanos.sort_unstable();
            let quantile = |per_mille| time(nanos[nanos.len() * per_mille / 1000] as f64);
            row.push(format!("{} / {}", quantile(500), quantile(999)));
        }
        table.row(row);
    }
    Ok(table)
}

/// Variants of `sample` with other numbers in them, each with its answer. Their order is unrelated
/// to their addresses, so that neither the prefetcher nor the branch predictor can learn them.
fn pool(sample: &Sample, query: Query, total_size: usize) -> Result<Vec<(Bytes, u64)>> {
    let descriptor = reference::descriptor(&sample.message);
    let (mut pool, mut size, mut rng) = (Vec::new(), 0, Rng::with_seed(1));
    while size < total_size {
        let bytes = Bytes::from(Variation::Similar.apply(&descriptor, sample.bytes(), &mut rng));
        let answer = query::answer(query, &reference::decode(&sample.message, bytes.clone())?);
        size += bytes.len();
        pool.push((bytes, answer));
    }
    rng.shuffle(&mut pool);
    Ok(pool)
}

/// The time of each query, over whole passes through `pool`.
fn rotate(mut job: Job, pool: &[(Bytes, u64)], queries: usize) -> Result<Vec<u64>> {
    // Grow the job's reused memory first.
    job(&pool[pool.len() - 1].0, &mut Sink::Discard);
    let timed = |(input, expected): &(Bytes, u64)| {
        // Whoever has just received a `Bytes` has its handle and its count in the cache.
        let input = input.clone();
        let start = Instant::now();
        let answer = black_box(job(black_box(&input), &mut Sink::Discard));
        let nanos = start.elapsed().as_nanos() as u64;
        ensure!(answer == *expected, "it answered {answer}, not {expected}");
        Ok(nanos)
    };
    iter::repeat_n(pool, queries.div_ceil(pool.len())).flatten().map(timed).collect()
}

fn peaks(contenders: &[&dyn Contender], samples: &[(Query, Sample)]) -> Result<Markdown> {
    let mut table = table(contenders, "size");
    for (query, sample) in samples {
        let input = sample.bytes();
        let mut row = vec![sample.name.clone(), size(input.len())];
        for &contender in contenders {
            let mut job = job(contender, *query)?;
            let added = memory::added_by(|| _ = job(input, &mut Sink::Discard));
            row.push(added.map(size).unwrap_or_default());
        }
        table.row(row);
    }
    Ok(table)
}
