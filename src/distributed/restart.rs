//! Whether a restarted process has the topology that it published before.

use super::{DeviceProto, LocalTopologyProto};

/// How a restarted process differs from what it published before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum RestartError {
    /// It has another id.
    #[error("the process id was {before} and is now {now}")]
    ProcessId { before: i32, now: i32 },
    /// It has more or fewer devices.
    #[error("the process had {before} devices and now has {now}")]
    DeviceCount { before: usize, now: usize },
    /// The device at some place in its list is another.
    #[error("the `{field}` of device {index} has changed")]
    Device { index: usize, field: &'static str },
}

impl DeviceProto<'_> {
    /// Whether XLA takes the two for one device. It compares eight of the fields.
    pub fn is_same_device(&self, other: &DeviceProto<'_>) -> bool {
        self.first_difference(other).is_none()
    }

    fn first_difference(&self, other: &DeviceProto<'_>) -> Option<&'static str> {
        macro_rules! compare {
            ($($field:ident),*) => { [$((stringify!($field), self.$field() == other.$field())),*] };
        }
        let fields = compare!(
            name,
            vendor,
            local_device_ordinal,
            core_count,
            device_kind,
            partition_index,
            global_device_id,
            compute_capability
        );
        fields.into_iter().find(|(_, is_same)| !is_same).map(|(field, _)| field)
    }
}

impl LocalTopologyProto<'_> {
    /// Checks that this process may rejoin a job to which it published `before`. It may have moved
    /// to another host, but its id and its devices must be the same.
    ///
    /// # Errors
    ///
    /// The first difference that XLA refuses.
    pub fn validate_restart(&self, before: &LocalTopologyProto<'_>) -> Result<(), RestartError> {
        if before.process_id() != self.process_id() {
            return Err(RestartError::ProcessId {
                before: before.process_id(),
                now: self.process_id(),
            });
        }
        let (before, now) = (before.devices(), self.devices());
        if before.len() != now.len() {
            return Err(RestartError::DeviceCount { before: before.len(), now: now.len() });
        }
        before.iter().zip(now).enumerate().try_for_each(|(index, (before, now))| {
            now.first_difference(&before)
                .map_or(Ok(()), |field| Err(RestartError::Device { index, field }))
        })
    }
}
