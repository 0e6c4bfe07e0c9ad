//! Compiles `schemas/` to a descriptor set, and generates the calls to every typed method from it.

mod generate;
mod renamed;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

const SCHEMAS: &str = "../schemas";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={SCHEMAS}");
    let mut compiler = protox::Compiler::new([SCHEMAS])?;
    compiler.include_imports(true).open_files(proto_files(Path::new(SCHEMAS))?)?;

    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("schemas.binpb"), compiler.encode_file_descriptor_set())?;
    fs::write(out.join("typed.rs"), generate::source(&compiler.descriptor_pool()))?;
    Ok(())
}

fn proto_files(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(proto_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "proto") {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
