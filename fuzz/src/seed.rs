//! Writes the test data into `corpus/`, in the form that each target takes.

use std::fs;
use std::path::Path;

use xlawire_fuzz::join_type;
use xlawire_testkit::corpus;

/// Larger seeds slow the fuzzer down more than they teach it.
const MAX_SIZE: usize = 12_000;

fn main() {
    let files = corpus::messages()
        .into_iter()
        .filter(|file| file.size.is_some_and(|size| size <= MAX_SIZE));
    let files = files.map(|file| (file.read(), file.type_name));
    let vectors = corpus::vectors().into_iter().map(|vector| (vector.input, vector.type_name));
    for (index, (message, type_name)) in files.chain(vectors).enumerate() {
        let typed = join_type(&type_name, &message).expect("a declared type");
        for target in ["read", "differential", "edit"] {
            write(target, index, &typed);
        }
        write("simd", index, &message[..message.len().min(300)]);
    }
    let small = corpus::files().into_iter().filter(|file| file.size.is_some_and(|n| n <= MAX_SIZE));
    for (index, file) in small.enumerate() {
        write("container", index, &file.read());
    }
}

fn write(target: &str, index: usize, seed: &[u8]) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(format!("seed-{index}")), seed).unwrap();
}
