//! A stack that allocates nothing once it is warm.

use alloc::vec::Vec;

/// A stack whose elements keep their memory when they are popped, for the next use.
#[derive(Clone, Debug, Default)]
pub struct Pool<T> {
    elements: Vec<T>,
    len: usize,
}

impl<T: Default> Pool<T> {
    /// Adds an element, which may hold whatever its last use left in it, and gives its index.
    pub fn reuse(&mut self) -> usize {
        if self.len == self.elements.len() {
            self.grow();
        }
        self.len += 1;
        self.len - 1
    }

    #[cold]
    fn grow(&mut self) {
        self.elements.push(T::default());
    }

    pub fn truncate(&mut self, len: usize) {
        self.len = len;
    }
}

impl<T> core::ops::Deref for Pool<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.elements[..self.len]
    }
}

impl<T> core::ops::DerefMut for Pool<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.elements[..self.len]
    }
}
