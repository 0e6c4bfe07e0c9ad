//! The backend for any CPU: eight bytes at a time in an integer.

use super::backend::Backend;
use crate::wire::varint::CONTINUATION;

#[derive(Clone, Copy, Debug)]
pub(super) struct Portable;

impl Backend for Portable {
    #[inline(always)]
    fn top_bits16(self, bytes: &[u8; 16]) -> u16 {
        // The product has the eight top bits side by side in its highest byte.
        let gather =
            |word: u64| ((word & CONTINUATION).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u16;
        let bytes = u128::from_le_bytes(*bytes);
        gather(bytes as u64) | gather((bytes >> 64) as u64) << 8
    }
}
