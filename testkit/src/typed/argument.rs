//! Turns the values of an [`Edit`](crate::edit::Edit) into what typed setters take.

use prost_reflect::Value;

/// A type that a setter takes.
pub(super) trait Argument<'v>: Sized {
    /// Panics if `value` has another type.
    fn of(value: &'v Value) -> Self;

    fn list(values: &'v [Value]) -> impl Iterator<Item = Self> {
        values.iter().map(Self::of)
    }
}

macro_rules! scalar_arguments {
    ($($type:ty => $method:ident,)*) => {$(
        impl<'v> Argument<'v> for $type {
            fn of(value: &'v Value) -> Self {
                value.$method().unwrap()
            }
        }
    )*};
}

scalar_arguments! {
    bool => as_bool,
    i32 => as_i32,
    i64 => as_i64,
    u32 => as_u32,
    u64 => as_u64,
    f32 => as_f32,
    f64 => as_f64,
    &'v str => as_str,
    &'v [u8] => as_bytes,
}
