//! The message declarations.

use crate::message;

message! {
    /// Every transfer that a computation makes to and from its host.
    pub struct HostComputeMetadata = "tensorflow.tf2xla.HostComputeMetadata" {
        1 device_to_host: repeated HostTransferMetadata,
        2 host_to_device: repeated HostTransferMetadata,
    }

    /// The dimensions of a TensorFlow tensor, which may be partly or wholly unknown.
    pub struct TensorShapeProto = "tensorflow.TensorShapeProto" {
        2 dim: repeated tensor_shape_proto::Dim,
        3 unknown_rank: bool,
    } nested {
        /// One dimension of a tensor. A size of -1 means unknown.
        pub struct Dim = "tensorflow.TensorShapeProto.Dim" {
            1 size: int64,
            2 name: string,
        }
    }

    /// The type and shape of one tensor that moves between host and device.
    pub struct TensorMetadata = "tensorflow.tf2xla.TensorMetadata" {
        1 r#type: enum DataType,
        2 shape: TensorShapeProto,
        3 channel_id: int64,
    }

    /// The tensors of one transfer between host and device, under its key.
    pub struct HostTransferMetadata = "tensorflow.tf2xla.HostTransferMetadata" {
        1 key: string,
        2 metadata: repeated TensorMetadata,
    }

    /// The element type of a TensorFlow tensor. A `_REF` value is a reference to such a tensor.
    pub enum DataType = "tensorflow.DataType" {
        DT_INVALID = 0,
        DT_FLOAT = 1,
        DT_DOUBLE = 2,
        DT_INT32 = 3,
        DT_UINT8 = 4,
        DT_INT16 = 5,
        DT_INT8 = 6,
        DT_STRING = 7,
        DT_COMPLEX64 = 8,
        DT_INT64 = 9,
        DT_BOOL = 10,
        DT_QINT8 = 11,
        DT_QUINT8 = 12,
        DT_QINT32 = 13,
        DT_BFLOAT16 = 14,
        DT_QINT16 = 15,
        DT_QUINT16 = 16,
        DT_UINT16 = 17,
        DT_COMPLEX128 = 18,
        DT_HALF = 19,
        DT_RESOURCE = 20,
        DT_VARIANT = 21,
        DT_UINT32 = 22,
        DT_UINT64 = 23,
        DT_FLOAT8_E5M2 = 24,
        DT_FLOAT8_E4M3FN = 25,
        DT_FLOAT8_E4M3FNUZ = 26,
        DT_FLOAT8_E4M3B11FNUZ = 27,
        DT_FLOAT8_E5M2FNUZ = 28,
        DT_INT4 = 29,
        DT_UINT4 = 30,
        DT_INT2 = 31,
        DT_UINT2 = 32,
        DT_FLOAT4_E2M1FN = 33,
        DT_FLOAT_REF = 101,
        DT_DOUBLE_REF = 102,
        DT_INT32_REF = 103,
        DT_UINT8_REF = 104,
        DT_INT16_REF = 105,
        DT_INT8_REF = 106,
        DT_STRING_REF = 107,
        DT_COMPLEX64_REF = 108,
        DT_INT64_REF = 109,
        DT_BOOL_REF = 110,
        DT_QINT8_REF = 111,
        DT_QUINT8_REF = 112,
        DT_QINT32_REF = 113,
        DT_BFLOAT16_REF = 114,
        DT_QINT16_REF = 115,
        DT_QUINT16_REF = 116,
        DT_UINT16_REF = 117,
        DT_COMPLEX128_REF = 118,
        DT_HALF_REF = 119,
        DT_RESOURCE_REF = 120,
        DT_VARIANT_REF = 121,
        DT_UINT32_REF = 122,
        DT_UINT64_REF = 123,
        DT_FLOAT8_E5M2_REF = 124,
        DT_FLOAT8_E4M3FN_REF = 125,
        DT_FLOAT8_E4M3FNUZ_REF = 126,
        DT_FLOAT8_E4M3B11FNUZ_REF = 127,
        DT_FLOAT8_E5M2FNUZ_REF = 128,
        DT_INT4_REF = 129,
        DT_UINT4_REF = 130,
        DT_INT2_REF = 131,
        DT_UINT2_REF = 132,
        DT_FLOAT4_E2M1FN_REF = 133,
    }
}
