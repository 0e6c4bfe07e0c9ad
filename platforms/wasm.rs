//! Checks for a target whose `usize` has 32 bits. Built with overflow checks; a failure traps.

use std::io::Read;

use xlawire::compile::ExecutableAndOptionsProto;
use xlawire::reflect::Dynamic;
use xlawire::{ErrorKind, MAX_LEN, WriteError, Writer};

/// Holds every wire vector to C++'s verdict and canonical bytes, and says how many there were.
#[unsafe(no_mangle)]
extern "C" fn vectors() -> usize {
    let stored: &[u8] = include_bytes!("../tests/data/wire-vectors.tsv.zst");
    let mut table = String::new();
    ruzstd::decoding::StreamingDecoder::new(stored).unwrap().read_to_string(&mut table).unwrap();
    let mut writer = Writer::new();
    let check = |row: &str| {
        let [_, name, input, verdict, canonical] = row.split('\t').collect::<Vec<_>>()[..] else {
            panic!("a row has five cells");
        };
        let input = hex::decode(input).unwrap();
        let parsed = Dynamic::parse(xlawire::types::find(name).unwrap(), &input).ok();
        let written =
            parsed.map(|message| hex::encode(writer.canonical_dynamic(message).unwrap().to_vec()));
        assert_eq!(written.as_deref(), (verdict == "ok").then_some(canonical));
    };
    table.lines().skip(1).map(check).count()
}

/// Reads and edits a message of the greatest size, and tries lengths that would wrap an offset.
/// Says how many cases that was.
#[unsafe(no_mangle)]
extern "C" fn largest_offsets() -> usize {
    let name = b"\x1a\x03cpu";
    let mut bytes = vec![0; MAX_LEN];
    let (start, end) = (6, MAX_LEN - name.len());
    bytes[..start].copy_from_slice(&head(0x0a, (end - start) as u64));
    bytes[end..].copy_from_slice(name);

    let executable = ExecutableAndOptionsProto::parse(&bytes).unwrap();
    assert_eq!(executable.serialized_executable().len(), end - start);
    assert_eq!(executable.pjrt_client_name(), "cpu");
    let rename =
        |name| executable.edit(|edit| _ = edit.pjrt_client_name(name)).map(|edited| edited.len());
    assert_eq!(rename("tpu"), Ok(MAX_LEN));
    assert_eq!(rename("cuda"), Err(WriteError::TooLarge));

    let lengths = [1, 0x7fff_ffff, 0x8000_0000, 0x8000_0007, 0xffff_ffff, 1 << 32, (1 << 35) - 1];
    for len in lengths {
        let last = MAX_LEN - 6;
        bytes[..start].copy_from_slice(&head(0x0a, (last - start) as u64));
        bytes[last..].copy_from_slice(&head(0x1a, len));
        let error = ExecutableAndOptionsProto::parse(&bytes).unwrap_err();
        assert_eq!((error.kind(), error.offset()), (ErrorKind::LengthPastEnd, last + 1));
    }
    3 + lengths.len()
}

/// A tag, and a length padded to five bytes.
fn head(tag: u8, len: u64) -> [u8; 6] {
    let group = |index: u32| (len >> (7 * index)) as u8 & 0x7f;
    [tag, group(0) | 0x80, group(1) | 0x80, group(2) | 0x80, group(3) | 0x80, group(4)]
}
