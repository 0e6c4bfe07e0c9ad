//! Map keys of any type, and the one sort of map entries: by key, in the order in which C++ writes.

use core::cmp::Ordering;

use crate::types::Type;
use crate::wire::{Span, varint};

/// A decoded map key: integers order by value, and strings by their bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Key<'a> {
    /// The integer, or the first eight bytes of the string, in a form that orders as the key does.
    /// It settles most comparisons.
    pub(crate) rank: u64,
    pub(crate) text: &'a [u8],
}

impl<'a> Key<'a> {
    #[inline]
    pub(crate) const fn number(ty: Type, bits: u64) -> Self {
        let is_unsigned = matches!(ty, Type::Uint32 | Type::Uint64 | Type::Fixed32 | Type::Fixed64);
        let sign = if is_unsigned { 0 } else { 1 << 63 };
        Self { rank: ty.decode(bits) ^ sign, text: &[] }
    }

    #[inline(always)]
    pub(crate) fn text(text: &'a [u8]) -> Self {
        let half = |bytes: &[u8; 4]| u64::from(u32::from_be_bytes(*bytes));
        let rank = match (text.first_chunk(), text.first_chunk().zip(text.last_chunk())) {
            (Some(&first), _) => u64::from_be_bytes(first),
            (_, Some((first, last))) => half(first) << 32 | half(last) << (8 * (8 - text.len())),
            _ => text.iter().rfold(0, |rank, &byte| rank >> 8 | u64::from(byte) << 56),
        };
        Self { rank, text }
    }

    /// The key that a record with this number or payload gives.
    #[inline(always)]
    pub(crate) fn of_record(ty: Type, buf: &'a [u8], bits: u64, payload: Span) -> Self {
        match ty {
            // As `text` does, with no branch on the length.
            Type::String if let Some(word) = varint::word_at(buf, payload.start) => {
                let beyond = u64::MAX.unbounded_shr(8 * payload.len().min(8) as u32);
                Self { rank: word.swap_bytes() & !beyond, text: payload.of(buf) }
            }
            Type::String => Self::text(payload.of(buf)),
            _ => Self::number(ty, bits),
        }
    }

    /// The key in a map's entry: the last one given, or the default.
    #[cfg(feature = "alloc")]
    pub(crate) fn of_entry(ty: Type, entry: &'a [u8]) -> Self {
        let keys = crate::wire::Cursor::whole(entry).filter(|key| key.tag == ty.wire_type().tag(1));
        let (bits, payload) = keys.last().map(|key| (key.bits, key.payload)).unwrap_or_default();
        Self::of_record(ty, entry, bits, payload)
    }
}

impl Ord for Key<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        // Of two texts with one rank, one of up to eight bytes is the start of the other.
        let by_text = || match (self.text.len(), other.text.len()) {
            (ours @ ..=8, theirs) | (ours, theirs @ ..=8) => ours.cmp(&theirs),
            _ => self.text.cmp(other.text),
        };
        self.rank.cmp(&other.rank).then_with(by_text)
    }
}

impl PartialOrd for Key<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key<'_> {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.text.len() == other.text.len() && self.cmp(other).is_eq()
    }
}

impl Eq for Key<'_> {}

/// A map entry that can be sorted.
pub(crate) trait Sortable: Copy {
    /// The [`Key::rank`] of its key.
    fn rank(&self) -> u64;
    fn set_rank(&mut self, rank: u64);
    /// Greater for the later of two entries.
    fn arrival(&self) -> u64;
}

/// Sorts entries by key, and moves the last of each key to the front. Says how many those are.
/// `text` gives an entry's [`Key::text`].
pub(crate) fn sort_entries<'k, E: Sortable>(
    entries: &mut [E],
    text: impl Fn(&E) -> &'k [u8],
) -> usize {
    /// The most entries for which comparing the texts of tied ranks costs less than ranking twice.
    const FEW: usize = 64;
    // Names often start alike, so many are ranked by what follows the start that all share.
    let shared = if entries.len() > FEW { common_prefix(entries, &text) } else { 0 };
    let rank_from = |entries: &mut [E], start: usize| {
        for entry in entries.iter_mut().filter(|_| shared > 0) {
            entry.set_rank(Key::text(&text(entry)[start..]).rank);
        }
    };

    rank_from(entries, shared);
    entries.sort_unstable_by(|a, b| match a.rank() == b.rank() {
        true => by_text(a, b, &text).then(b.arrival().cmp(&a.arrival())),
        false => a.rank().cmp(&b.rank()),
    });
    let mut kept = entries.len().min(1);
    for index in 1..entries.len() {
        let (last, next) = (&entries[kept - 1], &entries[index]);
        if last.rank() != next.rank() || by_text(last, next, &text).is_ne() {
            entries[kept] = entries[index];
            kept += 1;
        }
    }
    rank_from(entries, 0);
    kept
}

/// Never inlined, so that the comparison of ranks is small enough to be.
#[inline(never)]
fn by_text<'k, E>(a: &E, b: &E, text: impl Fn(&E) -> &'k [u8]) -> Ordering {
    text(a).cmp(text(b))
}

fn common_prefix<'k, E>(entries: &[E], text: impl Fn(&E) -> &'k [u8]) -> usize {
    let first = entries.first().map(&text).unwrap_or_default();
    let shared = |entry| first.iter().zip(text(entry)).take_while(|(a, b)| a == b).count();
    entries.iter().map(shared).min().unwrap_or(0)
}
