//! The well-known types that the suite's message holds.

xlawire_codec::message! {
    /// A message of any type.
    pub struct Any = "google.protobuf.Any" { 1 type_url: string, 2 value: bytes, }

    /// A span of time.
    pub struct Duration = "google.protobuf.Duration" { 1 seconds: int64, 2 nanos: int32, }

    /// An instant.
    pub struct Timestamp = "google.protobuf.Timestamp" { 1 seconds: int64, 2 nanos: int32, }

    /// A set of field paths.
    pub struct FieldMask = "google.protobuf.FieldMask" { 1 paths: repeated string, }

    /// A message with no fields.
    pub struct Empty = "google.protobuf.Empty" {}

    /// A JSON object.
    pub struct Struct = "google.protobuf.Struct" { 1 fields: map<string, Value>, }

    /// A JSON array.
    pub struct ListValue = "google.protobuf.ListValue" { 1 values: repeated Value, }

    /// JSON's `null`.
    pub enum NullValue = "google.protobuf.NullValue" { NULL_VALUE = 0, }

    /// Any JSON value.
    pub struct Value = "google.protobuf.Value" {
        oneof kind {
            1 null_value: enum NullValue,
            2 number_value: double,
            3 string_value: string,
            4 bool_value: bool,
            5 struct_value: Struct,
            6 list_value: ListValue,
        },
    }

    /// A `bool` that can be absent.
    pub struct BoolValue = "google.protobuf.BoolValue" { 1 value: bool, }

    /// A `int32` that can be absent.
    pub struct Int32Value = "google.protobuf.Int32Value" { 1 value: int32, }

    /// A `int64` that can be absent.
    pub struct Int64Value = "google.protobuf.Int64Value" { 1 value: int64, }

    /// A `uint32` that can be absent.
    pub struct Uint32Value = "google.protobuf.UInt32Value" { 1 value: uint32, }

    /// A `uint64` that can be absent.
    pub struct Uint64Value = "google.protobuf.UInt64Value" { 1 value: uint64, }

    /// A `float` that can be absent.
    pub struct FloatValue = "google.protobuf.FloatValue" { 1 value: float, }

    /// A `double` that can be absent.
    pub struct DoubleValue = "google.protobuf.DoubleValue" { 1 value: double, }

    /// A `string` that can be absent.
    pub struct StringValue = "google.protobuf.StringValue" { 1 value: string, }

    /// A `bytes` that can be absent.
    pub struct BytesValue = "google.protobuf.BytesValue" { 1 value: bytes, }
}
