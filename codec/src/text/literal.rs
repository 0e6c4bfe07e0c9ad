//! Strings and floats as text format spells them.

use core::fmt::{self, Write};

/// Writes bytes in quotes. Everything but printable ASCII is escaped, so it is safe for a terminal.
pub(super) fn write_quoted(out: &mut impl Write, mut bytes: &[u8]) -> fmt::Result {
    let is_plain = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b'"' | b'\'' | b'\\');
    out.write_char('"')?;
    loop {
        let (plain, rest) = bytes.split_at(bytes.iter().take_while(|byte| is_plain(byte)).count());
        out.write_str(str::from_utf8(plain).map_err(|_| fmt::Error)?)?;
        let Some((&byte, rest)) = rest.split_first() else {
            return out.write_char('"');
        };
        match byte {
            b'\n' | b'\r' | b'\t' | b'"' | b'\'' | b'\\' => write!(out, "{}", byte.escape_ascii())?,
            _ => write!(out, "\\{byte:03o}")?,
        }
        bytes = rest;
    }
}

/// Writes the fewest digits that read back as the same float.
pub(super) fn write_float<F>(out: &mut impl Write, value: F) -> fmt::Result
where
    F: Copy + Into<f64> + fmt::Display + fmt::LowerExp,
{
    match value.into().abs() {
        size if size.is_nan() => out.write_str("nan"),
        0.0 | 1e-5..1e15 => write!(out, "{value}"),
        _ => write!(out, "{value:e}"),
    }
}
