//! The sizes of a shape, and what makes one valid.

use core::iter;

#[cfg(feature = "alloc")]
use super::ShapeProtoEditor;
use super::{LayoutProto, PrimitiveType, ShapeProto};

/// Every target of XLA has 64-bit pointers.
const POINTER_BYTES: u64 = 8;

/// In a tile, this joins a dimension to the next more minor one.
pub(super) const TILE_COMBINE: i64 = i64::MIN;

/// In a tile, this stands for the extent of the dimension itself.
pub(super) const TILE_MATCH: i64 = i64::MIN + 1;

/// One dimension of an array. It displays as in HLO text: `4`, `<=4` or `?`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dimension {
    /// Exactly this extent.
    Static(i64),
    /// An extent known only at run time, and at most this.
    Bounded(i64),
    /// An extent known only at run time.
    Unbounded,
}

impl Dimension {
    /// The greatest extent that the dimension can have.
    pub const fn bound(self) -> Option<i64> {
        match self {
            Self::Static(extent) | Self::Bounded(extent) => Some(extent),
            Self::Unbounded => None,
        }
    }
}

/// Why a shape is invalid, or has no size.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ShapeError {
    /// The element type is missing or unknown.
    #[error("{} is not an element type", .0.0)]
    ElementType(PrimitiveType),
    /// `is_dynamic_dimension` is neither empty nor as long as `dimensions`.
    #[error("there are {flags} dynamic flags for {rank} dimensions")]
    DynamicFlags { flags: usize, rank: usize },
    /// Only an array has a layout.
    #[error("a shape of type {0} cannot have a layout")]
    UnexpectedLayout(PrimitiveType),
    /// A buffer holds exactly one array.
    #[error("a buffer must hold exactly one array")]
    BufferContent,
    /// An extent is negative.
    #[error("dimension {dimension} has the negative extent {extent}")]
    NegativeExtent { dimension: usize, extent: i64 },
    /// The element count or the byte size does not fit in an `i64`.
    #[error("the array's size does not fit in 63 bits")]
    TooLarge,
    /// `minor_to_major` has one entry for each dimension.
    #[error("the layout orders {entries} dimensions, and the array has {rank}")]
    LayoutRank { entries: usize, rank: usize },
    /// `minor_to_major` names each dimension once.
    #[error("the layout names dimension {dimension} twice, or it is not one of the {rank}")]
    LayoutOrder { dimension: i64, rank: usize },
    /// A tile has at least one extent, and none is zero.
    #[error("tile {tile} is empty or has an extent of 0")]
    Tile { tile: usize },
    /// A tile's extent is positive, or one of XLA's two markers.
    #[error("tile {tile} has the negative extent {extent}")]
    TileExtent { tile: usize, extent: i64 },
    /// XLA has no sparse arrays any more.
    #[error("the layout has {0}, which only a sparse array could have")]
    Sparse(&'static str),
    /// Splits name each dimension at most once, counting from the most major.
    #[error("the layout splits dimension {dimension} twice, or it is not one of the {rank}")]
    SplitDimension { dimension: i64, rank: usize },
    /// A dimension is split at ascending indices within it.
    #[error("dimension {dimension} is split at {index}, which is out of order or of range")]
    SplitIndex { dimension: i64, index: i64 },
    /// `element_size_in_bits` is negative.
    #[error("the element size is {0} bits")]
    ElementSize(i64),
    /// `tail_padding_alignment_in_elements` is negative.
    #[error("the tail padding is {0} elements")]
    TailPadding(i64),
    /// Only an array has elements to count.
    #[error("a shape of type {0} is not an array")]
    NotAnArray(PrimitiveType),
    /// An array with an unbounded dimension is valid, but has no size.
    #[error("dimension {dimension} is unbounded")]
    Unbounded { dimension: usize },
}

impl<'a> ShapeProto<'a> {
    /// An array's dimensions, each with whether it is dynamic.
    pub fn extents(&self) -> impl Iterator<Item = Dimension> + use<'a> {
        let flags = self.is_dynamic_dimension().into_iter().chain(iter::repeat(false));
        self.dimensions().into_iter().zip(flags).map(|dimension| match dimension {
            (i64::MIN, _) => Dimension::Unbounded,
            (extent, true) => Dimension::Bounded(extent),
            (extent, false) => Dimension::Static(extent),
        })
    }

    /// The elements in an array, with dynamic dimensions at their bounds. Linear in the rank.
    ///
    /// # Errors
    ///
    /// If this is no array, an extent is negative or unbounded, or the count overflows.
    pub fn element_count(&self) -> Result<u64, ShapeError> {
        if !self.element_type().is_array() {
            return Err(ShapeError::NotAnArray(self.element_type()));
        }
        match self.extents().position(|extent| extent == Dimension::Unbounded) {
            Some(dimension) => Err(ShapeError::Unbounded { dimension }),
            None => self.bounded_count(),
        }
    }

    /// The bytes that XLA counts for the shape. Linear in the rank.
    ///
    /// Tiles and padding do not count. A tuple is a table of 8-byte pointers, without what they
    /// point to.
    ///
    /// ```
    /// # use xlawire::data::ShapeProto;
    /// let shape = ShapeProto::parse(b"\x10\x15\x1a\x01\x05\x2a\x05\x0a\x01\x00\x38\x04")?;
    /// assert_eq!(shape.to_string(), "s4[5]{0:E(4)}");
    /// assert_eq!((shape.element_count()?, shape.byte_size()?), (5, 3));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the type is unknown, an extent is negative or unbounded, or the size overflows.
    pub fn byte_size(&self) -> Result<u64, ShapeError> {
        match self.element_type() {
            PrimitiveType::TOKEN => Ok(0),
            PrimitiveType::OPAQUE_TYPE => Ok(POINTER_BYTES),
            PrimitiveType::TUPLE => Ok(POINTER_BYTES * self.tuple_shapes().len() as u64),
            PrimitiveType::BUFFER => self.buffer_content()?.byte_size(),
            ty if ty.is_array() => self.bytes_of(self.element_count()?),
            ty => Err(ShapeError::ElementType(ty)),
        }
    }

    /// Where the element at `index` comes among a literal's values, which are in layout order.
    ///
    /// `None` if the index is outside the array. Each dimension is sought anew, so the time is
    /// quadratic in the length of `index`.
    pub fn offset_of(&self, index: &[i64]) -> Option<u64> {
        let (extents, rank) = (self.dimensions(), index.len());
        let order = self.layout().map(|layout| layout.minor_to_major());
        if extents.len() != rank || order.is_some_and(|order| order.len() != rank) {
            return None;
        }
        (0..rank).try_fold(0, |offset: u64, major| {
            let dimension = match order {
                Some(order) => usize::try_from(order.get(rank - 1 - major)?).ok()?,
                None => major,
            };
            let extent = u64::try_from(extents.get(dimension)?).ok()?;
            let position = u64::try_from(index[dimension]).ok().filter(|at| *at < extent)?;
            offset.checked_mul(extent)?.checked_add(position)
        })
    }

    /// Whether XLA would load the two as equal shapes, layouts included. Unlike `==`, this sees
    /// through the defaults that one release writes and another leaves out.
    pub fn is_equivalent(&self, other: &ShapeProto<'_>) -> bool {
        if self.element_type() != other.element_type() {
            return false;
        }
        if !self.element_type().is_array() {
            let (ours, theirs) = (self.tuple_shapes(), other.tuple_shapes());
            return ours.len() == theirs.len()
                && ours.iter().zip(theirs).all(|(ours, theirs)| ours.is_equivalent(&theirs));
        }
        self.extents().eq(other.extents())
            && both_or_neither(self.layout(), other.layout(), LayoutProto::is_equivalent)
    }

    /// The product of the extents that have a bound.
    fn bounded_count(&self) -> Result<u64, ShapeError> {
        let mut count = 1i64;
        for (dimension, extent) in self.extents().map(Dimension::bound).enumerate() {
            count = match extent.unwrap_or(1) {
                extent @ ..0 => return Err(ShapeError::NegativeExtent { dimension, extent }),
                extent => count.checked_mul(extent).ok_or(ShapeError::TooLarge)?,
            };
        }
        Ok(count.unsigned_abs())
    }

    /// The size of `count` of an array's elements.
    pub(super) fn bytes_of(&self, count: u64) -> Result<u64, ShapeError> {
        let ty = self.element_type();
        let bits = match self.layout().map_or(0, |layout| layout.element_size_in_bits()) {
            bits @ ..0 => return Err(ShapeError::ElementSize(bits)),
            0 => u64::from(8 * ty.byte_width().ok_or(ShapeError::ElementType(ty))?),
            bits => bits.unsigned_abs(),
        };
        let bytes = (u128::from(count) * u128::from(bits)).div_ceil(8);
        i64::try_from(bytes).map(i64::unsigned_abs).map_err(|_| ShapeError::TooLarge)
    }

    fn buffer_content(&self) -> Result<Self, ShapeError> {
        let mut content = self.tuple_shapes().iter();
        match (content.next(), content.next()) {
            (Some(array), None) if array.element_type().is_array() => Ok(array),
            _ => Err(ShapeError::BufferContent),
        }
    }
}

#[cfg(feature = "alloc")]
impl ShapeProto<'_> {
    /// Applies the checks that XLA makes when it loads a shape and when it validates one, to this
    /// shape and all those within it.
    ///
    /// # Errors
    ///
    /// The first rule that is broken.
    pub fn validate(&self) -> Result<(), ShapeError> {
        self.validate_outermost()?;
        self.elements().try_for_each(|element| element.validate())
    }

    /// The elements of a tuple, or of a shape that lacks its type. XLA ignores those of any other.
    pub(crate) fn elements(&self) -> impl Iterator<Item = Self> {
        let ty = self.element_type();
        let has_elements =
            ty == PrimitiveType::TUPLE || ty == PrimitiveType::PRIMITIVE_TYPE_INVALID;
        self.tuple_shapes().into_iter().take_while(move |_| has_elements)
    }

    pub(crate) fn validate_outermost(&self) -> Result<(), ShapeError> {
        match self.element_type() {
            ty if ty.is_array() => self.validate_array(self.layout()),
            PrimitiveType::BUFFER => {
                let array = self.buffer_content()?;
                array.validate_array(self.layout().or(array.layout()))
            }
            ty @ (PrimitiveType::TUPLE | PrimitiveType::TOKEN | PrimitiveType::OPAQUE_TYPE) => {
                self.layout().map_or(Ok(()), |_| Err(ShapeError::UnexpectedLayout(ty)))
            }
            ty => Err(ShapeError::ElementType(ty)),
        }
    }

    fn validate_array(&self, layout: Option<LayoutProto<'_>>) -> Result<(), ShapeError> {
        let (flags, rank) = (self.is_dynamic_dimension().len(), self.dimensions().len());
        if flags != 0 && flags != rank {
            return Err(ShapeError::DynamicFlags { flags, rank });
        }
        self.bytes_of(self.bounded_count()?)?;
        layout.map_or(Ok(()), |layout| layout.validate_for(self))
    }
}

#[cfg(feature = "alloc")]
impl ShapeProtoEditor<'_> {
    /// Makes this a static array in row-major order, spelled out as XLA writes one.
    ///
    /// ```
    /// use xlawire::data::{PrimitiveType, ShapeProto};
    ///
    /// let shape = ShapeProto::build(|shape| {
    ///     shape.array(PrimitiveType::F32, &[2, 3]);
    /// })?;
    /// assert_eq!(shape.into_owned().view().to_string(), "f32[2,3]{1,0}");
    /// # Ok::<(), xlawire::WriteError>(())
    /// ```
    pub fn array(&mut self, element_type: PrimitiveType, dimensions: &[i64]) -> &mut Self {
        let rank = dimensions.len();
        self.element_type(element_type).dimensions(dimensions).clear_tuple_shapes().clear_layout();
        self.layout_mut()
            .minor_to_major((0..rank as i64).rev())
            .tail_padding_alignment_in_elements(1);
        self.is_dynamic_dimension(iter::repeat_n(false, rank))
    }
}

impl LayoutProto<'_> {
    /// The multiple of elements that the array is padded to, which is 1 when the field is absent.
    pub fn tail_padding(&self) -> i64 {
        match self.tail_padding_alignment_in_elements() {
            0 => 1,
            elements => elements,
        }
    }

    fn is_equivalent(&self, other: &LayoutProto<'_>) -> bool {
        let numbers = |layout: &LayoutProto<'_>| {
            let types = (layout.index_primitive_type(), layout.pointer_primitive_type());
            let sizes = (layout.element_size_in_bits(), layout.tail_padding());
            (types, sizes, layout.memory_space(), layout.dynamic_shape_metadata_prefix_bytes())
        };
        numbers(self) == numbers(other)
            && self.minor_to_major().iter().eq(other.minor_to_major())
            && self.tiles().iter().eq(other.tiles())
            && self.split_configs().iter().eq(other.split_configs())
            && both_or_neither(
                self.physical_shape(),
                other.physical_shape(),
                ShapeProto::is_equivalent,
            )
    }
}

fn both_or_neither<A, B>(a: Option<A>, b: Option<B>, are_same: fn(&A, &B) -> bool) -> bool {
    match (a, b) {
        (Some(a), Some(b)) => are_same(&a, &b),
        (a, b) => a.is_none() && b.is_none(),
    }
}
