//! Where topologies are kept in a job's key-value store.

use core::fmt;

/// A key of the store through which processes exchange topologies. It displays as the key.
///
/// ```
/// use xlawire::distributed::StoreKey;
///
/// let key = StoreKey::Local { platform: "cuda", process_id: 3 };
/// assert_eq!(key.to_string(), "local_topology/cuda/3");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StoreKey<'a> {
    /// Where each process writes its [`LocalTopologyProto`](super::LocalTopologyProto).
    Local {
        /// The platform's name, such as `cpu`.
        platform: &'a str,
        /// The process that writes it.
        process_id: i32,
    },
    /// Where process 0 writes the [`GlobalTopologyProto`](super::GlobalTopologyProto).
    Global {
        /// The platform's name, such as `cpu`.
        platform: &'a str,
    },
}

impl fmt::Display for StoreKey<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Local { platform, process_id } => {
                write!(f, "local_topology/{platform}/{process_id}")
            }
            Self::Global { platform } => write!(f, "global_topology/{platform}"),
        }
    }
}
