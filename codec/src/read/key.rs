//! Map keys of any type, in the order in which C++ writes them.

use core::cmp::Ordering;

use crate::schema::Type;
use crate::varint::{unzigzag, word_at};
use crate::wire::Span;
#[cfg(feature = "alloc")]
use crate::{schema::Field, wire::Reader};

/// A decoded map key: integers order by value, and strings by their bytes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Key<'a> {
    /// An integer, or the first eight bytes of a string. It settles most comparisons.
    pub(crate) rank: u64,
    pub(super) text: &'a [u8],
}

impl<'a> Key<'a> {
    #[inline(always)]
    pub(crate) const fn number(ty: Type, bits: u64) -> Self {
        const SIGN: u64 = 1 << 63;
        let bits = ty.normalize(bits);
        let rank = match ty {
            Type::Int32 | Type::Int64 | Type::Sfixed64 => bits ^ SIGN,
            Type::Sfixed32 => bits as i32 as u64 ^ SIGN,
            Type::Sint32 | Type::Sint64 => unzigzag(bits) as u64 ^ SIGN,
            _ => bits,
        };
        Self { rank, text: &[] }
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

    /// The key in a map's entry: the last one given, or the default.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn of_entry(ty: Type, buf: &'a [u8], entry: Span) -> Self {
        let (mut bits, mut payload) = (0, Span::default());
        for record in Reader::new(buf, entry) {
            if record.tag == ty.wire_type().tag(1) {
                (bits, payload) = (record.bits, record.payload);
            }
        }
        Self::of_record(ty, buf, bits, payload)
    }

    /// The key that a record with this number or payload gives.
    #[inline(always)]
    pub(crate) fn of_record(ty: Type, buf: &'a [u8], bits: u64, payload: Span) -> Self {
        match ty {
            Type::String => match word_at(buf, payload.start) {
                // As `text` does, with no branch on the length.
                Some(word) => {
                    let beyond = u64::MAX.checked_shr(8 * payload.len().min(8) as u32).unwrap_or(0);
                    Self { rank: word.swap_bytes() & !beyond, text: payload.of(buf) }
                }
                None => Self::text(payload.of(buf)),
            },
            _ => Self::number(ty, bits),
        }
    }

    /// How many bytes the texts of all keys share at their start. Names often start alike, and
    /// [`Self::without`] that part, their ranks spare a sort a look at the text.
    #[cfg(feature = "alloc")]
    pub(crate) fn common_prefix(mut keys: impl Iterator<Item = Self>) -> usize {
        let first = keys.next().unwrap_or_default().text;
        let shared = |key: Self| first.iter().zip(key.text).take_while(|(a, b)| a == b).count();
        keys.map(shared).min().unwrap_or(0)
    }

    /// The key of this text without its first bytes.
    #[cfg(feature = "alloc")]
    pub(crate) fn without(self, prefix: usize) -> Self {
        Self::text(&self.text[prefix..])
    }

    /// The type of the keys of a map field.
    #[cfg(feature = "alloc")]
    pub(crate) fn type_in(map: &Field) -> Type {
        map.child_table().fields.first().map_or(Type::Bool, |key| key.ty)
    }
}

impl Ord for Key<'_> {
    #[inline(always)]
    fn cmp(&self, other: &Self) -> Ordering {
        let by_text = || match (self.text.len(), other.text.len()) {
            (ours @ ..=8, theirs) | (ours, theirs @ ..=8) => ours.cmp(&theirs),
            _ => self.text.cmp(other.text),
        };
        self.rank.cmp(&other.rank).then_with(by_text)
    }
}

impl PartialOrd for Key<'_> {
    #[inline(always)]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        self.text.len() == other.text.len() && self.cmp(other).is_eq()
    }
}

impl Eq for Key<'_> {}
