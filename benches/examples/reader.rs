//! The program that `code-size.sh` weighs. It parses standard input as one type, with one library,
//! and reads every field. `--cfg reads="LIBRARY TYPE"` chooses; the linker drops the rest.

use std::io::{self, Read};

use bytes::Bytes;
use peer_prost::messages::{tensorflow, xla};
use prost::Message;
use xlawire::{compile, distributed, tpu};

fn main() -> io::Result<()> {
    let mut input = Vec::new();
    io::stdin().read_to_end(&mut input)?;
    println!("{:?}", checksum(&input.into()));
    Ok(())
}

fn checksum(input: &Bytes) -> Option<u64> {
    macro_rules! either {
        ($xlawire:literal => $view:ty, $prost:literal => $message:ty, $checksum:ident) => {
            if cfg!(reads = $xlawire) {
                return Some(xlawire_benches::checksums::$checksum(&<$view>::parse(input).ok()?).0);
            }
            if cfg!(reads = $prost) {
                let message = <$message>::decode(input.clone()).ok()?;
                return Some(peer_prost::checksums::$checksum(&message).0);
            }
        };
    }
    either!(
        "xlawire TopologyProto" => tpu::TopologyProto,
        "prost TopologyProto" => tensorflow::tpu::TopologyProto,
        tensorflow_tpu_topology_proto
    );
    either!(
        "xlawire GlobalTopologyProto" => distributed::GlobalTopologyProto,
        "prost GlobalTopologyProto" => xla::GlobalTopologyProto,
        xla_global_topology_proto
    );
    either!(
        "xlawire CompileOptionsProto" => compile::CompileOptionsProto,
        "prost CompileOptionsProto" => xla::CompileOptionsProto,
        xla_compile_options_proto
    );
    Some(input.len() as u64)
}
