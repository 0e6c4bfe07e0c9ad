//! The backends for x86-64: SSE2, which every such CPU has, and AVX2.

use core::arch::x86_64::{
    _MM_HINT_T0, _mm_loadu_si128, _mm_movemask_epi8, _mm_prefetch, _mm256_loadu_si256,
    _mm256_movemask_epi8,
};

use super::backend::{Backend, Kernel};

#[derive(Clone, Copy, Debug)]
pub(super) struct Sse2;

impl Backend for Sse2 {
    #[inline(always)]
    fn top_bits16(self, bytes: &[u8; 16]) -> u16 {
        // SAFETY: this module is compiled only with SSE2. The load is unaligned, and of 16 bytes.
        unsafe { _mm_movemask_epi8(_mm_loadu_si128(bytes.as_ptr().cast())) as u16 }
    }

    #[inline(always)]
    fn prefetch(self, address: *const u8) {
        // SAFETY: SSE2 includes this instruction, which cannot fault.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }
}

/// AVX2 and the bit instructions that came with it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    /// Asks the CPU once, and remembers. With no operating system, asks the compiler.
    #[inline(always)]
    pub(crate) fn detect() -> Option<Self> {
        cpufeatures::new!(features, "avx2", "bmi1", "bmi2", "popcnt");
        features::get().then_some(Self(()))
    }

    #[inline(always)]
    pub(super) fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
        fn with_features<K: Kernel>(kernel: K, backend: Avx2) -> K::Output {
            kernel.run(backend)
        }
        // SAFETY: `self` comes from `detect`, which found these features.
        unsafe { with_features(kernel, self) }
    }
}

impl Backend for Avx2 {
    #[inline(always)]
    fn top_bits16(self, bytes: &[u8; 16]) -> u16 {
        Sse2.top_bits16(bytes)
    }

    #[inline(always)]
    fn top_bits64(self, bytes: &[u8; 64]) -> u64 {
        // SAFETY: `self` proves AVX2. The loads are unaligned, and of 32 of the 64 bytes each.
        let (low, high) = unsafe {
            (
                _mm256_movemask_epi8(_mm256_loadu_si256(bytes.as_ptr().cast())),
                _mm256_movemask_epi8(_mm256_loadu_si256(bytes.as_ptr().add(32).cast())),
            )
        };
        u64::from(low as u32) | u64::from(high as u32) << 32
    }
}
