use xlawire::data::AssignmentError::*;
use xlawire::data::{DeviceAssignmentProto, LogicalId};

use crate::hex;

fn assignment(
    replicas: i32,
    computations: i32,
    lists: &[&[i64]],
) -> DeviceAssignmentProto<'static> {
    let lists =
        lists.iter().map(|ids| format!("computation_devices {{ replica_device_ids: {ids:?} }}"));
    let lists = Vec::from_iter(lists).concat();
    text!(
        DeviceAssignmentProto,
        "replica_count: {replicas} computation_count: {computations} {lists}"
    )
}

#[test]
fn worked_example() {
    let (bytes, rows) =
        (hex("080210031a040a0200011a040a0202031a040a020405"), [[0, 2, 4], [1, 3, 5]]);
    let built =
        DeviceAssignmentProto::from_fn(2, 3, |id| rows[id.replica][id.computation]).unwrap();
    assert_eq!(built.to_bytes(), bytes);
    assert_eq!(DeviceAssignmentProto::default_placement(2, 3).unwrap().to_bytes(), bytes);
    assert_eq!(built.view().logical_id(3), Ok(LogicalId { replica: 1, computation: 1 }));
    assert_eq!(
        [(0, 2), (2, 0), (0, 3)].map(|(r, c)| built.view().device(r, c)),
        [Some(4), None, None]
    );
}

#[test]
fn each_rule() {
    let most = i32::MAX;
    for (assignment, error) in [
        (assignment(0, 1, &[&[]]), Empty { replicas: 0, computations: 1 }),
        (assignment(1, 0, &[]), Empty { replicas: 1, computations: 0 }),
        (assignment(most, most, &[]), ListCount { lists: 0, computations: most }),
        (
            assignment(1, 2, &[&[0], &[1, 2]]),
            ListLength { computation: 1, devices: 2, replicas: 1 },
        ),
    ] {
        assert_eq!(assignment.validate(), Err(error));
    }
    for (replicas, computations) in [(1 << 13, 1 << 13), (0, usize::MAX)] {
        let built = DeviceAssignmentProto::default_placement(replicas, computations);
        assert_eq!(built, Err(TooLarge { replicas, computations }));
    }
}

#[test]
fn a_repeated_device_loads_but_has_no_role() {
    let assignment = assignment(3, 1, &[&[7, -1, 7]]);
    assert_eq!(assignment.validate(), Ok(()));
    assert_eq!(assignment.logical_id(7), Err(Ambiguous { device: 7 }));
    assert_eq!(assignment.logical_id(0), Err(Absent { device: 0 }));
}
