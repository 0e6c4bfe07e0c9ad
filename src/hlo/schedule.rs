//! What makes a module's schedule valid.

use alloc::collections::{BTreeMap, BTreeSet};

use super::hlo_schedule_proto::InstructionSequence;
use super::lookup::local_id;
use super::{HloComputationProto, HloError, HloModuleProto};

/// A thread that has any sequence needs one for each of its computations that is not fused. A
/// sequence of no computation is passed over.
pub(super) fn validate(module: &HloModuleProto<'_>) -> Result<(), HloError> {
    let Some(schedule) = module.schedule() else { return Ok(()) };
    let sequences = BTreeMap::from_iter(schedule.sequences());
    let (mut fused, mut threads) = (BTreeSet::new(), BTreeSet::new());
    for computation in module.computations() {
        if let Some(sequence) = sequences.get(&computation.id()) {
            validate_sequence(&computation, sequence)?;
            threads.insert(thread(&computation));
        }
        let fusions = computation.instructions().iter().filter(|each| each.opcode() == "fusion");
        fused.extend(fusions.flat_map(|fusion| fusion.called_computation_ids()));
    }
    let unscheduled = module.computations().iter().find(|each| {
        let is_fused = each.is_fusion_computation() || fused.contains(&each.id());
        !is_fused && !sequences.contains_key(&each.id()) && threads.contains(thread(each))
    });
    unscheduled.map_or(Ok(()), |each| Err(HloError::NoSequence { computation: each.id() }))
}

fn thread<'a>(computation: &HloComputationProto<'a>) -> &'a str {
    match computation.execution_thread() {
        "" => "main",
        name => name,
    }
}

fn validate_sequence(
    computation: &HloComputationProto<'_>,
    sequence: &InstructionSequence<'_>,
) -> Result<(), HloError> {
    let instructions = computation.instructions();
    let mut times =
        BTreeMap::from_iter(instructions.iter().map(|each| (local_id(each.id()), None)));
    for (time, id) in sequence.instruction_ids().iter().enumerate() {
        match times.get_mut(&local_id(id)) {
            Some(slot @ None) => *slot = Some(time),
            _ => return Err(HloError::ScheduledId { computation: computation.id(), id }),
        }
    }
    let time = |id| times.get(&local_id(id)).copied().flatten();
    let early = instructions.iter().find(|each| {
        let own = time(each.id());
        let mut needed = each.operand_ids().iter().chain(each.control_predecessor_ids());
        own.is_none() || needed.any(|id| time(id) > own)
    });
    early.map_or(Ok(()), |each| Err(HloError::Unscheduled { instruction: each.id() }))
}
