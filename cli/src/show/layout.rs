//! Lines, tables and quantities.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Write};

use bytesize::ByteSize;

/// The most characters in a line, after its label.
pub(super) const WIDTH: usize = 88;

/// At most `width` characters, with those that a terminal would act on escaped.
pub(super) fn clip(text: impl Display, width: usize) -> String {
    struct Line(Vec<char>, usize);

    impl Write for Line {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.chars().try_for_each(|c| {
                match c {
                    '"' | '\'' | '\\' => self.0.push(c),
                    _ => self.0.extend(c.escape_debug()),
                }
                if self.0.len() > self.1 { Err(fmt::Error) } else { Ok(()) }
            })
        }
    }

    let mut line = Line(Vec::new(), width);
    if write!(line, "{text}").is_err() {
        line.0.truncate(width - 1);
        line.0.push('…');
    }
    line.0.into_iter().collect()
}

/// Lines up cells, given `>` or `<` for each column. The last sign holds for any further columns.
pub(super) fn table<R: AsRef<[String]>>(alignment: &str, rows: &[R]) -> Vec<String> {
    let cells = |row: &R| row.as_ref().iter().map(|cell| clip(cell, WIDTH / 2)).collect();
    let rows: Vec<Vec<String>> = rows.iter().map(cells).collect();
    let width = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell: &String| cell.chars().count())
            .max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let signs = alignment.chars().chain(alignment.chars().rev().take(1).cycle());
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).zip(signs.clone()).map(|((cell, &width), sign)| {
            if sign == '<' { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().into()
    };
    rows.iter().map(line).collect()
}

/// Such as `19.6 KiB`. A negative size is none.
pub(super) fn size(bytes: impl TryInto<u64>) -> impl Display {
    ByteSize(bytes.try_into().unwrap_or(0))
}

/// Such as `1 host` or `2 processes`.
pub fn count(number: impl Display, noun: &str) -> String {
    match number.to_string() {
        one if one == "1" => format!("1 {noun}"),
        many if noun.ends_with('s') => format!("{many} {noun}es"),
        many => format!("{many} {noun}s"),
    }
}

/// The parts that are not empty, with commas.
pub(super) fn commas(parts: impl IntoIterator<Item: Display>) -> String {
    let parts = parts.into_iter().map(|part| clip(part, WIDTH)).filter(|part| !part.is_empty());
    parts.take(WIDTH).collect::<Vec<_>>().join(", ")
}

/// Such as `0-3, 8`.
pub(super) fn ranges(numbers: &BTreeSet<i32>) -> String {
    let numbers: Vec<i64> = numbers.iter().map(|&number| number.into()).collect();
    commas(numbers.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    }))
}
