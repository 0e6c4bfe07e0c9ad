//! The comments of a file in text format, which its message does not hold.

use alloc::string::String;

/// What writing a file anew has to keep, or would lose.
#[derive(Clone, Debug, Default)]
pub(super) struct Comments {
    /// The lines before the first field, if there is a comment among them.
    pub header: String,
    /// The line of the first comment after those, counted from 1.
    pub later_line: Option<usize>,
}

impl Comments {
    /// The comments of valid text format.
    pub(super) fn of(text: &str) -> Self {
        let (mut header, mut is_header) = (String::new(), true);
        let mut later_line = None;
        for (line, number) in text.trim_start_matches('\u{feff}').lines().zip(1..) {
            is_header &= line.trim_start().chars().next().is_none_or(|first| first == '#');
            if is_header {
                header.extend([line, "\n"]);
            } else if has_comment(line) {
                later_line = Some(number);
                break;
            }
        }
        Self { header: if header.contains('#') { header } else { String::new() }, later_line }
    }
}

/// Whether there is a `#` outside quotes. A string cannot span lines.
fn has_comment(line: &str) -> bool {
    let (mut bytes, mut open_quote) = (line.bytes(), None);
    while let Some(byte) = bytes.next() {
        match (open_quote, byte) {
            (None, b'#') => return true,
            (None, b'"' | b'\'') => open_quote = Some(byte),
            (Some(_), b'\\') => _ = bytes.next(),
            (Some(quote), _) if quote == byte => open_quote = None,
            _ => {}
        }
    }
    false
}
