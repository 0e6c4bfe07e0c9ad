//! Any input as JSON.

#![no_main]

xlawire_fuzz::fuzz_format!(xlawire::json::Parser, xlawire::json::Json);
