//! The trees that assemble a tuple from input handles.

#[cfg(feature = "alloc")]
use alloc::collections::BTreeMap;

use super::XlaTupleNode;
#[cfg(feature = "alloc")]
use crate::data::{PrimitiveType, ShapeProto, ShapeProtoEditor};
#[cfg(feature = "alloc")]
use crate::{MAX_LEN, Owned, WriteError};

/// A node that stands for an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leaf {
    /// The index of the input.
    pub input: i32,
    /// Whether the input's handle is freed afterwards.
    pub release: bool,
}

impl Leaf {
    /// The leaf's index among `inputs` inputs.
    fn index(self, inputs: usize) -> Result<usize, TupleError> {
        let Self { input, .. } = self;
        let index = usize::try_from(input).map_err(|_| TupleError::NegativeInput { input })?;
        if index < inputs { Ok(index) } else { Err(TupleError::NoSuchInput { input, inputs }) }
    }
}

/// Why a tuple tree does not suit its inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum TupleError {
    /// No leaf has a negative index.
    #[error("a leaf names the negative input {input}")]
    NegativeInput { input: i32 },
    /// Each leaf names one of the inputs.
    #[error("a leaf names input {input}, and there are {inputs}")]
    NoSuchInput { input: i32, inputs: usize },
    /// An input that is released occurs in one leaf only.
    #[error("input {input} is released, but occurs in several leaves")]
    ReleasedAlias { input: i32 },
    /// All the inputs that are used are on one device.
    #[error("input {input} is on device {device}, and those before it are on {expected}")]
    SeveralDevices { input: i32, device: i32, expected: i32 },
    /// The tuple's shape is too large or too deep for a message.
    #[cfg(feature = "alloc")]
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl XlaTupleNode<'_> {
    /// What this node stands for, unless it is a tuple.
    pub fn leaf(&self) -> Option<Leaf> {
        let leaf = Leaf { input: self.input_index(), release: self.release_input_handle() };
        self.tuples().is_empty().then_some(leaf)
    }

    /// Calls `visit` with each leaf from left to right. Allocates nothing.
    ///
    /// ```
    /// // The tree (1, (0, 1)).
    /// let tree = xlawire::xrt::XlaTupleNode::parse(b"\x1a\x02\x08\x01\x1a\x06\x1a\x00\x1a\x02\x08\x01")?;
    /// let mut inputs = Vec::new();
    /// tree.try_for_each_leaf(&mut |leaf| Ok::<_, xlawire::Error>(inputs.push(leaf.input)))?;
    /// assert_eq!(inputs, [1, 0, 1]);
    /// assert!(tree.validate(2).is_ok() && tree.validate(1).is_err());
    /// # Ok::<(), xlawire::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first that `visit` returns.
    pub fn try_for_each_leaf<E>(
        &self,
        visit: &mut impl FnMut(Leaf) -> Result<(), E>,
    ) -> Result<(), E> {
        match self.leaf() {
            Some(leaf) => visit(leaf),
            None => self.tuples().iter().try_for_each(|node| node.try_for_each_leaf(visit)),
        }
    }

    /// The device that the tuple is on, given that of each input.
    ///
    /// # Errors
    ///
    /// If a leaf names no input, or the inputs that are used are on several devices.
    pub fn device(&self, input_devices: &[i32]) -> Result<i32, TupleError> {
        let mut first = None;
        self.try_for_each_leaf(&mut |leaf| {
            let device = input_devices[leaf.index(input_devices.len())?];
            match *first.get_or_insert(device) {
                expected if expected == device => Ok(()),
                expected => Err(TupleError::SeveralDevices { input: leaf.input, device, expected }),
            }
        })?;
        Ok(first.expect("every tree has a leaf"))
    }
}

#[cfg(feature = "alloc")]
impl XlaTupleNode<'_> {
    /// Checks the tree against a number of inputs, as XRT does. An input may go unused.
    ///
    /// # Errors
    ///
    /// If a leaf names no input, or an input that is released occurs twice.
    pub fn validate(&self, inputs: usize) -> Result<(), TupleError> {
        let mut releases = BTreeMap::new();
        self.try_for_each_leaf(&mut |leaf| match releases.insert(leaf.index(inputs)?, leaf.release)
        {
            Some(released) if released || leaf.release => {
                Err(TupleError::ReleasedAlias { input: leaf.input })
            }
            _ => Ok(()),
        })
    }

    /// Builds the shape of the tuple, given that of each input.
    ///
    /// # Errors
    ///
    /// As for [`Self::validate`], or if the shape is too large or too deep.
    pub fn shape(
        &self,
        inputs: &[ShapeProto<'_>],
    ) -> Result<Owned<ShapeProto<'static>>, TupleError> {
        self.validate(inputs.len())?;
        // Many leaves can repeat one large shape, so the size is judged before anything is written.
        let sizes = inputs.iter().map(|shape| Ok(shape.edit(|_| {})?.len()));
        let sizes = sizes.collect::<Result<alloc::vec::Vec<_>, WriteError>>()?;
        let mut room = MAX_LEN;
        self.try_for_each_leaf(&mut |leaf| {
            room = room.checked_sub(sizes[leaf.input as usize]).ok_or(WriteError::TooLarge)?;
            Ok::<_, WriteError>(())
        })?;
        Ok(ShapeProto::build(|shape| self.write_shape(inputs, shape))?.into_owned())
    }

    fn write_shape(&self, inputs: &[ShapeProto<'_>], shape: &mut ShapeProtoEditor<'_>) {
        if let Some(leaf) = self.leaf() {
            shape.copy_from(&inputs[leaf.input as usize]);
            return;
        }
        shape.element_type(PrimitiveType::TUPLE);
        for node in self.tuples() {
            node.write_shape(inputs, &mut shape.tuple_shapes_mut().add());
        }
    }
}
