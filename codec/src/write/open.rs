//! The messages that are open in a writer, and the state of each. Only this file changes a state.

use alloc::vec::Vec;
use core::num::NonZero;

use crate::validated::Field;

/// How an open message is being written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum State {
    /// It is finished bytes in the arena. `last` is the number of its last record, or zero.
    Streaming { last: u32 },
    /// It is finished bytes of any fields, so no other can simply follow.
    Sealed,
    /// It is the draft with this index.
    Draft(usize),
}

/// A [`State`] in one word, whose order is that of the variants and their numbers. Every setter asks
/// whether its field can be streamed, and this makes that one comparison.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Packed(u32);

impl Packed {
    /// One more than the greatest field number.
    const NUMBERS: u32 = 1 << 29;

    const fn of(state: State) -> Self {
        Self(match state {
            State::Streaming { last } => last,
            State::Sealed => Self::NUMBERS,
            State::Draft(index) => Self::NUMBERS + 1 + index as u32,
        })
    }

    #[inline]
    pub const fn get(self) -> State {
        match self.0 {
            last @ ..Self::NUMBERS => State::Streaming { last },
            Self::NUMBERS => State::Sealed,
            draft => State::Draft((draft - Self::NUMBERS - 1) as usize),
        }
    }

    /// Whether a record of `field` can be appended, and the fields still be in order.
    #[inline]
    pub fn can_append(self, field: &Field) -> bool {
        self <= Self::of(State::Streaming { last: field.number() })
    }

    #[inline]
    pub const fn draft(self) -> Option<usize> {
        if let State::Draft(index) = self.get() { Some(index) } else { None }
    }
}

/// An open message below the outermost.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    /// The field of its parent that holds it.
    pub field: &'static Field,
    /// Where its bytes start in the arena, after a tag and one byte for the length. `None` if it was
    /// reopened, and so is in its parent's draft already.
    pub start: Option<NonZero<usize>>,
    /// The rank of its key, if it is a map entry.
    pub rank: u64,
    pub parent: Packed,
}

/// The stack of open messages.
#[derive(Clone, Debug, Default)]
#[repr(C)]
pub(super) struct Open {
    /// That of the innermost.
    state: Packed,
    frames: Vec<Frame>,
}

impl Open {
    pub const fn state(&self) -> Packed {
        self.state
    }

    #[inline]
    pub fn frames(&self) -> &[Frame] {
        &self.frames
    }

    /// Whether nothing of `field`, of its oneof, or of any later field has been streamed.
    #[inline]
    pub fn is_before(&self, field: &Field) -> bool {
        self.state < Packed::of(State::Streaming { last: field.oneof_number })
    }

    /// Whether the last record that was streamed is of `field`.
    #[inline]
    pub fn is_at(&self, field: &Field) -> bool {
        self.state == Packed::of(State::Streaming { last: field.number() })
    }

    /// Notes that a record of this field has been streamed.
    #[inline]
    pub const fn streamed(&mut self, number: u32) {
        debug_assert!(matches!(self.state.get(), State::Streaming { last } if last <= number));
        self.state = Packed::of(State::Streaming { last: number });
    }

    /// Notes that records of any fields have been streamed.
    pub const fn seal(&mut self) {
        self.state = Packed::of(State::Sealed);
    }

    pub const fn become_draft(&mut self, index: usize) {
        self.state = Packed::of(State::Draft(index));
    }

    /// Notes that the innermost message is empty again.
    #[inline]
    pub fn restart(&mut self) {
        self.state = Packed::of(State::Streaming { last: 0 });
    }

    /// Leaves only the outermost message open, and empty.
    #[inline]
    pub fn reset(&mut self) {
        self.frames.clear();
        self.restart();
    }

    /// Opens an empty message within the innermost.
    #[inline(always)]
    pub fn push(&mut self, field: &'static Field, start: usize, rank: u64) {
        let (start, parent) = (NonZero::new(start), core::mem::take(&mut self.state));
        self.frames.push(Frame { field, start, rank, parent });
    }

    /// Closes the innermost message, and goes back to the one around it.
    #[inline]
    pub fn pop(&mut self) -> Option<Frame> {
        self.frames.pop().inspect(|frame| self.state = frame.parent)
    }

    /// Closes the messages from `depth` on, which have been streamed into a field of the one around them.
    #[inline]
    pub fn pop_streamed(&mut self, depth: usize, number: u32) {
        self.frames.truncate(depth);
        self.state = Packed::of(State::Streaming { last: number });
    }
}
