//! Pickles that JAX wrote, and pickles around those. `interop/` has Python load what is written.

use xlawire::container::{self, Container, ContainerError, Layer};

fn step(release: &str) -> Vec<u8> {
    std::fs::read(format!("tests/data/releases/{release}/step.pkl")).unwrap()
}

/// A tuple of these bytes values in protocol 3, which has no frames.
fn pickled(values: &[&[u8]]) -> Vec<u8> {
    let values =
        values.iter().map(|value| [b"B", &(value.len() as u32).to_le_bytes()[..], value].concat());
    [b"\x80\x03(".to_vec(), values.flatten().collect(), b"t.".to_vec()].concat()
}

#[test]
fn a_pickle_opens_in_place_and_is_written_back_byte_for_byte() {
    for release in ["0.4.34", "0.12.2"] {
        for (file, depth) in [(step(release), 1), (pickled(&[b"other", &step(release)]), 2)] {
            let opened = Container::open(&file).unwrap();
            let pickles = opened.layers().iter().filter(|layer| matches!(layer, Layer::Pickle(_)));
            assert_eq!(pickles.count(), depth);
            assert_eq!(opened.type_name(), Some("xla.ExecutableAndOptionsProto"));
            assert!(file.as_ptr_range().contains(&opened.message().as_ptr()));
            assert!(container::wrap(opened.layers(), opened.message().to_vec()).unwrap() == file);
        }
    }
}

#[test]
fn the_length_and_the_frame_follow_an_edit() {
    let file = b"\x80\x04\x95\x0e\0\0\0\0\0\0\0\x8c\x04exec\x94C\x02\x0a\x00\x86Q.";
    let message = [&b"\x0a\xfd\x01"[..], &[7; 253]].concat();
    let start = b"\x80\x04\x95\x0f\x01\0\0\0\0\0\0\x8c\x04exec\x94B\0\x01\0\0";
    let written = container::wrap(Container::open(file).unwrap().layers(), message.clone());
    assert_eq!(written.unwrap(), [&start[..], &message, b"\x86Q."].concat());
}

#[test]
fn a_damaged_or_ambiguous_pickle_is_refused() {
    let file = step("0.12.2");
    for len in (200..file.len()).step_by(97) {
        assert_eq!(Container::open(&file[..len]).unwrap_err(), ContainerError::Truncated("pickle"));
    }
    let error = |file: &[u8]| Container::open(file).unwrap_err().to_string();
    assert!(error(&pickled(&[&file, &file])).contains("more than one executable"));
    assert!(error(&[&file[..11], b"\xff", &file[12..]].concat()).contains("opcode is unknown"));
    assert!(error(&[&file[..4], b"\x01", &file[5..]].concat()).contains("frame has the wrong"));
}

#[test]
fn a_message_that_starts_like_a_pickle_is_bare() {
    assert_eq!(Container::open(b"\x80\x04\x01").unwrap().layers(), []);
}
