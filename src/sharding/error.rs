//! Why a sharding or a list of replica groups is invalid.

use crate::data::MAX_DEVICES;

/// Why a sharding or a list of replica groups is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ShardingError {
    /// The type is not one that is declared.
    #[error("{0} is not a type of sharding")]
    Type(i32),
    /// A count of tiles or groups, or the size of an axis, is not positive.
    #[error("{0} is not a positive size")]
    Size(i64),
    /// The sizes multiply to more than [`MAX_DEVICES`].
    #[error("there would be over {MAX_DEVICES} devices")]
    TooManyDevices,
    /// There are not as many devices as places for them.
    #[error("there are {devices} devices for {places} places")]
    DeviceCount { devices: usize, places: usize },
    /// A device is negative, or is given twice.
    #[error("device {0} is negative or is given twice")]
    Device(i64),
    /// The transpose of an iota names each of its dimensions once.
    #[error("the iota's transpose is not a permutation of its {rank} dimensions")]
    Permutation { rank: usize },
    /// The mesh has no such axis, or the sub-axis does not divide it.
    #[error("the mesh has no axis {0}, or no such part of it")]
    Axis(i64),
    /// Two uses of a mesh axis overlap.
    #[error("an axis of the mesh is used twice")]
    AxisReused,
    /// The tile dimensions are not the array's and then those of the subgroups.
    #[error("there are {tiled} tiled dimensions where {rank} are needed")]
    Rank { tiled: usize, rank: usize },
}
