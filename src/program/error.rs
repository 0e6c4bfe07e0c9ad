//! Why a file gives no program, or cannot be moved.

use alloc::string::String;

use crate::container::ContainerError;
use crate::data::AssignmentError;
use crate::{Error, WriteError};

/// Why a file gives no program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// A container is damaged, or too large.
    #[error(transparent)]
    Container(#[from] ContainerError),
    /// A message breaks the wire format.
    #[error("{error} of the {message}{}{path}", if path.is_empty() { "" } else { ", in " })]
    Invalid {
        /// The full name of its type.
        message: &'static str,
        /// The error, with its offset in that message.
        error: Error,
        /// The path to the field that holds it.
        path: String,
    },
    /// An executable's payload is in a plugin's own format, or is damaged.
    #[error("the executable's payload is neither a CPU nor a GPU program")]
    UnknownPayload,
    /// The file is of no type that holds programs.
    #[error("the file is no executable, HLO module, snapshot or profile")]
    NoProgram,
}

/// Why a file cannot be moved to other devices.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum MoveError {
    /// Only an executable with its options is bound to devices.
    #[error("the file is no executable with compile options")]
    NotAnExecutable,
    /// A portable executable already runs on any device.
    #[error("a portable executable is bound to no device")]
    Portable,
    /// A pickle's Python objects name devices too, and would no longer match the executable.
    #[error("a pickle names its devices outside the executable too, so it cannot be moved")]
    Pickle,
    /// The new assignment is invalid, or names a device twice.
    #[error(transparent)]
    Assignment(#[from] AssignmentError),
    /// No device has a negative id.
    #[error("{0} is not the id of a device")]
    NegativeDevice(i64),
    /// The numbers of replicas and partitions are compiled into the program.
    #[error(
        "the program has {} replicas of {} partitions, and the assignment {} of {}",
        program.0, program.1, assignment.0, assignment.1
    )]
    Counts { program: (i64, i64), assignment: (i64, i64) },
    /// An edit takes the executable as one message.
    #[error("an executable over 2 GiB cannot be edited")]
    TooLarge,
    /// A container cannot be written.
    #[error(transparent)]
    Container(#[from] ContainerError),
    /// A message cannot be written.
    #[error(transparent)]
    Write(#[from] WriteError),
}
