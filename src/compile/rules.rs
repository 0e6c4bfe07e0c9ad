//! The options that make XLA fail or abort.

#[cfg(feature = "alloc")]
use super::{CompileOptionsProto, DebugOptions, OverrideFault};
use super::{ExecutableBuildOptionsProto, OverrideError};
use crate::data::{AssignmentError, ShapeError};

/// Why XLA would refuse compile options, or abort on them.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum OptionsError {
    /// Without a device assignment, both counts are positive 32-bit numbers. An absent one is 0.
    #[error(
        "num_replicas is {replicas} and num_partitions is {partitions}; each must be 1 to 2^31 - 1"
    )]
    Counts { replicas: i64, partitions: i64 },
    /// The device ordinal is -1, for none, or a device's. XLA aborts on a lower one.
    #[error("device_ordinal is {0}, below -1")]
    DeviceOrdinal(i64),
    /// Debug options that are present replace all of XLA's defaults, and it cannot compile with none.
    #[error("debug_options is present but empty, which discards XLA's defaults")]
    EmptyDebugOptions,
    /// A portable executable is bound to no device.
    #[error("a portable executable cannot have a device assignment")]
    PortableWithAssignment,
    /// The device assignment is invalid.
    #[error("device_assignment: {0}")]
    Assignment(AssignmentError),
    /// The shape of an argument is invalid.
    #[error("argument_layouts[{index}]: {error}")]
    ArgumentLayout { index: usize, error: ShapeError },
    /// The shape of the result is invalid.
    #[error("result_layout: {0}")]
    ResultLayout(ShapeError),
    /// An override cannot be applied.
    #[error(transparent)]
    Override(#[from] OverrideError),
}

impl ExecutableBuildOptionsProto<'_> {
    /// The numbers of replicas and partitions, unless a device assignment supersedes them.
    pub(super) fn checked_counts(&self) -> Result<Option<(usize, usize)>, OptionsError> {
        if self.device_assignment().is_some() {
            return Ok(None);
        }
        let (replicas, partitions) = (self.num_replicas(), self.num_partitions());
        if [replicas, partitions].iter().any(|count| !(1..=i32::MAX.into()).contains(count)) {
            return Err(OptionsError::Counts { replicas, partitions });
        }
        Ok(Some((replicas as usize, partitions as usize)))
    }

    /// The faults of this message's own fields, not of the shapes and the assignment within it.
    #[cfg(feature = "alloc")]
    pub(crate) fn own_faults(&self) -> impl Iterator<Item = OptionsError> + use<> {
        let ordinal = self.device_ordinal();
        let has_no_flags =
            self.debug_options().is_some_and(|flags| flags == DebugOptions::default());
        let faults = [
            (ordinal < -1).then_some(OptionsError::DeviceOrdinal(ordinal)),
            self.checked_counts().err(),
            has_no_flags.then_some(OptionsError::EmptyDebugOptions),
        ];
        faults.into_iter().flatten()
    }
}

#[cfg(feature = "alloc")]
impl CompileOptionsProto<'_> {
    /// Looks for what makes XLA fail or abort: counts left at 0, empty debug options, an override
    /// of the wrong type for its flag, an invalid shape or device assignment.
    ///
    /// An override whose key is no debug option passes, since a plugin may know it. To catch a
    /// misspelt key, use [`Self::validate_for`].
    ///
    /// ```
    /// use xlawire::compile::CompileOptionsProto;
    ///
    /// let options = CompileOptionsProto::single_device().edit(|options| {
    ///     options.option("xla_cpu_enable_fast_math", 1);
    /// })?;
    /// let error = options.into_owned().view().validate().unwrap_err();
    /// assert!(error.to_string().ends_with("does not take an integer"));
    /// # Ok::<(), xlawire::WriteError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The first fault.
    pub fn validate(&self) -> Result<(), OptionsError> {
        let build = self.build_options();
        if let Some(fault) = build.own_faults().chain(self.own_fault()).next() {
            return Err(fault);
        }
        if let Some(assignment) = build.device_assignment() {
            assignment.validate().map_err(OptionsError::Assignment)?;
        }
        for (index, shape) in self.argument_layouts().iter().enumerate() {
            shape.validate().map_err(|error| OptionsError::ArgumentLayout { index, error })?;
        }
        if let Some(shape) = build.result_layout() {
            shape.validate().map_err(OptionsError::ResultLayout)?;
        }
        Ok(self.env_option_overrides().iter().try_for_each(|(key, value)| value.validate(key))?)
    }

    /// As [`Self::validate`], for a plugin whose own keys are known. XLA's CPU and GPU clients have
    /// none.
    ///
    /// # Errors
    ///
    /// The first fault, which may be a key that is neither a debug option nor in `plugin_keys`.
    pub fn validate_for(&self, plugin_keys: &[&str]) -> Result<(), OptionsError> {
        self.validate()?;
        let is_known =
            |key| DebugOptions::DESCRIPTOR.field(key).is_some() || plugin_keys.contains(&key);
        match self.env_option_overrides().iter().find(|(key, _)| !is_known(key)) {
            Some((key, _)) => Err(OverrideFault::UnknownKey.of(key).into()),
            None => Ok(()),
        }
    }

    /// The fault that lies in neither the build options alone nor an override.
    pub(crate) fn own_fault(&self) -> Option<OptionsError> {
        let is_assigned = self.build_options().device_assignment().is_some();
        (self.compile_portable_executable() && is_assigned)
            .then_some(OptionsError::PortableWithAssignment)
    }
}
