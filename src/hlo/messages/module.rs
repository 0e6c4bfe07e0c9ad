//! Modules, their computations and their tables.

use super::HloInstructionProto;
use crate::data::{
    CompilationEvent, DeviceAssignmentProto, FrontendAttributes, OpSharding, OriginalArrayProto,
    ProfileGenerationStrategy, ProfileSource, ProgramShapeProto,
};
use crate::message;

message! {
    /// A whole program in HLO, XLA's intermediate representation.
    pub struct HloModuleProto = "xla.HloModuleProto" {
        /// The module's name.
        1 name: string,
        /// The name of the computation where it starts.
        2 entry_computation_name: string,
        /// Its computations, each after those that it calls.
        3 computations: repeated HloComputationProto,
        /// The signature of the entry computation, with layouts.
        4 host_program_shape: ProgramShapeProto,
        /// The module's number in the process that made it.
        5 id: int64,
        /// The id of the computation where it starts.
        6 entry_computation_id: int64,
        /// The order in which instructions run, once that is decided.
        7 schedule: HloScheduleProto,
        /// The outputs that share buffers with parameters.
        8 input_output_alias: HloInputOutputAliasProto,
        /// The parameters that are kept in fast memory between runs.
        10 cross_program_prefetches: repeated CrossProgramPrefetch,
        /// Whether it has dynamic shapes.
        11 is_dynamic: bool,
        /// How the result is spread over devices, after partitioning.
        12 spmd_output_sharding: OpSharding,
        13 profile_info: repeated hlo_module_proto::ProfileInfo,
        /// How each parameter is spread over devices, after partitioning.
        14 spmd_parameters_shardings: repeated OpSharding,
        /// The devices that it runs on, if fixed at compile time.
        15 device_assignment: DeviceAssignmentProto,
        /// Whether the compiler chooses the shardings.
        16 use_auto_spmd_partitioning: bool,
        /// The call stacks that instruction metadata refers to.
        17 stack_frame_index: StackFrameIndexProto,
        /// The parameters whose buffers it may reuse.
        18 buffer_donor: HloBufferDonorProto,
        /// Named strings from the framework.
        19 frontend_attributes: FrontendAttributes,
        20 original_value_recovery_table: OriginalValueRecoveryTableProto,
        21 device_type: string,
        22 payloads: repeated bytes,
        23 pjrt_id: optional int64,
        24 debug_attributes: repeated DebugAttributeTableEntryProto,
        25 backend_config: bytes,
    } nested {
        /// A profile that guided the compilation of a module.
        pub struct ProfileInfo = "xla.HloModuleProto.ProfileInfo" {
            1 profile_type: enum ProfileType,
            2 relative_speedup: double,
            3 profile_source: enum ProfileSource,
            4 compilation_event: enum CompilationEvent,
            5 fingerprint: string,
            6 profile_generation_strategy: enum ProfileGenerationStrategy,
            7 original_changelist: int64,
            8 changelist: int64,
        }

        /// The compiler decisions that a profile can guide.
        pub enum ProfileType = "xla.HloModuleProto.ProfileType" {
            INVALID = 0,
            FLAG = 1,
            FUSION = 2,
            LAYOUT = 3,
            DOT = 4,
            FLAGNET = 5,
            SHARDING = 6,
            SCHEDULE = 7,
        }
    }

    /// A function in an HLO module.
    pub struct HloComputationProto = "xla.HloComputationProto" {
        /// The computation's name, as in HLO text.
        1 name: string,
        /// Its instructions, each after its operands.
        2 instructions: repeated HloInstructionProto,
        /// Its signature.
        4 program_shape: ProgramShapeProto,
        /// The number by which instructions and the module refer to it.
        5 id: int64,
        /// The instruction whose value it returns.
        6 root_id: int64,
        /// Whether it is the body of a fusion.
        7 is_fusion_computation: bool,
        /// The name of the thread that it runs on.
        8 execution_thread: string,
        /// Settings that only the backend understands.
        9 backend_config: bytes,
    }

    /// The order in which instructions run, by the id of their computation.
    pub struct HloScheduleProto = "xla.HloScheduleProto" {
        1 sequences: map<int64, hlo_schedule_proto::InstructionSequence>,
    } nested {
        /// The instructions of one computation, in the order in which they run.
        pub struct InstructionSequence = "xla.HloScheduleProto.InstructionSequence" {
            1 instruction_ids: repeated int64,
        }
    }

    /// The outputs of a module that share buffers with its parameters.
    pub struct HloInputOutputAliasProto = "xla.HloInputOutputAliasProto" {
        1 entries: repeated hlo_input_output_alias_proto::AliasEntryProto,
    } nested {
        /// One output and the parameter whose buffer it shares.
        pub struct AliasEntryProto = "xla.HloInputOutputAliasProto.AliasEntryProto" {
            1 output_shape_index: repeated int64,
            2 parameter_number: int64,
            3 parameter_shape_index: repeated int64,
            4 kind: enum Kind,
        }
    }

    /// The parameters whose buffers a module may reuse for any output.
    pub struct HloBufferDonorProto = "xla.HloBufferDonorProto" {
        1 entries: repeated hlo_buffer_donor_proto::BufferDonorEntryProto,
    } nested {
        /// One donated part of a parameter.
        pub struct BufferDonorEntryProto = "xla.HloBufferDonorProto.BufferDonorEntryProto" {
            1 parameter_number: int64,
            2 parameter_shape_index: repeated int64,
        }
    }

    /// A part of a parameter that is kept in fast memory from one run to the next.
    pub struct CrossProgramPrefetch = "xla.CrossProgramPrefetch" {
        1 parameter: int64,
        2 index: repeated int64,
        3 offset: int64,
    }

    /// The call stacks that a module's instructions came from. Its ids count from 1.
    pub struct StackFrameIndexProto = "xla.StackFrameIndexProto" {
        1 file_names: repeated string,
        2 function_names: repeated string,
        3 file_locations: repeated stack_frame_index_proto::FileLocation,
        4 stack_frames: repeated stack_frame_index_proto::StackFrame,
    } nested {
        /// A range of source text, and the function that it is in.
        pub struct FileLocation = "xla.StackFrameIndexProto.FileLocation" {
            1 file_name_id: int32,
            2 function_name_id: int32,
            3 line: int32,
            4 column: int32,
            5 end_line: int32,
            6 end_column: int32,
        }

        /// One call, and the frame of its caller.
        pub struct StackFrame = "xla.StackFrameIndexProto.StackFrame" {
            1 file_location_id: int32,
            2 parent_frame_id: int32,
        }
    }

    /// Ties a logged fragment of a 64-bit value to the original.
    pub struct X64ConfigProto = "xla.X64ConfigProto" {
        1 xprecision_64bit_fragment: string,
        2 original_log_instruction_name: string,
        3 xprecision_64bit_original_type: string,
    }

    /// How one value is logged for debugging.
    pub struct DebugAttributesProto = "xla.DebugAttributesProto" {
        1 log_mode: enum debug_attributes_proto::DebugLogModeProto,
        2 callback_id: int64,
        3 op_id: int64,
        4 partitioned: bool,
        5 operands_sharding: string,
        6 x64_config: X64ConfigProto,
    } nested {
        /// The ways of logging a value.
        pub enum DebugLogModeProto = "xla.DebugAttributesProto.DebugLogModeProto" {
            NONE = 0,
            DEFAULT = 1,
            FUSION_DEBUGGER = 2,
            NO_FUSION = 3,
            GUARANTEED = 4,
        }
    }

    /// The debug attributes of one array of the unoptimized program.
    pub struct DebugAttributeTableEntryProto = "xla.DebugAttributeTableEntryProto" {
        1 original_array: OriginalArrayProto,
        2 debug_attributes: repeated DebugAttributesProto,
    }

    /// How to recompute values that optimization removed.
    pub struct OriginalValueRecoveryTableProto = "xla.OriginalValueRecoveryTableProto" {
        1 entries: repeated original_value_recovery_table_proto::Entry,
    } nested {
        /// A removed array, the one that replaced it, and a module that recovers the first from the
        /// second.
        pub struct Entry = "xla.OriginalValueRecoveryTableProto.Entry" {
            1 old_original_array | replaced_original_array | removed_original_array: OriginalArrayProto,
            2 new_original_array | replacing_original_array: OriginalArrayProto,
            3 recovery_module: HloModuleProto,
        }
    }

    /// Whether an output may or must share its buffer with a parameter.
    pub enum Kind = "xla.Kind" {
        UNDEFINED_ALIAS = 0,
        MAY_ALIAS = 1,
        MUST_ALIAS = 2,
    }
}
