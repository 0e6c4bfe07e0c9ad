//! Split containers against the `riegeli` crate, an independent reader and writer.

use std::io::Cursor;

use riegeli::{CompressionType, ReaderOptions, RecordReader, RecordWriter, WriterOptions};
use xlawire::compile::ExecutableAndOptionsProto;
use xlawire::container::{
    self, Container, ContainerError, Layer, RecordCompression, Split, SplitError,
};

use crate::{RIEGELI, data, error_of, noise};

pub fn read(file: &[u8]) -> Vec<Vec<u8>> {
    let mut reader = RecordReader::new(Cursor::new(file), ReaderOptions::new()).unwrap();
    std::iter::from_fn(|| reader.read_record().unwrap()).collect()
}

pub fn write(records: &[impl AsRef<[u8]>], options: WriterOptions) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    let mut writer = RecordWriter::new(&mut file, options).unwrap();
    records.iter().for_each(|record| writer.write_record(record.as_ref()).unwrap());
    writer.close().unwrap();
    file.into_inner()
}

#[test]
fn it_reads_what_we_write_wherever_a_block_boundary_falls() {
    let manifest = read(&data("gpu_split_add.bin")).remove(0);
    // From the last chunk ending before the boundary to the payload's ending after it.
    let sizes = (65536 - 300..65536 - 170).chain([1, 200_000]);
    let plain = sizes.map(|len| (len, RecordCompression::None));
    for (len, compression) in plain.chain([(2_000_000, RecordCompression::Snappy)]) {
        let payload = noise(len);
        let message = ExecutableAndOptionsProto::build(|executable| {
            executable.serialized_executable(&payload[..]).pjrt_client_name("gpu");
        });
        let message = message.unwrap().into_vec();
        let split = Split::new("xla.ExecutableAndOptionsProto", compression).with_override(1);
        let file = container::wrap(&[Layer::Split(split)], message.clone()).unwrap();
        assert!(read(&file) == [&manifest[..], &payload, b"\x1a\x03gpu"], "{len}");
        assert!(Container::open(&file).unwrap().message() == message, "{len}");
    }
}

#[test]
fn we_read_what_it_writes_in_each_compression_and_keep_its_metadata() {
    let (records, expected) = (read(&data("gpu_split_add.bin")), data("gpu_executable_add.binpb"));
    let comment = b"\x0a\x05hello";
    for compression in [CompressionType::None, CompressionType::Snappy, CompressionType::Brotli] {
        let options = WriterOptions::new().compression(compression).final_padding(1 << 17);
        let file = write(&records, options.set_serialized_metadata(comment.to_vec()));
        let container = Container::open(&file).unwrap();
        assert!(container.message() == expected, "{compression:?}");

        let file = container::wrap(container.layers(), expected.clone()).unwrap();
        assert!(Container::open(&file).unwrap().message() == expected, "{compression:?}");
        let mut reader = RecordReader::new(Cursor::new(file), ReaderOptions::new()).unwrap();
        assert_eq!(reader.read_serialized_metadata().unwrap().unwrap(), comment);
    }
}

#[test]
fn a_dump_is_its_records_merged() {
    let file = data(RIEGELI);
    let container = Container::open(&file).unwrap();
    assert_eq!(container.type_name(), Some("xla.HloProto"));
    assert_eq!(container.message(), read(&file)[1..].concat());
}

#[test]
fn a_transposed_chunk_is_refused_by_name() {
    let file = write(&read(&data("gpu_split_add.bin")), WriterOptions::new().transpose(true));
    let error = SplitError::ChunkType(b't');
    assert_eq!(error_of(&file), ContainerError::Split { error, offset: 64 });
}
