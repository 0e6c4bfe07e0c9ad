//! The parts of a compiled CPU program that releases keep in different fields.

use super::{CompilationResultProto, ShapedSliceProto};

/// A range of bytes within one buffer allocation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct BufferRange {
    /// The index of the allocation.
    pub allocation: i64,
    /// Where the range starts in it.
    pub offset: i64,
    /// How many bytes it has.
    pub size: i64,
}

impl<'a> CompilationResultProto<'a> {
    /// The contents of each object file, whichever release wrote them.
    pub fn object_code(&self) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let named = self.object_files().into_iter().map(|file| file.contents());
        self.obj_files().into_iter().chain(named)
    }
}

impl ShapedSliceProto<'_> {
    /// Where the buffer is, whichever release wrote it. See [`crate::release`] for those up to 0.9.0.
    pub fn range(&self) -> BufferRange {
        let (allocation, offset, size) = match self.slice() {
            Some(slice) => (slice.buffer_allocation_index(), slice.offset(), slice.size()),
            None => (self.buffer_allocation_index(), self.offset(), self.size()),
        };
        BufferRange { allocation, offset, size }
    }
}
