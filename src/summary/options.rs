//! Compile options and device assignments.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::Summary;
use super::layout::{commas, count, table};
use crate::compile::execution_options::EffortLevel;
use crate::compile::{CompileOptionsProto, OptionOverrideProto};
use crate::data::DeviceAssignmentProto;
use crate::gpu::{GpuTargetConfigProto, GpuTopologyProto};

const MAX_REPLICAS: usize = 8;
const MAX_PARTITIONS: usize = 8;

impl Summary {
    pub(super) fn compile_options(&mut self, options: &CompileOptionsProto<'_>) {
        self.layouts(options);
        self.settings(options);
    }

    pub(super) fn layouts(&mut self, options: &CompileOptionsProto<'_>) {
        self.list("parameters", options.argument_layouts(), 6);
        self.result(options.build_options().result_layout());
    }

    pub(super) fn settings(&mut self, options: &CompileOptionsProto<'_>) {
        let build = options.build_options();
        self.gpu_target(build.gpu_topology(), options.target_config());

        let devices = grid_size(build.num_replicas(), build.num_partitions());
        let traits = [
            (true, devices.as_str()),
            (build.use_spmd_partitioning(), "SPMD"),
            (build.use_auto_spmd_partitioning(), "automatic sharding"),
            (build.use_shardy_partitioner(), "Shardy"),
            (options.compile_portable_executable(), "portable"),
        ];
        self.row("devices", commas(traits.iter().filter(|(is_so, _)| *is_so).map(|pair| pair.1)));
        if let Some(assignment) = build.device_assignment() {
            self.assigned_devices(&assignment);
        }

        let efforts = [
            effort("optimization", build.optimization_level()),
            effort("memory fitting", build.memory_fitting_level()),
        ];
        self.row("effort", commas(efforts.iter().flatten()));
        if let Some(debug) = build.debug_options() {
            let flags = debug.reflect().with_fields(|fields| fields.iter().count());
            self.row("flags", format_args!("{} set", count(flags, "debug option")));
        }
        let overrides = options.env_option_overrides();
        if overrides.is_empty() {
            self.row("overrides", "none");
        }
        let lines = overrides.iter().map(|(key, value)| format!("{key} = {}", given(&value)));
        self.list("overrides", lines, 16);
    }

    pub(super) fn gpu_target(
        &mut self,
        topology: Option<GpuTopologyProto<'_>>,
        config: Option<GpuTargetConfigProto<'_>>,
    ) {
        let topology = topology.unwrap_or_default();
        let config = config.or(topology.gpu_target_config()).unwrap_or_default();
        let device = config.gpu_device_info().unwrap_or_default();
        let cuda = device.cuda_compute_capability();
        let architecture = cuda.map(|cuda| format!("sm_{}{}", cuda.major(), cuda.minor()));
        let parts = [
            config.platform_name(),
            config.device_description_str(),
            architecture.as_deref().unwrap_or_default(),
            device.rocm_compute_capability().unwrap_or_default().gcn_arch_name(),
        ];
        self.row("target", commas(parts));
    }

    pub(super) fn assignment(&mut self, assignment: &DeviceAssignmentProto<'_>) {
        let (replicas, partitions) = (assignment.replica_count(), assignment.computation_count());
        self.row("devices", grid_size(replicas.into(), partitions.into()));
        self.assigned_devices(assignment);
    }

    fn assigned_devices(&mut self, assignment: &DeviceAssignmentProto<'_>) {
        if let Err(error) = assignment.validate() {
            return self.row("assignment", format_args!("invalid: {error}"));
        }
        let [replicas, partitions] =
            [assignment.replica_count(), assignment.computation_count()].map(|len| len as usize);
        let device = |replica, partition| {
            assignment.device(replica, partition).map(|id| id.to_string()).unwrap_or_default()
        };
        if (replicas, partitions) == (1, 1) {
            return self.row("assignment", format_args!("device {}", device(0, 0)));
        }

        let row = |head: String, cell: &dyn Fn(usize) -> String| {
            let cells = (0..partitions.min(MAX_PARTITIONS)).map(cell);
            let rest = (partitions > MAX_PARTITIONS).then(|| "…".into());
            [head].into_iter().chain(cells).chain(rest).collect::<Vec<_>>()
        };
        let mut rows = alloc::vec![row("partition".into(), &|partition| format!("#{partition}"))];
        rows.extend((0..replicas.min(MAX_REPLICAS)).map(|replica| {
            row(format!("replica {replica}"), &|partition| device(replica, partition))
        }));
        self.rows("assignment", table("<>", &rows));
        self.more_of(replicas.saturating_sub(MAX_REPLICAS), "replica");
    }
}

fn effort(goal: &str, level: EffortLevel) -> Option<String> {
    let name = (level != EffortLevel::EFFORT_UNKNOWN).then(|| format!("{level:?}"))?;
    Some(format!("{goal} {}", name.trim_start_matches("EFFORT_")))
}

fn grid_size(replicas: i64, partitions: i64) -> String {
    format!("{} × {}", count(replicas, "replica"), count(partitions, "partition"))
}

/// The member of the oneof, as text format spells it.
fn given(value: &OptionOverrideProto<'_>) -> String {
    let member = value.reflect().with_fields(|fields| fields.iter().next());
    member.map_or("(no value)".into(), |(_, value)| value.to_string())
}
