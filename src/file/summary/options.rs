//! Compile options and device assignments.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::executable::Target;
use super::hlo::Signature;
use crate::compile::CompileOptionsProto;
use crate::compile::execution_options::EffortLevel;
use crate::data::DeviceAssignmentProto;

plain_data! {
    /// Compile options.
    pub struct CompileOptions {
        /// The layouts that they ask for.
        pub layouts: Signature,
        /// The GPU that they describe.
        pub target: Option<Target>,
        /// How many replicas there are.
        pub replicas: i64,
        /// How many partitions each has.
        pub partitions: i64,
        /// Whether SPMD partitioning is used.
        pub spmd: bool,
        /// Whether shardings are chosen automatically.
        pub auto_sharding: bool,
        /// Whether the partitioner is Shardy.
        pub shardy: bool,
        /// Whether the executable may run on any device.
        pub portable: bool,
        /// The devices.
        pub assignment: Option<Assignment>,
        /// The effort spent on optimization, such as `O2`.
        pub optimization_level: Option<String>,
        /// The effort spent on fitting the memory.
        pub memory_fitting_level: Option<String>,
        /// How many debug options are set, if there are debug options.
        pub debug_options: Option<usize>,
        /// The overrides, by name.
        pub overrides: Vec<Override>,
    }

    /// An override of a debug option.
    pub struct Override {
        /// The option's name.
        pub name: String,
        /// Its value in text format, if it has one.
        pub value: Option<String>,
    }

    /// A device assignment.
    pub struct Assignment {
        /// How many replicas it says there are.
        pub replicas: i32,
        /// How many partitions it says each has.
        pub partitions: i32,
        /// For each partition, the device of each replica.
        pub devices: Vec<Vec<i64>>,
        /// Why it is invalid, if it is.
        pub error: Option<String>,
    }
}

impl CompileOptions {
    pub(super) fn of(options: &CompileOptionsProto<'_>) -> Self {
        let build = options.build_options();
        let overrides = options.env_option_overrides().iter().map(|(name, value)| Override {
            name: name.into(),
            value: value
                .reflect()
                .with_fields(|fields| fields.iter().next())
                .map(|(_, value)| value.to_string()),
        });
        Self {
            layouts: Signature::of(options.argument_layouts(), build.result_layout()),
            target: Target::of_gpu(build.gpu_topology(), options.target_config()),
            replicas: build.num_replicas(),
            partitions: build.num_partitions(),
            spmd: build.use_spmd_partitioning(),
            auto_sharding: build.use_auto_spmd_partitioning(),
            shardy: build.use_shardy_partitioner(),
            portable: options.compile_portable_executable(),
            assignment: build.device_assignment().map(|devices| Assignment::of(&devices)),
            optimization_level: effort(build.optimization_level()),
            memory_fitting_level: effort(build.memory_fitting_level()),
            debug_options: build
                .debug_options()
                .map(|debug| debug.reflect().with_fields(|fields| fields.iter().count())),
            overrides: overrides.collect(),
        }
    }
}

impl Assignment {
    pub(super) fn of(assignment: &DeviceAssignmentProto<'_>) -> Self {
        let partitions = assignment.computation_devices().iter();
        Self {
            replicas: assignment.replica_count(),
            partitions: assignment.computation_count(),
            devices: partitions.map(|each| each.replica_device_ids().iter().collect()).collect(),
            error: assignment.validate().err().map(|error| error.to_string()),
        }
    }
}

fn effort(level: EffortLevel) -> Option<String> {
    (level != EffortLevel::EFFORT_UNKNOWN).then(|| format!("{level:?}").replace("EFFORT_", ""))
}
