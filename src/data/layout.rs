//! What makes a layout valid.

use alloc::vec;

use super::{LayoutProto, ShapeError, TileProto};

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
        let mut seen = vec![false; rank];
        for dimension in self.minor_to_major() {
            match usize::try_from(dimension).ok().and_then(|index| seen.get_mut(index)) {
                Some(seen @ false) => *seen = true,
                _ => return Err(ShapeError::LayoutOrder { dimension, rank }),
            }
        }
        if let Some(tile) = self.tiles().iter().position(|tile| covers_nothing(&tile)) {
            return Err(ShapeError::Tile { tile });
        }
        match (self.element_size_in_bits(), self.tail_padding()) {
            (bits @ ..0, _) => Err(ShapeError::ElementSize(bits)),
            (_, elements @ ..0) => Err(ShapeError::TailPadding(elements)),
            _ => Ok(()),
        }
    }
}

fn covers_nothing(tile: &TileProto<'_>) -> bool {
    tile.dimensions().is_empty() || tile.dimensions().iter().any(|extent| extent == 0)
}
