//! The steps that call functions registered by name.

use crate::cpu::ShapedSliceProto;
use crate::hlo::CustomCallApiVersion;
use crate::message;

message! {
    /// A step that calls a function registered by name.
    pub struct CustomCallThunkProto = "xla.gpu.CustomCallThunkProto" {
        1 target_name: string,
        2 operands: repeated NullableShapedSliceProto,
        3 results: repeated NullableShapedSliceProto,
        4 opaque: bytes,
        5 api_version: enum CustomCallApiVersion,
        6 attributes: AttributesMapProto,
        7 called_computation: optional string,
        8 execution_state: ExecutionStateProto,
        9 use_pdl: bool,
    }

    /// A buffer with its shape, or none.
    pub struct NullableShapedSliceProto = "xla.NullableShapedSliceProto" {
        1 shaped_slice: ShapedSliceProto,
    }

    /// The saved state of a custom call.
    pub struct ExecutionStateProto = "xla.ffi.ExecutionStateProto" {
        1 type_name: string,
        2 state: bytes,
    }

    /// The attributes of a custom call, by name.
    pub struct AttributesMapProto = "xla.ffi.AttributesMapProto" {
        1 attrs: map<string, AttributeProto>,
    }

    /// One attribute of a custom call.
    pub struct AttributeProto = "xla.ffi.AttributeProto" {
        oneof value {
            1 scalar: ScalarProto,
            2 array: ArrayProto,
            3 str: bytes,
            4 dict: AttributesMapProto,
        },
    }

    /// A number or a bool of any type.
    pub struct ScalarProto = "xla.ffi.ScalarProto" {
        oneof value {
            1 b: bool,
            2 i8: int32,
            3 i16: int32,
            4 i32: int32,
            5 i64: int64,
            6 u8: uint32,
            7 u16: uint32,
            8 u32: uint32,
            9 u64: uint64,
            10 f32: float,
            11 f64: double,
        },
    }

    /// An array of numbers of any type.
    pub struct ArrayProto = "xla.ffi.ArrayProto" {
        oneof value {
            1 i8: array_proto::Int8ArrayProto,
            2 i16: array_proto::Int16ArrayProto,
            3 i32: array_proto::Int32ArrayProto,
            4 i64: array_proto::Int64ArrayProto,
            5 u8: array_proto::Uint8ArrayProto,
            6 u16: array_proto::Uint16ArrayProto,
            7 u32: array_proto::Uint32ArrayProto,
            8 u64: array_proto::Uint64ArrayProto,
            9 f32: array_proto::FloatArrayProto,
            10 f64: array_proto::DoubleArrayProto,
        },
    } nested {
        /// An array of `int8` values.
        pub struct Int8ArrayProto = "xla.ffi.ArrayProto.Int8ArrayProto" {
            1 values: repeated int32,
        }

        /// An array of `int16` values.
        pub struct Int16ArrayProto = "xla.ffi.ArrayProto.Int16ArrayProto" {
            1 values: repeated int32,
        }

        /// An array of `int32` values.
        pub struct Int32ArrayProto = "xla.ffi.ArrayProto.Int32ArrayProto" {
            1 values: repeated int32,
        }

        /// An array of `int64` values.
        pub struct Int64ArrayProto = "xla.ffi.ArrayProto.Int64ArrayProto" {
            1 values: repeated int64,
        }

        /// An array of `uint8` values.
        pub struct Uint8ArrayProto = "xla.ffi.ArrayProto.Uint8ArrayProto" {
            1 values: repeated uint32,
        }

        /// An array of `uint16` values.
        pub struct Uint16ArrayProto = "xla.ffi.ArrayProto.Uint16ArrayProto" {
            1 values: repeated uint32,
        }

        /// An array of `uint32` values.
        pub struct Uint32ArrayProto = "xla.ffi.ArrayProto.Uint32ArrayProto" {
            1 values: repeated uint32,
        }

        /// An array of `uint64` values.
        pub struct Uint64ArrayProto = "xla.ffi.ArrayProto.Uint64ArrayProto" {
            1 values: repeated uint64,
        }

        /// An array of `float` values.
        pub struct FloatArrayProto = "xla.ffi.ArrayProto.FloatArrayProto" {
            1 values: repeated float,
        }

        /// An array of `double` values.
        pub struct DoubleArrayProto = "xla.ffi.ArrayProto.DoubleArrayProto" {
            1 values: repeated double,
        }
    }
}
