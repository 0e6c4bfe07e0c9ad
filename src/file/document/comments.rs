//! Keeps the comments of a text file, by changing its text only where the message has changed.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::error::DocumentError;
use super::outline::{self, Entry};
use crate::reflect::{FieldDescriptor, Label, MessageDescriptor};
use crate::text::Parser;
use crate::types;
use crate::well_known::Any;

/// The text `old`, changed to mean what the text `new` does. Both are valid messages of the type.
pub(super) fn merge(
    descriptor: &'static MessageDescriptor,
    old: &str,
    new: &str,
) -> Result<String, DocumentError> {
    let mut merger = Merger { old, new, edits: Vec::new() };
    if descriptor == Any::DESCRIPTOR {
        // Its one entry may be named by a URL, so it is replaced whole, below the first comments.
        let start =
            outline::entries(old, 0..old.len()).first().map_or(old.len(), |entry| entry.span.start);
        merger.replace(start..old.len(), &format!("\n{new}"))?;
    } else {
        merger.message(descriptor, outline::start(old)..old.len(), 0..new.len())?;
    }
    merger.edits.sort_by_key(|(range, _)| (range.start, range.end));

    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let (mut merged, mut copied) = (String::new(), 0);
    for (range, text) in merger.edits {
        merged.extend([&old[copied..range.start.max(copied)], &text.replace('\n', newline)]);
        copied = range.end.max(copied);
    }
    Ok(merged + &old[copied..])
}

/// An entry, and the canonical bytes of a message that has only that. There are none if it holds a
/// name that was passed over, so it equals no new entry.
type Item<'t> = (Entry<'t>, Option<Vec<u8>>);

struct Merger<'t> {
    old: &'t str,
    new: &'t str,
    /// Ranges of the old text, and what takes their place.
    edits: Vec<(Range<usize>, String)>,
}

impl<'t> Merger<'t> {
    fn message(
        &mut self,
        descriptor: &'static MessageDescriptor,
        old: Range<usize>,
        new: Range<usize>,
    ) -> Result<(), DocumentError> {
        let parser = Parser::new(descriptor).resolving(types::resolve);
        let mut by_field = BTreeMap::<usize, [Vec<Item<'t>>; 2]>::new();
        let mut last = None;
        for (side, (text, range)) in
            [(self.old, old.clone()), (self.new, new)].into_iter().enumerate()
        {
            for entry in outline::entries(text, range) {
                let Some(field) = descriptor.field(entry.name) else {
                    self.replace(entry.span, "")?;
                    continue;
                };
                let bytes = parser.parse(&text[entry.span.clone()]).ok();
                last = if side == 0 { Some(entry.span.clone()) } else { last };
                by_field.entry(field.index()).or_default()[side].push((entry, bytes));
            }
        }
        for (index, [olds, news]) in by_field {
            let joined = |text: &str, items: &[Item<'_>]| {
                parser.parse(&String::from_iter(
                    items.iter().flat_map(|item| [&text[item.0.span.clone()], " "]),
                ))
            };
            if joined(self.old, &olds).ok() != Some(joined(self.new, &news)?) {
                let end = last.clone().unwrap_or(old.end..old.end);
                self.field(&descriptor.fields()[index], olds, news, end)?;
            }
        }
        Ok(())
    }

    /// Merges the entries of one field. If it had none, they go after `last`.
    fn field(
        &mut self,
        field: &FieldDescriptor,
        mut olds: Vec<Item<'t>>,
        mut news: Vec<Item<'t>>,
        last: Range<usize>,
    ) -> Result<(), DocumentError> {
        let mut previous = olds.last().map_or(last, |item| item.0.span.clone());
        if field.label() == Label::Map {
            let [in_old, in_new] = [&olds, &news]
                .map(|items| BTreeSet::from_iter(items.iter().map(|item| item.1.clone())));
            olds.retain(|item| !in_new.contains(&item.1));
            news.retain(|item| !in_old.contains(&item.1));
        } else {
            let is_same = |(a, b): &(&Item<'_>, &Item<'_>)| a.1 == b.1;
            let before = olds.iter().zip(&news).take_while(is_same).count();
            // New entries need an old one to follow, so the first is never counted from the end.
            let ends = olds.iter().skip(before.max(usize::from(news.len() > olds.len()))).rev();
            let after = ends.zip(news[before..].iter().rev()).take_while(is_same).count();
            olds.truncate(olds.len() - after);
            news.truncate(news.len() - after);
            previous = olds.last().map_or(previous, |item| item.0.span.clone());
            olds.drain(..before);
            news.drain(..before);
        }

        let mut news = news.into_iter().map(|item| item.0);
        for (old, _) in olds {
            match (news.next(), field.message()) {
                (Some(Entry { body: Some(new_body), .. }), Some(inner))
                    if let Some(old_body) = old.body.clone()
                        && inner != Any::DESCRIPTOR
                        && field.label() != Label::Map =>
                {
                    self.message(inner, old_body, new_body)?;
                }
                (new, _) => self.replace(old.span, new.map_or("", |new| &self.new[new.span]))?,
            }
        }
        news.for_each(|new| self.insert(&previous, &self.new[new.span]));
        Ok(())
    }

    fn replace(&mut self, span: Range<usize>, text: &str) -> Result<(), DocumentError> {
        if let Some(comment) = outline::first_comment(self.old, span.clone()) {
            return Err(DocumentError::Comment { line: self.old[..comment].split('\n').count() });
        }
        let (before, after) = self.around(&span);
        let empties_line = text.is_empty() && before.trim().is_empty() && after.trim().is_empty();
        let range =
            if empties_line { span.start - before.len()..span.end + after.len() } else { span };
        self.edits.push((range, text.into()));
        Ok(())
    }

    /// Adds an entry on a line of its own, unless more follows `previous` on its line.
    fn insert(&mut self, previous: &Range<usize>, text: &str) {
        let (before, after) = self.around(previous);
        let indent = &before[..before.len() - before.trim_start().len()];
        let (at, text) = match after.trim().chars().next() {
            None | Some('#') if after.ends_with('\n') => (after.len(), format!("{indent}{text}\n")),
            None | Some('#') if previous.is_empty() && before.is_empty() => {
                (0, format!("{text}\n"))
            }
            None | Some('#') => (after.len(), format!("\n{indent}{text}")),
            Some(_) => (0, format!(" {text} ")),
        };
        self.edits.push((previous.end + at..previous.end + at, text));
    }

    /// The rest of the first and the last line of a span, with the newline.
    fn around(&self, span: &Range<usize>) -> (&'t str, &'t str) {
        let before = self.old[..span.start].rsplit('\n').next().unwrap_or_default();
        (before, self.old[span.end..].split_inclusive('\n').next().unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use xlawire_testkit::{Random, oracle};

    use super::*;
    use crate::reflect::{Dynamic, no_types};
    use crate::text::Text;

    #[test]
    fn merged_text_means_what_the_new_text_does() {
        for descriptor in types::all().into_iter().filter(|&ty| ty != Any::DESCRIPTOR) {
            let [old, new] = [1, 2].map(|seed| {
                let bytes = Random::new(seed).message(&oracle::descriptor(descriptor.name()), 2);
                let message = Dynamic::parse(descriptor, &bytes).unwrap();
                let known = crate::unknown::remove(message, no_types).unwrap();
                let message = Dynamic::parse(descriptor, &known).unwrap();
                [Text::new(message).to_string(), format!("{message:?}")]
            });
            let parser = Parser::new(descriptor);
            for old in old {
                let merged = merge(descriptor, &format!("# A\n{old} # Z"), &new[0]).unwrap();
                assert_eq!(parser.parse(&merged), parser.parse(&new[0]), "{old}\n{merged}");
                assert!(merged.starts_with("# A\n") && merged.contains("# Z"), "{merged}");
            }
        }
    }
}
