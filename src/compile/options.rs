//! What a plugin asks of its compile options, and where a client starts.

use super::execution_options::EffortLevel;
use super::{CompileOptionsProto, ExecutableBuildOptionsProto, OptionsError, OverrideError};
use crate::data::LogicalId;

/// `executable_build_options { device_ordinal: -1 num_replicas: 1 num_partitions: 1 }`
const SINGLE_DEVICE: &[u8] =
    b"\x1a\x0f\x08\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\x20\x01\x28\x01";

impl CompileOptionsProto<'static> {
    /// The options to start from: one replica of one partition, on any device, with XLA's default
    /// flags. The empty message will not do, for it makes XLA abort the process.
    ///
    /// ```
    /// use xlawire::compile::CompileOptionsProto;
    ///
    /// let options = CompileOptionsProto::single_device().edit(|options| {
    ///     options.option("xla_cpu_enable_fast_math", false);
    /// })?;
    /// options.into_owned().view().validate()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn single_device() -> Self {
        Self::parse(SINGLE_DEVICE).expect("the constant is a valid message")
    }
}

impl<'a> CompileOptionsProto<'a> {
    /// `executable_build_options`, or the empty message if it is absent, as XLA reads it.
    pub fn build_options(&self) -> ExecutableBuildOptionsProto<'a> {
        self.executable_build_options().unwrap_or_default()
    }

    /// Each role in the program with the device that runs it, a computation at a time.
    ///
    /// Without a device assignment this is XLA's default placement, as long as the counts say; for
    /// a portable executable it is empty. Allocates nothing.
    ///
    /// ```
    /// # use xlawire::compile::CompileOptionsProto;
    /// let bytes = std::fs::read("tests/data/compile_options_sharded.binpb")?;
    /// let devices = CompileOptionsProto::parse(&bytes)?.assigned_devices()?;
    /// assert!(devices.map(|(_role, device)| device).eq(0..8));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the counts or the assignment are invalid.
    pub fn assigned_devices(
        &self,
    ) -> Result<impl Iterator<Item = (LogicalId, i64)> + use<'a>, OptionsError> {
        let build = self.build_options();
        let counts = build.checked_counts()?.filter(|_| !self.compile_portable_executable());
        let assignment = build.device_assignment();
        assignment
            .iter()
            .try_for_each(|assignment| assignment.validate())
            .map_err(OptionsError::Assignment)?;

        let (replicas, partitions) = counts.unwrap_or_default();
        let by_default = (0..partitions)
            .flat_map(move |computation| {
                (0..replicas).map(move |replica| LogicalId { replica, computation })
            })
            .map(move |role| (role, role.default_device(replicas)));
        Ok(assignment.unwrap_or_default().devices().chain(by_default))
    }

    /// How hard to work on run time. JAX moves the override `optimization_level` into the build
    /// options, and another client may not, so this looks in both; the override wins.
    ///
    /// # Errors
    ///
    /// If the override is no number or name of a level.
    pub fn optimization_level(&self) -> Result<EffortLevel, OverrideError> {
        let level = self.enum_option("optimization_level")?;
        Ok(level.unwrap_or_else(|| self.build_options().optimization_level()))
    }

    /// How hard to work on fitting in memory, found as [`Self::optimization_level`] is.
    ///
    /// # Errors
    ///
    /// If the override is no number or name of a level.
    pub fn memory_fitting_level(&self) -> Result<EffortLevel, OverrideError> {
        let level = self.enum_option("memory_fitting_level")?;
        Ok(level.unwrap_or_else(|| self.build_options().memory_fitting_level()))
    }
}

#[cfg(feature = "alloc")]
impl super::CompileOptionsProtoEditor<'_> {
    /// Sets the device assignment, and the counts of replicas and partitions to match it. Several
    /// partitions also turn on SPMD partitioning, without which XLA refuses them.
    pub fn assign_devices(
        &mut self,
        assignment: &crate::data::DeviceAssignmentProto<'_>,
    ) -> &mut Self {
        if assignment.computation_count() > 1 {
            self.executable_build_options_mut().use_spmd_partitioning(true);
        }
        self.executable_build_options_mut()
            .num_replicas(assignment.replica_count().into())
            .num_partitions(assignment.computation_count().into())
            .device_assignment(assignment);
        self
    }
}
