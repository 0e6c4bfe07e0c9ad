//! Joins the records of a split container into one message, as its manifest says, and cuts a
//! message up again.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::compression::Budget;
use super::error::{ContainerError, SplitError};
use super::records::{self, RecordCompression, Settings, Visitor};
use super::start::{self, Undeclared};
use crate::delimited::put_varint;
use crate::reflect::{FieldDescriptor, Label, MessageDescriptor, Type};
use crate::split::record::field_override_record::FieldDescriptorType;
use crate::split::record::{FieldOverrideRecord, RecordType};
use crate::split::{Record, SplitProtoManifest};
use crate::{Owned, UnknownValue, types};

const MAX_FIELD_NUMBER: u32 = (1 << 29) - 1;
const LENGTH_DELIMITED: u64 = 2;
const MANIFEST: &str = "the split container's manifest";

/// How a message is cut into the records of a split container.
///
/// ```
/// use xlawire::compile::ExecutableAndOptionsProto;
/// use xlawire::container::{self, Layer, RecordCompression, Split};
///
/// // The payload in a record of its own, as XLA's GPU client writes it.
/// let split = Split::new(ExecutableAndOptionsProto::DESCRIPTOR.name(), RecordCompression::None);
/// let layer = Layer::Split(split.with_override(1));
/// let file = container::wrap(&[layer], std::fs::read("tests/data/gpu_executable_add.binpb")?)?;
/// assert_eq!(file, std::fs::read("tests/data/gpu_split_add.bin")?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Split {
    type_name: String,
    settings: Settings,
    overrides: BTreeSet<u32>,
    /// The manifest that was read, for its unknown fields.
    manifest: Manifest,
    /// The records of kinds that are unknown here, with their entries. XLA skips such records.
    skipped: Vec<(Owned<Record<'static>>, Vec<u8>)>,
    joined: Joined,
}

/// Where each record lies in the joined message, with the field that it overrides if it does.
#[derive(Clone, Debug, Default)]
struct Joined(Vec<(Option<u32>, Range<usize>)>);

/// It describes one message, and has no part in how another is cut.
impl PartialEq for Joined {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

type Manifest = Owned<SplitProtoManifest<'static>>;

impl Split {
    /// A container of the type with this full name, with all of the message in one record.
    pub fn new(type_name: &str, compression: RecordCompression) -> Self {
        Self {
            type_name: type_name.into(),
            settings: Settings::new(compression),
            ..Self::default()
        }
    }

    /// Gives a singular `string` or `bytes` field a record of its own.
    #[must_use]
    pub fn with_override(mut self, field_number: u32) -> Self {
        self.overrides.insert(field_number);
        self
    }

    /// The full name of the message's type.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// How the records are compressed.
    pub const fn compression(&self) -> RecordCompression {
        self.settings.compression
    }

    /// The message's type, if it is a declared one.
    pub fn descriptor(&self) -> Option<&'static MessageDescriptor> {
        types::resolve(&self.type_name)
    }

    pub(super) fn open(
        file: &[u8],
        budget: &mut Budget,
    ) -> Result<(Self, Vec<u8>), ContainerError> {
        let mut reader = Reader { count: records::count(file)?, joiner: None };
        let settings = records::read(file, budget, &mut reader)?;
        let Joiner { split, message, .. } =
            reader.joiner.ok_or(SplitError::NoManifest.at(file.len()))?;
        Ok((Self { settings, ..split }, message))
    }

    /// Takes the values of one field out of the message that was read, and gives the rest, less
    /// the strings that later ones replace. It goes record by record, so that the message may be
    /// too large to parse.
    #[cfg(feature = "program")]
    pub(crate) fn without_field<'m>(
        &self,
        message: &'m [u8],
        number: u32,
    ) -> Result<(Vec<u8>, Vec<&'m [u8]>), ContainerError> {
        let descriptor = self.descriptor().unwrap_or(Undeclared::DESCRIPTOR);
        let (mut rest, mut values, mut strings) = (Vec::new(), Vec::new(), BTreeMap::new());
        let mut take = |field, value| match field == number {
            true => values.push(value),
            false => _ = strings.insert(field, value),
        };
        let is_taken =
            |field| field == number || descriptor.field_by_number(field).is_some_and(is_string);
        for (overridden, range) in &self.joined.0 {
            let record = &message[range.clone()];
            if let Some(field) = *overridden {
                take(field, record);
                continue;
            }
            // It was checked when it was joined.
            for field in Undeclared::parse(record).unwrap_or_default().unknown_fields() {
                match field.value() {
                    UnknownValue::Bytes(value) if is_taken(field.number()) => {
                        take(field.number(), value)
                    }
                    _ => append(&mut rest, field.as_bytes())?,
                }
            }
        }
        strings.into_iter().try_for_each(|(field, value)| append_field(&mut rest, field, value))?;
        Ok((rest, values))
    }

    /// The overrides, then one merge of all else, then the records that were skipped.
    pub(super) fn write(&self, message: &[u8]) -> Result<Vec<u8>, ContainerError> {
        let fields = Undeclared::parse(message).map_err(|error| {
            ContainerError::invalid("the message", error, Undeclared::DESCRIPTOR, message)
        })?;
        let (mut overrides, mut rest) = (BTreeMap::new(), Vec::new());
        for field in fields.unknown_fields() {
            match field.value() {
                UnknownValue::Bytes(value) if self.overrides.contains(&field.number()) => {
                    overrides.insert(field.number(), value);
                }
                _ => rest.extend_from_slice(field.as_bytes()),
            }
        }

        let manifest = self.manifest.view().edit(|manifest| {
            manifest.result_proto_type(&self.type_name);
            for &number in overrides.keys() {
                let mut entry = manifest.records_mut().add();
                let mut entry = entry.field_override_record_mut();
                entry.field_path_mut().add().field_number(number as i32);
                entry.field_type(FieldDescriptorType::TYPE_STRING);
            }
            manifest.records_mut().add().proto_merge_record_mut();
            manifest.records_mut().extend(self.skipped.iter().map(|(entry, _)| entry));
        })?;
        let manifest = manifest.into_vec();

        let mut all = alloc::vec![&manifest[..]];
        all.extend(overrides.into_values());
        all.push(&rest);
        all.extend(self.skipped.iter().map(|(_, record)| &record[..]));
        records::write(&all, &self.settings)
    }
}

/// What a manifest says to do with one record.
enum Entry {
    Merge,
    Override(u32),
    Skip(Owned<Record<'static>>),
}

/// Takes the first record for the manifest, and joins the others.
struct Reader {
    /// How many records the file has.
    count: usize,
    joiner: Option<Joiner>,
}

impl Visitor for Reader {
    fn check_start(&self, start: &[u8], len: u64) -> Result<(), ContainerError> {
        match &self.joiner {
            None => start::message(start, Some(len), MANIFEST),
            Some(joiner) if let Some(Entry::Merge) = joiner.entries.get(joiner.found) => {
                start::message(start, Some(len), &record_name(joiner.found + 1))
            }
            Some(_) => Ok(()),
        }
    }

    fn visit(&mut self, record: &[u8]) -> Result<(), ContainerError> {
        if let Some(joiner) = &mut self.joiner {
            return joiner.add(record);
        }
        let listed = self.joiner.insert(Joiner::new(record)?).entries.len();
        let found = self.count - 1;
        if listed == found { Ok(()) } else { Err(ContainerError::RecordCount { listed, found }) }
    }
}

fn record_name(index: usize) -> String {
    alloc::format!("record {index} of the split container")
}

/// Builds the message record by record. Merging is concatenation, and the last string wins.
struct Joiner {
    split: Split,
    descriptor: &'static MessageDescriptor,
    entries: Vec<Entry>,
    /// How many records have followed the manifest.
    found: usize,
    message: Vec<u8>,
}

impl Joiner {
    fn new(record: &[u8]) -> Result<Self, ContainerError> {
        let manifest = Manifest::parse(record.to_vec()).map_err(|error| {
            ContainerError::invalid(MANIFEST, error, SplitProtoManifest::DESCRIPTOR, record)
        })?;
        let view = manifest.view();
        let remainder = view.edit(|manifest| {
            manifest.clear_result_proto_type().clear_records();
        })?;
        let split = Split {
            type_name: view.result_proto_type().into(),
            manifest: remainder.into_owned(),
            ..Split::default()
        };
        let descriptor = split.descriptor().unwrap_or(Undeclared::DESCRIPTOR);

        let entries = view.records().iter().zip(1..).map(|(entry, record)| {
            Ok(match entry.record_type() {
                Some(RecordType::ProtoMergeRecord(_)) => Entry::Merge,
                Some(RecordType::FieldOverrideRecord(target)) => Entry::Override(
                    overridden(&target, descriptor).ok_or(ContainerError::Override { record })?,
                ),
                None => Entry::Skip(manifest.share_message(&entry)),
            })
        });
        let entries = entries.collect::<Result<_, ContainerError>>()?;
        Ok(Self { split, descriptor, entries, found: 0, message: Vec::new() })
    }

    fn add(&mut self, record: &[u8]) -> Result<(), ContainerError> {
        self.found += 1;
        match self.entries.get(self.found - 1) {
            Some(Entry::Merge) => {
                // A record that ended in the middle of a field would swallow the next one.
                Undeclared::parse(record).map_err(|error| {
                    ContainerError::invalid(record_name(self.found), error, self.descriptor, record)
                })?;
                append(&mut self.message, record)?;
                self.note_joined(None, record);
            }
            Some(&Entry::Override(number)) => {
                append_field(&mut self.message, number, record)?;
                self.note_joined(Some(number), record);
                self.split.overrides.insert(number);
            }
            Some(Entry::Skip(entry)) => {
                let mut copy = Vec::new();
                append(&mut copy, record)?;
                self.split.skipped.push((entry.clone(), copy));
            }
            None => {}
        }
        Ok(())
    }

    fn note_joined(&mut self, overridden: Option<u32>, record: &[u8]) {
        let end = self.message.len();
        self.split.joined.0.push((overridden, end - record.len()..end));
    }
}

fn append_field(message: &mut Vec<u8>, number: u32, value: &[u8]) -> Result<(), ContainerError> {
    put_varint(u64::from(number) << 3 | LENGTH_DELIMITED, message);
    put_varint(value.len() as u64, message);
    append(message, value)
}

fn append(bytes: &mut Vec<u8>, more: &[u8]) -> Result<(), ContainerError> {
    // Doubling could ask for gigabytes that are never used. The spare room takes the next tag.
    if bytes.capacity() - bytes.len() < more.len() {
        bytes.try_reserve_exact(more.len() + bytes.len() / 8 + 16)?;
    }
    bytes.extend_from_slice(more);
    Ok(())
}

/// The number of the field that an entry overrides, if XLA would accept the entry.
fn overridden(entry: &FieldOverrideRecord<'_>, message: &MessageDescriptor) -> Option<u32> {
    let step = entry.field_path().get(0).filter(|_| entry.field_path().len() == 1)?;
    let number = u32::try_from(step.field_number()).ok()?;
    let is_string = message.field_by_number(number).is_none_or(is_string);
    let is_plain = step.index().is_none() && entry.field_type() == FieldDescriptorType::TYPE_STRING;
    (is_string && is_plain && (1..=MAX_FIELD_NUMBER).contains(&number)).then_some(number)
}

/// Whether a field is a singular `string` or `bytes`.
fn is_string(field: &FieldDescriptor) -> bool {
    matches!(field.ty(), Type::String | Type::Bytes) && field.label() != Label::Repeated
}

#[cfg(all(test, feature = "program"))]
mod tests {
    use super::*;
    use crate::compile::ExecutableAndOptionsProto;
    use crate::gpu::GpuExecutableProto;
    use crate::gpu::executable::gpu_executable_proto::ConstantInfoProto;

    /// What a file over 2 GiB goes through, on a small one that XLA split in the same way.
    #[test]
    fn constants_come_out_of_a_gpu_program() {
        let file = std::fs::read("tests/data/gpu_executable_large.binpb").unwrap();
        let payload = ExecutableAndOptionsProto::parse(&file).unwrap().serialized_executable();
        let (split, message) = Split::open(payload, &mut Budget::new(u64::MAX)).unwrap();
        let whole = GpuExecutableProto::parse(&message).unwrap();

        let (rest, values) = split.without_field(&message, 12).unwrap();
        let constants = values.iter().map(|value| ConstantInfoProto::parse(value).unwrap());
        assert!(values.len() >= 2 && constants.eq(whole.constants()));
        let expected = whole.edit(|program| _ = program.clear_constants()).unwrap().into_vec();
        assert!(GpuExecutableProto::parse(&rest) == GpuExecutableProto::parse(&expected));
    }
}
