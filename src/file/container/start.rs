//! Judges a stream by its start, so that a small file cannot expand to gigabytes of nothing valid.
//!
//! Each check fails only if no continuation could make the content valid.

use super::chunk;
use super::error::{ContainerError, SplitError};
use super::signature::{self, Signature};
use crate::delimited::split_varint;
use crate::hlo::HloUnoptimizedSnapshot;
use crate::reflect::MessageDescriptor;
use crate::{ErrorKind, MAX_LEN};

type Outcome = Result<(), ContainerError>;

crate::message! {
    /// Stands for a type that is not declared, so that all of its fields are unknown ones.
    pub struct Undeclared = "(undeclared)" {}
}

/// The content of a cache entry: a time, then an executable.
pub(super) fn cache_entry(start: &[u8], len: Option<u64>) -> Outcome {
    let time = size_of::<u32>();
    executable(start.get(time..).unwrap_or_default(), len.map(|len| len - time as u64))
}

/// The content of a gzip stream.
pub(super) fn gzip(start: &[u8], expected: Option<&MessageDescriptor>) -> Outcome {
    let is_utf8 = str::from_utf8(start).err().is_none_or(|error| error.error_len().is_none());
    match (Signature::of(start), expected) {
        (Some(Signature::Ifrt | Signature::Split), _) => executable(start, None),
        (Some(_), _) | (_, None) => Ok(()),
        // Text format or JSON.
        _ if is_utf8 && !start.contains(&0) => Ok(()),
        (_, Some(expected))
            if expected == HloUnoptimizedSnapshot::DESCRIPTOR
                && signature::is_framed_snapshot(start) =>
        {
            delimited(start, "the snapshot's message").map(drop)
        }
        _ => message(start, None, "the message"),
    }
}

fn executable(start: &[u8], len: Option<u64>) -> Outcome {
    let rest = match Signature::of(start) {
        Some(Signature::Ifrt) => delimited(start, "the IFRT metadata")?,
        _ => start,
    };
    let len = len.map(|len| len - (start.len() - rest.len()) as u64);
    match Signature::of(rest) {
        _ if rest.len() < signature::LEN => Ok(()),
        Some(Signature::Split) => match chunk::headers(rest).find_map(Result::err) {
            None | Some(ContainerError::Split { error: SplitError::Truncated, .. }) => Ok(()),
            Some(error) => Err(error),
        },
        _ if signature::is_bare_executable(rest) => message(rest, len, "the executable"),
        _ => Err(ContainerError::UnknownExecutable),
    }
}

/// A length and a message. It gives what follows them.
fn delimited<'s>(start: &'s [u8], part: &str) -> Result<&'s [u8], ContainerError> {
    let (len, rest) = split_varint(start).unwrap_or_default();
    let (arrived, rest) = rest.split_at(len.min(rest.len() as u64) as usize);
    message(arrived, Some(len), part).map(|()| rest)
}

/// The outermost fields of a message, whose whole length may be known.
pub(super) fn message(start: &[u8], len: Option<u64>, part: &str) -> Outcome {
    use ErrorKind::{LengthPastEnd, Truncated, UnclosedGroup};

    match Undeclared::parse(start) {
        Err(error) if !matches!(error.kind(), Truncated | LengthPastEnd | UnclosedGroup) => {
            Err(ContainerError::invalid(part, error, Undeclared::DESCRIPTOR, start))
        }
        _ if let Some(len) = len.filter(|&len| len > MAX_LEN as u64) => {
            Err(ContainerError::MessageTooLarge { len })
        }
        _ => Ok(()),
    }
}
