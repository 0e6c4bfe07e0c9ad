//! Checks, times and reports on any set of contenders.
//!
//! This crate depends on none of them, so it is not rebuilt when one changes.

mod chart;
pub mod compare;
pub mod latency;
pub mod memory;
mod reference;
pub mod report;
mod samples;
pub mod timing;
mod workloads;

pub use bench_model::SUBJECT;

/// The peer that most Rust programs use, which gets a ratio of its own.
const BASELINE: &str = "prost";

/// Whether `name` passes a filter, which is empty or lists parts of names.
pub fn selected(filter: &[String], name: &str) -> bool {
    let name = name.to_lowercase();
    filter.is_empty() || filter.iter().any(|part| name.contains(&part.to_lowercase()))
}
