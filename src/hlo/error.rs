//! Why XLA would not load a module.

use crate::Excerpt;

/// Why XLA would not load a module.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum HloError {
    /// Each computation has its own id.
    #[error("two computations have the id {id}")]
    DuplicateComputation { id: i64 },
    /// Each instruction has its own id. Within a computation only the low 32 bits count.
    #[error("two instructions have the id {id}, or its low 32 bits")]
    DuplicateInstruction { id: i64 },
    /// Neither an instruction's id nor its low 32 bits are negative.
    #[error("the id {id} is negative, or its low 32 bits are")]
    NegativeId { id: i64 },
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
    /// A module has a `host_program_shape`.
    #[error("the module has no host_program_shape")]
    NoProgramShape,
    /// That shape has a name for each parameter.
    #[error("host_program_shape has {parameters} parameters and {names} names for them")]
    ParameterNames { parameters: usize, names: usize },
    /// An instruction has a name, a shape and, if it is a constant, a literal.
    #[error("instruction {instruction} has no {field}")]
    Missing { instruction: i64, field: &'static str },
    /// No two instructions of a module have one name, and no two computations.
    #[error("the name {0} is given twice")]
    DuplicateName(Excerpt<54>),
    /// The opcode is one that XLA has.
    #[error("{0} is not an opcode")]
    Opcode(Excerpt<54>),
    /// The number of operands suits the opcode.
    #[error("the opcode {opcode} does not take {found} operands")]
    OperandCount { opcode: Excerpt<30>, found: usize },
    /// The number of called computations suits the opcode.
    #[error("the opcode {opcode} does not call {found} computations")]
    CalleeCount { opcode: Excerpt<30>, found: usize },
    /// A computation's parameters are numbered from 0, each once.
    #[error("the parameter number {number} is given twice, or is not one of the {count}")]
    ParameterNumber { number: i64, count: usize },
    /// A schedule has a sequence for each computation that is not fused.
    #[error("the schedule has no sequence for computation {computation}")]
    NoSequence { computation: i64 },
    /// A sequence lists only its computation's instructions, each once.
    #[error("the schedule of computation {computation} has {id}, which is unknown or repeated")]
    ScheduledId { computation: i64, id: i64 },
    /// A sequence lists every instruction, after its operands and its predecessors.
    #[error("instruction {instruction} is not in the schedule, or comes before one that it needs")]
    Unscheduled { instruction: i64 },
}
