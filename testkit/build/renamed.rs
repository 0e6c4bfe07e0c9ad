//! Some renamed fields, which the typed tests also read by an earlier name.

/// The name that the field with this full name had in earlier releases.
pub fn earlier_name(field: &str) -> Option<&'static str> {
    match field {
        "xla.DeviceProto.partition_index" => Some("slice_index"),
        "xla.LocalTopologyProto.partition_index" => Some("slice_index"),
        "xla.LocalTopologyProto.process_id" => Some("node_id"),
        "xla.GlobalTopologyProto.processes" => Some("nodes"),
        _ => None,
    }
}
