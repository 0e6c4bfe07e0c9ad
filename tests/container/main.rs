//! Containers: the files that XLA wrote, files from other writers, and damaged ones.

mod bounded;
mod damage;
mod files;
mod manifests;
mod peer;
mod pickles;

use xlawire::container::{Container, ContainerError};
use xlawire_testkit::corpus::read as data;

const RIEGELI: &str = "dump/module_0000.jit_f.cpu_after_optimizations.riegeli";
const CACHE_ENTRIES: [&str; 2] = ["cache_entry_add_zlib.bin", "cache_entry_mlp_zstd.bin"];

/// Containers, each with the file that holds its bare message.
const CONTAINERS: [(&str, &str); 6] = [
    ("ifrt_executable_mlp.bin", "executable_mlp.binpb"),
    ("gpu_split_add.bin", "gpu_executable_add.binpb"),
    ("gpu_ifrt_executable_add.bin", "gpu_executable_add.binpb"),
    ("gpu_ifrt_executable_large.bin", "gpu_executable_large.binpb"),
    ("gpu_ifrt_executable_sharded.bin", "gpu_executable_sharded.binpb"),
    ("gpu_ifrt_executable_tma.bin", "gpu_executable_tma.binpb"),
];

fn error_of(file: &[u8]) -> ContainerError {
    Container::open(file).map(|container| container.layers().len()).unwrap_err()
}

/// Bytes that do not compress.
fn noise(len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    fastrand::Rng::with_seed(len as u64).fill(&mut bytes);
    bytes
}
