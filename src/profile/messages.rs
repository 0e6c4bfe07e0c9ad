//! The message declarations.

use crate::message;

message! {
    /// A profile, as a `*.xplane.pb` file holds it.
    pub struct XSpace = "tensorflow.profiler.XSpace" {
        1 planes: repeated XPlane,
        2 errors: repeated string,
        3 warnings: repeated string,
        4 hostnames: repeated string,
    }

    /// The timelines of one device or host. The plane `/host:metadata` has an event's metadata for
    /// each module, whose stat `Hlo Proto` holds an `HloProto`.
    pub struct XPlane = "tensorflow.profiler.XPlane" {
        1 id: int64,
        2 name: string,
        3 lines: repeated XLine,
        4 event_metadata: map<int64, XEventMetadata>,
        5 stat_metadata: map<int64, XStatMetadata>,
        6 stats: repeated XStat,
    }

    /// The events of one thread or stream.
    pub struct XLine = "tensorflow.profiler.XLine" {
        1 id: int64,
        2 name: string,
        3 timestamp_ns: int64,
        4 events: repeated XEvent,
        9 duration_ps: int64,
        10 display_id: int64,
        11 display_name: string,
    }

    /// A span of time, or a count of such spans.
    pub struct XEvent = "tensorflow.profiler.XEvent" {
        1 metadata_id: int64,
        oneof data {
            2 offset_ps: int64,
            5 num_occurrences: int64,
        },
        3 duration_ps: int64,
        4 stats: repeated XStat,
    }

    /// A value that is noted about a plane or an event.
    pub struct XStat = "tensorflow.profiler.XStat" {
        1 metadata_id: int64,
        oneof value {
            2 double_value: double,
            3 uint64_value: uint64,
            4 int64_value: int64,
            5 str_value: string,
            6 bytes_value: bytes,
            7 ref_value: uint64,
        },
    }

    /// The name and the stats that events of one kind share.
    pub struct XEventMetadata = "tensorflow.profiler.XEventMetadata" {
        1 id: int64,
        2 name: string,
        3 metadata: bytes,
        4 display_name: string,
        5 stats: repeated XStat,
        6 child_id: repeated int64,
    }

    /// The name of a stat.
    pub struct XStatMetadata = "tensorflow.profiler.XStatMetadata" {
        1 id: int64,
        2 name: string,
        3 description: string,
    }

    /// Measured costs that guide the scheduler.
    pub struct ProfiledInstructionsProto = "tensorflow.profiler.ProfiledInstructionsProto" {
        1 costs: repeated profiled_instructions_proto::InstructionCost,
        2 latencies: repeated profiled_instructions_proto::Latency,
    } nested {
        /// How long one instruction took.
        pub struct InstructionCost =
            "tensorflow.profiler.ProfiledInstructionsProto.InstructionCost"
        {
            1 name: string,
            2 cost_us: double,
        }

        /// The time from one instruction to another.
        pub struct Latency = "tensorflow.profiler.ProfiledInstructionsProto.Latency" {
            1 source: string,
            2 target: string,
            3 latency_us: double,
        }
    }
}
