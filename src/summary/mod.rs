//! What a file holds, on one screen and for a person. The wording and layout are not stable.
//!
//! ```
//! use xlawire::document::{Document, Options};
//! use xlawire::summary::Summary;
//!
//! let file = std::fs::read("tests/data/cache_entry_mlp_zstd.bin")?;
//! let summary = Summary::of(&Document::open(&file, &Options::default())?)?;
//! assert!(summary.to_string().contains("jit_mlp_loss"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod cluster;
mod executable;
mod hlo;
mod layout;
mod mesh;
mod options;

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display};

use anstyle::Style;

use crate::container::Layer;
use crate::document::{Document, DocumentError, Format};
use crate::reflect::Dynamic;
use crate::text::Text;
use crate::{Message, types, unknown};
use layout::{WIDTH, clip, count, size};

/// The width of the labels, and so the indentation of everything else.
const MARGIN: usize = 12;

/// Labelled rows about a file. A type with no summary of its own gets abridged text format, below
/// the rows as comments.
///
/// All text from the file is escaped. `{:#}` adds colour for a terminal.
#[derive(Clone, Debug)]
pub struct Summary {
    title: String,
    /// Each line with its label, which is empty if it continues the line above.
    rows: Vec<(&'static str, String)>,
    text: Option<String>,
}

impl Summary {
    /// Summarizes a file.
    ///
    /// # Errors
    ///
    /// As for [`Document::message`].
    pub fn of(document: &Document<'_>) -> Result<Self, DocumentError> {
        let message = document.message()?;
        let title = clip(document.type_name(), WIDTH);
        let mut summary = Self { title, rows: Vec::new(), text: None };
        summary.file(document, message);

        let is_summarized = summary.executable(document, message)
            || summary.describe(message, Self::compile_options)
            || summary.describe(message, Self::assignment)
            || summary.describe(message, Self::mesh)
            || summary.describe(message, Self::cluster)
            || summary.describe(message, Self::process)
            || summary.describe(message, Self::module)
            || summary.describe(message, Self::configured_module)
            || summary.describe(message, Self::hlo)
            || summary.describe(message, Self::snapshot)
            || summary.describe(message, Self::unoptimized_snapshot)
            || summary.describe(message, Self::xrt_computation)
            || summary.describe(message, Self::cpu_program);
        if is_summarized {
            summary.list("unknown", unknown::paths(message, types::resolve), 6);
        } else {
            let text = Text::new(message).resolving(types::resolve).abridged(8, 64);
            summary.text = Some(text.to_string());
        }
        Ok(summary)
    }

    fn describe<'a, V>(&mut self, message: Dynamic<'a>, describe: fn(&mut Self, &V)) -> bool
    where
        V: crate::View<'a, Message: Message<View<'a> = V>>,
    {
        message.downcast::<V::Message>().map(|view| describe(self, &view)).is_some()
    }

    fn file(&mut self, document: &Document<'_>, message: Dynamic<'_>) {
        self.rows("container", document.layers().iter().map(describe_layer));
        let (file_len, len) = (document.file_len(), message.as_bytes().map_or(0, <[u8]>::len));
        let sizes = match document.format() {
            Format::Binary if document.layers().is_empty() => size(len).to_string(),
            Format::Binary => format!("{} in the file, {} unpacked", size(file_len), size(len)),
            format => format!("{} as {format}, {} as binary", size(file_len), size(len)),
        };
        self.row("size", sizes);
    }

    /// Adds a line, unless it is empty.
    fn row(&mut self, label: &'static str, line: impl Display) {
        self.rows(label, [line]);
    }

    /// Adds lines under one label.
    fn rows(&mut self, mut label: &'static str, lines: impl IntoIterator<Item: Display>) {
        for line in lines.into_iter().map(|line| clip(line, WIDTH)).filter(|line| !line.is_empty())
        {
            self.rows.push((core::mem::take(&mut label), line));
        }
    }

    /// Adds at most `max` lines under one label, and says how many more there are.
    fn list(&mut self, label: &'static str, lines: impl IntoIterator<Item: Display>, max: usize) {
        let mut lines = lines.into_iter();
        self.rows(label, lines.by_ref().take(max));
        self.more(lines.count());
    }

    fn more(&mut self, left_out: usize) {
        self.rows("", (left_out > 0).then(|| format!("… and {left_out} more")));
    }

    fn more_of(&mut self, left_out: usize, noun: &str) {
        let rest = count(left_out, &format!("more {noun}"));
        self.rows("", (left_out > 0).then(|| format!("… and {rest}")));
    }
}

fn describe_layer(layer: &Layer<'_>) -> String {
    match layer {
        Layer::Gzip => "gzip".into(),
        Layer::CacheEntry { compression, compile_seconds } => {
            format!("JAX cache entry, {compression}, compiled in {compile_seconds} s")
        }
        Layer::Ifrt(metadata) => {
            format!("IFRT executable, version {}", metadata.view().ifrt_version_number())
        }
        Layer::Split(split) => format!("split container, {}", split.compression()),
        Layer::UnoptimizedSnapshot { arguments } => {
            format!("unoptimized snapshot, with {} of arguments", size(arguments.len()))
        }
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [title, key] = match f.alternate() {
            true => [Style::new().bold(), anstyle::AnsiColor::Cyan.on_default()],
            false => [Style::new(); 2],
        };
        let comment = if self.text.is_some() { "# " } else { "" };
        writeln!(f, "{comment}{title}{}{title:#}", self.title)?;
        for (label, line) in &self.rows {
            writeln!(f, "{comment}{key}{label:MARGIN$}{key:#}{line}")?;
        }
        f.write_str(self.text.as_deref().unwrap_or_default())
    }
}
