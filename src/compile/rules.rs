//! The options that make XLA fail or abort.

#[cfg(feature = "alloc")]
use super::{CompileOptionsProto, DebugOptions, OverrideFault};
use super::{ExecutableBuildOptionsProto, OverrideError};
use crate::data::{AssignmentError, ShapeError};
#[cfg(feature = "alloc")]
use crate::reflect::Fields;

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
    /// The device ordinal is -1, for none, or fits in 32 bits. XLA aborts on a lower one.
    #[error("device_ordinal is {0}; it must be -1 to 2^31 - 1")]
    DeviceOrdinal(i64),
    /// Debug options that are present replace all of XLA's defaults, and it cannot compile with none.
    #[error("debug_options is present but empty, which discards XLA's defaults")]
    EmptyDebugOptions,
    /// The CPU compiler needs this flag, which debug options with only some flags leave at 0.
    #[error(
        "xla_cpu_parallel_codegen_split_count is {0}, and must be positive; debug_options discards \
         XLA's defaults, so change single flags with overrides"
    )]
    CodegenSplitCount(i32),
    /// Only the SPMD partitioner can make several partitions.
    #[error("num_partitions is {0}, and use_spmd_partitioning is not set")]
    PartitionsWithoutSpmd(i64),
    /// No device has a negative id.
    #[error("device_assignment has the negative device {0}")]
    NegativeDevice(i64),
    /// A type URL is a prefix, a slash and a name.
    #[error("comp_envs.environments[{index}] has no type URL of the form prefix/name")]
    EnvironmentType { index: usize },
    /// A portable executable runs on one device.
    #[error("a portable executable cannot have {replicas} replicas of {partitions} partitions")]
    PortableCounts { replicas: i64, partitions: i64 },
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

    /// The errors that the shapes and the assignment within this message do not show by themselves.
    #[cfg(feature = "alloc")]
    pub(crate) fn errors_of_own_fields(&self) -> impl Iterator<Item = OptionsError> + use<> {
        let (ordinal, partitions) = (self.device_ordinal(), self.num_partitions());
        let is_ordinal = (-1..=i32::MAX.into()).contains(&ordinal);
        let is_spmd = self.use_spmd_partitioning() || self.use_auto_spmd_partitioning();
        let mut devices = self.device_assignment().unwrap_or_default().devices().map(|(_, id)| id);
        let mut environments = self.comp_envs().unwrap_or_default().environments().iter();
        let untyped = environments.position(|any| {
            any.type_url().rsplit_once('/').is_none_or(|(_, name)| name.is_empty())
        });
        let errors = [
            (!is_ordinal).then_some(OptionsError::DeviceOrdinal(ordinal)),
            self.checked_counts().err(),
            self.has_no_flags().then_some(OptionsError::EmptyDebugOptions),
            (partitions > 1 && !is_spmd).then_some(OptionsError::PartitionsWithoutSpmd(partitions)),
            devices.find(|id| *id < 0).map(OptionsError::NegativeDevice),
            untyped.map(|index| OptionsError::EnvironmentType { index }),
        ];
        errors.into_iter().flatten()
    }

    #[cfg(feature = "alloc")]
    fn has_no_flags(&self) -> bool {
        self.debug_options().is_some_and(|flags| flags == DebugOptions::default())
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
    /// The first error.
    pub fn validate(&self) -> Result<(), OptionsError> {
        let build = self.build_options();
        if let Some(error) = build.errors_of_own_fields().chain(self.errors_across_fields()).next()
        {
            return Err(error);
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
    /// The first error, which may be a key that is neither a debug option nor in `plugin_keys`.
    pub fn validate_for(&self, plugin_keys: &[&str]) -> Result<(), OptionsError> {
        self.validate()?;
        let is_known =
            |key| DebugOptions::DESCRIPTOR.field(key).is_some() || plugin_keys.contains(&key);
        match self.env_option_overrides().iter().find(|(key, _)| !is_known(key)) {
            Some((key, _)) => Err(OverrideFault::UnknownKey.of(key).into()),
            None => Ok(()),
        }
    }

    /// The errors that lie in neither the build options alone nor an override.
    pub(crate) fn errors_across_fields(&self) -> impl Iterator<Item = OptionsError> + use<> {
        let build = self.build_options();
        let (replicas, partitions) = (build.num_replicas(), build.num_partitions());
        let portable = match build.device_assignment() {
            _ if !self.compile_portable_executable() => None,
            Some(_) => Some(OptionsError::PortableWithAssignment),
            None if replicas.max(partitions) <= 1 => None,
            None => Some(OptionsError::PortableCounts { replicas, partitions }),
        };
        let splits = self.codegen_split_count().filter(|count| *count <= 0);
        portable.into_iter().chain(splits.map(OptionsError::CodegenSplitCount))
    }

    /// What the CPU compiler would read, unless it is XLA's default or the options are not for it.
    fn codegen_split_count(&self) -> Option<i32> {
        let build = self.build_options();
        if self.target_config().is_some() || build.gpu_topology().is_some() {
            return None;
        }
        self.option("xla_cpu_parallel_codegen_split_count").ok()?.or_else(|| {
            let flags = build.debug_options().filter(|_| !build.has_no_flags())?;
            // The releases that had no such flag are told by the flags that have gone since.
            let is_older = || {
                let has_retired = |fields: Fields<'_, '_>| {
                    fields.iter().any(|(flag, _)| flag.last_release().is_some())
                };
                flags.reflect().with_fields(has_retired)
            };
            flags.xla_cpu_parallel_codegen_split_count().or_else(|| (!is_older()).then_some(0))
        })
    }
}
