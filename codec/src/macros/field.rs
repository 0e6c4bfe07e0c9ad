//! The descriptor, the accessor and the setters of one field. `__field_type!` calls each.

#[doc(hidden)]
#[macro_export]
macro_rules! __descriptor {
    (@ [$number:literal $name:ident [$($former:ident)*] [$($last:literal)?]] $label:ident $($kind:ty),+) => {
        $crate::reflect::FieldDescriptor::$label::<$($kind),+>($number, stringify!($name))
            .formerly(&[$(stringify!($former)),*])
            $(.retired_after($last))?
    };
    ($field:tt [map $key:ty] $class:ident, $kind:ty, $value:ty) => {
        $crate::__descriptor!(@ $field map $key, $kind)
    };
    ($field:tt $label:ident $class:ident, $kind:ty, $value:ty) => {
        $crate::__descriptor!(@ $field $label $kind)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __accessor {
    (@ [[$($meta:tt)*] $number:literal $name:ident [$($former:ident)*] [$($last:literal)?]] $read:ident $kinds:tt -> $output:ty) => {
        $crate::__method! {
            [
                $($meta)*
                #[doc = concat!("\n\nField ", $number, ".")]
                $(#[doc = concat!("Retired: the last release that had it is ", $last, ".")])?
            ]
            $name(&self) -> $output { $crate::__call!(self.0, $read $number $kinds) }
        }
        $($crate::__method! {
            [#[doc = concat!("An earlier name of `", stringify!($name), "`.")]]
            $former(&self) -> $output { $crate::__call!(self.0, $read $number $kinds) }
        })*
    };
    ($field:tt implicit message, $kind:ty, $value:ty) => {
        $crate::__accessor! { $field optional message, $kind, $value }
    };
    ($field:tt implicit $class:ident, $kind:ty, $value:ty) => {
        $crate::__accessor! { @ $field get [$kind] -> $value }
    };
    ($field:tt optional $class:ident, $kind:ty, $value:ty) => {
        $crate::__accessor! { @ $field optional [$kind] -> ::core::option::Option<$value> }
    };
    ($field:tt [map $key:ty] $class:ident, $kind:ty, $value:ty) => {
        $crate::__accessor! { @ $field map [$key, $kind] -> $crate::Map<'a, $key, $kind> }
    };
    ($field:tt $repeated:ident $class:ident, $kind:ty, $value:ty) => {
        $crate::__accessor! { @ $field repeated [$kind] -> $crate::Repeated<'a, $kind> }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __call {
    ($raw:expr, $method:ident $number:literal [$($kind:ty),*] $($argument:expr)?) => {
        $raw.$method::<$number, $($kind),*>($($argument)?)
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __setters {
    (@ [$number:literal $name:ident [$($former:ident)*]] $set:ident $kinds:tt $input:ty $(, $open:ident -> $editor:ty)?) => {
        $crate::__setters! { @set [#[doc = concat!("Replaces field ", $number, ".")]] $name $number $set $kinds $input }
        $($crate::__setters! {
            @set [#[doc = concat!("An earlier name of `", stringify!($name), "`.")]] $former $number $set $kinds $input
        })*
        $crate::__private::paste! {
            #[doc = concat!("Removes field ", $number, ".")]
            #[inline]
            pub fn [<clear_ $name>](&mut self) -> &mut Self {
                self.0.clear::<$number>();
                self
            }
            $(
                #[doc = concat!("Opens field ", $number, ", to change part of it.")]
                #[inline]
                pub fn [<$name _mut>](&mut self) -> $editor {
                    $crate::__call!(self.0, $open $number $kinds)
                }
            )?
        }
    };
    (@set $meta:tt $name:ident $number:literal $set:ident $kinds:tt $input:ty) => {
        $crate::__method! {
            $meta $name(&mut self, value: $input) -> &mut Self {
                $crate::__call!(self.0, $set $number $kinds value);
                self
            }
        }
    };
    (@singular $field:tt scalar, $kind:ty, $value:ty) => {
        $crate::__setters! { @ $field set [$kind] $value }
    };
    (@singular $field:tt string, $kind:ty, $value:ty) => {
        $crate::__setters! { @ $field set [$kind] &str }
    };
    (@singular $field:tt bytes, $kind:ty, $value:ty) => {
        $crate::__setters! { @ $field set [$kind] impl $crate::Input<$kind> }
    };
    (@singular $field:tt message, $kind:ty, $value:ty) => {
        $crate::__setters! {
            @ $field set [$kind] impl $crate::Input<$kind>, open -> <$kind as $crate::Message>::Editor<'_>
        }
    };
    ($field:tt implicit $($rest:tt)*) => { $crate::__setters! { @singular $field $($rest)* } };
    ($field:tt optional $($rest:tt)*) => { $crate::__setters! { @singular $field $($rest)* } };
    ($field:tt [map $key:ty] $class:ident, $kind:ty, $value:ty) => {
        $crate::__setters! {
            @ $field set_map [$key, $kind]
            impl ::core::iter::IntoIterator<Item = (impl $crate::Input<$key>, impl $crate::Input<$kind>)>,
            map -> $crate::MapEditor<'_, $key, $kind>
        }
    };
    ($field:tt $repeated:ident $class:ident, $kind:ty, $value:ty) => {
        $crate::__setters! {
            @ $field set_repeated [$kind] impl ::core::iter::IntoIterator<Item: $crate::Input<$kind>>,
            repeated -> $crate::RepeatedEditor<'_, $kind>
        }
    };
}

/// A method named after a field. Where every view or editor has one of that name, it gains a `_`.
#[doc(hidden)]
#[macro_export]
macro_rules! __method {
    ($meta:tt parse $($rest:tt)*) => { $crate::__method! { $meta parse_ $($rest)* } };
    ($meta:tt build $($rest:tt)*) => { $crate::__method! { $meta build_ $($rest)* } };
    ($meta:tt edit $($rest:tt)*) => { $crate::__method! { $meta edit_ $($rest)* } };
    ($meta:tt canonical $($rest:tt)*) => { $crate::__method! { $meta canonical_ $($rest)* } };
    ($meta:tt reflect $($rest:tt)*) => { $crate::__method! { $meta reflect_ $($rest)* } };
    ($meta:tt as_bytes $($rest:tt)*) => { $crate::__method! { $meta as_bytes_ $($rest)* } };
    ($meta:tt unknown_fields $($rest:tt)*) => { $crate::__method! { $meta unknown_fields_ $($rest)* } };
    ($meta:tt copy_from $($rest:tt)*) => { $crate::__method! { $meta copy_from_ $($rest)* } };
    ($meta:tt unknown_fields_from $($rest:tt)*) => { $crate::__method! { $meta unknown_fields_from_ $($rest)* } };
    ($meta:tt DESCRIPTOR $($rest:tt)*) => { $crate::__method! { $meta DESCRIPTOR_ $($rest)* } };
    ([$($meta:tt)*] $name:ident $($rest:tt)*) => { $($meta)* #[inline] pub fn $name $($rest)* };
}
