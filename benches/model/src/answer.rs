//! How what a contender reads is reduced to one number, for comparing it with the others.

use std::num::Wrapping;

use foldhash::{HashMap, HashMapExt};

/// A checksum.
pub type Sum = Wrapping<u64>;

/// What a sub-message adds to a checksum, beside its own sum.
pub const ONE: Sum = Wrapping(1);

/// A scalar's part in a checksum.
pub trait Term {
    /// An integer's sign-extended value, a float's bits, or the length of a string or of bytes.
    fn term(&self) -> Sum;
}

macro_rules! term {
    ($($($type:ty),*: $value:ident => $term:expr;)*) => {$($(
        impl Term for $type {
            #[inline]
            fn term(&self) -> Sum {
                let $value = self;
                Wrapping($term as u64)
            }
        }
    )*)*};
}

term! {
    i32, i64, u32, u64, bool: value => *value;
    f32, f64: value => value.to_bits();
    str, [u8]: value => value.len();
}

/// A hash of a list of numbers that depends on their order.
#[inline]
pub fn digest<T: Term>(numbers: impl IntoIterator<Item = T>) -> u64 {
    let mix = |digest: Sum, number: T| digest * Wrapping(31) + number.term() + ONE;
    numbers.into_iter().fold(Sum::default(), mix).0
}

/// Counts how often each name occurs, and gives a hash of the counts.
#[inline]
pub fn tally<'a>(names: impl Iterator<Item = &'a str>) -> u64 {
    let mut counts = HashMap::<&str, u64>::with_capacity(64);
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let term = |(name, count): (&str, u64)| {
        Wrapping(digest(name.bytes().map(u32::from))) * Wrapping(count * count)
    };
    counts.into_iter().map(term).sum::<Sum>().0
}
