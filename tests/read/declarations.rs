//! The declarations and `schemas/` say the same.

use std::collections::BTreeMap;

use xlawire::reflect::{FieldDescriptor, Label, MessageDescriptor};
use xlawire::types;
use xlawire_testkit::prost_reflect::{self, Kind};
use xlawire_testkit::{oracle, typed};

/// What a runtime reads and writes directly. Most other messages are parts of these.
const CORE: [&str; 18] = [
    "stream_executor.gpu.TmaDescriptorProto",
    "stream_executor.gpu.TmaMetadataProto",
    "tensorflow.tpu.TPUHardwareFeature",
    "tensorflow.tpu.TopologyProto",
    "xla.CompileOptionsProto",
    "xla.DeviceAttributeProto",
    "xla.DeviceProto",
    "xla.ExecutableAndOptionsProto",
    "xla.ExecutableBuildOptionsProto",
    "xla.GlobalTopologyProto",
    "xla.IntValuesProto",
    "xla.LocalTopologyProto",
    "xla.OptionOverrideProto",
    "xrt.XLAAllocation",
    "xrt.XLAComputation",
    "xrt.XLAComputationConfig",
    "xrt.XLATupleNode",
    "xrt.XRTExecutionConfig",
];

/// All that either side says of a field.
#[derive(Debug, PartialEq)]
struct Field {
    number: u32,
    name: String,
    label: Label,
    /// One type, or a map's two.
    types: Vec<String>,
    oneof: Option<String>,
}

fn declared(field: &FieldDescriptor) -> Field {
    let parts = field.map_fields().map_or(vec![field], |(key, value)| vec![key, value]);
    Field {
        number: field.number(),
        name: field.name().into(),
        label: field.label(),
        types: parts.iter().map(|part| part.type_name().into()).collect(),
        oneof: field.oneof().map(String::from),
    }
}

fn specified(field: &prost_reflect::FieldDescriptor) -> Field {
    let parts = match field.kind() {
        Kind::Message(entry) if field.is_map() => entry.fields().collect(),
        _ => vec![field.clone()],
    };
    let oneof = field.containing_oneof().filter(|oneof| !oneof.is_synthetic());
    Field {
        number: field.number(),
        name: field.name().into(),
        label: match field {
            _ if field.is_map() => Label::Map,
            _ if field.is_packed() => Label::Packed,
            _ if field.is_list() => Label::Repeated,
            _ if field.supports_presence() => Label::Optional,
            _ => Label::Implicit,
        },
        // A kind's `Debug` is its name in a .proto file.
        types: parts.iter().map(|part| format!("{:?}", part.kind())).collect(),
        oneof: oneof.map(|oneof| oneof.name().into()),
    }
}

#[test]
fn the_same_messages_are_in_both() {
    let mut declared: Vec<_> = types::all().iter().map(|message| message.name()).collect();
    declared.retain(|name| !oracle::needs_gpu(name));
    let specified: Vec<_> = typed::all().iter().map(|message| message.name()).collect();
    assert_eq!(declared, specified);
}

#[test]
fn every_message_has_the_same_fields_in_both() {
    for message in types::all() {
        let schema = oracle::descriptor(message.name());
        for (ours, theirs) in message.fields().iter().zip(schema.fields()) {
            assert_eq!(declared(ours), specified(&theirs), "in {}", message.name());
        }
        assert_eq!(message.fields().len(), schema.fields().len(), "fields of {}", message.name());
    }
}

#[test]
fn every_enum_has_the_same_values_in_both() {
    let fields = types::all().into_iter().flat_map(MessageDescriptor::fields);
    let declared: BTreeMap<_, _> = fields
        .filter_map(FieldDescriptor::enumeration)
        .map(|each| (each.name(), each.values()))
        .collect();
    let mut specified: Vec<_> = oracle::pool().all_enums().collect();
    specified.retain(|each| cfg!(feature = "gpu") || !oracle::needs_gpu(each.full_name()));
    assert_eq!(declared.len(), specified.len());
    for schema in specified {
        let ours: BTreeMap<_, _> = declared[schema.full_name()]
            .iter()
            .map(|&(name, number)| (name.to_owned(), number))
            .collect();
        let theirs =
            schema.values().map(|value| (value.name().to_owned(), value.number())).collect();
        assert_eq!(ours, theirs, "values of {}", schema.full_name());
    }
}

#[test]
fn the_core_reaches_145_messages_with_1108_current_fields() {
    let mut field_counts = BTreeMap::new();
    let mut pending = Vec::from(CORE.map(|name| types::find(name).unwrap()));
    while let Some(message) = pending.pop() {
        let current = message.fields().iter().filter(|field| field.last_release().is_none());
        if field_counts.insert(message.name(), current.clone().count()).is_none() {
            let values = current.map(|field| field.map_fields().map_or(field, |(_, value)| value));
            pending.extend(values.filter_map(FieldDescriptor::message));
        }
    }
    assert_eq!((field_counts.len(), field_counts.values().sum()), (145, 1108));
}
