//! What a client passes to the compiler, and what it gets back.

use super::DebugOptions;
use crate::data::{DeviceAssignmentProto, ShapeProto, precision_config};
use crate::gpu::{GpuTargetConfigProto, GpuTopologyProto};
use crate::message;
use crate::well_known::Any;

message! {
    /// A compiled program as PJRT serializes it, with the options that it was compiled with.
    pub struct ExecutableAndOptionsProto = "xla.ExecutableAndOptionsProto" {
        /// The program, in the backend's own format.
        1 serialized_executable: bytes,
        /// The options that it was compiled with.
        2 compile_options: CompileOptionsProto,
        /// The kind of client that wrote it. The CPU client leaves this empty.
        3 pjrt_client_name: string,
    }

    /// Everything that a PJRT client passes to the compiler beside the program.
    pub struct CompileOptionsProto = "xla.CompileOptionsProto" {
        /// The shape and layout that each argument must have. Empty if none were given.
        1 argument_layouts: repeated ShapeProto,
        /// Whether the program takes its arguments as one tuple.
        2 parameter_is_tupled_arguments: bool,
        /// How to compile, and for which devices.
        3 executable_build_options: ExecutableBuildOptionsProto,
        /// Whether the executable may run on any one device, with no device assignment.
        4 compile_portable_executable: bool,
        /// The version of the compilation profile to use.
        5 profile_version: int64,
        /// The set-up of a job that spans several slices, in the platform's own encoding.
        6 serialized_multi_slice_config: bytes,
        /// Flags to change from their defaults, by [`DebugOptions`] field name or a plugin's own
        /// key.
        7 env_option_overrides: map<string, OptionOverrideProto>,
        /// The GPU to compile for, when none is attached.
        8 target_config: GpuTargetConfigProto,
        /// Whether the compiler may change the caller's MLIR module instead of copying it.
        9 allow_in_place_mlir_modification: bool,
        /// The precision of operands to the matrix unit.
        10 matrix_unit_operand_precision: enum precision_config::Precision,
        /// Which variant of the platform's compiler to use.
        11 compiler_variant: optional string,
        /// The outputs that become ready one by one, not together with the rest.
        12 individually_defined_output_indices: repeated int32,
    }

    /// How to compile a program, and for which devices.
    ///
    /// XLA takes an absent number as 0, not as its own default, so set `num_replicas` and
    /// `num_partitions` to at least 1.
    pub struct ExecutableBuildOptionsProto = "xla.ExecutableBuildOptionsProto" {
        /// The device to compile for, or -1 to leave the choice open.
        1 device_ordinal: int64,
        /// The shape and layout that the result must have.
        2 result_layout: ShapeProto,
        /// Compiler flags. When present, even if empty, they replace all of XLA's defaults.
        3 debug_options: DebugOptions,
        /// How many copies of the program run, each on its own data.
        4 num_replicas: int64,
        /// How many devices each copy is split over.
        5 num_partitions: int64,
        /// Whether every partition runs the same program on its own shard.
        6 use_spmd_partitioning: bool,
        /// Whether the compiler chooses the shardings.
        7 use_auto_spmd_partitioning: bool,
        /// Whether identical computations are merged.
        8 deduplicate_hlo: bool,
        /// The device of each replica and partition, if fixed at compile time.
        9 device_assignment: DeviceAssignmentProto,
        /// Whether a parameter that is returned unchanged shares its buffer with the output.
        10 alias_passthrough_params: bool,
        /// Whether to skip the HLO optimization passes and only generate code.
        11 run_backend_only: bool,
        /// Whether the compiler may choose the sharding of each output. One entry stands for all.
        12 allow_spmd_sharding_propagation_to_output: repeated bool,
        /// Settings for particular backends.
        13 comp_envs: CompilationEnvironmentsProto,
        /// A profile of an earlier run, to guide optimization.
        14 fdo_profile: bytes,
        /// The device memory that the program may use, in bytes.
        15 device_memory_size: int64,
        /// The shape of the device mesh when the compiler chooses the shardings.
        16 auto_spmd_partitioning_mesh_shape: repeated int64,
        /// The devices of that mesh.
        17 auto_spmd_partitioning_mesh_ids: repeated int64,
        /// Whether the compiler may choose the sharding of each parameter. One entry stands for
        /// all.
        18 allow_spmd_sharding_propagation_to_parameters: repeated bool,
        /// Whether Shardy propagates shardings, in place of GSPMD.
        19 use_shardy_partitioner: bool,
        /// How hard to work on run time, 0 being usual. Absent from jaxlib 0.12.2.
        20 exec_time_optimization_effort: float [retired = "0.11.0"],
        /// How hard to work on fitting in memory, 0 being usual. Absent from jaxlib 0.12.2.
        21 memory_fitting_effort: float [retired = "0.11.0"],
        /// The number of the compiling process in its job.
        22 process_index: int64,
        /// How many processes the job has.
        23 process_count: int64,
        /// How hard to work on run time.
        24 optimization_level: enum execution_options::EffortLevel,
        /// How hard to work on fitting in memory.
        25 memory_fitting_level: enum execution_options::EffortLevel,
        26 slice_size: int64 [retired = "0.11.0"],
        /// The GPUs to compile for.
        27 gpu_topology: GpuTopologyProto,
    }

    /// A new value for one compiler flag.
    pub struct OptionOverrideProto = "xla.OptionOverrideProto" {
        /// The value, of whichever type. XLA refuses an override that has none.
        oneof value {
            /// Text, which XLA parses if the flag has another type.
            1 string_field: string,
            /// For a `bool` flag.
            2 bool_field: bool,
            /// For an integer or enum flag.
            3 int_field: int64,
            /// For a `float` or `double` flag.
            4 double_field: double,
        },
    }

    /// Compiler settings for particular backends, each in a message of its own type.
    pub struct CompilationEnvironmentsProto = "xla.CompilationEnvironmentsProto" {
        1 environments: repeated Any,
    }

    /// The GPU backend's entry in [`CompilationEnvironmentsProto`].
    pub struct GpuCompilationEnvironment = "xla.GpuCompilationEnvironment" {
        1 dummy_flag: int64,
    }
}

/// The one part of `xla.ExecutionOptions` that compile options refer to.
pub mod execution_options {
    crate::message! {
        /// How hard the compiler works toward a goal, from least (`O0`) to most (`O3`).
        pub enum EffortLevel = "xla.ExecutionOptions.EffortLevel" {
            EFFORT_UNKNOWN = 0,
            EFFORT_O0 = 9,
            EFFORT_O1 = 19,
            EFFORT_O2 = 29,
            EFFORT_O3 = 39,
        }
    }
}
