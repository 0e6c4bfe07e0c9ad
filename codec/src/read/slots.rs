//! A view's index: one word for each field, filled by a scan.

use core::marker::PhantomData;
use core::ptr::NonNull;
use core::slice;

use crate::schema::{Field, Table};
use crate::wire::{Span, WireType};

/// What a scan noted of one field. Zero if it never occurred.
///
/// | field | slot |
/// | --- | --- |
/// | a number | its last value, as the wire has it |
/// | a string or bytes | the span of its last value |
/// | a message, or repeated numbers | the span of its payload |
/// | any other repeated field, or a map | the span of its records, less the first tag |
///
/// Where one span cannot describe the field, it runs from the first occurrence to the last, other
/// records lie in between, and the slot is *scattered*. Offsets take 31 bits, which leaves two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Slot(pub(crate) u64);

impl Slot {
    pub(crate) const ABSENT: Self = Self(0);
    /// The top bit of the start, so that the span of a scattered slot has nothing in it.
    const SCATTERED: u64 = 1 << 31;
    /// The top bit of the end. Only [`Self::take_single_bytes`] expects it.
    const SINGLE_BYTES: u64 = 1 << 63;

    #[inline(always)]
    pub(crate) const fn of(span: Span) -> Self {
        Self(span.start as u64 | (span.end as u64) << 32)
    }

    #[inline(always)]
    pub(crate) const fn is_scattered(self) -> bool {
        self.0 & Self::SCATTERED != 0
    }

    /// The span of the slot. If that is scattered, it starts after it ends.
    #[inline(always)]
    pub(crate) const fn span(self) -> Span {
        Span::new(self.0 as u32 as usize, (self.0 >> 32) as usize)
    }

    /// The span of any slot, from the first occurrence to the last.
    pub(crate) const fn extent(self) -> Span {
        Self(self.0 & !Self::SCATTERED).span()
    }

    /// Notes of packed varints that each is one byte. Only validation finds that out, and so only the
    /// outermost message has it.
    #[inline(always)]
    pub(crate) const fn with_single_bytes(self) -> Self {
        Self(self.0 | Self::SINGLE_BYTES)
    }

    /// The slot of packed varints without that note, and whether it had it.
    #[inline(always)]
    pub(crate) const fn take_single_bytes(self) -> (Self, bool) {
        (Self(self.0 & !Self::SINGLE_BYTES), self.0 & Self::SINGLE_BYTES != 0)
    }

    /// The slot of an element, in a form that shows the optimizer that it is not scattered.
    #[inline(always)]
    pub(crate) const fn whole(self, wire_type: WireType) -> Self {
        match wire_type {
            WireType::Delimited => Self(self.0 & !Self::SCATTERED),
            _ => self,
        }
    }

    /// Notes one more payload of a message or of packed numbers.
    #[inline(always)]
    pub(crate) const fn join(self, payload: Self) -> Self {
        match self {
            Self::ABSENT => payload,
            _ => self.scatter(payload.span().end),
        }
    }

    /// Notes one more record of repeated strings, bytes or messages.
    #[inline(always)]
    pub(crate) const fn append(self, field: &Field, after_tag: usize, end: usize) -> Self {
        match self {
            Self::ABSENT => Self::of(Span::new(after_tag, end)),
            // The gap has room for the shortest spelling of the tag, and so for nothing else.
            _ if (self.0 >> 32) + field.tag_width() as u64 == after_tag as u64 => {
                Self::of(Span::new(self.span().start, end))
            }
            _ => self.scatter(end),
        }
    }

    /// Notes an occurrence that ends at `end` and has to be searched for.
    #[inline(always)]
    pub(crate) const fn scatter(self, end: usize) -> Self {
        Self(Self::of(Span::new(self.0 as u32 as usize, end)).0 | Self::SCATTERED)
    }
}

/// The slots of a message with `N` fields.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Slots<const N: usize> {
    pub(super) values: [Slot; N],
    /// At each [`Field::group`], the [`Field::case`] of the member that came last, or zero. A
    /// field that was selected is not zero at its own index either.
    cases: [u8; N],
    /// Whether the message is known to nest at most [`SHALLOW`](super::SHALLOW) levels. No `bool`,
    /// as an `Option` would keep its tag there, and a view would then be moved piece by piece.
    is_shallow: u8,
}

/// [`Slots`] of any size. Sealed, by being impossible to name.
pub trait Storage: Copy + Send + Sync + 'static {
    const LEN: usize;
    const EMPTY: Self;

    fn parts(&self) -> (&[Slot], &[u8]);
    fn as_mut(&mut self) -> SlotsMut<'_>;
    fn erase(&mut self) -> AnySlots<'_>;
    fn is_shallow(&self) -> bool;
    fn set_shallow(&mut self);
}

impl<const N: usize> Storage for Slots<N> {
    const LEN: usize = N;
    const EMPTY: Self = Self { values: [Slot::ABSENT; N], cases: [0; N], is_shallow: 0 };

    #[inline(always)]
    fn parts(&self) -> (&[Slot], &[u8]) {
        (&self.values, &self.cases)
    }

    #[inline(always)]
    fn is_shallow(&self) -> bool {
        self.is_shallow != 0
    }

    #[inline(always)]
    fn set_shallow(&mut self) {
        self.is_shallow = 1;
    }

    #[inline(always)]
    fn as_mut(&mut self) -> SlotsMut<'_> {
        SlotsMut { values: &mut self.values, cases: &mut self.cases }
    }

    #[inline(always)]
    fn erase(&mut self) -> AnySlots<'_> {
        AnySlots(NonNull::from(self).cast(), PhantomData)
    }
}

/// Borrowed [`Slots`] of any size, in one register.
#[derive(Debug)]
pub struct AnySlots<'s>(NonNull<Slot>, PhantomData<&'s mut Slot>);

impl AnySlots<'_> {
    pub(super) const fn reborrow(&mut self) -> AnySlots<'_> {
        AnySlots(self.0, PhantomData)
    }

    /// # Safety
    ///
    /// The slots must be those of a message with this table.
    #[inline(always)]
    pub(super) unsafe fn sized_by(&mut self, table: &Table) -> SlotsMut<'_> {
        let (values, len) = (self.0.as_ptr(), table.fields.len());
        // SAFETY: this is the layout of `Slots`, which is `repr(C)` and has a slot for each field.
        unsafe {
            SlotsMut {
                values: slice::from_raw_parts_mut(values, len),
                cases: slice::from_raw_parts_mut(values.add(len).cast(), len),
            }
        }
    }
}

/// Borrowed [`Slots`], so that one table loop serves messages of every size.
#[derive(Debug)]
pub struct SlotsMut<'s> {
    pub(super) values: &'s mut [Slot],
    pub(super) cases: &'s mut [u8],
}

/// Where a scan puts what it finds. `()` is for a scan that only validates.
pub(super) trait Sink {
    const KEEPS_VALUES: bool = true;

    /// The slot of `field`, as a further occurrence should see it: absent, if another member of its
    /// oneof has occurred since.
    ///
    /// # Safety
    ///
    /// Here and in `store`, `field` must be of the message that the slots are sized for.
    unsafe fn live(&self, field: &Field) -> Slot;

    /// Stores the slot of `field`, and with `select` also makes it the live member of its oneof.
    unsafe fn store(&mut self, field: &Field, slot: Slot, select: bool);

    /// [`Self::store`] for the number at `index`, which must be in no oneof. Says whether there is any
    /// field at `index`.
    #[inline(always)]
    unsafe fn store_lone(&mut self, _index: usize, _slot: Slot) -> bool {
        false
    }
}

impl Sink for () {
    const KEEPS_VALUES: bool = false;

    #[inline(always)]
    unsafe fn live(&self, _: &Field) -> Slot {
        Slot::ABSENT
    }

    #[inline(always)]
    unsafe fn store(&mut self, _: &Field, _: Slot, _: bool) {}
}

impl Sink for SlotsMut<'_> {
    #[inline(always)]
    unsafe fn live(&self, field: &Field) -> Slot {
        let (index, group) = (usize::from(field.index), usize::from(field.group));
        // SAFETY: `group <= index`, and the caller promises a slot for each field.
        let (slot, case) =
            unsafe { (*self.values.get_unchecked(index), *self.cases.get_unchecked(group)) };
        let replaced = case != field.case && case != 0;
        if replaced { Slot::ABSENT } else { slot }
    }

    #[inline(always)]
    unsafe fn store(&mut self, field: &Field, slot: Slot, select: bool) {
        // SAFETY: as in `live`.
        unsafe {
            *self.values.get_unchecked_mut(usize::from(field.index)) = slot;
            if select {
                *self.cases.get_unchecked_mut(usize::from(field.index)) = field.case;
                *self.cases.get_unchecked_mut(usize::from(field.group)) = field.case;
            }
        }
    }

    #[inline(always)]
    unsafe fn store_lone(&mut self, index: usize, slot: Slot) -> bool {
        let place = self.values.get_mut(index).zip(self.cases.get_mut(index));
        place.map(|(value, case)| (*value, *case) = (slot, 1)).is_some()
    }
}

/// Slots in which every field that occurs is selected, as reflection needs.
pub(super) struct NoteAll<'s>(pub SlotsMut<'s>);

impl Sink for NoteAll<'_> {
    #[inline(always)]
    unsafe fn live(&self, field: &Field) -> Slot {
        // SAFETY: the same contract.
        unsafe { self.0.live(field) }
    }

    #[inline(always)]
    unsafe fn store(&mut self, field: &Field, slot: Slot, _: bool) {
        // SAFETY: the same contract.
        unsafe { self.0.store(field, slot, true) }
    }
}
