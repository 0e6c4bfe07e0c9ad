//! Where an instruction came from, and what is noted about it.

use super::ShapeProto;
use crate::message;

message! {
    /// Where an instruction came from in the user's program.
    pub struct OpMetadata = "xla.OpMetadata" {
        /// The kind of framework operation that produced it.
        1 op_type: string,
        /// That operation's name, with its enclosing scopes.
        2 op_name: string,
        /// The file of the user's source.
        3 source_file: string,
        /// The line in that file.
        4 source_line: int32,
        5 profile_type: repeated enum ProfileType,
        8 size_of_generated_code_in_bytes: int64,
        9 size_of_memory_working_set_in_bytes: int64,
        10 profile_info: op_metadata::ProfileInfo,
        12 deduplicated_name: string,
        13 preserve_layout: bool [retired = "0.4.38"],
        /// The innermost frame in the module's stack frame index, counted from 1.
        15 stack_frame_id: int32,
        16 scheduling_name: string,
        17 source_end_line: int32,
        18 source_column: int32,
        19 source_end_column: int32,
        20 metadata_payload: Payload,
        21 scheduler_cost_us: float,
        22 scheduler_cost_source: string,
    } nested {
        /// The profile that guided the compilation of an instruction.
        pub struct ProfileInfo = "xla.OpMetadata.ProfileInfo" {
            1 profile_type: repeated enum ProfileType,
            2 relative_speedup: double,
            3 profile_source: enum ProfileSource,
            4 compilation_event: enum CompilationEvent,
            5 profile_generation_strategy: enum ProfileGenerationStrategy,
        }
    }

    /// Bytes attached to an instruction, given in place or by id.
    pub struct Payload = "xla.Payload" {
        oneof payload_source {
            1 value: bytes,
            2 id: int64,
        },
    }

    /// Named strings that a framework passes through to the backend.
    pub struct FrontendAttributes = "xla.FrontendAttributes" {
        1 map: map<string, string>,
    }

    /// A named number about an instruction.
    pub struct Statistic = "xla.Statistic" {
        1 stat_name: string,
        2 stat_val: double,
    }

    /// Numbers about an instruction, and which of them to show in a drawing of the graph.
    pub struct StatisticsViz = "xla.StatisticsViz" {
        1 stat_index_to_visualize: int64,
        2 statistics: repeated Statistic,
    }

    /// Names an array in the program as it was before optimization.
    pub struct OriginalArrayProto = "xla.OriginalArrayProto" {
        1 instruction_name: string,
        2 shape_index: repeated int64,
    }

    /// The array of the unoptimized program that one leaf of a value stands for.
    pub struct OriginalValueElementProto = "xla.OriginalValueElementProto" {
        1 shape_index: repeated int64,
        2 original_array: OriginalArrayProto,
    }

    /// What an instruction's value stands for in the unoptimized program.
    pub struct OriginalValueProto = "xla.OriginalValueProto" {
        1 elements: repeated OriginalValueElementProto,
        2 is_synthetic_call: bool,
        3 call_hierarchy: optional string,
        /// It was number 1, which now means something else. See [`crate::release`].
        101 shape: ShapeProto [retired = "0.7.1"],
        /// It was number 1 and then 2, which now mean something else. See [`crate::release`].
        102 leaves: repeated OriginalTensorProto [retired = "0.7.1"],
    }

    /// The kinds of profile that can guide the compilation of an instruction.
    pub enum ProfileType = "xla.ProfileType" {
        INVALID = 0,
        WINDOW = 1,
        FLAG = 2,
        INTEGER = 3,
    }

    /// Where a compilation profile came from.
    pub enum ProfileSource = "xla.ProfileSource" {
        PROFILE_SOURCE_UNKNOWN_SOURCE = 0,
        PROFILE_SOURCE_EMBEDDED = 1,
        PROFILE_SOURCE_REMOTE = 2,
    }

    /// Whether a profile was used in a first compilation or a later one.
    pub enum CompilationEvent = "xla.CompilationEvent" {
        COMPILATION_EVENT_UNKNOWN_EVENT = 0,
        COMPILATION_EVENT_FIRST_COMPILATION = 1,
        COMPILATION_EVENT_RECOMPILATION = 2,
    }

    /// The search that produced a compilation profile.
    pub enum ProfileGenerationStrategy = "xla.ProfileGenerationStrategy" {
        PROFILE_GENERATION_STRATEGY_UNKNOWN = 0,
        PROFILE_GENERATION_STRATEGY_GA = 1,
        PROFILE_GENERATION_STRATEGY_FANTA = 2,
        PROFILE_GENERATION_STRATEGY_CFO = 3,
        PROFILE_GENERATION_STRATEGY_EXHAUSTIVE = 4,
        PROFILE_GENERATION_STRATEGY_LCM_GNN = 5,
        PROFILE_GENERATION_STRATEGY_LCM_MOE = 6,
    }

    /// One leaf of an [`OriginalValueProto`], in any of the forms that it had up to 0.7.1.
    pub struct OriginalTensorProto = "xla.OriginalTensorProto" {
        1 leaf_shape_index: repeated int64,
        2 instruction_name: string,
        /// An index into the original array's shape or, beside `original_array`, that of the leaf.
        3 shape_index: repeated int64,
        /// It was number 2 in 0.7.0 and 0.7.1. See [`crate::release`].
        102 original_array: OriginalArrayProto,
    }
}
