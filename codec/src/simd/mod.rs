//! SIMD for packed varints and for strings.
//!
//! Both need one thing of a vector: the top bit of each byte. A [`Backend`] gathers those bits, and
//! each algorithm in [`kernels`] is written once over it. Short inputs use the baseline that every
//! CPU of the target has, inline; long ones go to the best backend of the running CPU.

mod kernels;
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
mod portable;
pub mod testing;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod x86;

use kernels::{Count, Decode, FindContinued, Measure, Skip};
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
use neon::Neon as Baseline;
#[cfg(not(any(
    all(target_arch = "x86_64", target_feature = "sse2"),
    all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"),
)))]
use portable::Portable as Baseline;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
use x86::Sse2 as Baseline;

use crate::varint;
use crate::wire::{Span, WireType};

/// An instruction set. Holding a value of the type proves that the CPU has it.
trait Backend: Copy {
    /// The top bit of each byte, the first byte's lowest.
    fn top_bits16(self, bytes: &[u8; 16]) -> u16;

    /// Asks for the cache line at any address, without waiting for it.
    #[inline(always)]
    fn prefetch(self, _address: *const u8) {}

    /// As [`Self::top_bits16`].
    #[inline(always)]
    fn top_bits64(self, bytes: &[u8; 64]) -> u64 {
        let quarters = bytes.as_chunks().0.iter();
        quarters.rfold(0, |bits, quarter| bits << 16 | u64::from(self.top_bits16(quarter)))
    }
}

/// An algorithm and its input, ready to run on any backend.
trait Kernel {
    type Output;

    fn run(self, backend: impl Backend) -> Self::Output;
}

/// Runs a kernel on the best backend of this CPU.
#[inline(always)]
fn dispatch<K: Kernel>(kernel: K) -> K::Output {
    match Best::detect() {
        Some(best) => best.run_kernel(kernel),
        None => on_baseline(kernel),
    }
}

/// A caller's loop, which the optimizer gives the vectors of the backend that it is compiled for.
struct Work<F>(F);

impl<R, F: FnOnce() -> R> Kernel for Work<F> {
    type Output = R;

    #[inline(always)]
    fn run(self, _: impl Backend) -> R {
        self.0()
    }
}

/// Runs a caller's loop compiled for the best backend of this CPU.
#[cfg(feature = "alloc")]
#[inline(always)]
pub(crate) fn widest<R>(work: impl FnOnce() -> R) -> R {
    dispatch(Work(work))
}

/// The best backend of the target. A loop that has another way to go is compiled for this alone.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Best(#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))] x86::Avx2);

impl Best {
    /// `None` if this CPU lacks it.
    #[inline(always)]
    pub(crate) fn detect() -> Option<Self> {
        Some(Self(
            #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
            x86::Avx2::detect()?,
        ))
    }

    #[inline(always)]
    pub(crate) fn run<R>(self, work: impl FnOnce() -> R) -> R {
        self.run_kernel(Work(work))
    }

    /// Whether every varint of a packed run is one byte.
    #[inline(always)]
    pub(crate) fn are_single_bytes(self, run: &[u8]) -> bool {
        !self.run_kernel(FindContinued(run))
    }

    #[inline(always)]
    fn run_kernel<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        return self.0.run(kernel);
        #[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
        on_baseline(kernel)
    }
}

#[inline(never)]
fn on_baseline<K: Kernel>(kernel: K) -> K::Output {
    kernel.run(Baseline)
}

/// Asks for the first few cache lines of an input at once. A scan leaps from length to length, and
/// would otherwise wait for each in turn, before the CPU has seen a pattern.
#[inline(always)]
pub(crate) fn prefetch_start(buf: &[u8]) {
    const LINE: usize = 64;
    for line in 1..=5 {
        Baseline.prefetch(buf.as_ptr().wrapping_add(line * LINE));
    }
}

/// The top bits of 32 bytes from the start of a span, if the buffer has as many.
#[inline(always)]
fn top_bits32(buf: &[u8], span: Span) -> Option<u64> {
    // Offsets have 31 bits. Saying so spares the sum a test for overflow.
    let start = span.start as u32 as usize;
    let [low, high] = buf.get(start..start + 32)?.as_chunks().0 else {
        return None;
    };
    Some(u64::from(Baseline.top_bits16(low)) | u64::from(Baseline.top_bits16(high)) << 16)
}

/// Whether the span is up to 32 bytes of ASCII, found with no call and no branch on its length.
/// Near the end of the buffer it says no.
#[inline(always)]
pub(crate) fn is_short_ascii(buf: &[u8], span: Span) -> bool {
    top_bits32(buf, span)
        .is_some_and(|bits| span.len() <= (bits | 1 << 32).trailing_zeros() as usize)
}

/// Whether the span is UTF-8.
#[inline(never)]
pub(crate) fn is_utf8(buf: &[u8], span: Span) -> bool {
    /// Where `simdutf8` has made up for the time that it takes to start.
    const LONG: usize = 512;
    let text = span.of(buf);
    let is_ascii = text.len() < LONG && kernels::is_ascii(Baseline, text);
    is_ascii || is_long_or_foreign_utf8(text)
}

#[inline(never)]
fn is_long_or_foreign_utf8(text: &[u8]) -> bool {
    simdutf8::basic::from_utf8(text).is_ok()
}

/// How wide the varints of a packed run are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Widths {
    /// One byte each.
    Single,
    Mixed,
    /// Ten bytes in a row have their continuation bit set, which no valid run has.
    Overlong,
}

/// The widths of the varints in the span.
#[inline(never)]
pub(crate) fn measure(buf: &[u8], span: Span) -> Widths {
    match top_bits32(buf, span) {
        Some(bits) if span.len() <= 32 => kernels::widths_of(bits & ((1 << span.len()) - 1)),
        _ => dispatch(Measure(span.of(buf))),
    }
}

/// The fewest bytes of varints that repay a call to a kernel.
const MIN_FOR_KERNEL: usize = 16;

/// How many numbers a valid packed run holds. `width` is that of each, if all have the same.
#[inline]
pub(crate) fn count_numbers(run: &[u8], width: Option<usize>) -> usize {
    match width {
        Some(width) => run.len() / width,
        None if run.len() < MIN_FOR_KERNEL => run.iter().filter(|&&byte| byte < 0x80).count(),
        None => dispatch(Count(run)),
    }
}

/// Steps over `count` numbers of a valid packed run, or over all if it has fewer. Gives how many
/// bytes and how many numbers that was.
#[inline]
pub(crate) fn skip_numbers(run: &[u8], count: usize, width: Option<usize>) -> (usize, usize) {
    match width {
        Some(width) => {
            let count = count.min(run.len() / width);
            (count * width, count)
        }
        None => dispatch(Skip { run, count }),
    }
}

/// Decodes the first numbers of a valid packed run, one at least if `out` has room. Gives how many
/// bytes and numbers that was.
#[inline]
pub(crate) fn decode_numbers<T>(
    run: &[u8],
    wire_type: WireType,
    out: &mut [T],
    convert: impl Fn(u64) -> T,
) -> (usize, usize) {
    let Some(width) = wire_type.fixed_width() else {
        return match Best::detect() {
            Some(best) => best.run_kernel(Decode { run, out, convert }),
            // Old CPUs do not repay a second copy of the largest kernel in every program.
            None => out.first_mut().map_or((0, 0), |value| {
                let (bits, width) = varint::read(run, 0);
                *value = convert(bits);
                (width, 1)
            }),
        };
    };
    for (value, bytes) in out.iter_mut().zip(run.chunks_exact(width)) {
        *value = convert(fixed_bits(bytes));
    }
    skip_numbers(run, out.len(), Some(width))
}

/// The value of up to eight little-endian bytes.
#[inline(always)]
pub(crate) fn fixed_bits(bytes: &[u8]) -> u64 {
    let mut word = [0; 8];
    word[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(word)
}
