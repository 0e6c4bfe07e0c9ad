//! What the optimizer cannot know of real messages: which way a branch nearly always goes.
//!
//! It then lays out the usual path with no jump in it, and saves registers only on the other.

/// Marks the path that calls it as a rare one.
#[cold]
#[inline]
pub(crate) const fn cold_path() {}

/// The condition, marked as nearly always false.
#[inline(always)]
pub(crate) const fn seldom(condition: bool) -> bool {
    if condition {
        cold_path();
    }
    condition
}

/// The condition, marked as nearly always true.
#[inline(always)]
pub(crate) const fn usually(condition: bool) -> bool {
    !seldom(!condition)
}
