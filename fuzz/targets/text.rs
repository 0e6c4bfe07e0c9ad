//! Any input as text format.

#![no_main]

xlawire_fuzz::fuzz_format!(xlawire::text::Parser, xlawire::text::Text);
