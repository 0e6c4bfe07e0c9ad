//! Writes a message anew, value by value: each is read by its typed accessor and given to its typed
//! setter. Only unknown fields are copied as bytes.

use pastey::paste;

use crate::messages::*;
use crate::well_known::*;

/// A view that can write itself through the editor `E`.
pub trait Rewrite<E> {
    /// Gives every field to `editor`.
    fn rewrite(&self, editor: &mut E);
}

macro_rules! rewrite {
    ($($message:ident { $($kind:ident: [$($field:ident),*])* })*) => { paste! {$(
        impl Rewrite<[<$message Editor>]<'_>> for $message<'_> {
            fn rewrite(&self, editor: &mut [<$message Editor>]<'_>) {
                $($(rewrite!(@$kind self.$field(), editor, $field, [<$field _mut>]);)*)*
                editor.unknown_fields_from(self);
            }
        }
    )*} };
    (@values $value:expr, $editor:ident, $set:ident, $open:ident) => {
        $editor.$set($value)
    };
    (@optionals $value:expr, $editor:ident, $set:ident, $open:ident) => {
        if let Some(value) = $value {
            $editor.$set(value);
        }
    };
    (@messages $value:expr, $editor:ident, $set:ident, $open:ident) => {
        if let Some(message) = $value {
            message.rewrite(&mut $editor.$open());
        }
    };
    (@message_lists $value:expr, $editor:ident, $set:ident, $open:ident) => {
        for message in $value {
            message.rewrite(&mut $editor.$open().add());
        }
    };
    (@message_maps $value:expr, $editor:ident, $set:ident, $open:ident) => {
        for (key, message) in $value {
            message.rewrite(&mut $editor.$open().entry(key));
        }
    };
}

rewrite! {
    TestAllTypesProto3 {
        values: [
            optional_int32, optional_int64, optional_uint32, optional_uint64, optional_sint32,
            optional_sint64, optional_fixed32, optional_fixed64, optional_sfixed32,
            optional_sfixed64, optional_float, optional_double, optional_bool, optional_string,
            optional_bytes, optional_nested_enum, optional_foreign_enum, optional_aliased_enum,
            optional_string_piece, optional_cord, optional_null_value, fieldname1, field_name2,
            _field_name3, field__name4_, field0name5, field_0_name6, fieldName7, FieldName8,
            field_Name9, Field_Name10, FIELD_NAME11, FIELD_name12, __field_name13, __Field_name14,
            field__name15, field__Name16, field_name17__, Field_name18__
        ]
        optionals: [
            oneof_uint32, oneof_string, oneof_bytes, oneof_bool, oneof_uint64, oneof_float,
            oneof_double, oneof_enum, oneof_null_value
        ]
        values: [
            repeated_int32, repeated_int64, repeated_uint32, repeated_uint64, repeated_sint32,
            repeated_sint64, repeated_fixed32, repeated_fixed64, repeated_sfixed32,
            repeated_sfixed64, repeated_float, repeated_double, repeated_bool, repeated_string,
            repeated_bytes, repeated_nested_enum, repeated_foreign_enum, repeated_string_piece,
            repeated_cord, packed_int32, packed_int64, packed_uint32, packed_uint64, packed_sint32,
            packed_sint64, packed_fixed32, packed_fixed64, packed_sfixed32, packed_sfixed64,
            packed_float, packed_double, packed_bool, packed_nested_enum, unpacked_int32,
            unpacked_int64, unpacked_uint32, unpacked_uint64, unpacked_sint32, unpacked_sint64,
            unpacked_fixed32, unpacked_fixed64, unpacked_sfixed32, unpacked_sfixed64,
            unpacked_float, unpacked_double, unpacked_bool, unpacked_nested_enum
        ]
        values: [
            map_int32_int32, map_int64_int64, map_uint32_uint32, map_uint64_uint64,
            map_sint32_sint32, map_sint64_sint64, map_fixed32_fixed32, map_fixed64_fixed64,
            map_sfixed32_sfixed32, map_sfixed64_sfixed64, map_int32_float, map_int32_double,
            map_bool_bool, map_string_string, map_string_bytes, map_string_nested_enum,
            map_string_foreign_enum
        ]
        messages: [
            optional_nested_message, optional_foreign_message, recursive_message,
            oneof_nested_message, optional_bool_wrapper, optional_int32_wrapper,
            optional_int64_wrapper, optional_uint32_wrapper, optional_uint64_wrapper,
            optional_float_wrapper, optional_double_wrapper, optional_string_wrapper,
            optional_bytes_wrapper, optional_duration, optional_timestamp, optional_field_mask,
            optional_struct, optional_any, optional_value, optional_empty
        ]
        message_lists: [
            repeated_nested_message, repeated_foreign_message, repeated_bool_wrapper,
            repeated_int32_wrapper, repeated_int64_wrapper, repeated_uint32_wrapper,
            repeated_uint64_wrapper, repeated_float_wrapper, repeated_double_wrapper,
            repeated_string_wrapper, repeated_bytes_wrapper, repeated_duration, repeated_timestamp,
            repeated_fieldmask, repeated_struct, repeated_any, repeated_value, repeated_list_value,
            repeated_empty
        ]
        message_maps: [
            map_string_nested_message, map_string_foreign_message
        ]
    }
    NestedMessage { values: [a] messages: [corecursive] }
    ForeignMessage { values: [c] }
    Any { values: [type_url, value] }
    Duration { values: [seconds, nanos] }
    Timestamp { values: [seconds, nanos] }
    FieldMask { values: [paths] }
    Empty {}
    Struct { message_maps: [fields] }
    ListValue { message_lists: [values] }
    Value {
        optionals: [null_value, number_value, string_value, bool_value]
        messages: [struct_value, list_value]
    }
    BoolValue { values: [value] }
    Int32Value { values: [value] }
    Int64Value { values: [value] }
    Uint32Value { values: [value] }
    Uint64Value { values: [value] }
    FloatValue { values: [value] }
    DoubleValue { values: [value] }
    StringValue { values: [value] }
    BytesValue { values: [value] }
}
