//! The view inside every declared message: validated bytes, and their slots.

use core::marker::PhantomData;
use core::mem::MaybeUninit;

use super::dynamic::Dynamic;
use super::elements::Run;
use super::parts::Records;
use super::slots::{Slot, Storage};
use super::{Kind, Map, Repeated, SHALLOW, UnknownFields, any_order, diagnose, scan};
use crate::hint::seldom;
use crate::kind::{Entry, MapKey};
use crate::schema::{Field, Invariant, LazyTable, Message, View, field_of, table};
use crate::wire::Span;
use crate::{Error, MAX_DEPTH, MAX_LEN, simd};

/// Where a validated message lies. Whoever holds one knows of which type it is.
///
/// A singular message that occurs several times is *split*: its parts merge, and other records lie
/// between them.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// All that was parsed, so that a load near the end of a message may reach past it.
    pub(super) buf: &'a [u8],
    pub(super) slot: Slot,
    /// The start of the nearest message in one piece that is or encloses this one.
    pub(super) anchor: usize,
}

impl<'a> Source<'a> {
    /// The empty message, which is valid as every type.
    pub(super) const EMPTY: Self = Self::whole(&[], Span::new(0, 0));

    #[inline(always)]
    pub(super) const fn whole(buf: &'a [u8], span: Span) -> Self {
        let (slot, anchor) = (Slot::of(span), span.start);
        Self { buf, slot, anchor }
    }

    /// Validates `buf` by the table loop.
    #[inline]
    pub(super) fn parse(buf: &'a [u8], table: LazyTable) -> Result<Self, Error> {
        let whole = Span::new(0, buf.len());
        // SAFETY: the span is the buffer, which is within the limit.
        match buf.len() <= MAX_LEN && unsafe { any_order::check(buf, whole, MAX_DEPTH, table) } {
            true => Ok(Self::whole(buf, whole)),
            false => Err(diagnose::first_fault(buf, table())),
        }
    }

    /// The message in one of this message's slots.
    #[inline(always)]
    pub(super) const fn child(self, slot: Slot) -> Self {
        let anchor = if seldom(slot.is_scattered()) { self.anchor } else { slot.span().start };
        Self { slot, anchor, ..self }
    }

    #[cfg(feature = "alloc")]
    pub(crate) const fn buf(self) -> &'a [u8] {
        self.buf
    }

    /// Where the message lies, unless it is split.
    #[inline(always)]
    pub(crate) fn span(self) -> Option<Span> {
        (!self.slot.is_scattered()).then(|| self.slot.span())
    }

    /// The message's bytes, unless it is split.
    #[inline]
    pub(crate) fn as_bytes(self) -> Option<&'a [u8]> {
        Some(self.span()?.of(self.buf))
    }

    /// Calls `visit` with each part. Their bytes, end to end, are the message.
    #[cfg(feature = "alloc")]
    #[inline(always)]
    pub(crate) fn for_each_part(self, mut visit: impl FnMut(Span)) {
        match self.span() {
            Some(span) => visit(span),
            None => super::parts::Parts::new(self).for_each(visit),
        }
    }

    #[inline]
    pub(crate) fn records(self) -> Records<'a> {
        Records::new(self)
    }

    /// Whether the message, as the type that `field` holds, opens at most `depth` levels.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn nests_within(self, field: &Field, depth: usize) -> bool {
        let mut fits = true;
        self.for_each_part(|part| {
            // Each level takes two bytes at least.
            if let Some(child) = field.child.filter(|_| part.len() / 2 > depth) {
                // SAFETY: a part lies in the buffer, whose size was checked when it was parsed.
                fits &= unsafe { (child.check)(self.buf, part, depth) };
            }
        });
        fits
    }
}

/// A `Source` that is a valid `M`.
#[derive(Debug)]
pub struct Checked<'a, M> {
    pub(super) source: Source<'a>,
    #[cfg_attr(not(feature = "alloc"), expect(dead_code, reason = "only the writer asks"))]
    pub(crate) is_shallow: bool,
    message: Invariant<M>,
}

impl<'a, M> Checked<'a, M> {
    /// # Safety
    ///
    /// `source` must be a valid `M`.
    #[inline(always)]
    pub(super) const unsafe fn new(source: Source<'a>, is_shallow: bool) -> Self {
        Self { source, is_shallow, message: PhantomData }
    }

    #[inline(always)]
    pub(crate) const fn source(&self) -> Source<'a> {
        self.source
    }
}

/// A validated `M` and its slots. Every accessor of a declared message is one call on this.
#[repr(C)]
pub struct RawView<'a, M: Message> {
    pub(super) slots: M::Slots,
    pub(super) source: Source<'a>,
}

impl<'a, M: Message> RawView<'a, M> {
    /// Validates `buf`, and gives the declared view of it.
    #[inline(always)]
    pub fn parse(buf: &'a [u8]) -> Result<M::View<'a>, Error> {
        // The result is made in place, since moving a view costs as much as filling a small one.
        #[inline(never)]
        fn parse_into<'a, M: Message>(
            buf: &'a [u8],
            out: &mut MaybeUninit<Result<M::View<'a>, Error>>,
        ) {
            let source = Source::whole(&buf[..0], Span::new(0, 0));
            let result = out.write(Ok(M::view(RawView { slots: M::Slots::EMPTY, source })));
            if let Ok(view) = result
                && let Err(error) = M::raw(view).load(buf)
            {
                *result = Err(error);
            }
        }
        let mut result = MaybeUninit::uninit();
        parse_into::<M>(buf, &mut result);
        // SAFETY: `parse_into` has written it.
        unsafe { result.assume_init() }
    }

    /// Validates `buf` and indexes its outermost message, in one pass. If that fails, this view is
    /// left empty.
    #[inline(always)]
    pub(super) fn load(&mut self, buf: &'a [u8]) -> Result<(), Error> {
        simd::prefetch_start(buf);
        self.slots = M::Slots::EMPTY;
        let span = Span::new(0, buf.len());
        // SAFETY: the span is the buffer, which is within the limit.
        let index = |slots| unsafe { scan::check_and_index::<M>(buf, SHALLOW, slots) };
        if buf.len() > MAX_LEN || !index(&mut self.slots) {
            return self.load_deep(buf);
        }
        self.source = Source::whole(buf, span);
        self.slots.set_shallow();
        Ok(())
    }

    #[cold]
    #[inline(never)]
    fn load_deep(&mut self, buf: &'a [u8]) -> Result<(), Error> {
        *self = Self::default();
        self.source = Source::parse(buf, table::<M>)?;
        // SAFETY: this table has just validated the source.
        unsafe { any_order::index(buf, self.source.slot, 0, table::<M>, self.slots.erase()) };
        Ok(())
    }

    /// # Safety
    ///
    /// `source` must be a valid `M`.
    #[inline(always)]
    pub(super) unsafe fn index(source: Source<'a>) -> Self {
        // SAFETY: the same contract.
        unsafe { Self::index_inlined_up_to::<{ scan::MAX_INLINED }>(source) }
    }

    /// [`Self::index`], with its slots in registers if the message has no more than `FIELDS` fields.
    #[inline(always)]
    pub(super) unsafe fn index_inlined_up_to<const FIELDS: usize>(source: Source<'a>) -> Self {
        let Source { buf, slot, anchor } = source;
        // SAFETY: the same contract.
        let slots = unsafe {
            if const { M::Slots::LEN <= FIELDS } {
                let mut slots = M::Slots::EMPTY;
                scan::index::<M, true>(buf, slot, anchor, &mut slots);
                slots
            } else {
                slots_of::<M>(buf, slot, anchor)
            }
        };
        Self { source, slots }
    }

    /// The value of a singular field, or its default.
    #[inline(always)]
    pub fn get<const NUMBER: u32, K: Kind>(&self) -> K::Value<'a> {
        let field = field_of::<M, NUMBER, K, true>();
        // SAFETY: `field_of` checks that the field was validated as a singular `K`.
        unsafe { K::read(self.source, self.slot(field)) }
    }

    /// The value of a field with presence.
    #[inline(always)]
    pub fn optional<const NUMBER: u32, K: Kind>(&self) -> Option<K::Value<'a>> {
        let field = field_of::<M, NUMBER, K, true>();
        if self.slots.parts().1[usize::from(field.group)] == field.case {
            Some(self.get::<NUMBER, K>())
        } else {
            None
        }
    }

    /// The elements of a repeated field.
    #[inline(always)]
    pub fn repeated<const NUMBER: u32, K: Kind>(&self) -> Repeated<'a, K> {
        let field = field_of::<M, NUMBER, K, false>();
        // SAFETY: `field_of` checks that the field was validated as a repeated `K`.
        unsafe { Repeated::new(Run::new(self.source, self.slot(field), field)) }
    }

    /// The entries of a map.
    #[inline(always)]
    pub fn map<const NUMBER: u32, K: MapKey, V: Kind>(&self) -> Map<'a, K, V> {
        Map::new(self.repeated::<NUMBER, Entry<K, V>>())
    }

    #[inline(always)]
    fn slot(&self, field: &Field) -> Slot {
        self.slots.parts().0[usize::from(field.index)]
    }

    /// The message's bytes, unless it is split.
    #[inline]
    pub fn as_bytes(&self) -> Option<&'a [u8]> {
        self.source.as_bytes()
    }

    /// The records that belong to no declared field.
    pub fn unknown_fields(&self) -> UnknownFields<'a> {
        UnknownFields::new(self.source.records(), table::<M>())
    }

    /// The same message, read by name rather than by type.
    pub fn reflect(&self) -> Dynamic<'a> {
        Dynamic::of(self)
    }
}

/// [`scan::index`] as a call. Moving a view costs more than indexing it, and two calls, one returning a
/// value and one taking an address, are what lets the optimizer write it straight to its place.
#[inline(never)]
unsafe fn slots_of<M: Message>(buf: &[u8], slot: Slot, anchor: usize) -> M::Slots {
    #[inline(never)]
    unsafe fn in_place<M: Message>(
        out: &mut MaybeUninit<M::Slots>,
        buf: &[u8],
        slot: Slot,
        anchor: usize,
    ) {
        // SAFETY: the same contract.
        unsafe { scan::index::<M, false>(buf, slot, anchor, out.write(M::Slots::EMPTY)) }
    }
    let mut slots = MaybeUninit::uninit();
    // SAFETY: the same contract, and `in_place` initializes the slots.
    unsafe {
        in_place::<M>(&mut slots, buf, slot, anchor);
        slots.assume_init()
    }
}

impl<'a, M: Message> View<'a> for RawView<'a, M> {
    type Message = M;

    #[inline(always)]
    fn checked(&self) -> Checked<'a, M> {
        // SAFETY: a view is only made of a valid `M`.
        unsafe { Checked::new(self.source, self.slots.is_shallow()) }
    }
}

impl<M: Message> Clone for RawView<'_, M> {
    #[inline]
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<M: Message> Default for RawView<'_, M> {
    #[inline]
    fn default() -> Self {
        let (source, slots) = (Source::EMPTY, M::Slots::EMPTY);
        Self { source, slots }
    }
}

impl<M: Message> core::fmt::Debug for RawView<'_, M> {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.reflect().fmt(f)
    }
}
