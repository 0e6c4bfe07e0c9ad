//! How many replicas and cores a computation has.

use super::XlaComputationConfig;
use crate::data::ProgramShapeProto;

/// Why the configuration of an XRT computation is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ConfigError {
    /// Neither count is negative.
    #[error("a count is negative: {replicas} replicas of {cores} cores")]
    NegativeCount { replicas: i32, cores: i32 },
    /// Each core has a signature, though a single core may go without.
    #[error("there are {shapes} per-core program shapes for {cores} cores")]
    PerCoreShapes { shapes: usize, cores: i32 },
}

impl<'a> XlaComputationConfig<'a> {
    /// How many copies of the computation run: `num_replicas`, with 0 read as 1.
    ///
    /// ```
    /// let config = xlawire::xrt::XlaComputationConfig::parse(b"\x08\x04")?;
    /// assert_eq!((config.replica_count(), config.core_count()), (4, 1));
    /// # Ok::<(), xlawire::Error>(())
    /// ```
    pub fn replica_count(&self) -> i32 {
        one_if_absent(self.num_replicas())
    }

    /// How many cores each copy has: `num_cores_per_replica`, with 0 read as 1.
    pub fn core_count(&self) -> i32 {
        one_if_absent(self.num_cores_per_replica())
    }

    /// Whether XRT's CPU and GPU kernel takes it: one replica, one core and no per-core shapes.
    pub fn is_single_device(&self) -> bool {
        (self.replica_count(), self.core_count()) == (1, 1)
            && self.per_core_program_shape().is_empty()
    }

    /// The signature on one core, which for a single core may be the whole computation's. Linear in
    /// `core`.
    pub fn core_program_shape(&self, core: usize) -> Option<ProgramShapeProto<'a>> {
        let whole = || self.program_shape().filter(|_| core == 0 && self.core_count() == 1);
        self.per_core_program_shape().get(core).or_else(whole)
    }

    /// Checks the counts, and that each core has a signature.
    ///
    /// # Errors
    ///
    /// The first rule that is broken.
    pub fn validate(&self) -> Result<(), ConfigError> {
        let (replicas, cores) = (self.replica_count(), self.core_count());
        if replicas < 0 || cores < 0 {
            return Err(ConfigError::NegativeCount { replicas, cores });
        }
        match self.per_core_program_shape().len() {
            shapes if shapes.max(1) == cores as usize => Ok(()),
            shapes => Err(ConfigError::PerCoreShapes { shapes, cores }),
        }
    }
}

const fn one_if_absent(count: i32) -> i32 {
    if count == 0 { 1 } else { count }
}
