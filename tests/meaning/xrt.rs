use xlawire::data::ShapeProto;
use xlawire::xrt::{ConfigError, TupleError, XlaComputationConfig, XlaTupleNode};

use crate::hex;

/// The tree (1, (0, 1)), with the leaf at this place released.
fn releasing(leaf: usize) -> XlaTupleNode<'static> {
    let [a, b, c] = [(0, 1), (1, 0), (2, 1)].map(|(place, input)| {
        format!("tuples {{ input_index: {input} release_input_handle: {} }}", place == leaf)
    });
    text!(XlaTupleNode, "{a} tuples {{ {b} {c} }}")
}

#[test]
fn worked_example() {
    let tree = XlaTupleNode::parse(hex("1a0208011a061a001a020801")).unwrap();
    let inputs = [
        text!(ShapeProto, "element_type: S32"),
        text!(ShapeProto, "element_type: F32 dimensions: 4"),
    ];
    assert_eq!(tree.shape(&inputs).unwrap().view().to_string(), "(f32[4], (s32[], f32[4]))");
    let aliased = Err(TupleError::ReleasedAlias { input: 1 });
    assert_eq!([0, 1, 2].map(|leaf| releasing(leaf).validate(2)), [aliased, Ok(()), aliased]);
}

#[test]
fn leaves_name_inputs_on_one_device() {
    let tree = releasing(1);
    assert_eq!(tree.validate(1), Err(TupleError::NoSuchInput { input: 1, inputs: 1 }));
    assert_eq!(
        text!(XlaTupleNode, "input_index: -1").validate(1),
        Err(TupleError::NegativeInput { input: -1 })
    );
    assert_eq!(text!(XlaTupleNode, "input_index: -1 tuples {{}}").validate(1), Ok(()));
    assert_eq!(tree.device(&[5, 5, 6]), Ok(5));
    assert_eq!(
        tree.device(&[4, 5]),
        Err(TupleError::SeveralDevices { input: 0, device: 4, expected: 5 })
    );
}

#[test]
fn a_shape_that_would_be_vast_is_refused_before_it_is_written() {
    let input =
        ShapeProto::build(|shape| _ = shape.dimensions(vec![1; 1 << 16])).unwrap().into_owned();
    let tree = b"\x1a\x00".repeat(1 << 15);
    let shape = XlaTupleNode::parse(&tree).unwrap().shape(&[input.view()]);
    assert_eq!(shape, Err(TupleError::Write(xlawire::WriteError::TooLarge)));
}

#[test]
fn configs() {
    let config = |text| text!(XlaComputationConfig, "{text}");
    let single = config("program_shape { parameter_names: 'x' }");
    assert_eq!((single.replica_count(), single.core_count(), single.validate()), (1, 1, Ok(())));
    assert_eq!(
        (single.core_program_shape(0), single.core_program_shape(1)),
        (single.program_shape(), None)
    );
    assert!(single.is_single_device());
    for other in ["num_replicas: 2", "num_cores_per_replica: 2", "per_core_program_shape {}"] {
        assert!(!config(other).is_single_device());
    }
    for (text, error) in [
        ("num_replicas: -1", ConfigError::NegativeCount { replicas: -1, cores: 1 }),
        ("num_cores_per_replica: -1", ConfigError::NegativeCount { replicas: 1, cores: -1 }),
        ("num_cores_per_replica: 2", ConfigError::PerCoreShapes { shapes: 0, cores: 2 }),
        ("per_core_program_shape: [{}, {}]", ConfigError::PerCoreShapes { shapes: 2, cores: 1 }),
    ] {
        assert_eq!(config(text).validate(), Err(error));
    }
}
