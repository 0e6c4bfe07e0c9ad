//! Shardings and replica groups, held to XLA's text and to JAX's slices.

use xlawire::data::{OpSharding, ShapeProto};
use xlawire::hlo::{HloInstructionProto, HloProto};
use xlawire::sharding::{Placement, ShardingError};
use xlawire_testkit::corpus;

const RELEASES: [&str; 6] = ["0.4.34", "0.5.3", "0.6.2", "0.8.2", "0.10.2", "0.12.2"];

fn read(version: &str, name: &str) -> &'static [u8] {
    corpus::read(&format!("releases/{version}/{name}")).leak()
}

fn slices(sharding: &OpSharding<'_>, extents: &[i64]) -> serde_json::Value {
    let Ok(Placement::Tiled(tiling)) = sharding.placement() else { panic!("{sharding}") };
    let slices = tiling.slices(extents).unwrap().map(|slice| {
        let ranges = slice.ranges.iter().map(|range| [range.start, range.end]);
        (slice.device.to_string(), serde_json::Value::from_iter(ranges))
    });
    slices.collect()
}

#[test]
fn every_form_prints_as_xla_prints_it() {
    for row in str::from_utf8(read("0.12.2", "shardings.tsv")).unwrap().lines() {
        let (source, expected) = row.split_once('\t').unwrap();
        let sharding = text!(OpSharding, "{source}");
        assert_eq!(sharding.to_string(), expected);
        sharding.placement().unwrap();
    }
}

#[test]
fn each_device_has_the_slice_that_jax_gives_it() {
    for version in RELEASES {
        let module = HloProto::parse(read(version, "step.hlo.pb")).unwrap().hlo_module().unwrap();
        let answers: serde_json::Value =
            serde_json::from_slice(read(version, "step.json")).unwrap();
        let shardings = module.spmd_parameters_shardings();
        for (index, extents) in [[64, 128], [32, 64]].iter().enumerate() {
            let ours = slices(&shardings.get(index).unwrap(), extents);
            assert_eq!(ours, answers["slices"][index], "{version}");
        }
    }
}

#[test]
fn a_named_sharding_is_not_taken_for_replicated() {
    let mesh = "mesh { axes { name: 'data' size: 2 } axes { name: 'model' size: 4 } }";
    let answers: serde_json::Value = serde_json::from_slice(read("0.12.2", "step.json")).unwrap();
    let model = "dim_shardings { axes { mesh_axis_index: 1 } }";
    let named = text!(OpSharding, "named_sharding {{ {mesh} dim_shardings {{}} {model} }}");
    assert_eq!(slices(&named, &[64, 128]), answers["slices"][0]);
}

#[test]
fn the_last_tiles_may_be_short() {
    let sharding = text!(
        OpSharding,
        "type: OTHER tile_assignment_dimensions: 4 tile_assignment_devices: [3, 2, 1, 0]"
    );
    let expected = serde_json::json!({"3": [[0, 2]], "2": [[2, 4]], "1": [[4, 5]], "0": [[5, 5]]});
    assert_eq!(slices(&sharding, &[5]), expected);
}

#[test]
fn replica_groups_of_every_form_agree() {
    let by_model = vec![vec![0, 1, 2, 3], vec![4, 5, 6, 7]];
    let by_data = vec![vec![0, 4], vec![1, 5], vec![2, 6], vec![3, 7]];
    for version in RELEASES {
        let module = HloProto::parse(read(version, "step.hlo.pb")).unwrap().hlo_module().unwrap();
        let hlo = str::from_utf8(read(version, "step.hlo.txt")).unwrap();
        let mut all: Vec<_> =
            module.computations().iter().flat_map(|own| own.instructions()).collect();
        all.retain(|instruction| instruction.opcode() == "all-reduce");
        assert!(!all.is_empty());
        for groups in all.iter().map(HloInstructionProto::groups) {
            assert!(hlo.contains(&format!("replica_groups={groups},")), "{version}: {groups}");
            let lists = groups.to_lists().unwrap();
            assert!(lists == by_model || lists == by_data, "{version}: {lists:?}");
        }
    }
}

#[test]
fn each_rule_can_be_broken() {
    use ShardingError::*;
    let tiled = |rest: &str| format!("type: OTHER tile_assignment_dimensions: {rest}");
    let named = |axes| {
        format!("named_sharding {{ mesh {{ axes {{ size: 4 }} }} dim_shardings {{ {axes} }} }}")
    };
    for (source, error) in [
        ("type: MAXIMAL".into(), DeviceCount { devices: 0, places: 1 }),
        ("type: 9".into(), Type(9)),
        (tiled("2"), DeviceCount { devices: 0, places: 2 }),
        (tiled("-2"), Size(-2)),
        (tiled("[65536, 65536]"), TooManyDevices),
        (tiled("2 tile_assignment_devices: [1, 1]"), Device(1)),
        (
            tiled("2 iota_reshape_dims: 4 iota_transpose_perm: 0"),
            DeviceCount { devices: 4, places: 2 },
        ),
        (tiled("4 iota_reshape_dims: [2, 2] iota_transpose_perm: 0"), Permutation { rank: 2 }),
        (named("axes { mesh_axis_index: 1 }"), Axis(1)),
        (named("axes { sub_axis_info { pre_size: 1 size: 3 } }"), Axis(0)),
        (named("axes { sub_axis_info {} }"), Axis(0)),
        (named("axes {} axes { sub_axis_info { pre_size: 2 size: 2 } }"), AxisReused),
    ] {
        assert_eq!(text!(OpSharding, "{source}").placement().unwrap_err(), error, "{source}");
    }
}

#[test]
fn a_shape_gives_its_parts_and_the_size_to_allocate() {
    let tiled = "element_type: F32 dimensions: [3, 5] layout { minor_to_major: [1, 0] tiles { dimensions: [2, 2] } }";
    let shape = text!(
        ShapeProto,
        "element_type: TUPLE tuple_shapes {{ element_type: S8 }} tuple_shapes {{ element_type: TUPLE tuple_shapes {{ {tiled} }} }}"
    );
    let array = shape.subshape([1, 0]).unwrap();
    // The example of XLA's page on tiled layouts: 3 by 5 is padded to 4 by 6.
    assert_eq!((array.byte_size(), array.allocation_size()), (Ok(60), Ok(96)));
    assert_eq!(shape.allocation_size(), Ok(16 + 1 + 8 + 96));
    assert!(shape.subshape([2]).is_none() && shape.subshape([0, 0]).is_none());
}
