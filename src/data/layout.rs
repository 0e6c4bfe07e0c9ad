//! What makes a layout valid.

use alloc::vec;
use alloc::vec::Vec;

use super::shape::{TILE_COMBINE, TILE_MATCH};
use super::{LayoutProto, PrimitiveType, ShapeError, ShapeProto, TileProto};

impl LayoutProto<'_> {
    /// Checks this as the layout of an array of `rank` dimensions.
    ///
    /// # Errors
    ///
    /// The first rule that is broken.
    pub fn validate(&self, rank: usize) -> Result<(), ShapeError> {
        let entries = self.minor_to_major().len();
        if entries != rank {
            return Err(ShapeError::LayoutRank { entries, rank });
        }
        if let Some(dimension) = first_misfit(self.minor_to_major(), rank) {
            return Err(ShapeError::LayoutOrder { dimension, rank });
        }
        self.tiles()
            .iter()
            .enumerate()
            .try_for_each(|(index, tile)| validate_tile(index, &tile))?;
        let splits = self.split_configs().iter().map(|split| split.dimension());
        if let Some(dimension) = first_misfit(splits, rank) {
            return Err(ShapeError::SplitDimension { dimension, rank });
        }
        let is_set = |ty| ty != PrimitiveType::PRIMITIVE_TYPE_INVALID;
        Err(match (self.element_size_in_bits(), self.tail_padding()) {
            (bits @ ..0, _) => ShapeError::ElementSize(bits),
            (_, elements @ ..0) => ShapeError::TailPadding(elements),
            _ if is_set(self.index_primitive_type()) => ShapeError::Sparse("an index type"),
            _ if is_set(self.pointer_primitive_type()) => ShapeError::Sparse("a pointer type"),
            _ if self.physical_shape().is_some() => ShapeError::Sparse("a physical shape"),
            _ => return Ok(()),
        })
    }

    /// As [`Self::validate`], with the rules that need the array's extents.
    pub(super) fn validate_for(&self, array: &ShapeProto<'_>) -> Result<(), ShapeError> {
        self.validate(array.dimensions().len())?;
        if self.split_configs().is_empty() {
            return Ok(());
        }
        let (extents, order) =
            (Vec::from_iter(array.dimensions()), Vec::from_iter(self.minor_to_major()));
        for split in self.split_configs() {
            let dimension = split.dimension();
            let extent = extents[order[order.len() - 1 - dimension as usize] as usize];
            split.split_indices().iter().try_fold(0, |last, index| {
                match last < index && index < extent {
                    true => Ok(index),
                    false => Err(ShapeError::SplitIndex { dimension, index }),
                }
            })?;
        }
        Ok(())
    }
}

/// The first of these dimensions that is repeated or out of range.
fn first_misfit(dimensions: impl IntoIterator<Item = i64>, rank: usize) -> Option<i64> {
    let mut dimensions = dimensions.into_iter().peekable();
    dimensions.peek()?;
    let mut seen = vec![false; rank];
    dimensions.find(|&dimension| {
        let seen = usize::try_from(dimension).ok().and_then(|index| seen.get_mut(index));
        seen.is_none_or(|seen| core::mem::replace(seen, true))
    })
}

fn validate_tile(tile: usize, own: &TileProto<'_>) -> Result<(), ShapeError> {
    let is_invalid = |&extent: &i64| extent <= 0 && !matches!(extent, TILE_COMBINE | TILE_MATCH);
    match own.dimensions().iter().find(is_invalid) {
        None if !own.dimensions().is_empty() => Ok(()),
        None | Some(0) => Err(ShapeError::Tile { tile }),
        Some(extent) => Err(ShapeError::TileExtent { tile, extent }),
    }
}
