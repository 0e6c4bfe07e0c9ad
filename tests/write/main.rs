//! Writing, held to C++ protobuf's bytes and to an independent implementation.

mod canonical;
mod edits;
mod limits;
mod output;
mod property;
