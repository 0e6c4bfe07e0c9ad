//! Runs protoc for C++ and upb, generates the code that reads and builds their messages, and
//! compiles it all with the compiler that is installed beside the libraries.

mod classes;
mod generate;
mod upb;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use bench_codegen::{Schemas, out_dir, write};

fn main() {
    println!("cargo::rerun-if-changed=native");
    let prefix = prefix();
    let schemas = Schemas::compile();
    let files = schemas.file_names();
    // libprotobuf has the well-known types in it; libupb does not.
    let mut not_well_known = files.clone();
    not_well_known.retain(|file| !file.starts_with("google/"));

    let descriptors = schemas.write_descriptor_set();
    protoc(&prefix, &descriptors, &["cpp"], &not_well_known);
    protoc(&prefix, &descriptors, &["upb", "upb_minitable"], &files);
    write("plain_structs.h", generate::plain_structs(&schemas));
    write("classes_generated.h", generate::header(&classes::Classes, &schemas));
    write("upb_generated.h", generate::header(&upb::Upb, &schemas));

    let outputs = |files: &[String], extension: &str| -> Vec<PathBuf> {
        files.iter().map(|file| out_dir().join(file).with_extension(extension)).collect()
    };
    compiler(&prefix, "c++")
        .cpp(true)
        .std("c++17")
        .define("PROTOBUF_USE_DLLS", None)
        .files(["native/classes.cc", "native/upb.cc"])
        .files(outputs(&not_well_known, "pb.cc"))
        .compile("contenders");
    compiler(&prefix, "cc").files(outputs(&files, "upb_minitable.c")).compile("minitables");
    link(&prefix.join("lib"));
}

fn prefix() -> PathBuf {
    println!("cargo::rerun-if-env-changed=PROTOBUF_PREFIX");
    let prefix = env::var_os("PROTOBUF_PREFIX").unwrap_or("../../../target/peers".into());
    fs::canonicalize(&prefix).unwrap_or_else(|error| {
        panic!("{prefix:?}: {error}; run benches/install-peers.sh, or set PROTOBUF_PREFIX")
    })
}

fn protoc(prefix: &Path, descriptors: &Path, generators: &[&str], files: &[String]) {
    let bin = prefix.join("bin");
    let status = Command::new(bin.join("protoc"))
        .env("PATH", &bin)
        .arg(format!("--descriptor_set_in={}", descriptors.display()))
        .args(generators.iter().map(|name| format!("--{name}_out={}", out_dir().display())))
        .args(files)
        .status()
        .expect("the prefix has bin/protoc");
    assert!(status.success(), "protoc failed");
}

fn compiler(prefix: &Path, name: &str) -> cc::Build {
    let mut build = cc::Build::new();
    build
        .compiler(prefix.join("bin").join(name))
        .includes([prefix.join("include"), out_dir(), "native".into()])
        .define("NDEBUG", None)
        .debug(false)
        .warnings(false);
    build
}

fn link(lib: &Path) {
    println!("cargo::rustc-link-search=native={}", lib.display());
    // The binaries' own build script needs this, to set their run-time search path.
    println!("cargo::metadata=lib={}", lib.display());
    for name in ["static=upb", "protobuf", "utf8_validity"] {
        println!("cargo::rustc-link-lib={name}");
    }
    // Abseil comes in some ninety libraries. The linker drops those that are not used.
    for entry in fs::read_dir(lib).expect("the prefix has lib/") {
        let file = entry.expect("lib/ is readable").file_name();
        let file = file.to_string_lossy();
        if let Some(name) = file.strip_prefix("libabsl_").and_then(|n| n.strip_suffix(".so")) {
            println!("cargo::rustc-link-lib=absl_{name}");
        }
    }
}
