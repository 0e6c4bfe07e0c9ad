//! What a split container's manifest can ask for. The records are written by the `riegeli` crate.

use riegeli::{CompressionType, WriterOptions};
use xlawire::compile::ExecutableAndOptionsProto;
use xlawire::container::{self, Container, ContainerError};

use crate::{error_of, peer};

const MERGE: &[u8] = b"\x12\x02\x12\x00";
/// An entry with a field 9, which is of no known kind.
const NOVEL: &[u8] = b"\x12\x02\x4a\x00";

fn override_of(field: u8) -> Vec<u8> {
    [&b"\x12\x08\x1a\x06\x0a\x02\x08"[..], &[field], b"\x10\x01"].concat()
}

fn file(entries: &[&[u8]], records: &[&[u8]]) -> Vec<u8> {
    let manifest = [b"\x0a\x1dxla.ExecutableAndOptionsProto", &entries.concat()[..]].concat();
    let options = WriterOptions::new().compression(CompressionType::Snappy);
    peer::write(&[&[&manifest[..]], records].concat(), options)
}

#[test]
fn records_apply_in_order() {
    let entries = [MERGE, &override_of(1), &override_of(3), MERGE];
    let file = file(&entries, &[b"\x0a\x01a", b"b", b"c", b"\x1a\x01d"]);
    let container = Container::open(&file).unwrap();
    let rewritten = container::wrap(container.layers(), container.message().to_vec()).unwrap();
    for container in [container, Container::open(&rewritten).unwrap()] {
        let executable = ExecutableAndOptionsProto::parse(container.message()).unwrap();
        assert_eq!(executable.serialized_executable(), b"b");
        assert_eq!(executable.pjrt_client_name(), "d");
    }
}

#[test]
fn a_chunk_of_many_empty_records_is_padded() {
    let count = 70_000;
    let file = file(&vec![MERGE; count], &vec![&b""[..]; count]);
    assert!(file.len() > count);
    assert_eq!(Container::open(&file).unwrap().message(), b"");
}

#[test]
fn what_is_unknown_is_skipped_and_written_back() {
    let unknown_field = b"\x38\x07";
    let file = file(&[MERGE, NOVEL, unknown_field], &[b"\x1a\x01a", b"\xff\xff"]);
    let container = Container::open(&file).unwrap();
    assert_eq!(container.message(), b"\x1a\x01a");
    let rewritten = container::wrap(container.layers(), container.message().to_vec()).unwrap();
    assert_eq!(peer::read(&rewritten), peer::read(&file));
}

#[test]
fn the_records_must_be_as_many_as_are_listed() {
    let error = |listed, found| ContainerError::RecordCount { listed, found };
    assert_eq!(error_of(&file(&[MERGE, MERGE], &[b""])), error(2, 1));
    assert_eq!(error_of(&file(&[MERGE], &[b"", b""])), error(1, 2));
}

#[test]
fn only_a_string_of_the_outermost_message_can_be_overridden() {
    let two_steps = b"\x12\x0c\x1a\x0a\x0a\x02\x08\x02\x0a\x02\x08\x06\x10\x01";
    let indexed = b"\x12\x0a\x1a\x08\x0a\x04\x08\x01\x10\x00\x10\x01";
    let untyped = b"\x12\x06\x1a\x04\x0a\x02\x08\x01";
    for entry in [&override_of(2)[..], &override_of(0), two_steps, indexed, untyped] {
        assert_eq!(error_of(&file(&[entry], &[b""])), ContainerError::Override { record: 1 });
    }
}

#[test]
fn a_field_cannot_run_from_one_record_into_the_next() {
    assert_eq!(
        error_of(&file(&[MERGE, MERGE], &[b"\x1a\x02a", b"b"])).to_string(),
        "a length runs past the end of its message at byte 1 of record 1 of the split container, \
         in pjrt_client_name"
    );
}
