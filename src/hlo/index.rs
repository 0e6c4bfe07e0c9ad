//! Instructions by id, and the rules by which ids refer to each other.

use alloc::collections::{BTreeMap, BTreeSet};

use super::{HloComputationProto, HloInstructionProto, HloModuleProto};
use crate::reflect::Dynamic;

/// Why the ids in a module do not make a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum HloError {
    /// Each computation has its own id.
    #[error("two computations have the id {id}")]
    DuplicateComputation { id: i64 },
    /// Each instruction has its own id.
    #[error("two instructions have the id {id}")]
    DuplicateInstruction { id: i64 },
    /// The entry computation is one of the module's.
    #[error("no computation has the entry's id, {id}")]
    NoEntry { id: i64 },
    /// A computation's root is one of its instructions.
    #[error("computation {computation} has no instruction with its root's id, {id}")]
    NoRoot { computation: i64, id: i64 },
    /// An operand comes earlier in the same computation.
    #[error("instruction {instruction} has the operand {id}, which does not come before it")]
    NoOperand { instruction: i64, id: i64 },
    /// A control predecessor comes earlier in the same computation.
    #[error("instruction {instruction} has the predecessor {id}, which does not come before it")]
    NoPredecessor { instruction: i64, id: i64 },
    /// A computation comes before those that call it.
    #[error("instruction {instruction} calls computation {id}, which does not come before its own")]
    NoCallee { instruction: i64, id: i64 },
}

/// The instructions of a module or a computation by id. A lookup takes logarithmic time.
///
/// Every operand is there and comes before its user, so a walk along operands ends.
///
/// ```
/// let bytes = std::fs::read("tests/data/hlo_spmd_after.binpb")?;
/// let module = xlawire::hlo::HloModuleProto::parse(&bytes)?;
/// let index = module.index()?;
///
/// let root = index.get(module.entry_computation().unwrap().root_id()).unwrap();
/// for operand in index.operands(&root) {
///     println!("{} = {}", operand.name(), operand.shape().unwrap_or_default());
/// }
/// assert_eq!(index.operands(&root).count(), 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct InstructionIndex<'a> {
    /// Untyped, since a typed view of an instruction is many times larger.
    instructions: BTreeMap<i64, Dynamic<'a>>,
}

impl<'a> InstructionIndex<'a> {
    /// How many instructions there are.
    pub fn len(&self) -> usize {
        self.instructions.len()
    }

    /// Whether there is no instruction.
    pub fn is_empty(&self) -> bool {
        self.instructions.is_empty()
    }

    /// The instruction with this id. Its view is made anew, in time linear in its own fields.
    pub fn get(&self, id: i64) -> Option<HloInstructionProto<'a>> {
        self.instructions.get(&id)?.downcast::<HloInstructionProto<'static>>()
    }

    /// The operands, in order, of an instruction from this index.
    pub fn operands(
        &self,
        instruction: &HloInstructionProto<'a>,
    ) -> impl Iterator<Item = HloInstructionProto<'a>> + use<'_, 'a> {
        instruction.operand_ids().into_iter().filter_map(|id| self.get(id))
    }
}

impl<'a> HloComputationProto<'a> {
    /// Indexes the instructions by id.
    ///
    /// # Errors
    ///
    /// If an id is repeated, or an operand, a predecessor or the root is not there.
    pub fn index(&self) -> Result<InstructionIndex<'a>, HloError> {
        let mut scope = Scope::default();
        self.instructions().iter().try_for_each(|instruction| scope.define(&instruction))?;
        scope.require_root(self)?;
        Ok(InstructionIndex { instructions: scope.0 })
    }
}

impl<'a> HloModuleProto<'a> {
    /// Checks that every id refers to what it should, as XLA does when it loads a module. It does
    /// not check that shapes suit their operations.
    ///
    /// # Errors
    ///
    /// The first rule that is broken.
    pub fn validate(&self) -> Result<(), HloError> {
        let mut callees = Callees::default();
        for computation in self.computations() {
            computation.index()?;
            computation.instructions().iter().try_for_each(|caller| callees.require(&caller))?;
            callees.define(&computation)?;
        }
        callees.require_entry(self)
    }

    /// Indexes the instructions of all computations by id.
    ///
    /// # Errors
    ///
    /// As for [`HloComputationProto::index`], or if two computations use one instruction id.
    pub fn index(&self) -> Result<InstructionIndex<'a>, HloError> {
        let mut instructions = BTreeMap::new();
        for computation in self.computations() {
            for (id, instruction) in computation.index()?.instructions {
                if instructions.insert(id, instruction).is_some() {
                    return Err(HloError::DuplicateInstruction { id });
                }
            }
        }
        Ok(InstructionIndex { instructions })
    }
}

/// The instructions of one computation so far.
#[derive(Default)]
pub(crate) struct Scope<'a>(BTreeMap<i64, Dynamic<'a>>);

impl<'a> Scope<'a> {
    /// Adds the next instruction, even a faulty one, so that its users are not blamed.
    pub(crate) fn define(&mut self, next: &HloInstructionProto<'a>) -> Result<(), HloError> {
        let instruction = next.id();
        let is_undefined = |id: &i64| !self.0.contains_key(id);
        let operand = next.operand_ids().iter().find(is_undefined);
        let predecessor = next.control_predecessor_ids().iter().find(is_undefined);
        match (self.0.insert(instruction, next.reflect()), operand, predecessor) {
            (Some(_), ..) => Err(HloError::DuplicateInstruction { id: instruction }),
            (_, Some(id), _) => Err(HloError::NoOperand { instruction, id }),
            (.., Some(id)) => Err(HloError::NoPredecessor { instruction, id }),
            _ => Ok(()),
        }
    }

    pub(crate) fn require_root(
        &self,
        computation: &HloComputationProto<'_>,
    ) -> Result<(), HloError> {
        let id = computation.root_id();
        self.0.get(&id).map(drop).ok_or(HloError::NoRoot { computation: computation.id(), id })
    }
}

/// The computations of one module so far.
#[derive(Default)]
pub(crate) struct Callees(BTreeSet<i64>);

impl Callees {
    pub(crate) fn define(&mut self, next: &HloComputationProto<'_>) -> Result<(), HloError> {
        let id = next.id();
        if self.0.insert(id) { Ok(()) } else { Err(HloError::DuplicateComputation { id }) }
    }

    pub(crate) fn require(&self, caller: &HloInstructionProto<'_>) -> Result<(), HloError> {
        let missing = caller.called_computation_ids().iter().find(|id| !self.0.contains(id));
        missing.map_or(Ok(()), |id| Err(HloError::NoCallee { instruction: caller.id(), id }))
    }

    pub(crate) fn require_entry(&self, module: &HloModuleProto<'_>) -> Result<(), HloError> {
        let id = module.entry_computation_id();
        self.0.get(&id).map(drop).ok_or(HloError::NoEntry { id })
    }
}
