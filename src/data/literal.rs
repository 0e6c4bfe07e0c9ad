//! A literal's data as typed values, and what makes a literal valid.

use super::{Dimension, Element, LiteralProto, PrimitiveType, ShapeError, ShapeProto, element};
#[cfg(feature = "alloc")]
use crate::{Owned, WriteError};

/// Why a literal is invalid, or cannot be read or built as asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum LiteralError {
    /// The literal has no shape.
    #[error("the literal has no shape")]
    NoShape,
    /// Its shape is invalid, or has no size.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// Every array needs a layout, which gives the order of its data.
    #[error("the literal's array has no layout")]
    NoLayout,
    /// No literal holds an opaque handle or a buffer, and XLA cannot read one of 1-bit integers.
    #[error("a literal cannot be of type {0}")]
    Unsupported(PrimitiveType),
    /// A literal's elements are not packed.
    #[error("a literal's layout cannot have the element size {0}")]
    ElementSize(i64),
    /// An array with a dynamic dimension gives the size of every dimension.
    #[error("there are {found} dynamic sizes for {rank} dimensions")]
    DynamicSizes { found: usize, rank: usize },
    /// Each of those is within its bound, or is the extent of a static dimension.
    #[error("dimension {dimension} is {extent}, so its size cannot be {size}")]
    DynamicSize { dimension: usize, extent: Dimension, size: i32 },
    /// A tuple has one literal for each element of its shape.
    #[error("the tuple holds {found} literals, and its shape has {expected} elements")]
    TupleLength { found: usize, expected: usize },
    /// An array within a tuple repeats the shape that the tuple gives it.
    #[error("the array's shape differs from the one that its tuple gives it")]
    ShapeMismatch,
    /// The data is as long as the shape says. It is counted in the units of its field, so in bytes
    /// for narrow types and in parts for complex ones.
    #[error("the {element_type} data has length {found}, and the shape needs {expected}")]
    DataLength { element_type: PrimitiveType, found: usize, expected: u64 },
    /// The Rust type is not the one for the element type; see [`Element`].
    #[error("elements of type {element_type} are not `{rust_type}`")]
    WrongType { element_type: PrimitiveType, rust_type: &'static str },
    /// A value needs more bits than the element type has.
    #[error("value {index} does not fit in type {element_type}")]
    OutOfRange { element_type: PrimitiveType, index: usize },
    /// The literal is too large for a message.
    #[cfg(feature = "alloc")]
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl<'a> LiteralProto<'a> {
    /// An array's elements in layout order, decoded as they are asked for.
    ///
    /// Their number is checked against the shape first, which for varints is a pass over the data.
    ///
    /// ```
    /// use xlawire::data::{LiteralProto, PrimitiveType};
    ///
    /// let literal = LiteralProto::from_slice(PrimitiveType::S4, &[3], &[-1i8, 2, -8])?;
    /// assert!(literal.view().values::<i8>()?.eq([-1, 2, -8]));
    /// assert_eq!(literal.view().raw_data()?, Some(&[0x0f, 0x02, 0x08][..]));
    /// # Ok::<(), xlawire::data::LiteralError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If this is no array of `T`, or its data is not as long as its shape says.
    pub fn values<T: Element>(&self) -> Result<impl Iterator<Item = T> + use<'a, T>, LiteralError> {
        let element_type = self.checked_type()?;
        require_type::<T>(element_type)?;
        Ok(T::read(self, element_type))
    }

    /// An array's elements as little-endian bytes, borrowed from the input at any alignment.
    ///
    /// An element narrower than a byte has one to itself. `None` where the wire has no such bytes:
    /// for `PRED` and integers of 32 and 64 bits, which are varints, and for floats that were given
    /// in several records.
    ///
    /// # Errors
    ///
    /// If this is no array, or its data is not as long as its shape says.
    pub fn raw_data(&self) -> Result<Option<&'a [u8]>, LiteralError> {
        Ok(match self.checked_type()? {
            PrimitiveType::F32 => self.f32s().as_bytes(),
            PrimitiveType::F64 => self.f64s().as_bytes(),
            PrimitiveType::C64 => self.c64s().as_bytes(),
            PrimitiveType::C128 => self.c128s().as_bytes(),
            ty => element::bytes(self, ty),
        })
    }

    /// The element type of an array whose data has the right length.
    fn checked_type(&self) -> Result<PrimitiveType, LiteralError> {
        let shape = self.shape().ok_or(LiteralError::NoShape)?;
        self.validate_length(&shape)?;
        Ok(shape.element_type())
    }

    fn validate_length(&self, shape: &ShapeProto<'_>) -> Result<(), LiteralError> {
        let element_type = shape.element_type();
        let (found, per_element) = match element_type {
            PrimitiveType::PRED => (self.preds().len(), 1),
            PrimitiveType::S32 => (self.s32s().len(), 1),
            PrimitiveType::S64 => (self.s64s().len(), 1),
            PrimitiveType::U32 => (self.u32s().len(), 1),
            PrimitiveType::U64 => (self.u64s().len(), 1),
            PrimitiveType::F32 => (self.f32s().len(), 1),
            PrimitiveType::F64 => (self.f64s().len(), 1),
            PrimitiveType::C64 => (self.c64s().len(), 2),
            PrimitiveType::C128 => (self.c128s().len(), 2),
            ty => (element::bytes(self, ty).map_or(0, <[u8]>::len), ty.byte_width().unwrap_or(0)),
        };
        let expected = shape.element_count()?.saturating_mul(per_element.into());
        if found as u64 != expected {
            return Err(LiteralError::DataLength { element_type, found, expected });
        }
        Ok(())
    }
}

#[cfg(feature = "alloc")]
impl LiteralProto<'_> {
    /// Builds an array from its elements in row-major order.
    ///
    /// # Errors
    ///
    /// If `T` is not the Rust type for `element_type`, a value is too wide for it, or the
    /// dimensions are invalid or do not multiply to the number of values.
    pub fn from_slice<T: Element>(
        element_type: PrimitiveType,
        dimensions: &[i64],
        values: &[T],
    ) -> Result<Owned<LiteralProto<'static>>, LiteralError> {
        require_type::<T>(element_type)?;
        if let Some(index) = values.iter().position(|value| !value.fits(element_type)) {
            return Err(LiteralError::OutOfRange { element_type, index });
        }
        let literal = LiteralProto::build(|literal| {
            literal.shape_mut().array(element_type, dimensions);
            T::write(literal, element_type, values);
        })?
        .into_owned();
        literal.view().checked_type()?;
        literal.view().shape().unwrap_or_default().validate()?;
        Ok(literal)
    }

    /// Applies the checks that XLA makes when it loads a literal, to every part of this one.
    ///
    /// # Errors
    ///
    /// The first rule that is broken.
    pub fn validate(&self) -> Result<(), LiteralError> {
        let shape = self.shape().ok_or(LiteralError::NoShape)?;
        shape.validate()?;
        self.validate_as(&shape)
    }

    fn validate_as(&self, shape: &ShapeProto<'_>) -> Result<(), LiteralError> {
        self.validate_outermost_as(shape)?;
        self.parts(shape).try_for_each(|(part, shape)| part.validate_as(&shape))
    }

    /// Checks one level against `shape`, the part of the outermost literal's shape that describes it.
    pub(crate) fn validate_outermost_as(&self, shape: &ShapeProto<'_>) -> Result<(), LiteralError> {
        match shape.element_type() {
            PrimitiveType::TOKEN => Ok(()),
            PrimitiveType::TUPLE => match (self.tuple_literals().len(), shape.tuple_shapes().len())
            {
                (found, expected) if found == expected => Ok(()),
                (found, expected) => Err(LiteralError::TupleLength { found, expected }),
            },
            ty @ (PrimitiveType::S1 | PrimitiveType::U1) => Err(LiteralError::Unsupported(ty)),
            ty if !ty.is_array() => Err(LiteralError::Unsupported(ty)),
            _ if shape.layout().is_none() => Err(LiteralError::NoLayout),
            _ if !self.shape().ok_or(LiteralError::NoShape)?.is_equivalent(shape) => {
                Err(LiteralError::ShapeMismatch)
            }
            _ => match shape.layout().unwrap_or_default().element_size_in_bits() {
                0 => self.validate_length(shape).and_then(|()| self.validate_dynamic_sizes(shape)),
                bits => Err(LiteralError::ElementSize(bits)),
            },
        }
    }

    fn validate_dynamic_sizes(&self, shape: &ShapeProto<'_>) -> Result<(), LiteralError> {
        if !shape.is_dynamic_dimension().iter().any(|is_dynamic| is_dynamic) {
            return Ok(());
        }
        let (found, rank) = (self.dynamic_sizes().len(), shape.dimensions().len());
        if found != rank {
            return Err(LiteralError::DynamicSizes { found, rank });
        }
        let mut sizes = shape.extents().zip(self.dynamic_sizes()).enumerate();
        sizes.try_for_each(|(dimension, (extent, size))| match extent {
            Dimension::Static(exact) if exact == i64::from(size) => Ok(()),
            Dimension::Bounded(bound) if (0..=bound).contains(&size.into()) => Ok(()),
            _ => Err(LiteralError::DynamicSize { dimension, extent, size }),
        })
    }

    /// The elements with their shapes, if `shape` is a tuple.
    pub(crate) fn parts<'s>(
        &self,
        shape: &ShapeProto<'s>,
    ) -> impl Iterator<Item = (Self, ShapeProto<'s>)> {
        self.tuple_literals().into_iter().zip(shape.elements())
    }
}

fn require_type<T: Element>(element_type: PrimitiveType) -> Result<(), LiteralError> {
    if T::stands_for(element_type) {
        return Ok(());
    }
    Err(LiteralError::WrongType { element_type, rust_type: core::any::type_name::<T>() })
}
