//! Small files that ask for much memory or stack, and results that are larger than their input.

use xlawire::container::{Container, Options};
use xlawire::hlo::HloProto;
use xlawire_testkit::wire;

use crate::data;

const MIB: usize = 1 << 20;

/// Runs `work`, which may hold `limit` bytes at a time.
#[track_caller]
fn within<R>(limit: usize, work: impl FnOnce() -> R) -> R {
    let mut result = None;
    let peak = allocation_counter::measure(|| result = Some(work())).bytes_max;
    assert!(peak <= limit as u64, "{peak} bytes, over {limit}");
    result.unwrap()
}

/// A zstd frame of `start` and then zeros, by RFC 8878: one raw block, then RLE blocks.
fn frame(start: &[u8], mebibytes: usize, states_size: bool) -> Vec<u8> {
    let block = |kind: usize, len: usize| (len << 3 | kind).to_le_bytes()[..3].to_vec();
    let mut frame = vec![0x28, 0xb5, 0x2f, 0xfd, if states_size { 0xc0 } else { 0 }, 0x48];
    if states_size {
        frame.extend(((start.len() + mebibytes * MIB) as u64).to_le_bytes());
    }
    frame.extend([&block(0, start.len()), start].concat());
    frame.extend([block(2, MIB / 8), vec![0]].concat().repeat(8 * mebibytes));
    [frame, block(1, 0)].concat()
}

#[test]
fn a_bomb_is_refused_by_its_start_or_its_headers() {
    let entry = |start: &[u8], states_size| frame(&[&[0; 4], start].concat(), 3072, states_size);
    let ifrt = [&wire::varint(1 << 30)[..], b"\x12\x09pjrt_ifrt"].concat();
    for (file, cause) in [
        (entry(b"", false), "no executable in a known framing"),
        (entry(b"\x0a", true), "field number zero at byte 2 of the executable"),
        (entry(b"\x0a", false), "field number zero at byte 2 of the executable"),
        (entry(b"\x0a\xff\xff\xff\xff\x07", true), "a message must be under 2 GiB"),
        (entry(&ifrt, false), "field number zero at byte 11 of the IFRT metadata"),
        (entry(&data("gpu_split_add.bin"), true), "does not match its hash"),
        (data("hostile/riegeli-bomb.bin"), "more than the limit of 4294967296 bytes"),
    ] {
        let error = within(160 * MIB, || crate::error_of(&file)).to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_gzip_bomb_is_refused_by_its_start() {
    let member = xlawire::container::wrap(&[xlawire::container::Layer::Gzip], vec![0; MIB]);
    let file = member.unwrap().repeat(3072);
    let options = Options::default().with_message_type(HloProto::DESCRIPTOR);
    let error = within(160 * MIB, || Container::open_with(&file, options)).unwrap_err();
    assert_eq!(error.to_string(), "a tag has field number zero at byte 0 of the message");
}

#[test]
fn a_large_entry_with_a_valid_start_opens() {
    let start = [&[0, 0, 0, 0, 0x0a][..], &wire::varint(50 << 20)].concat();
    for states_size in [true, false] {
        let file = frame(&start, 50, states_size);
        assert_eq!(Container::open(&file).unwrap().message().len(), 5 + 50 * MIB);
    }
}

#[cfg(feature = "document")]
mod results {
    use std::io::sink;

    use xlawire::data::{LiteralProto, ShapeProto};
    use xlawire::document::{self, Document, DocumentError, Format};
    use xlawire::pjrt::PjRtTopologyDescriptionProto;
    use xlawire::reflect::MessageDescriptor;
    use xlawire::summary::Summary;

    use super::*;

    fn open<'a>(file: &'a [u8], message_type: &'static MessageDescriptor) -> Document<'a> {
        let container = Options::default().with_message_type(message_type);
        Document::open(file, &document::Options::default().with_container(container)).unwrap()
    }

    #[test]
    fn differences_text_and_json_are_streamed() {
        const COUNT: usize = 200_000;
        let (s64s, u8s) = (5, 3);
        let files = [1, 2]
            .map(|byte| [s64s, u8s].map(|field| wire::delimited(field, &[byte; COUNT])).concat());
        let [a, b] = files.each_ref().map(|file| open(file, LiteralProto::DESCRIPTOR));
        let mut found = 0;
        let count = |_| {
            found += 1;
            Ok::<(), ()>(())
        };
        within(4096, || a.try_for_each_difference(&b, count)).unwrap().unwrap();
        assert_eq!(found, COUNT + 1);
        for format in [Format::Text, Format::Json] {
            within(64 << 10, || format.write(a.message().unwrap(), sink())).unwrap();
        }
    }

    #[test]
    fn problems_are_streamed() {
        let file = data("hostile/deep-wide-shape.binpb.gz");
        let (shape, mut found) = (open(&file, ShapeProto::DESCRIPTOR), 0);
        within(MIB, || shape.for_each_problem(|_| found += 1)).unwrap();
        assert!(found >= 500_000, "{found}");
    }

    #[test]
    fn the_deepest_anys_fit_a_thread_of_2_mib() {
        let work = || {
            let file = data("hostile/any-197-levels.binpb");
            let deep = open(&file, PjRtTopologyDescriptionProto::DESCRIPTOR);
            assert_eq!(Summary::of(&deep).unwrap().unknown_fields, 1);
            assert_eq!(deep.for_each_problem(drop).unwrap().unknown_fields, 1);
            let mut known = deep.clone();
            known.drop_unknown().unwrap();
            assert_eq!(deep.diff(&known).unwrap().len(), 1);
            for format in [Format::Text, Format::Json] {
                assert!(matches!(
                    format.encode(deep.message().unwrap()),
                    Err(DocumentError::Unknown(_))
                ));
                let text = format.encode(known.message().unwrap()).unwrap();
                let container =
                    Options::default().with_message_type(PjRtTopologyDescriptionProto::DESCRIPTOR);
                let options =
                    document::Options::default().with_container(container).with_format(format);
                assert_eq!(known.diff(&Document::open(&text, &options).unwrap()).unwrap(), []);
            }
        };
        std::thread::Builder::new().stack_size(2 * MIB).spawn(work).unwrap().join().unwrap();
    }
}
