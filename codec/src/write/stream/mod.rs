//! Streaming: finished bytes, appended to a buffer.

mod arena;
mod encode;
mod packed;

pub(super) use arena::Arena;
pub(super) use encode::{
    Tag, put_bytes, put_head, put_opening, put_varint, set_length, try_put_head, try_put_payload,
    try_put_short,
};
pub(super) use packed::{FEW, put_few_packed, put_packed};
