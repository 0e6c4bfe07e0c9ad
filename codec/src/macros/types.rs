//! What each protobuf type is in Rust.

/// Calls `$then! { $args label class, Kind, Value }` for a field's type. `class` is `scalar`,
/// `bytes` or `message`, or `string`. A map gives the kind of its keys as a further argument.
#[doc(hidden)]
#[macro_export]
macro_rules! __field_type {
    ($then:ident $args:tt [optional $($element:tt)+]) => { $crate::__element! { [$then $args optional] $($element)+ } };
    ($then:ident $args:tt [repeated $($element:tt)+]) => { $crate::__element! { [$then $args repeated] $($element)+ } };
    ($then:ident $args:tt [unpacked $($element:tt)+]) => { $crate::__element! { [$then $args unpacked] $($element)+ } };
    ($then:ident $args:tt [map<$key:ident, $($element:ident)+ $(:: $path:ident)*>]) => {
        $crate::__element! { [$then $args [map $crate::__element! { [__kind [] key] $key }]] $($element)+ $(:: $path)* }
    };
    ($then:ident $args:tt [$($element:tt)+]) => { $crate::__element! { [$then $args implicit] $($element)+ } };
}

/// The second half of `__field_type!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __element {
    ([$then:ident $($args:tt)*] @ $($found:tt)*) => { $crate::$then! { $($args)* $($found)* } };
    ($call:tt int32) => { $crate::__element! { $call @ scalar, i32, i32 } };
    ($call:tt int64) => { $crate::__element! { $call @ scalar, i64, i64 } };
    ($call:tt uint32) => { $crate::__element! { $call @ scalar, u32, u32 } };
    ($call:tt uint64) => { $crate::__element! { $call @ scalar, u64, u64 } };
    ($call:tt sint32) => { $crate::__element! { $call @ scalar, $crate::kind::Sint32, i32 } };
    ($call:tt sint64) => { $crate::__element! { $call @ scalar, $crate::kind::Sint64, i64 } };
    ($call:tt fixed32) => { $crate::__element! { $call @ scalar, $crate::kind::Fixed32, u32 } };
    ($call:tt fixed64) => { $crate::__element! { $call @ scalar, $crate::kind::Fixed64, u64 } };
    ($call:tt sfixed32) => { $crate::__element! { $call @ scalar, $crate::kind::Sfixed32, i32 } };
    ($call:tt sfixed64) => { $crate::__element! { $call @ scalar, $crate::kind::Sfixed64, i64 } };
    ($call:tt float) => { $crate::__element! { $call @ scalar, f32, f32 } };
    ($call:tt double) => { $crate::__element! { $call @ scalar, f64, f64 } };
    ($call:tt bool) => { $crate::__element! { $call @ scalar, bool, bool } };
    ($call:tt string) => { $crate::__element! { $call @ string, &'static str, &'a str } };
    ($call:tt bytes) => { $crate::__element! { $call @ bytes, &'static [u8], &'a [u8] } };
    ($call:tt enum $($path:ident)::+) => {
        $crate::__element! { $call @ scalar, $crate::Enum<$($path)::+>, $($path)::+ }
    };
    ($call:tt $($path:ident)::+) => {
        $crate::__element! { $call @ message, $($path)::+<'static>, $($path)::+<'a> }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __kind {
    ($args:tt $label:tt $class:ident, $kind:ty, $value:ty) => {
        $kind
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __value {
    ($args:tt $label:tt $class:ident, $kind:ty, $value:ty) => {
        $value
    };
}
