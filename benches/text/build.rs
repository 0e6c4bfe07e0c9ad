//! Generates buffa's messages, with their code for text format and JSON, and compiles the C++
//! contender against the generated classes that `peer-cpp` has built.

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

    println!("cargo::rerun-if-changed=src/convert.cc");
    #[cfg(feature = "cpp")]
    {
        let lib = std::env::var("DEP_PROTOBUF_LIB").expect("peer-cpp says where protobuf is");
        cc::Build::new()
            .compiler(format!("{lib}/../bin/c++"))
            .include(format!("{lib}/../include"))
            .cpp(true)
            .std("c++17")
            .define("NDEBUG", None)
            .define("PROTOBUF_USE_DLLS", None)
            .warnings(false)
            .file("src/convert.cc")
            .compile("convert");
        println!("cargo::rustc-link-arg=-Wl,-rpath,{lib}");
    }
}
