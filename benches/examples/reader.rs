//! The program that `guard` weighs. It parses standard input as one type, with one library,
//! and reads every field or reports the error. `--cfg reads="LIBRARY TYPE"` chooses; the linker drops
//! the rest.

use std::error::Error;
use std::io::{self, Read};

use xlawire::{compile, distributed, tpu};
#[cfg(feature = "peers")]
use {
    bytes::Bytes,
    peer_prost::messages::{tensorflow, xla},
    prost::Message,
};

fn main() -> Result<(), Box<dyn Error>> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    println!("{}", checksum(input)?);
    Ok(())
}

fn checksum(input: Vec<u8>) -> Result<u64, Box<dyn Error>> {
    macro_rules! either {
        ($name:ident: $view:ty, $message:ty, $xlawire:literal, $bytes:literal, $slice:literal) => {
            if cfg!(reads = $xlawire) {
                return Ok(xlawire_benches::checksums::$name(&<$view>::parse(&input)?).0);
            }
            #[cfg(feature = "peers")]
            if cfg!(reads = $bytes) {
                return Ok(peer_prost::checksums::$name(&<$message>::decode(Bytes::from(input))?).0);
            }
            #[cfg(feature = "peers")]
            if cfg!(reads = $slice) {
                return Ok(peer_prost::checksums::$name(&<$message>::decode(&input[..])?).0);
            }
        };
    }
    either!(
        tensorflow_tpu_topology_proto: tpu::TopologyProto, tensorflow::tpu::TopologyProto,
        "xlawire TopologyProto", "prost TopologyProto", "prost-slice TopologyProto"
    );
    either!(
        xla_global_topology_proto: distributed::GlobalTopologyProto, xla::GlobalTopologyProto,
        "xlawire GlobalTopologyProto", "prost GlobalTopologyProto", "prost-slice GlobalTopologyProto"
    );
    either!(
        xla_compile_options_proto: compile::CompileOptionsProto, xla::CompileOptionsProto,
        "xlawire CompileOptionsProto", "prost CompileOptionsProto", "prost-slice CompileOptionsProto"
    );
    Ok(input.len() as u64)
}
