use xlawire::hlo::HloError::*;
use xlawire::hlo::{HloModuleProto, HloModuleProtoWithConfig};

fn module(computations: &str) -> HloModuleProto<'static> {
    text!(HloModuleProto, "computations: [{computations}]")
}

#[test]
fn the_index_resolves_every_operand_in_each_release() {
    let current = load!(HloModuleProto, "hlo_spmd_after");
    let older = load!(HloModuleProto, "hlo_spmd_after_jaxlib_0_4_30");
    let from_plugin =
        load!(HloModuleProtoWithConfig, "plugin_optimized_program").hlo_module().unwrap();
    for module in [current, older, from_plugin] {
        assert_eq!(module.validate(), Ok(()));
        assert_eq!(module.entry_computation().unwrap().name(), module.entry_computation_name());
        let index = module.index().unwrap();
        let instructions =
            Vec::from_iter(module.computations().iter().flat_map(|c| c.instructions()));
        assert_eq!(index.len(), instructions.len());
        for instruction in instructions {
            assert!(
                index
                    .operands(&instruction)
                    .map(|operand| operand.id())
                    .eq(instruction.operand_ids())
            );
            assert_eq!(index.get(instruction.id()), Some(instruction));
        }
        assert_eq!(index.get(-1), None);
    }
}

#[test]
fn each_rule() {
    let elsewhere =
        "{ id: 1 root_id: 5 instructions { id: 5 } }, { instructions { operand_ids: 5 } }";
    for (computations, error) in [
        ("{ id: 1 instructions {} }", NoEntry { id: 0 }),
        ("{ instructions {} }, { instructions {} }", DuplicateComputation { id: 0 }),
        ("{ instructions: [{}, {}] }", DuplicateInstruction { id: 0 }),
        ("{ root_id: 1 instructions {} }", NoRoot { computation: 0, id: 1 }),
        ("{ instructions { operand_ids: 0 } }", NoOperand { instruction: 0, id: 0 }),
        (elsewhere, NoOperand { instruction: 0, id: 5 }),
        (
            "{ instructions { control_predecessor_ids: 3 } }",
            NoPredecessor { instruction: 0, id: 3 },
        ),
        ("{ instructions { called_computation_ids: 0 } }", NoCallee { instruction: 0, id: 0 }),
    ] {
        assert_eq!(module(computations).validate(), Err(error), "{computations}");
    }
}

#[test]
fn ids_that_are_only_unique_within_computations_have_no_common_index() {
    let module = module("{ id: 1 instructions {} }, { instructions {} }");
    assert_eq!(
        (module.validate(), module.index().err()),
        (Ok(()), Some(DuplicateInstruction { id: 0 }))
    );
    assert_eq!(module.entry_computation().unwrap().index().unwrap().len(), 1);
}
