//! The message declarations.

use crate::message;

message! {
    /// The first record of a split container: how the others make up one message.
    pub struct SplitProtoManifest = "xla.SplitProtoManifest" {
        /// The full name of the message's type.
        1 result_proto_type: string,
        /// What to do with each record that follows.
        2 records: repeated Record,
    }

    /// What to do with one record of a split container.
    pub struct Record = "xla.Record" {
        oneof record_type {
            /// Merge it into the result.
            2 proto_merge_record: record::ProtoMergeRecord,
            /// Take it as the value of one field.
            3 field_override_record: record::FieldOverrideRecord,
        },
    } nested {
        /// Marks a record as an encoded message to merge into the result.
        pub struct ProtoMergeRecord = "xla.Record.ProtoMergeRecord" {}

        /// Marks a record as the raw value of one field.
        pub struct FieldOverrideRecord = "xla.Record.FieldOverrideRecord" {
            1 field_path: repeated field_override_record::FieldPathPart,
            2 field_type: enum field_override_record::FieldDescriptorType,
        } nested {
            /// One step on the way to an overridden field.
            pub struct FieldPathPart = "xla.Record.FieldOverrideRecord.FieldPathPart" {
                1 field_number: int32,
                oneof index {
                    2 repeated_field_index: int64,
                    3 string_map_key: string,
                    4 int_map_key: int64,
                },
            }

            /// The type of an overridden field. `TYPE_STRING` stands for bytes too.
            pub enum FieldDescriptorType = "xla.Record.FieldOverrideRecord.FieldDescriptorType" {
                TYPE_UNKNOWN = 0,
                TYPE_STRING = 1,
            }
        }
    }
}
