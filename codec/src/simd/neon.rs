//! The backend for AArch64. NEON cannot gather bits, so each top bit becomes its byte's weight, and
//! neighbours are added.

use core::arch::aarch64::{
    uint8x16_t, vandq_u8, vcltzq_s8, vgetq_lane_u64, vld1q_s8, vld1q_u8, vpaddq_u8,
    vreinterpretq_u64_u8,
};
use core::arch::asm;

use super::backend::Backend;

#[derive(Clone, Copy, Debug)]
pub(super) struct Neon;

/// Each byte's place among its eight if its top bit is set, and zero otherwise.
#[inline(always)]
fn weigh(bytes: &[u8; 16]) -> uint8x16_t {
    const WEIGHTS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128];
    // SAFETY: this module is compiled only with NEON. Both loads are of 16 bytes.
    unsafe { vandq_u8(vcltzq_s8(vld1q_s8(bytes.as_ptr().cast())), vld1q_u8(WEIGHTS.as_ptr())) }
}

/// Adds up the weights of each eight bytes.
#[inline(always)]
fn gather([a, b, c, d]: [uint8x16_t; 4]) -> u64 {
    // SAFETY: this module is compiled only with NEON.
    unsafe {
        let fours = vpaddq_u8(vpaddq_u8(a, b), vpaddq_u8(c, d));
        vgetq_lane_u64::<0>(vreinterpretq_u64_u8(vpaddq_u8(fours, fours)))
    }
}

impl Backend for Neon {
    #[inline(always)]
    fn top_bits16(self, bytes: &[u8; 16]) -> u16 {
        gather([weigh(bytes); 4]) as u16
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        // SAFETY: the instruction is a hint. It cannot fault, and changes no register or memory.
        unsafe {
            asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
        }
    }

    #[inline(always)]
    fn top_bits64(self, bytes: &[u8; 64]) -> u64 {
        let quarters = bytes.as_chunks().0;
        gather(core::array::from_fn(|quarter| weigh(&quarters[quarter])))
    }
}
