//! Generates buffa's messages, with their code for text format and JSON.

use bench_codegen::Schemas;

fn main() {
    let schemas = Schemas::compile();
    // The well-known types come from `buffa-types`.
    let mut files = schemas.file_names();
    files.retain(|file| !file.starts_with("google/"));
    buffa_build::Config::new()
        .descriptor_set(schemas.write_descriptor_set())
        .files(&files)
        .generate_json(true)
        .generate_text(true)
        .include_file("messages.rs")
        .compile()
        .expect("buffa accepts the schemas");
}
