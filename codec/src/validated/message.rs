//! The handle on a message whose type is only known at run time, and the index of one.

use super::item::Item;
use super::list::List;
use super::scan::{SHALLOW, any_order, thorough};
use super::slots::{Slot, Slots, SlotsMut, Storage};
use super::source::Source;
use super::table::{Field, LazyTable, MAX_FIELDS, Table};
use crate::error::Error;
use crate::wire::{Cursor, MAX_DEPTH, MAX_LEN, Span, varint};

/// A message, and the table that validated it.
#[derive(Clone, Copy, Debug)]
pub struct Validated<'a> {
    source: Source<'a>,
    table: LazyTable,
    /// Whether it is known to nest at most [`SHALLOW`] levels.
    #[cfg_attr(not(feature = "alloc"), expect(dead_code, reason = "only the writer asks"))]
    is_shallow: bool,
}

impl<'a> Validated<'a> {
    /// # Safety
    ///
    /// Each part of `source` must have been validated by `table`.
    #[inline]
    pub(super) const unsafe fn new(source: Source<'a>, table: LazyTable, is_shallow: bool) -> Self {
        Self { source, table, is_shallow }
    }

    pub(crate) fn parse(buf: &'a [u8], table: LazyTable) -> Result<Self, Error> {
        let whole = Span::new(0, buf.len());
        match buf.len() <= MAX_LEN && any_order::check(buf, whole, SHALLOW, table) {
            true => Ok(Self { source: Source::whole(buf), table, is_shallow: true }),
            false => Self::parse_thoroughly(buf, table),
        }
    }

    pub(super) fn parse_thoroughly(buf: &'a [u8], table: LazyTable) -> Result<Self, Error> {
        let validate = |depth| thorough::validate(buf, Span::new(0, buf.len()), table(), depth);
        validate(MAX_DEPTH)?;
        debug_assert!(validate(SHALLOW).is_err(), "a recursive scan refused a valid message");
        Ok(Self { source: Source::whole(buf), table, is_shallow: false })
    }

    /// The empty message, which is valid as every type.
    #[inline]
    pub(crate) const fn empty(table: LazyTable) -> Self {
        Self { source: Source::whole(&[]), table, is_shallow: true }
    }

    pub(crate) const fn source(&self) -> Source<'a> {
        self.source
    }

    #[inline]
    pub(crate) fn table(&self) -> &'static Table {
        (self.table)()
    }

    #[cfg(feature = "alloc")]
    pub(crate) const fn lazy_table(&self) -> LazyTable {
        self.table
    }

    /// Whether at most `depth` levels open below the message.
    #[cfg(feature = "alloc")]
    #[inline]
    pub(crate) fn nests_within(&self, depth: usize) -> bool {
        let (buf, table, mut fits) = (self.source.buf, self.table, true);
        if !(self.is_shallow && depth >= SHALLOW) {
            self.source.for_each_part(|part| {
                // Each level takes two bytes at least.
                fits &= part.len() / 2 <= depth
                    || any_order::check(buf, part, depth.min(SHALLOW), table)
                    || thorough::validate(buf, part, table(), depth).is_ok();
            });
        }
        fits
    }

    /// Adds the records to slots of this message.
    #[inline(never)]
    pub(super) fn index_into(&self, slots: &mut SlotsMut<'_>) {
        let (buf, table) = (self.source.buf, self.table());
        self.source.for_each_part(|part| {
            // SAFETY: each part was validated, as `new` requires and `parse` has checked.
            any_order::index(unsafe { Cursor::trusted(buf, part) }, table, slots)
        });
    }

    /// Indexes the message on the stack, and lends the result to `visit`.
    #[inline]
    pub(crate) fn with_index<R>(&self, visit: impl FnOnce(Index<'_, 'a>) -> R) -> R {
        let (mut visit, mut result) = (Some(visit), None);
        self.lend_index(&mut |index| result = visit.take().map(|visit| visit(index)));
        result.expect("the index is lent once")
    }

    fn lend_index(&self, visit: &mut dyn FnMut(Index<'_, 'a>)) {
        /// Never inlined, so that a small message does not take the stack of a large one.
        #[inline(never)]
        fn lend<'a, const N: usize>(
            message: &Validated<'a>,
            fields: &'static [Field],
            visit: &mut dyn FnMut(Index<'_, 'a>),
        ) {
            let mut slots = Slots::<N>::EMPTY;
            let mut slots = slots.as_mut();
            message.index_into(&mut slots);
            let SlotsMut { values, cases, has_unknown } = slots;
            visit(Index { parent: &message.source, fields, values, cases, has_unknown });
        }
        let fields = self.table().fields;
        match fields.len() {
            ..=8 => lend::<8>(self, fields, visit),
            9..=24 => lend::<24>(self, fields, visit),
            25..=96 => lend::<96>(self, fields, visit),
            97..=768 => lend::<768>(self, fields, visit),
            769..=4096 => lend::<4096>(self, fields, visit),
            _ => lend::<MAX_FIELDS>(self, fields, visit),
        }
    }
}

impl<'a> Item<'a, &'static Field> {
    /// The value, if it is a message.
    #[inline]
    pub(crate) fn message(self) -> Option<Validated<'a>> {
        let (source, field) = self.child();
        // An item of a field that has a child is absent, or was validated by that child's table.
        Some(Validated { source, table: field.child?.table, is_shallow: false })
    }
}

/// What one field holds.
pub(crate) enum Content<'a> {
    Item(Item<'a, &'static Field>),
    List(List<'a, &'static Field>),
}

/// A [`Validated`] message and its slots, in which every field that occurs is marked present.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Index<'s, 'a> {
    parent: &'s Source<'a>,
    fields: &'static [Field],
    values: &'s [Slot],
    cases: &'s [u8],
    has_unknown: bool,
}

impl<'s, 'a> Index<'s, 'a> {
    pub const fn has_unknown(self) -> bool {
        self.has_unknown
    }

    /// The fields that occurred and were not replaced, by ascending number.
    #[inline]
    pub fn present(self) -> impl Iterator<Item = &'static Field> + use<'s, 'a> {
        let (fields, mut index) = (self.fields, 0);
        core::iter::from_fn(
            #[inline(always)]
            move || {
                while index < fields.len() {
                    // Most fields of a wide message are absent, so look at eight at a time.
                    let cases = varint::word_at(self.cases, index).unwrap_or(1);
                    index += cases.trailing_zeros() as usize / 8;
                    if cases != 0 {
                        let field = fields.get(index)?;
                        index += 1;
                        if self.is_present(field) {
                            return Some(field);
                        }
                    }
                }
                None
            },
        )
    }

    /// Whether a field of this message occurred, and no other member of its oneof replaced it.
    #[inline]
    pub fn is_present(self, field: &Field) -> bool {
        self.cases.get(usize::from(field.oneof_index)) == Some(&field.case)
    }

    /// What the field at `index` holds, or its default.
    #[inline(always)]
    pub fn get(self, index: usize) -> Content<'a> {
        let (parent, field) = (*self.parent, &self.fields[index]);
        let slot = if self.is_present(field) { self.values[index] } else { Slot::ABSENT };
        // SAFETY: the field is from the table that validated the message, and the slot is absent or
        // what `index_into` has noted for it.
        unsafe {
            match field.label.is_singular() {
                true => Content::Item(Item::new(parent, slot, field)),
                false => Content::List(List::new(parent, slot, field, field)),
            }
        }
    }
}
