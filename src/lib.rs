//! Zero-copy views of the messages of XLA, PJRT and TPU runtimes.

#![no_std]
#![forbid(unsafe_code)]

pub use xlawire_codec::*;
