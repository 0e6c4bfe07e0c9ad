//! A record is one occurrence of a field: a tag, and the value that the tag's wire type frames.

/// How many levels of messages and groups may lie below the outermost message.
pub const MAX_DEPTH: usize = 100;

/// The size of the largest message in bytes: one less than 2 GiB.
pub const MAX_LEN: usize = i32::MAX as usize;

/// The most bytes that a tag or a length may take.
pub(crate) const MAX_HEADER_WIDTH: usize = 5;

/// How a record's value is framed: the low three bits of its tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WireType {
    Varint = 0,
    Fixed64 = 1,
    Delimited = 2,
    StartGroup = 3,
    EndGroup = 4,
    Fixed32 = 5,
}

impl WireType {
    #[inline]
    pub const fn of(tag: u32) -> Option<Self> {
        Some(match tag & 7 {
            0 => Self::Varint,
            1 => Self::Fixed64,
            2 => Self::Delimited,
            3 => Self::StartGroup,
            4 => Self::EndGroup,
            5 => Self::Fixed32,
            _ => return None,
        })
    }

    pub const fn tag(self, number: u32) -> u32 {
        number << 3 | self as u32
    }

    /// The size of a value, if all have the same.
    pub const fn fixed_width(self) -> Option<usize> {
        match self {
            Self::Fixed32 => Some(4),
            Self::Fixed64 => Some(8),
            _ => None,
        }
    }
}

/// A range of offsets into a buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub const fn len(self) -> usize {
        self.end - self.start
    }

    #[inline]
    pub fn of(self, buf: &[u8]) -> &[u8] {
        buf.get(self.start..self.end).unwrap_or_default()
    }

    /// Where `part` lies in `buf`, if it is borrowed from it.
    #[cfg(feature = "alloc")]
    #[inline]
    pub fn locate(part: &[u8], buf: &[u8]) -> Option<Self> {
        buf.subslice_range(part).map(|range| Self::new(range.start, range.end))
    }
}

/// One occurrence of a field.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    pub tag: u32,
    pub wire_type: WireType,
    /// Where the tag starts.
    pub start: usize,
    /// Where the tag ends.
    pub after_tag: usize,
    /// The value without its length. That of a group includes its closing tag.
    pub payload: Span,
    /// A number as the wire has it, or a length.
    pub bits: u64,
    /// Whether it has a length, and its last byte ends a varint, as that of packed varints must.
    pub ends_with_varint: bool,
}

impl Record {
    pub const fn number(&self) -> u32 {
        self.tag >> 3
    }

    /// The whole record, from its tag on.
    pub const fn span(&self) -> Span {
        Span::new(self.start, self.payload.end)
    }
}
