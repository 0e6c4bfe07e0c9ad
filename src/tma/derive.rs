//! The descriptor that copies one tile of an array.

use alloc::vec::Vec;

use super::tma_descriptor_proto::{TmaL2Promotion, TmaSwizzle};
use super::{TmaDescriptorProto, TmaError};
use crate::Owned;
use crate::data::{ShapeError, ShapeProto};

impl TmaDescriptorProto<'_> {
    /// Derives the descriptor that copies tiles of a dense array, and validates it.
    ///
    /// `tile` and `tile_strides` are in the order of the shape's dimensions. An array without a
    /// layout is taken to be row-major. As in XLA, the innermost box dimension is cut down to the
    /// span of the swizzle, so a wider tile takes several copies, and L2 promotion is 128 bytes.
    ///
    /// ```
    /// use xlawire::data::{PrimitiveType, ShapeProto};
    /// use xlawire::tma::{TmaDescriptorProto, tma_descriptor_proto::TmaSwizzle};
    ///
    /// let shape = ShapeProto::build(|shape| {
    ///     shape.array(PrimitiveType::F32, &[128, 256]);
    /// })?
    /// .into_owned();
    /// let swizzle = TmaSwizzle::SWIZZLE_BYTES128;
    /// let descriptor = TmaDescriptorProto::for_tile(&shape.view(), &[16, 32], &[1, 1], swizzle)?;
    /// assert!(descriptor.view().global_strides().iter().eq([1024]));
    /// assert!(descriptor.view().box_dims().iter().eq([32, 16]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the shape is no valid array, the tile has another rank, or XLA would refuse the result.
    pub fn for_tile(
        shape: &ShapeProto<'_>,
        tile: &[i32],
        tile_strides: &[i32],
        swizzle: TmaSwizzle,
    ) -> Result<Owned<TmaDescriptorProto<'static>>, TmaError> {
        shape.validate()?;
        let ty = shape.element_type();
        let element_size = i64::from(ty.byte_width().ok_or(ShapeError::NotAnArray(ty))?);
        let extents = Vec::from_iter(shape.dimensions());
        let rank = extents.len();
        for (field, found) in [("tile", tile.len()), ("tile_strides", tile_strides.len())] {
            if found != rank {
                return Err(TmaError::Length { field, found, expected: rank });
            }
        }
        let order: Vec<usize> = match shape.layout() {
            Some(layout) => layout.minor_to_major().iter().map(|axis| axis as usize).collect(),
            None => (0..rank).rev().collect(),
        };

        // A product that saturates is out of range, so validation refuses it.
        let strides =
            order.iter().take(rank.saturating_sub(1)).scan(element_size, |stride, axis| {
                *stride = stride.saturating_mul(extents[*axis]);
                Some(*stride)
            });
        let mut box_dims =
            Vec::from_iter(order.iter().map(|&axis| tile[axis].saturating_mul(tile_strides[axis])));
        if let (Some(innermost), Some(span)) = (box_dims.first_mut(), swizzle.span()) {
            *innermost = (*innermost).min((span / element_size) as i32);
        }
        let descriptor = TmaDescriptorProto::build(|descriptor| {
            descriptor
                .element_size(element_size)
                .global_dims(order.iter().map(|axis| extents[*axis]))
                .global_strides(strides)
                .box_dims(box_dims)
                .element_strides(order.iter().map(|axis| tile_strides[*axis]))
                .swizzle(swizzle)
                .l2_promotion(TmaL2Promotion::L2_PROMOTION_BYTES128);
        })?
        .into_owned();
        descriptor.view().validate()?;
        Ok(descriptor)
    }
}
