//! Finding a type by name.

use xlawire::types::{self, FindError};

#[test]
fn every_type_is_found_by_its_full_name() {
    let names: Vec<_> = types::all().iter().map(|message| message.name()).collect();
    assert!(names.is_sorted());
    for name in names {
        assert_eq!(types::find(name).unwrap().name(), name);
    }
}

#[test]
fn shorter_names_are_found() {
    for (name, full) in [
        ("TopologyProto", "tensorflow.tpu.TopologyProto"),
        ("XLAComputation", "xrt.XLAComputation"),
        ("XlaComputation", "xrt.XLAComputation"),
        ("TpuHardwareFeature", "tensorflow.tpu.TPUHardwareFeature"),
        ("ShapeProto", "xla.ShapeProto"),
        ("ifrt.ShapeProto", "xla.ifrt.ShapeProto"),
        ("OpMetadata.ProfileInfo", "xla.OpMetadata.ProfileInfo"),
    ] {
        assert_eq!(types::find(name).unwrap().name(), full);
    }
}

#[test]
fn other_names_are_unknown() {
    for name in ["", "Proto", "opologyProto", ".", "xla", "xla.PrimitiveType", "MapEntry", "é"] {
        assert_eq!(types::find(name).err(), Some(FindError::Unknown { name: name.into() }));
    }
    let error = types::find("a\x1b[2J").unwrap_err();
    assert_eq!(error.to_string(), r#"no message type is named "a\u{1b}[2J""#);
}

#[test]
fn an_ambiguous_name_lists_its_candidates() {
    assert_eq!(
        types::find("ProfileInfo").unwrap_err().to_string(),
        r#""ProfileInfo" could be any of xla.HloModuleProto.ProfileInfo, xla.OpMetadata.ProfileInfo"#
    );
}
