//! Latency with cold caches, and peak memory: `cargo run --release --bin latency -- --help`.

fn main() -> anyhow::Result<()> {
    bench_harness::latency::main(&xlawire_benches::contenders())
}
