//! Runs the `console` blocks of the README and the manual. `TRYCMD=overwrite` updates their output.

use std::path::Path;
use std::{env, fs};

use walkdir::WalkDir;

use crate::{Scratch, data};

#[test]
fn the_examples_print_what_they_show() {
    // The examples write files, so they run beside a copy of the corpus.
    let scratch = Scratch::new();
    for entry in WalkDir::new(data("")) {
        let from = entry.unwrap().into_path();
        let to = scratch.0.path().join("tests/data").join(from.strip_prefix(data("")).unwrap());
        if from.is_dir() { fs::create_dir_all(to) } else { fs::copy(from, to).map(drop) }.unwrap();
    }
    let package = Path::new(env!("CARGO_MANIFEST_DIR"));
    env::set_current_dir(scratch.0.path()).unwrap();
    trycmd::TestCases::new()
        .register_bin("xlawire", Path::new(env!("CARGO_BIN_EXE_xlawire")))
        .case(package.join("../README*.md"))
        .case(package.join("../docs/*.md"))
        .run();
    env::set_current_dir(package).unwrap();
}
