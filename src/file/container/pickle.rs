//! Finds the executable in a Python pickle by walking its opcodes. Nothing is executed.

use alloc::vec::Vec;
use core::ops::Range;

use super::error::ContainerError;
use super::signature::Signature;

const STOP: u8 = b'.';
const FRAME: u8 = 0x95;
const SHORT_BINBYTES: u8 = b'C';
const BINBYTES: u8 = b'B';
const BINBYTES8: u8 = 0x8e;

/// How JAX starts the persistent id of an executable: the string `exec`, memoized.
const EXEC: &[u8] = b"\x8c\x04exec\x94";

/// A pickle around one bytes value, which is an executable or another pickle that holds one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pickle {
    before: Vec<u8>,
    opcode: u8,
    after: Vec<u8>,
    /// If the value lies in a frame: where that starts in `before`, and where it ends in `after`.
    frame: Option<(usize, usize)>,
}

/// Whether these bytes start like a pickle and mention an executable.
pub(super) fn holds_executable(bytes: &[u8]) -> bool {
    Signature::of(bytes) == Some(Signature::Pickle) && mentions_executable(bytes)
}

fn mentions_executable(bytes: &[u8]) -> bool {
    bytes.array_windows::<{ EXEC.len() }>().any(|window| window == EXEC)
}

impl Pickle {
    /// The pickle, and where in `file` its value lies.
    pub(super) fn open(file: &[u8]) -> Result<(Self, Range<usize>), ContainerError> {
        let (mut at, mut frame, mut follows_exec, mut found) = (0, 0..0, false, None);
        loop {
            let (opcode, operand) = instruction(file, at)?;
            let is_framed = frame.contains(&at);
            if is_framed && (operand.end > frame.end || opcode == FRAME) {
                return Err(ContainerError::Pickle { cause: "a frame has the wrong length", at });
            }
            match opcode {
                STOP => break,
                FRAME => {
                    frame = operand;
                    at = frame.start;
                    continue;
                }
                SHORT_BINBYTES | BINBYTES | BINBYTES8
                    if found.is_none()
                        && (follows_exec || holds_executable(&file[operand.clone()])) =>
                {
                    let (mut before, after) = (file[..at].to_vec(), file[operand.end..].to_vec());
                    if is_framed {
                        // The frame's length depends on the value, so it is no part of the layer.
                        before[frame.start - 8..frame.start].fill(0);
                    }
                    let frame = is_framed.then(|| (frame.start, frame.end - operand.end));
                    found = Some((Self { before, opcode, after, frame }, operand.clone()));
                }
                _ => {}
            }
            at = operand.end;
            follows_exec = file[..at].ends_with(EXEC);
        }
        let cause = match found {
            Some(found) if !mentions_executable(&found.0.after) => return Ok(found),
            Some(_) => "there is more than one executable",
            None => "there is no executable",
        };
        Err(ContainerError::Pickle { cause, at })
    }

    /// The pickle with this value, whose length keeps its width if it fits.
    pub(super) fn write(&self, value: &[u8]) -> Vec<u8> {
        let len = value.len() as u64;
        let (opcode, width) = match self.opcode {
            SHORT_BINBYTES if len <= u8::MAX.into() => (SHORT_BINBYTES, 1),
            SHORT_BINBYTES | BINBYTES if len <= u32::MAX.into() => (BINBYTES, 4),
            _ => (BINBYTES8, 8),
        };
        let length = &len.to_le_bytes()[..width];
        let mut file = [&self.before, &[opcode][..], length, value, &self.after].concat();
        if let Some((start, rest)) = self.frame {
            let framed = file.len() - self.after.len() + rest - start;
            file[start - 8..start].copy_from_slice(&(framed as u64).to_le_bytes());
        }
        file
    }
}

/// The opcode at `at`, and where its operand lies, less any length before that.
fn instruction(file: &[u8], at: usize) -> Result<(u8, Range<usize>), ContainerError> {
    let cut_short = || ContainerError::Truncated("pickle");
    let (&opcode, rest) = file[at..].split_first().ok_or_else(cut_short)?;
    let counted = |width: usize| {
        let len = rest.get(..width)?.iter().rfold(0, |len, &byte| len << 8 | u64::from(byte));
        Some((width, usize::try_from(len).ok()?))
    };
    let lines = |count: usize| {
        let lines = rest.split_inclusive(|&byte| byte == b'\n');
        Some((0, lines.take(count).map(<[u8]>::len).sum()))
    };
    // The opcodes of protocols 0 to 5, by the form of their operands.
    let operand = match opcode {
        _ if b"().012NQRabd}el]ostu".contains(&opcode) => Some((0, 0)),
        0x81 | 0x85..=0x89 | 0x8f..=0x94 | 0x97 | 0x98 => Some((0, 0)),
        b'K' | b'h' | b'q' | 0x80 | 0x82 => Some((0, 1)),
        b'M' | 0x83 => Some((0, 2)),
        b'J' | b'j' | b'r' | 0x84 => Some((0, 4)),
        b'G' => Some((0, 8)),
        SHORT_BINBYTES | b'U' | 0x8a | 0x8c => counted(1),
        BINBYTES | b'T' | b'X' | 0x8b => counted(4),
        BINBYTES8 | FRAME | 0x8d | 0x96 => counted(8),
        _ if b"FILPSVgp".contains(&opcode) => lines(1),
        b'c' | b'i' => lines(2),
        _ => return Err(ContainerError::Pickle { cause: "an opcode is unknown", at }),
    };
    let (width, len) =
        operand.filter(|(width, len)| *len <= rest.len() - width).ok_or_else(cut_short)?;
    let start = at + 1 + width;
    Ok((opcode, start..start + len))
}
