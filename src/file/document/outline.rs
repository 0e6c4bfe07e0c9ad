//! Where the fields and the comments of some text format lie. The text must be valid.

use alloc::vec::Vec;
use core::ops::Range;

/// A field's name and value, as one place in the text gives them.
pub(super) struct Entry<'t> {
    pub name: &'t str,
    pub span: Range<usize>,
    /// What lies between the braces, if the value is one message.
    pub body: Option<Range<usize>>,
}

/// Where the text starts, after the link with which C++ marks its debug output.
pub(super) fn start(text: &str) -> usize {
    let is_marked = text.starts_with("goo.gle/debug") || text.starts_with("go/debug");
    text.find(char::is_whitespace).filter(|_| is_marked).unwrap_or(0)
}

/// The fields that lie directly in `range`.
pub(super) fn entries(text: &str, range: Range<usize>) -> Vec<Entry<'_>> {
    let first_byte = |token: &Range<usize>| text.as_bytes()[token.start];
    let mut tokens = tokens(text, range).filter(|token| first_byte(token) != b'#').peekable();
    let mut entries = Vec::new();
    while let Some(name) = tokens.next() {
        tokens.next_if(|token| first_byte(token) == b':');
        tokens.next_if(|token| first_byte(token) == b'-');
        let Some(first) = tokens.next() else { break };
        let (mut last, mut depth) = (first.clone(), 0);
        loop {
            match first_byte(&last) {
                b'{' | b'<' | b'[' => depth += 1,
                b'}' | b'>' | b']' => depth -= 1,
                _ => {}
            }
            // Strings in a row are one value.
            let Some(next) = tokens.next_if(|next| depth > 0 || b"\"'".contains(&first_byte(next)))
            else {
                break;
            };
            last = next;
        }
        let body = b"{<".contains(&first_byte(&first)).then_some(first.end..last.start);
        let end = tokens.next_if(|token| b",;".contains(&first_byte(token))).unwrap_or(last).end;
        entries.push(Entry { name: &text[name.clone()], span: name.start..end, body });
    }
    entries
}

/// Where the first comment in `range` starts.
pub(super) fn first_comment(text: &str, range: Range<usize>) -> Option<usize> {
    tokens(text, range).map(|token| token.start).find(|&start| text.as_bytes()[start] == b'#')
}

/// Each comment, string, word and punctuation mark.
fn tokens(text: &str, mut range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let is_word = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_.+-".contains(byte);
    core::iter::from_fn(move || {
        let start = range.find(|&at| text.as_bytes()[at].is_ascii_graphic())?;
        let mut rest = text.as_bytes()[range.clone()].iter();
        range.start += match text.as_bytes()[start] {
            b'#' => rest.take_while(|&&byte| byte != b'\n').count(),
            quote @ (b'"' | b'\'') => {
                while let Some(&byte) = rest.next().filter(|&&byte| byte != quote) {
                    if byte == b'\\' {
                        rest.next();
                    }
                }
                range.len() - rest.len()
            }
            first if first != b'-' && is_word(&&first) => rest.take_while(is_word).count(),
            _ => 0,
        };
        Some(start..range.start)
    })
}
