//! Times xlawire and its peers in one run: `cargo run --release -- --help`.

fn main() -> anyhow::Result<()> {
    bench_harness::compare::main(&xlawire_benches::contenders())
}
