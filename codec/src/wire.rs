//! The framing of the wire format: tags, and the records that they start.
//!
//! [`Reader`] checks everything and says what is wrong. It serves every path that is not hot.

use arrayvec::ArrayVec;

use crate::{Error, ErrorKind, MAX_DEPTH, varint};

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
    pub(crate) const fn tag(self, number: u32) -> u32 {
        number << 3 | self as u32
    }

    /// The size of a value, if all have the same.
    pub(crate) const fn fixed_width(self) -> Option<usize> {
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
    pub(crate) const fn new(start: usize, end: usize) -> Self {
        Self { start, end }
    }

    pub(crate) const fn len(self) -> usize {
        self.end - self.start
    }

    #[inline(always)]
    pub(crate) fn of(self, buf: &[u8]) -> &[u8] {
        buf.get(self.start..self.end).unwrap_or_default()
    }

    /// Where `part` lies in `buf`, if it is borrowed from it.
    #[cfg(feature = "alloc")]
    pub(crate) fn locate(part: &[u8], buf: &[u8]) -> Option<Self> {
        let start = part.as_ptr().addr().checked_sub(buf.as_ptr().addr())?;
        let end = start.checked_add(part.len())?;
        (end <= buf.len()).then_some(Self { start, end })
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
}

impl Record {
    pub(crate) const fn number(&self) -> u32 {
        self.tag >> 3
    }

    /// The whole record, from its tag on.
    pub(crate) const fn span(&self) -> Span {
        Span::new(self.start, self.payload.end)
    }
}

/// Reads the records in a span of a buffer. As an iterator, it stops at the first fault.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader<'a> {
    buf: &'a [u8],
    pos: usize,
    end: usize,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub(crate) const fn new(buf: &'a [u8], span: Span) -> Self {
        let (pos, end) = (span.start, span.end);
        Self { buf, pos, end }
    }

    pub(crate) const fn buf(&self) -> &'a [u8] {
        self.buf
    }

    pub(crate) const fn pos(&self) -> usize {
        self.pos
    }

    pub(crate) const fn is_done(&self) -> bool {
        self.pos >= self.end
    }

    /// Reads a record. A group counts as one, and may nest `depth` levels.
    #[inline(never)]
    pub(crate) fn record(&mut self, depth: usize) -> Result<Record, Error> {
        // The number and the start of each group that is open.
        let mut groups = ArrayVec::<(u32, u32), MAX_DEPTH>::new();
        let mut first = None;
        loop {
            let token = self.token()?;
            let fault = |kind| Error::new(kind, token.start);
            if token.wire_type == WireType::StartGroup {
                let group = (token.number(), token.start as u32);
                if groups.len() >= depth || groups.try_push(group).is_err() {
                    return Err(fault(ErrorKind::TooDeep));
                }
            } else if token.wire_type == WireType::EndGroup {
                let innermost = groups.pop().filter(|&(number, _)| number == token.number());
                innermost.ok_or(fault(ErrorKind::UnopenedGroup))?;
            }
            let record = *first.get_or_insert(token);
            let Some(&(_, start)) = groups.last() else {
                return Ok(Record { payload: Span::new(record.payload.start, self.pos), ..record });
            };
            if self.is_done() {
                return Err(Error::new(ErrorKind::UnclosedGroup, start as usize));
            }
        }
    }

    /// [`Self::record`], quicker for the usual kind. A fault ends the reading.
    #[inline(always)]
    pub(crate) fn next_within(&mut self, depth: usize) -> Option<Record> {
        if let Some(record) = self.usual_record() {
            return Some(record);
        }
        // Only the copy has its address taken, so a loop keeps the reader in registers.
        let record = { *self }.record(depth).ok();
        self.pos = record.map_or(self.end, |record| record.payload.end);
        record
    }

    /// The first record in a span, for callers that are too rare to inline [`Self::next_within`].
    #[inline(never)]
    pub(crate) fn first(buf: &[u8], span: Span, depth: usize) -> Option<Record> {
        Reader::new(buf, span).next_within(depth)
    }

    /// Reads a record of the usual kind, if that comes next: a tag of up to two bytes with no shorter
    /// spelling, and then a varint or a length.
    #[inline(always)]
    pub(crate) fn usual_record(&mut self) -> Option<Record> {
        let start = self.pos;
        let (tag, after_tag, first) = match *self.buf.get(start..self.end)? {
            [tag @ 8..0x80, first, ..] => (tag.into(), start + 1, first),
            [low @ 0x80..=0xff, high @ 1..0x80, first, ..] => {
                (varint::from_pair([low, high]).into(), start + 2, first)
            }
            _ => return None,
        };
        let (mut bits, mut next) = (u64::from(first), after_tag + 1);
        if first >= 0x80 {
            (bits, next) = varint::read_outlined(self.buf, after_tag);
            if next > self.end || tag & 7 != 0 && next - after_tag > MAX_HEADER_WIDTH {
                return None;
            }
        }
        let (wire_type, payload) = match tag & 7 {
            0 => (WireType::Varint, Span::new(after_tag, next)),
            2 if bits <= (self.end - next) as u64 => {
                (WireType::Delimited, Span::new(next, next + bits as usize))
            }
            _ => return None,
        };
        self.pos = payload.end;
        Some(Record { tag, wire_type, start, after_tag, payload, bits })
    }

    /// Reads a record, taking the two tags of a group for records without a value.
    #[inline(always)]
    pub(crate) fn token(&mut self) -> Result<Record, Error> {
        let start = self.pos;
        let tag = self.tag()?;
        let after_tag = self.pos;
        let wire_type = match tag & 7 {
            0 => WireType::Varint,
            1 => WireType::Fixed64,
            2 => WireType::Delimited,
            3 => WireType::StartGroup,
            4 => WireType::EndGroup,
            5 => WireType::Fixed32,
            _ => return Err(Error::new(ErrorKind::InvalidWireType, start)),
        };
        let (bits, payload) = match wire_type {
            WireType::Delimited => self.delimited().map(|span| (span.len() as u64, span))?,
            _ => (self.number(wire_type)?, Span::new(after_tag, self.pos)),
        };
        Ok(Record { tag, wire_type, start, after_tag, payload, bits })
    }

    /// The records that remain, as [`Self::token`] reads them.
    pub(crate) fn tokens(mut self) -> impl Iterator<Item = Record> {
        core::iter::from_fn(move || {
            self.usual_record().or_else(|| (!self.is_done()).then(|| self.token().ok())?)
        })
    }

    #[inline(always)]
    pub(crate) fn tag(&mut self) -> Result<u32, Error> {
        let start = self.pos;
        match u32::try_from(self.varint(MAX_HEADER_WIDTH)?) {
            Ok(0..8) => Err(Error::new(ErrorKind::FieldNumberZero, start)),
            Ok(tag) => Ok(tag),
            Err(_) => Err(Error::new(ErrorKind::FieldNumberTooHigh, start)),
        }
    }

    /// Reads a number that has no tag of its own, as in a packed field.
    #[inline(always)]
    pub(crate) fn number(&mut self, wire_type: WireType) -> Result<u64, Error> {
        match wire_type {
            WireType::Varint => self.varint(varint::MAX_WIDTH),
            WireType::Fixed32 => self.array().map(u32::from_le_bytes).map(u64::from),
            WireType::Fixed64 => self.array().map(u64::from_le_bytes),
            _ => Ok(0),
        }
    }

    /// Reads a length, and steps over as many bytes.
    #[inline(always)]
    pub(crate) fn delimited(&mut self) -> Result<Span, Error> {
        let start = self.pos;
        let len = self.length()?;
        if len > (self.end - self.pos) as u64 {
            return Err(Error::new(ErrorKind::LengthPastEnd, start));
        }
        let payload = Span::new(self.pos, self.pos + len as usize);
        self.pos = payload.end;
        Ok(payload)
    }

    #[inline(always)]
    pub(crate) fn length(&mut self) -> Result<u64, Error> {
        self.varint(MAX_HEADER_WIDTH)
    }

    #[inline(always)]
    fn varint(&mut self, max_width: usize) -> Result<u64, Error> {
        let (value, next) = varint::read(self.buf, self.pos);
        if next > self.end || next - self.pos > max_width {
            let cut_short = self.end.saturating_sub(self.pos) < max_width;
            let kind = match cut_short {
                true => ErrorKind::Truncated,
                false => ErrorKind::VarintTooLong,
            };
            return Err(Error::new(kind, self.pos));
        }
        self.pos = next;
        Ok(value)
    }

    #[inline(always)]
    fn array<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        let rest = Span::new(self.pos, self.end).of(self.buf);
        let truncated = Error::new(ErrorKind::Truncated, self.pos);
        let bytes = *rest.first_chunk().ok_or(truncated)?;
        self.pos += N;
        Ok(bytes)
    }
}

impl Iterator for Reader<'_> {
    type Item = Record;

    #[inline(always)]
    fn next(&mut self) -> Option<Record> {
        if self.is_done() { None } else { self.next_within(MAX_DEPTH) }
    }
}
