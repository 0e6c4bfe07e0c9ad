//! Writes tokens into a buffer on the stack, so that the formatter is called once for many.

use core::fmt::{self, Write};

const CAPACITY: usize = 2048;

/// How many bytes of a string are tested for escapes together.
const BLOCK: usize = 64;

/// Each byte as it is written between quotes, and its length.
static ESCAPES: [([u8; 4], u8); 256] = {
    let mut escapes = [([0; 4], 0); 256];
    let mut index = 0;
    while index < escapes.len() {
        escapes[index] = match index as u8 {
            byte if is_plain(byte) => ([byte, 0, 0, 0], 1),
            b'\n' => (*b"\\n  ", 2),
            b'\r' => (*b"\\r  ", 2),
            b'\t' => (*b"\\t  ", 2),
            byte @ (b'"' | b'\'' | b'\\') => ([b'\\', byte, 0, 0], 2),
            byte => ([b'\\', b'0' + byte / 64, b'0' + byte / 8 % 8, b'0' + byte % 8], 4),
        };
        index += 1;
    }
    escapes
};

const fn is_plain(byte: u8) -> bool {
    matches!(byte, b' '..=b'~') & (byte != b'"') & (byte != b'\'') & (byte != b'\\')
}

/// Whether no byte needs an escape, in text format or in JSON.
#[inline(always)]
pub(crate) fn is_all_plain(bytes: &[u8]) -> bool {
    const EACH: u64 = u64::from_le_bytes([1; 8]);
    // Each term sets the top bit of the bytes that it finds, and disturbs only those above them.
    let marks = |word: &[u8; 8]| {
        let word = u64::from_le_bytes(*word);
        let equal = |byte: u8| (word ^ (EACH * u64::from(byte))).wrapping_sub(EACH);
        let unprintable = word | word.wrapping_add(EACH) | word.wrapping_sub(EACH * 0x20);
        (unprintable | equal(b'"') | equal(b'\'') | equal(b'\\')) & (EACH * 0x80)
    };
    let Some(last) = bytes.last_chunk() else {
        return bytes.iter().all(|&byte| ESCAPES[usize::from(byte)].1 == 1);
    };
    // The last word may overlap the one before it.
    let words = bytes[..bytes.len() - 1].as_chunks().0;
    marks(last) == 0 && words.iter().all(|word| marks(word) == 0)
}

/// Whether the shortest digits of a float still give it when they are read as a double and then
/// narrowed, which is how protobuf reads them. That rounds twice, and goes wrong for ±7.038531e-26.
pub(crate) const fn survives_narrowing(value: f32) -> bool {
    value.abs().to_bits() != 0x15ae_43fd
}

pub(super) struct Output<'o> {
    target: &'o mut dyn Write,
    len: usize,
    buffer: [u8; CAPACITY],
}

impl<'o> Output<'o> {
    pub(super) fn new(target: &'o mut dyn Write) -> Self {
        Self { target, len: 0, buffer: [0; CAPACITY] }
    }

    #[inline(never)]
    pub(super) fn flush(&mut self) -> fmt::Result {
        let pending = &self.buffer[..core::mem::take(&mut self.len)];
        self.target.write_str(simdutf8::basic::from_utf8(pending).map_err(|_| fmt::Error)?)
    }

    /// Lends `N` free bytes to `fill`, which says how many it has used.
    #[inline(always)]
    fn fill<const N: usize>(&mut self, fill: impl FnOnce(&mut [u8; N]) -> usize) -> fmt::Result {
        if self.len > CAPACITY - N {
            self.flush()?;
        }
        let room = self.buffer.get_mut(self.len..).and_then(<[u8]>::first_chunk_mut);
        self.len += fill(room.ok_or(fmt::Error)?);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn push(&mut self, text: &str) -> fmt::Result {
        match self.buffer.get_mut(self.len..self.len + text.len()) {
            Some(room) => room.copy_from_slice(text.as_bytes()),
            None => return self.bypass(text),
        }
        self.len += text.len();
        Ok(())
    }

    #[cold]
    fn bypass(&mut self, text: &str) -> fmt::Result {
        self.flush()?;
        self.target.write_str(text)
    }

    #[inline(always)]
    pub(super) fn new_line(&mut self, indent: usize) -> fmt::Result {
        const LINE: [u8; 32] = *b"\n                               ";
        self.fill(|room| {
            *room = LINE;
            LINE.len().min(1 + indent)
        })?;
        (LINE.len()..1 + indent).try_for_each(|_| self.push(" "))
    }

    /// Writes the fewest digits that read back as the same float.
    pub(super) fn float(&mut self, value: impl zmij::Float) -> fmt::Result {
        match zmij::Buffer::new().format(value) {
            "NaN" => self.push("nan"),
            digits => self.push(digits.strip_suffix(".0").unwrap_or(digits)),
        }
    }

    /// Writes bytes in quotes. All but printable ASCII is escaped, so it is safe for a terminal.
    pub(super) fn quoted(&mut self, bytes: &[u8]) -> fmt::Result {
        self.push("\"")?;
        for block in bytes.chunks(BLOCK) {
            self.fill(|room: &mut [u8; 4 * BLOCK]| {
                if is_all_plain(block) {
                    room[..block.len()].copy_from_slice(block);
                    return block.len();
                }
                block.iter().fold(0, |len, &byte| {
                    let (escape, width) = ESCAPES[usize::from(byte)];
                    room[len..len + 4].copy_from_slice(&escape);
                    len + usize::from(width)
                })
            })?;
        }
        self.push("\"")
    }
}

impl Write for Output<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_that_needs_an_escape_is_found_at_every_place() {
        for len in 1..=26 {
            for (place, byte) in (0..len).flat_map(|place| (0..=255).map(move |byte| (place, byte)))
            {
                let mut bytes = [b'a'; 26];
                bytes[place] = byte;
                assert_eq!(
                    is_all_plain(&bytes[..len]),
                    is_plain(byte),
                    "{byte} at {place} of {len}"
                );
            }
        }
    }
}
