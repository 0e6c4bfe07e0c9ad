//! The two literals of a million elements, which are too large to store.

use fastrand::Rng;

use crate::wire::{delimited, integer, packed};

const ELEMENTS: u64 = 1 << 20;

/// `f32[1024,1024]` of normal random values.
pub fn f32_1m() -> Vec<u8> {
    let mut rng = Rng::with_seed(32);
    // The Box-Muller transform.
    let mut normal =
        || (-2.0 * (1.0 - rng.f64()).ln()).sqrt() * (std::f64::consts::TAU * rng.f64()).cos();
    let data: Vec<u8> = (0..ELEMENTS).flat_map(|_| (normal() as f32).to_le_bytes()).collect();
    [shape(11, &[1024, 1024]), delimited(8, &data)].concat()
}

/// `s64[1048576]` of varints of 1 to 8 bytes in random order, 5% of them negative.
pub fn s64_1m() -> Vec<u8> {
    let mut rng = Rng::with_seed(64);
    let values = (0..ELEMENTS).map(|_| {
        let width = match rng.u8(0..100) {
            0..25 => 1,
            25..50 => 2,
            50..70 => 3,
            70..80 => 4,
            80..87 => 5,
            87..91 => 6,
            91..93 => 7,
            93..95 => 8,
            _ => return rng.i64(-(1 << 32)..0) as u64,
        };
        rng.u64(1 << (7 * (width - 1))..1 << (7 * width))
    });
    [shape(5, &[ELEMENTS]), packed(5, values)].concat()
}

/// A literal's `shape` field as XLA writes it for a static array in the default layout.
fn shape(element_type: u64, dimensions: &[u64]) -> Vec<u8> {
    let rank = dimensions.len() as u64;
    let layout = [packed(1, (0..rank).rev()), integer(16, 1)].concat();
    let fields = [
        integer(2, element_type),
        packed(3, dimensions.iter().copied()),
        delimited(5, &layout),
        packed(6, (0..rank).map(|_| 0)),
    ];
    delimited(1, &fields.concat())
}
