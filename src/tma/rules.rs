//! XLA's checks of a descriptor, in XLA's order.

use core::ops::RangeInclusive;

use super::tma_descriptor_proto::{TmaInterleave, TmaSwizzle};
use super::{TmaDescriptorProto, TmaMetadataProto};
use crate::data::ShapeError;
use crate::{Enumeration, Repeated};

const MAX_RANK: usize = 5;

/// The status with which XLA refuses a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// A value is wrong in itself.
    InvalidArgument,
    /// Values do not go together.
    FailedPrecondition,
}

/// Why a TMA descriptor is invalid, or cannot be derived.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum TmaError {
    /// Each enum holds a known value.
    #[error("{value} is not a known `{field}`")]
    UnknownValue { field: &'static str, value: i32 },
    /// No list has a negative entry.
    #[error("`{field}[{index}]` is negative: {value}")]
    Negative { field: &'static str, index: usize, value: i64 },
    /// An element has 1, 2, 4 or 8 bytes.
    #[error("the element size is {0}, not 1, 2, 4 or 8")]
    ElementSize(i64),
    /// A tensor has 1 to 5 dimensions.
    #[error("the rank is {0}, not 1 to 5")]
    Rank(usize),
    /// Each list has an entry for each dimension, but the first dimension has no global stride.
    #[error("`{field}` has {found} entries, and the rank needs {expected}")]
    Length { field: &'static str, found: usize, expected: usize },
    /// An interleaved tensor has at least 3 dimensions.
    #[error("an interleaved tensor needs rank 3 or more, not {0}")]
    InterleavedRank(usize),
    /// An extent or a stride is beyond what the hardware takes.
    #[error("`{field}[{index}]` is {value}, not {least} to {most}")]
    OutOfRange { field: &'static str, index: usize, value: i64, least: i64, most: i64 },
    /// A global stride is a multiple of 16 bytes, or of 32 with the 32-byte interleave.
    #[error("`global_strides[{index}]` is {stride}, not a multiple of {alignment}")]
    StrideAlignment { index: usize, stride: i64, alignment: i64 },
    /// A global stride is a multiple of the one before it.
    #[error("`global_strides[{index}]` is {stride}, not a multiple of the one before, {previous}")]
    StrideMultiple { index: usize, stride: i64, previous: i64 },
    /// A global stride is at least the extent of the dimension below it.
    #[error("`global_strides[{index}]` is {stride}, less than `global_dims[{index}]`, {extent}")]
    StrideTooSmall { index: usize, stride: i64, extent: i64 },
    /// Without interleave, a row of the box is a multiple of 16 bytes.
    #[error("a row of the box has {bytes} bytes, not a multiple of 16")]
    RowAlignment { bytes: i64 },
    /// The elements of a row are adjacent.
    #[error("`element_strides[0]` is {0}, not 1")]
    InnerStride(i32),
    /// Without interleave, a row of the box fits in the span of the swizzle.
    #[error("a row of the box has {bytes} bytes, and the swizzle spans {span}")]
    RowExceedsSwizzle { bytes: i64, span: i64 },
    /// The 32-byte interleave goes with the 32-byte swizzle.
    #[error("the 32-byte interleave needs the 32-byte swizzle, not {0:?}")]
    InterleaveSwizzle(TmaSwizzle),
    /// A descriptor is derived from a valid array.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// The descriptor is too large for a message.
    #[cfg(feature = "alloc")]
    #[error(transparent)]
    Write(#[from] crate::WriteError),
}

impl TmaError {
    /// The status that XLA gives for this error.
    pub const fn status(&self) -> Status {
        match self {
            Self::Length { .. }
            | Self::InterleavedRank(_)
            | Self::StrideAlignment { alignment: 32, .. }
            | Self::StrideMultiple { .. }
            | Self::StrideTooSmall { .. }
            | Self::RowAlignment { .. }
            | Self::RowExceedsSwizzle { .. }
            | Self::InterleaveSwizzle(_) => Status::FailedPrecondition,
            _ => Status::InvalidArgument,
        }
    }
}

/// The descriptor of one of a kernel's arguments is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("argument {argument}: {error}")]
pub struct ArgumentError {
    /// The argument's index.
    pub argument: i64,
    /// What is wrong with its descriptor.
    pub error: TmaError,
}

impl TmaMetadataProto<'_> {
    /// Checks every descriptor. A kernel that does not use TMA has none, and passes.
    ///
    /// # Errors
    ///
    /// The error of the first argument that has one.
    pub fn validate(&self) -> Result<(), ArgumentError> {
        self.arg_index_to_tma_info().iter().try_for_each(|(argument, descriptor)| {
            descriptor.validate().map_err(|error| ArgumentError { argument, error })
        })
    }
}

impl TmaDescriptorProto<'_> {
    /// Applies every check that XLA makes when it loads a descriptor. Allocates nothing.
    ///
    /// # Errors
    ///
    /// The error that XLA would report, which is the first in its order.
    pub fn validate(&self) -> Result<(), TmaError> {
        known("interleave", self.interleave())?;
        known("swizzle", self.swizzle())?;
        known("l2_promotion", self.l2_promotion())?;
        known("float_oob_fill", self.float_oob_fill())?;

        let dims = List::new("global_dims", self.global_dims())?;
        let strides = List::new("global_strides", self.global_strides())?;
        let box_dims = List::new("box_dims", widen(self.box_dims()))?;
        let element_strides = List::new("element_strides", widen(self.element_strides()))?;

        if !matches!(self.element_size(), 1 | 2 | 4 | 8) {
            return Err(TmaError::ElementSize(self.element_size()));
        }
        let rank = dims.len;
        if !(1..=MAX_RANK).contains(&rank) {
            return Err(TmaError::Rank(rank));
        }
        box_dims.require_len(rank)?;
        element_strides.require_len(rank)?;
        strides.require_len(rank - 1)?;
        let is_interleaved = self.interleave() != TmaInterleave::INTERLEAVE_NONE;
        if is_interleaved && rank < 3 {
            return Err(TmaError::InterleavedRank(rank));
        }

        dims.require_all(1..=1 << 32)?;
        (0..strides.len).try_for_each(|index| self.validate_stride(&strides, &dims, index))?;

        box_dims.require_all(1..=256)?;
        let bytes = box_dims.values[0] * self.element_size();
        if !is_interleaved && bytes % 16 != 0 {
            return Err(TmaError::RowAlignment { bytes });
        }
        if let Some(stride) = self.element_strides().get(0).filter(|stride| *stride != 1) {
            return Err(TmaError::InnerStride(stride));
        }
        element_strides.require_all(1..=8)?;

        match (self.interleave(), self.swizzle().span()) {
            (TmaInterleave::INTERLEAVE_NONE, Some(span)) if bytes > span => {
                Err(TmaError::RowExceedsSwizzle { bytes, span })
            }
            (TmaInterleave::INTERLEAVE_BYTES32, span) if span != Some(32) => {
                Err(TmaError::InterleaveSwizzle(self.swizzle()))
            }
            _ => Ok(()),
        }
    }

    fn validate_stride(&self, strides: &List, dims: &List, index: usize) -> Result<(), TmaError> {
        let (stride, extent) = (strides.values[index], dims.values[index]);
        // The one before has passed, so it is not 0.
        let previous = index.checked_sub(1).map_or(1, |before| strides.values[before]);
        strides.require(index, 0..=(1 << 40) - 1)?;
        if stride % 16 != 0 {
            Err(TmaError::StrideAlignment { index, stride, alignment: 16 })
        } else if self.interleave() == TmaInterleave::INTERLEAVE_BYTES32 && stride % 32 != 0 {
            Err(TmaError::StrideAlignment { index, stride, alignment: 32 })
        } else if stride % previous != 0 {
            Err(TmaError::StrideMultiple { index, stride, previous })
        } else if stride < extent {
            // Bytes against elements, as in XLA.
            Err(TmaError::StrideTooSmall { index, stride, extent })
        } else {
            Ok(())
        }
    }
}

impl TmaSwizzle {
    /// The bytes within which the pattern shuffles, unless there is no pattern.
    pub const fn span(self) -> Option<i64> {
        match self {
            Self::SWIZZLE_BYTES32 => Some(32),
            Self::SWIZZLE_BYTES64 => Some(64),
            Self::SWIZZLE_BYTES128 => Some(128),
            _ => None,
        }
    }
}

/// A field with an entry for each dimension, none negative: its length, and its first entries.
struct List {
    field: &'static str,
    len: usize,
    values: [i64; MAX_RANK],
}

impl List {
    fn new(field: &'static str, entries: impl IntoIterator<Item = i64>) -> Result<Self, TmaError> {
        let mut list = Self { field, len: 0, values: [0; MAX_RANK] };
        for (index, value) in entries.into_iter().enumerate() {
            if value < 0 {
                return Err(TmaError::Negative { field, index, value });
            }
            if let Some(slot) = list.values.get_mut(index) {
                *slot = value;
            }
            list.len += 1;
        }
        Ok(list)
    }

    fn require_len(&self, expected: usize) -> Result<(), TmaError> {
        if self.len == expected {
            return Ok(());
        }
        Err(TmaError::Length { field: self.field, found: self.len, expected })
    }

    fn require(&self, index: usize, range: RangeInclusive<i64>) -> Result<(), TmaError> {
        let value = self.values[index];
        if range.contains(&value) {
            return Ok(());
        }
        let (least, most) = range.into_inner();
        Err(TmaError::OutOfRange { field: self.field, index, value, least, most })
    }

    fn require_all(&self, range: RangeInclusive<i64>) -> Result<(), TmaError> {
        (0..self.len).try_for_each(|index| self.require(index, range.clone()))
    }
}

fn widen(entries: Repeated<'_, i32>) -> impl Iterator<Item = i64> {
    entries.into_iter().map(i64::from)
}

fn known<E: Enumeration>(field: &'static str, value: E) -> Result<(), TmaError> {
    let value = value.into();
    E::DESCRIPTOR.name_of(value).map(drop).ok_or(TmaError::UnknownValue { field, value })
}
