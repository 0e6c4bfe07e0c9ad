//! The types that one declaration expands to.

#[doc(hidden)]
#[macro_export]
macro_rules! __item {
    (enum [$($meta:tt)*] [$($vis:tt)*] $name:ident $full_name:literal {
        $(
            $(#[$value_meta:meta])*
            $value:ident $(| $former:ident)* = $number:literal $([retired = $last:literal])?,
        )*
    } {}) => {
        $($meta)*
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $($vis)* struct $name(pub i32);

        #[allow(non_upper_case_globals, dead_code)]
        impl $name {
            $(
                $(#[$value_meta])*
                #[doc = concat!("\n\nValue ", $number, ".")]
                $(#[doc = concat!("Retired: the last release that had it is ", $last, ".")])?
                pub const $value: Self = Self($number);
                $(
                    #[doc = concat!("An earlier name of [`Self::", stringify!($value), "`].")]
                    pub const $former: Self = Self::$value;
                )*
            )*

            /// The name of this number, if the schema gives it one.
            #[inline]
            pub fn name(self) -> ::core::option::Option<&'static str> {
                <Self as $crate::Enumeration>::DESCRIPTOR.name_of(self.0)
            }
        }

        impl $crate::Enumeration for $name {
            const DESCRIPTOR: &'static $crate::reflect::EnumDescriptor = &$crate::reflect::EnumDescriptor::new(
                $full_name,
                &[$((stringify!($value), $number)),*],
                &[$($((stringify!($former), $number),)*)*],
                &[$($(($number, $last),)?)*],
            );
        }

        impl ::core::convert::From<i32> for $name {
            #[inline]
            fn from(number: i32) -> Self {
                Self(number)
            }
        }

        impl ::core::convert::From<$name> for i32 {
            #[inline]
            fn from(value: $name) -> Self {
                value.0
            }
        }

        impl ::core::fmt::Debug for $name {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&$crate::reflect::Value::Enum(<Self as $crate::Enumeration>::DESCRIPTOR, self.0), f)
            }
        }
    };

    // Brackets each part of each field, so that later rules can pass it on whole.
    (struct $meta:tt $vis:tt $name:ident $full_name:literal {$(
        $(#[$field_meta:meta])*
        $(
            $number:literal $field:ident $(| $former:ident)* : $($word:ident)+ $(:: $path:ident)*
            $(<$key:ident, $($value_word:ident)+ $(:: $value_path:ident)*>)?
            $([retired = $last:literal])?
        )?
        $(oneof $oneof:ident {$(
            $(#[$member_meta:meta])*
            $member_number:literal $member:ident $(| $member_former:ident)* :
            $($member_word:ident)+ $(:: $member_path:ident)* $([retired = $member_last:literal])?,
        )+})?,
    )*} $nested:tt) => {
        $crate::__struct! { $meta $vis $name $full_name $({
            [$(#[$field_meta])*]
            $(field $number $field [$($former)*] [$($last)?]
                [$($word)+ $(:: $path)* $(<$key, $($value_word)+ $(:: $value_path)*>)?])?
            $(oneof $oneof $(
                [$(#[$member_meta])*] $member_number $member [$($member_former)*] [$($member_last)?]
                [optional $($member_word)+ $(:: $member_path)*]
            )+)?
        })* }
        $crate::__module! { $vis $name $nested $($($oneof)?)* {$(
            $crate::__oneof! { $name [$(#[$field_meta])*] $(
                $oneof [$([$($member_word)+ $(:: $member_path)*])+]
                $($member $member_number [$($member_word)+ $(:: $member_path)*])+
            )? }
        )*} }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __struct {
    ([$($meta:tt)*] [$($vis:tt)*] $name:ident $full_name:literal $({
        $field_meta:tt
        $(field $number:literal $field:ident $formers:tt $last:tt $type:tt)?
        $(oneof $oneof:ident $(
            $member_meta:tt $member_number:literal $member:ident $member_formers:tt $member_last:tt $member_type:tt
        )+)?
    })*) => {
        $($meta)*
        #[doc = concat!("\n\nA view of `", $full_name, "`.")]
        #[derive(Clone, Default)]
        $($vis)* struct $name<'a>($crate::__private::Indexed<'a, $name<'static>>);

        #[allow(non_snake_case, dead_code, clippy::wrong_self_convention, clippy::len_without_is_empty)]
        impl<'a> $name<'a> {
            /// The names, numbers and types of the fields.
            pub const DESCRIPTOR: &'static $crate::reflect::MessageDescriptor =
                $crate::reflect::MessageDescriptor::of::<$name<'static>>();

            /// Validates `bytes` to full depth, and views them.
            ///
            /// # Errors
            ///
            /// The first error in the input, if C++ protobuf would refuse it.
            #[inline]
            pub fn parse(bytes: &'a [u8]) -> ::core::result::Result<Self, $crate::Error> {
                <$name<'static> as $crate::Message>::parse(bytes)
            }

            $(
                $($crate::__field_type! { __accessor [$field_meta $number $field $formers $last] $type })?
                $($($crate::__field_type! {
                    __accessor [$member_meta $member_number $member $member_formers $member_last] $member_type
                })+)?
            )*

            /// The records that belong to none of the fields above.
            #[inline]
            pub fn unknown_fields(&self) -> $crate::UnknownFields<'a> {
                self.0.unknown_fields()
            }

            /// The message's bytes, unless the input gave it in several parts that merge.
            #[inline]
            pub fn as_bytes(&self) -> ::core::option::Option<&'a [u8]> {
                self.0.as_bytes()
            }

            /// The same message, read by name rather than by type.
            #[inline]
            pub fn reflect(&self) -> $crate::reflect::Dynamic<'a> {
                $crate::reflect::Dynamic::of(self)
            }
        }

        impl $crate::__private::Layout for $name<'_> {
            type Slots = $crate::__private::Slots<{ <[u32]>::len(&[$($($number,)? $($($member_number,)+)?)*]) }>;
        }

        impl $crate::__private::Schema for $name<'static> {
            const FIELDS: &'static [$crate::__private::Field] =
                &$crate::__private::without_names::<{ $name::DESCRIPTOR.fields().len() }>($name::DESCRIPTOR);
        }

        impl $crate::Message for $name<'static> {
            const NAME: &'static str = $full_name;
            const DESCRIPTOR: &'static $crate::reflect::MessageDescriptor =
                &$crate::reflect::MessageDescriptor::new::<Self>($full_name, const { &$crate::__private::arrange([$(
                    $($crate::__field_type!(__descriptor [$number $field $formers $last] $type),)?
                    $($($crate::__field_type!(__descriptor [$member_number $member $member_formers $member_last] $member_type)
                        .in_oneof(stringify!($oneof)),)+)?
                )*]) });
            type View<'a> = $name<'a>;

            #[inline]
            fn view(indexed: $crate::__private::Indexed<'_, Self>) -> $name<'_> {
                $name(indexed)
            }

            #[inline]
            fn indexed<'r, 'a>(view: &'r mut Self::View<'a>) -> &'r mut $crate::__private::Indexed<'a, Self> {
                &mut view.0
            }

            $crate::__if_alloc! { $crate::__private::paste! {
                type Editor<'w> = [<$name Editor>]<'w>;

                #[inline]
                fn editor(raw: $crate::__private::RawEditor<'_, Self>) -> Self::Editor<'_> {
                    [<$name Editor>](raw)
                }
            } }
        }

        impl<'a> $crate::View<'a> for $name<'a> {
            type Message = $name<'static>;

            #[inline]
            fn validated(&self) -> $crate::__private::Validated<'a> {
                self.0.erase()
            }
        }

        impl ::core::fmt::Debug for $name<'_> {
            #[inline]
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&self.reflect(), f)
            }
        }

        impl<'b> ::core::cmp::PartialEq<$name<'b>> for $name<'_> {
            #[inline]
            fn eq(&self, other: &$name<'b>) -> bool {
                self.reflect() == other.reflect()
            }
        }

        impl ::core::cmp::Eq for $name<'_> {}

        $crate::__if_alloc! { $crate::__editor! { [$($vis)*] $name $(
            $([$number $field $formers] $type)?
            $($([$member_number $member $member_formers] $member_type)+)?
        )* } }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __editor {
    ([$($vis:tt)*] $name:ident $($field:tt $type:tt)*) => { $crate::__private::paste! {
        #[doc = concat!("Builds or edits a [`", stringify!($name), "`].")]
        #[derive(Debug)]
        $($vis)* struct [<$name Editor>]<'w>($crate::__private::RawEditor<'w, $name<'static>>);

        #[allow(non_snake_case, dead_code, clippy::wrong_self_convention)]
        impl [<$name Editor>]<'_> {
            $($crate::__field_type! { __setters $field $type })*

            /// Replaces the whole message with the bytes of another.
            #[inline]
            pub fn copy_from<'v>(&mut self, message: impl $crate::View<'v, Message = $name<'static>>) -> &mut Self {
                self.0.copy_from(message);
                self
            }

            /// Replaces the unknown fields with those of another message.
            #[inline]
            pub fn unknown_fields_from<'v>(&mut self, message: impl $crate::View<'v, Message = $name<'static>>) -> &mut Self {
                self.0.unknown_fields_from(message);
                self
            }
        }

        #[allow(dead_code)]
        impl<'a> $name<'a> {
            /// Writes a new message. A `Writer` does the same without allocating each time.
            ///
            /// # Errors
            ///
            /// If the message is too large or too deep, or an index is out of range.
            #[inline]
            pub fn build(
                build: impl ::core::ops::FnOnce(&mut [<$name Editor>]<'_>),
            ) -> ::core::result::Result<$crate::Encoded<'static, $name<'static>>, $crate::WriteError> {
                $crate::Encoded::edit(<$name<'static> as ::core::default::Default>::default(), build)
            }

            /// Writes this message with changes. All that they do not touch stays byte for byte.
            ///
            /// # Errors
            ///
            /// As for [`Self::build`].
            #[inline]
            pub fn edit(
                &self,
                edit: impl ::core::ops::FnOnce(&mut [<$name Editor>]<'_>),
            ) -> ::core::result::Result<$crate::Encoded<'a, $name<'static>>, $crate::WriteError> {
                $crate::Encoded::edit(self, edit)
            }

            /// Writes this message as C++ protobuf does in deterministic mode.
            ///
            /// # Errors
            ///
            /// If that form is too large or too deep, although this one is not.
            #[inline]
            pub fn canonical(&self) -> ::core::result::Result<$crate::Encoded<'a, $name<'static>>, $crate::WriteError> {
                $crate::Encoded::canonical(self)
            }
        }
    } };
}

/// The module of a message's nested types and oneofs, if it has any.
#[doc(hidden)]
#[macro_export]
macro_rules! __module {
    ($vis:tt $name:ident {} $oneofs:tt) => {};
    ([$($vis:tt)*] $name:ident { $($nested:tt)* } $($oneof:ident)* { $($oneofs:tt)* }) => {
        $crate::__private::paste! {
            #[doc = concat!("The types within [`", stringify!($name), "`].")]
            $($vis)* mod [<$name:snake>] {
                #[allow(unused_imports)]
                use super::*;

                $($oneofs)*
                $crate::message! { $($nested)* }
            }
        }
    };
}

/// The enum of a oneof, and its accessor. The enum has a lifetime only if a member borrows.
#[doc(hidden)]
#[macro_export]
macro_rules! __oneof {
    ($parent:ident $meta:tt) => {};
    ($parent:ident $meta:tt $oneof:ident [] $($members:tt)*) => {
        $crate::__oneof! { @ [] $parent $meta $oneof $($members)* }
    };
    ($parent:ident $meta:tt $oneof:ident [[$($first:tt)*] $($unseen:tt)*] $($members:tt)*) => {
        $crate::__element! { [__oneof [$parent $meta $oneof] [$($unseen)*] [$($members)*]] $($first)* }
    };
    ([$($head:tt)*] $unseen:tt [$($members:tt)*] scalar, $kind:ty, $value:ty) => {
        $crate::__oneof! { $($head)* $unseen $($members)* }
    };
    ([$($head:tt)*] $unseen:tt [$($members:tt)*] $class:ident, $kind:ty, $value:ty) => {
        $crate::__oneof! { @ ['a] $($head)* $($members)* }
    };
    (@ [$($lifetime:lifetime)?] $parent:ident [$($meta:tt)*] $oneof:ident $($member:ident $number:literal $type:tt)+) => {
        $crate::__private::paste! {
            $($meta)*
            #[doc = concat!("\n\nThe member of the oneof `", stringify!($oneof), "` that is set.")]
            #[derive(Clone, Debug, PartialEq)]
            #[non_exhaustive]
            #[allow(clippy::large_enum_variant, clippy::enum_variant_names)]
            pub enum [<$oneof:camel>]<$($lifetime)?> {$(
                #[doc = concat!("The field `", stringify!($member), "`.")]
                [<$member:camel>]($crate::__field_type!(__value [] $type)),
            )+}

            #[allow(dead_code)]
            impl<'a> super::$parent<'a> {
                $crate::__method! {
                    [$($meta)* #[doc = "\n\nWhich member of the oneof is set, and its value."]]
                    $oneof(&self) -> ::core::option::Option<[<$oneof:camel>]<$($lifetime)?>> {
                        $(if let ::core::option::Option::Some(value) = self.0.optional::<$number, $crate::__field_type!(__kind [] $type)>() {
                            return ::core::option::Option::Some([<$oneof:camel>]::[<$member:camel>](value));
                        })+
                        ::core::option::Option::None
                    }
                }
            }
        }
    };
}
