//! The files in `tests/data`.

use std::fs;
use std::io::Read;
use std::path::PathBuf;

use crate::literals;

/// One row of a manifest.
#[derive(Debug, Clone)]
pub struct File {
    /// The path below `tests/data`, without `.zst`.
    pub name: String,
    /// A message's full protobuf name, or the name of another format such as `gzip`.
    pub type_name: String,
    /// The uncompressed size, which a generated file's row leaves out.
    pub size: Option<usize>,
}

impl File {
    /// The file's uncompressed content.
    pub fn read(&self) -> Vec<u8> {
        read(&self.name)
    }
}

/// Where `name` lies on disk, if it is stored uncompressed.
pub fn path(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../tests/data", name].iter().collect()
}

/// The content of the file `name`, whether it is stored plain, stored compressed or generated.
pub fn read(name: &str) -> Vec<u8> {
    match name {
        "literal_f32_1m.binpb" => literals::f32_1m(),
        "literal_s64_1m.binpb" => literals::s64_1m(),
        _ if path(name).exists() => fs::read(path(name)).unwrap(),
        _ => {
            let stored = fs::read(path(&format!("{name}.zst")))
                .unwrap_or_else(|error| panic!("no test file {name}: {error}"));
            let mut content = Vec::new();
            let mut decoder = ruzstd::decoding::StreamingDecoder::new(&stored[..]).unwrap();
            decoder.read_to_end(&mut content).unwrap();
            content
        }
    }
}

/// Every file of the corpus and of its dump folder.
pub fn files() -> Vec<File> {
    let manifest = |folder: &'static str| {
        let rows = table(&format!("{folder}manifest.tsv")).into_iter();
        rows.map(move |row| File {
            name: format!("{folder}{}", row[0]),
            type_name: row[1].clone(),
            size: row[2].parse().ok(),
        })
    };
    manifest("").chain(manifest("dump/")).collect()
}

/// The files that hold one bare message in the wire format.
pub fn messages() -> Vec<File> {
    let mut files = files();
    files.retain(|file| file.name.ends_with("pb") && file.type_name.contains('.'));
    files
}

/// An input and what C++ protobuf makes of it.
#[derive(Debug, Clone)]
pub struct Vector {
    /// What the case is about.
    pub name: String,
    /// The full protobuf name of the message to parse it as.
    pub type_name: String,
    /// The bytes to parse.
    pub input: Vec<u8>,
    /// C++'s deterministic re-encoding, or `None` if it rejects the input.
    pub canonical: Option<Vec<u8>>,
}

/// Every wire vector.
pub fn vectors() -> Vec<Vector> {
    let rows = table("wire-vectors.tsv").into_iter();
    rows.map(|row| Vector {
        name: row[0].clone(),
        type_name: row[1].clone(),
        input: hex::decode(&row[2]).unwrap(),
        canonical: (row[3] == "ok").then(|| hex::decode(&row[4]).unwrap()),
    })
    .collect()
}

/// The rows of a tab-separated file, after its header.
fn table(name: &str) -> Vec<Vec<String>> {
    let text = String::from_utf8(read(name)).unwrap();
    let cells = |line: &str| line.split('\t').map(String::from).collect();
    text.lines().skip(1).map(cells).collect()
}
