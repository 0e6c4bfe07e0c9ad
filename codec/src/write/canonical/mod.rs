//! Canonical form: what C++ protobuf writes in deterministic mode.
//!
//! Known fields come by number, with numbers packed, map keys sorted and every varint in its fewest
//! bytes, and then unknown fields in their order. A message that is already so is taken whole. Only
//! those around a record that is not are written anew.

mod rewrite;
mod search;
