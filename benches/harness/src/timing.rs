//! Timing, by criterion.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};
use criterion::{Criterion, SamplingMode};
use gag::Gag;

/// The median time of `work` in nanoseconds, found in about `budget`.
pub fn median(budget: Duration, mut work: impl FnMut() -> u64) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    {
        // Criterion's running commentary would bury the tables.
        let _silence = (Gag::stdout()?, Gag::stderr()?);
        let mut criterion = Criterion::default()
            .output_directory(folder.path())
            .without_plots()
            .sample_size(10)
            .nresamples(1001)
            .warm_up_time(budget.mul_f64(0.15))
            .measurement_time(budget.mul_f64(0.75));
        criterion
            .benchmark_group("group")
            .sampling_mode(SamplingMode::Flat)
            .bench_function("case", |bencher| bencher.iter(&mut work));
    }
    let estimates = fs::read(folder.path().join("group/case/new/estimates.json"))?;
    let estimates: serde_json::Value = serde_json::from_slice(&estimates)?;
    estimates["median"]["point_estimate"].as_f64().context("criterion gave no median")
}

/// Loads every byte once, as fast as plain Rust does.
pub fn plain_read(bytes: &[u8]) -> u64 {
    bytes.as_chunks().0.iter().fold(0, |sum, &word| sum.wrapping_add(u64::from_ne_bytes(word)))
}
