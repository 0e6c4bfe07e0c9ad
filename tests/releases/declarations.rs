//! Every name that a release had is declared, with its type, its number and its last release.

use std::collections::{BTreeMap, BTreeSet};

use xlawire::reflect::{FieldDescriptor, MessageDescriptor};
use xlawire::types;
use xlawire_testkit::oracle;
use xlawire_testkit::prost_reflect::prost_types::FieldDescriptorProto;
use xlawire_testkit::prost_reflect::prost_types::field_descriptor_proto::Label;

use crate::schema::{SCHEMAS, Schema, is_since};

/// What the comparison with all releases finds.
#[derive(Default)]
struct Findings {
    /// The last release that had each field and enum value, by its parent and its declared number.
    last_releases: BTreeMap<(&'static str, i64), &'static str>,
    /// The names that are declared under another number than they had.
    moved: BTreeSet<String>,
    errors: BTreeSet<String>,
}

impl Findings {
    /// Follows the fields, since a type may have had another name.
    fn compare(&mut self, schema: &Schema) {
        // This was the name of what is now an `OriginalTensorProto`.
        let is_root = |message: &&MessageDescriptor| message.name() != "xla.OriginalArrayProto";
        let has_gpu = is_since(schema.version, "0.10.2");
        let roots = types::all().into_iter().filter(is_root);
        let mut pending: Vec<_> = roots.map(|ours| (ours, format!(".{}", ours.name()))).collect();
        let mut seen = BTreeSet::new();
        while let Some((ours, name)) = pending.pop() {
            let Some(theirs) = schema.messages.get(&name) else { continue };
            if !has_gpu && oracle::needs_gpu(ours.name())
                || !seen.insert((ours.name(), name.clone()))
            {
                continue;
            }
            for field in &theirs.field {
                if let Some(own) = self.field(schema, ours, field) {
                    pending.extend(own.message().map(|child| (child, field.type_name().into())));
                }
            }
        }
    }

    fn field(
        &mut self,
        schema: &Schema,
        parent: &'static MessageDescriptor,
        theirs: &FieldDescriptorProto,
    ) -> Option<&'static FieldDescriptor> {
        // 0.4.30 kept this message as JSON in an instruction's `backend_config`, never in a field.
        if (parent.name(), theirs.name()) == ("xla.cpu.OneDnnMatMulConfig", "fused_ops") {
            return None;
        }
        let ours = parent.field(theirs.name());
        let number = ours.map(|ours| ours.number().into());
        self.member(schema, parent.name(), (theirs.name(), theirs.number()), number);
        let ours = ours?;
        let (here, there) = (format!("{:?}", ours.ty()), format!("{:?}", theirs.r#type()));
        let is_wider = (&here[..], &there[..]) == ("Int64", "Int32");
        if here != there && !is_wider
            || ours.label().is_singular() && theirs.label() == Label::Repeated
        {
            self.errors.insert(format!("{parent:?}: {ours:?} was {there}"));
        }
        if let Some(values) = ours.enumeration() {
            for value in &schema.enums[theirs.type_name()].value {
                let number = values.number_of(value.name()).map(i64::from);
                self.member(schema, values.name(), (value.name(), value.number()), number);
            }
        }
        Some(ours)
    }

    fn member(
        &mut self,
        schema: &Schema,
        parent: &'static str,
        theirs: (&str, i32),
        ours: Option<i64>,
    ) {
        let (name, number) = theirs;
        let Some(ours) = ours else {
            self.errors.insert(format!("{parent} lacks {name} = {number}"));
            return;
        };
        self.last_releases.insert((parent, ours), schema.version);
        if ours != i64::from(number) {
            self.moved.insert(format!("{}.{name}", parent.rsplit('.').next().unwrap()));
        }
    }
}

fn findings() -> Findings {
    let mut findings = Findings::default();
    SCHEMAS.iter().for_each(|schema| findings.compare(schema));
    findings
}

#[test]
fn every_name_of_every_release_is_declared_with_its_type() {
    assert_eq!(findings().errors, BTreeSet::new());
}

#[test]
fn only_what_is_renumbered_has_another_number() {
    let expected = [
        "Backend.AUTOTUNE_BACKEND_ALL",
        "CommandBufferCmdType.CUBLASLT",
        "CommandBufferCmdType.CUSTOM_CALL",
        "CommandBufferCmdType.DYNAMIC_SLICE",
        "CommandBufferUpdateMode.CAPTURE_CMD_NEVER_UPDATE",
        "CommandBufferUpdateMode.NEVER_UPDATE",
        "DebugOptions.xla_gpu_enable_experimental_pipeline_parallelism_opt",
        "OriginalTensorProto.original_array",
        "OriginalTensorProto.shape_index",
        "OriginalValueProto.leaves",
        "OriginalValueProto.shape",
        "ShapedSliceProto.buffer_allocation_index",
        "ShapedSliceProto.element_type",
        "ShapedSliceProto.offset",
        "ShapedSliceProto.size",
    ];
    assert_eq!(Vec::from_iter(findings().moved), expected);
}

#[test]
fn what_is_retired_names_its_last_release() {
    let (last_releases, newest) = (findings().last_releases, SCHEMAS.last().unwrap().version);
    let mut errors = BTreeSet::new();
    let mut check = |parent, number: i64, declared: Option<&str>| {
        // A type that is gone altogether is retired by the field that held it.
        let of_parent = last_releases.range((parent, i64::MIN)..=(parent, i64::MAX));
        let is_gone = of_parent.clone().all(|(_, last)| *last != newest);
        let last = last_releases.get(&(parent, number)).copied();
        if !is_gone && last != Some(declared.unwrap_or(newest)) {
            errors.insert(format!("{parent} {number}: {declared:?}, but was last in {last:?}"));
        }
    };
    for message in types::all() {
        for field in message.fields() {
            check(message.name(), field.number().into(), field.last_release());
            if let Some(values) = field.enumeration() {
                for &(_, number) in values.values() {
                    check(values.name(), number.into(), values.last_release(number));
                }
            }
        }
    }
    assert_eq!(errors, BTreeSet::new());
}
