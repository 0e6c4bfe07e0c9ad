//! The passes over a message's records. A scan validates, or fills slots, or does both.
//!
//! Writers put fields in ascending order, so [`in_order`] expects each field in turn, in straight
//! code. Whatever it leaves goes to [`any_order`], a loop over the table. Both recurse, say only yes
//! or no, and are given no more than [`SHALLOW`] levels. After a no, [`thorough`] has the last word.

pub(super) mod any_order;
pub(super) mod in_order;
mod payload;
pub(super) mod thorough;

/// The most levels that the recursive scans open, which bounds their stack. Nearly every message is
/// within it, and can then be put inside another without being searched for its depth.
pub(super) const SHALLOW: usize = 32;
