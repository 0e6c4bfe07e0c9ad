use xlawire::check::{RuleError, check};
use xlawire::compile::ExecutableAndOptionsProto;
use xlawire::data::{DeviceAssignmentProto, PrimitiveType, ShapeError, ShapeProto};
use xlawire::distributed::GlobalTopologyProto;
use xlawire::reflect::Dynamic;
use xlawire::tma::TmaMetadataProto;
use xlawire::tpu::TopologyProto;
use xlawire::xrt::{XlaComputation, XlaTupleNode};

fn report(message: Dynamic<'_>) -> Vec<String> {
    check(message).iter().map(ToString::to_string).collect()
}

#[test]
fn every_fault_of_compile_options() {
    let executable = text!(
        ExecutableAndOptionsProto,
        r"compile_options {{
            executable_build_options {{ device_ordinal: -2 debug_options {{}} }}
            env_option_overrides {{ key: 'a\033' }}
            env_option_overrides {{ key: 'xla_dump_to' value {{ int_field: 1 }} }}
        }}"
    );
    let build = "compile_options.executable_build_options";
    let expected = [
        r#"compile_options.env_option_overrides["a\033"]: it has no value"#,
        r#"compile_options.env_option_overrides["xla_dump_to"]: an option of type string does not take an integer"#,
        &format!("{build}: device_ordinal is -2; it must be -1 to 2^31 - 1"),
        &format!("{build}: num_replicas is 0 and num_partitions is 0; each must be 1 to 2^31 - 1"),
        &format!("{build}: debug_options is present but empty, which discards XLA's defaults"),
    ];
    assert_eq!(report(executable.reflect()), expected);
}

#[test]
fn errors_deep_inside_other_messages() {
    let array = "{ element_type: U8 layout {} }";
    let computation = text!(
        XlaComputation,
        "config {{ num_replicas: -1 }}
         hlo_snapshot {{
            hlo {{ hlo_module {{ computations {{ instructions {{
                operand_ids: 9 called_computation_ids: 9 shape {{ element_type: TUPLE tuple_shapes {{}} }}
            }} }} }} }}
            arguments {{ shape {{}} }}
            result {{ shape {{ element_type: TUPLE tuple_shapes {array} }} tuple_literals {{ shape {array} }} }}
         }}"
    );
    let instruction = "hlo_snapshot.hlo.hlo_module.computations[0].instructions[0]";
    let expected = [
        "config",
        instruction,
        "hlo_snapshot.hlo.hlo_module",
        instruction,
        &format!("{instruction}.shape.tuple_shapes[0]"),
        "hlo_snapshot.arguments[0].shape",
        "hlo_snapshot.result.tuple_literals[0]",
    ];
    assert_eq!(
        Vec::from_iter(check(computation.reflect()).into_iter().map(|violation| violation.path)),
        expected
    );
}

#[test]
fn each_subject_is_checked() {
    let kernel = text!(TmaMetadataProto, "arg_index_to_tma_info {{ key: 4 }}");
    let tree = text!(XlaTupleNode, "tuples {{ input_index: -1 }}");
    for (message, expected) in [
        (kernel.reflect(), "arg_index_to_tma_info[4]: the element size is 0, not 1, 2, 4 or 8"),
        (tree.reflect(), "a leaf names the negative input -1"),
        (TopologyProto::default().reflect(), "the mesh has rank 0, not 3 or 4"),
        (GlobalTopologyProto::default().reflect(), "there is no process"),
        (
            DeviceAssignmentProto::default().reflect(),
            "0 replicas of 0 computations leave no device",
        ),
    ] {
        assert_eq!(report(message), [expected]);
    }
}

#[test]
fn a_fault_at_the_greatest_depth_is_reported_once() {
    let nested = "element_type: TUPLE tuple_shapes {".repeat(100) + &"}".repeat(100);
    let shape = text!(ShapeProto, "{nested}");
    let error = ShapeError::ElementType(PrimitiveType(0));
    let [violation] = &check(shape.reflect())[..] else { panic!("not one violation") };
    assert_eq!(
        (violation.path.split('.').count(), violation.error),
        (100, RuleError::Shape(error))
    );
    assert_eq!(shape.validate(), Err(error));
    assert!(shape.to_string().starts_with(&"(".repeat(100)));
}
