//! The parts of a shape, and the memory that they take.

use alloc::vec::Vec;

use super::shape::{TILE_COMBINE, TILE_MATCH};
use super::{PrimitiveType, ShapeError, ShapeProto};

impl ShapeProto<'_> {
    /// The part of a nested tuple at this index. The empty index gives the shape itself.
    pub fn subshape(&self, index: impl IntoIterator<Item = i64>) -> Option<Self> {
        index.into_iter().try_fold(self.clone(), |shape, position| {
            let is_tuple = shape.element_type() == PrimitiveType::TUPLE;
            shape.tuple_shapes().get(usize::try_from(position).ok().filter(|_| is_tuple)?)
        })
    }

    /// The bytes that a value of this shape takes on a device. Unlike [`Self::byte_size`], this
    /// pads an array to its first tile and its tail alignment, and adds a tuple's elements to its
    /// table of pointers.
    ///
    /// # Errors
    ///
    /// As for [`Self::byte_size`], or if the layout is invalid.
    pub fn allocation_size(&self) -> Result<u64, ShapeError> {
        let unpadded = self.byte_size()?;
        match (self.element_type(), self.layout()) {
            (PrimitiveType::TUPLE | PrimitiveType::BUFFER, _) => {
                let table = if self.element_type() == PrimitiveType::TUPLE { unpadded } else { 0 };
                self.tuple_shapes().iter().try_fold(table, |size, element| {
                    size.checked_add(element.allocation_size()?).ok_or(ShapeError::TooLarge)
                })
            }
            (ty, Some(layout)) if ty.is_array() => {
                let extents = Vec::from_iter(self.dimensions());
                layout.validate(extents.len())?;
                let tile = layout.tiles().get(0).unwrap_or_default().dimensions();
                let tile = Vec::from_iter(tile);
                let mut extents = layout
                    .minor_to_major()
                    .into_iter()
                    .map(|at| extents[at as usize].unsigned_abs());
                let mut count = Some(1u64);
                for sizes in tile.split_inclusive(|size| *size != TILE_COMBINE).rev() {
                    let size = sizes.last().map(|&size| if size == TILE_MATCH { 1 } else { size });
                    let size = size.and_then(|size| u64::try_from(size).ok());
                    let size = size.ok_or(ShapeError::Tile { tile: 0 })?;
                    let extent = extents.by_ref().take(sizes.len()).try_fold(1, u64::checked_mul);
                    count = (|| count?.checked_mul(extent?.checked_next_multiple_of(size)?))();
                }
                let count = count.and_then(|count| extents.try_fold(count, u64::checked_mul));
                let alignment = layout.tail_padding().unsigned_abs();
                let count = count.and_then(|count| count.checked_next_multiple_of(alignment));
                self.bytes_of(count.ok_or(ShapeError::TooLarge)?)
            }
            _ => Ok(unpadded),
        }
    }
}
