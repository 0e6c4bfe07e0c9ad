//! Which device runs each replica of each computation.

use super::DeviceAssignmentProto;
#[cfg(feature = "alloc")]
use crate::{Owned, WriteError};

/// The most devices in an assignment or a topology that is built from counts alone. It keeps a
/// wrong count from taking all memory.
pub const MAX_DEVICES: usize = 1 << 24;

/// A device's role in a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LogicalId {
    /// Which copy of the program it runs.
    pub replica: usize,
    /// Which computation, or partition, of that copy.
    pub computation: usize,
}

impl LogicalId {
    /// The device that XLA's default placement gives this role, among `replicas` replicas.
    pub(crate) fn default_device(self, replicas: usize) -> i64 {
        self.computation as i64 * replicas as i64 + self.replica as i64
    }
}

/// Why a device assignment is invalid, or has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum AssignmentError {
    /// Both counts are positive.
    #[error("{replicas} replicas of {computations} computations leave no device")]
    Empty { replicas: i32, computations: i32 },
    /// There is one list of devices for each computation.
    #[error("there are {lists} lists of devices for {computations} computations")]
    ListCount { lists: usize, computations: i32 },
    /// Each list has one device for each replica.
    #[error("computation {computation} has {devices} devices for {replicas} replicas")]
    ListLength { computation: usize, devices: usize, replicas: i32 },
    /// The device has no role.
    #[error("device {device} is not in the assignment")]
    Absent { device: i64 },
    /// The device has more than one role.
    #[error("device {device} is in the assignment more than once")]
    Ambiguous { device: i64 },
    /// There would be more than [`MAX_DEVICES`].
    #[error("{replicas} replicas of {computations} computations are over {MAX_DEVICES} devices")]
    TooLarge { replicas: usize, computations: usize },
    /// The assignment is too large for a message.
    #[cfg(feature = "alloc")]
    #[error(transparent)]
    Write(#[from] WriteError),
}

impl<'a> DeviceAssignmentProto<'a> {
    /// Applies the checks that XLA makes when it loads an assignment. As there, a negative or
    /// repeated device passes.
    ///
    /// # Errors
    ///
    /// If a count is not positive, or the lists do not match the counts.
    pub fn validate(&self) -> Result<(), AssignmentError> {
        let (replicas, computations) = (self.replica_count(), self.computation_count());
        if replicas <= 0 || computations <= 0 {
            return Err(AssignmentError::Empty { replicas, computations });
        }
        let lists = self.computation_devices().len();
        if lists != computations as usize {
            return Err(AssignmentError::ListCount { lists, computations });
        }
        for (computation, list) in self.computation_devices().iter().enumerate() {
            let devices = list.replica_device_ids().len();
            if devices != replicas as usize {
                return Err(AssignmentError::ListLength { computation, devices, replicas });
            }
        }
        Ok(())
    }

    /// The device with this role. Linear in the sum of the two counts.
    pub fn device(&self, replica: usize, computation: usize) -> Option<i64> {
        self.computation_devices().get(computation)?.replica_device_ids().get(replica)
    }

    /// Every role with its device, a computation at a time.
    pub fn devices(&self) -> impl Iterator<Item = (LogicalId, i64)> + use<'a> {
        self.computation_devices().into_iter().enumerate().flat_map(|(computation, list)| {
            let devices = list.replica_device_ids().into_iter().enumerate();
            devices.map(move |(replica, device)| (LogicalId { replica, computation }, device))
        })
    }

    /// The role of a device. Linear in the number of devices.
    ///
    /// # Errors
    ///
    /// If the device has no role, or several.
    pub fn logical_id(&self, device: i64) -> Result<LogicalId, AssignmentError> {
        let mut roles = self.devices().filter(|(_, id)| *id == device);
        match (roles.next(), roles.next()) {
            (Some((role, _)), None) => Ok(role),
            (Some(_), Some(_)) => Err(AssignmentError::Ambiguous { device }),
            (None, _) => Err(AssignmentError::Absent { device }),
        }
    }
}

#[cfg(feature = "alloc")]
impl DeviceAssignmentProto<'_> {
    /// Builds an assignment by asking `device` for the device of each role.
    ///
    /// ```
    /// use xlawire::data::{DeviceAssignmentProto, LogicalId};
    ///
    /// let rows = [[0, 2, 4], [1, 3, 5]];
    /// let assignment = DeviceAssignmentProto::from_fn(2, 3, |id| rows[id.replica][id.computation])?;
    /// assert_eq!(assignment.view().device(0, 2), Some(4));
    /// assert_eq!(assignment.view().logical_id(3)?, LogicalId { replica: 1, computation: 1 });
    /// # Ok::<(), xlawire::data::AssignmentError>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If a count is zero, or there would be more than [`MAX_DEVICES`].
    pub fn from_fn(
        replicas: usize,
        computations: usize,
        mut device: impl FnMut(LogicalId) -> i64,
    ) -> Result<Owned<DeviceAssignmentProto<'static>>, AssignmentError> {
        if replicas.max(1).saturating_mul(computations.max(1)) > MAX_DEVICES {
            return Err(AssignmentError::TooLarge { replicas, computations });
        }
        let assignment = DeviceAssignmentProto::build(|assignment| {
            assignment.replica_count(replicas as i32).computation_count(computations as i32);
            for computation in 0..computations {
                let ids = (0..replicas).map(|replica| device(LogicalId { replica, computation }));
                assignment.computation_devices_mut().add().replica_device_ids(ids);
            }
        })?
        .into_owned();
        assignment.view().validate()?;
        Ok(assignment)
    }

    /// Builds XLA's default placement, which numbers the devices a computation at a time.
    ///
    /// # Errors
    ///
    /// As for [`Self::from_fn`].
    pub fn default_placement(
        replicas: usize,
        computations: usize,
    ) -> Result<Owned<DeviceAssignmentProto<'static>>, AssignmentError> {
        Self::from_fn(replicas, computations, |id| id.default_device(replicas))
    }
}
