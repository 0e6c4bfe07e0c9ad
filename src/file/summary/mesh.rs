//! A TPU mesh, and the task of each chip.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use crate::tpu::{TopologyError, TopologyProto};

plain_data! {
    /// A TPU mesh. An invalid one has only its shape and its error.
    pub struct Mesh {
        /// Its extents in x, y, z and cores or, if it is invalid, those that the message gives.
        pub shape: Vec<i32>,
        /// Why it is invalid, if it is.
        pub error: Option<String>,
        /// How many devices it has.
        pub devices: usize,
        /// How many tasks share those.
        pub tasks: i32,
        /// How many each task has.
        pub devices_per_task: i32,
        /// How many positions have no device.
        pub missing: i64,
        /// The first of those, as text.
        pub first_missing: Option<String>,
        /// The kind of embedding hardware, if there is any.
        pub embedding: Option<String>,
        /// How many embedding devices a chip has.
        pub embedding_devices_per_chip: i32,
        /// The chips that have a device, sorted by position.
        pub chips: Vec<Chip>,
    }

    /// A chip of a mesh.
    pub struct Chip {
        /// Its x, y and z.
        pub position: [i32; 3],
        /// Its task, unless its cores have several.
        pub task: Option<usize>,
    }
}

impl Mesh {
    pub(super) fn of(topology: &TopologyProto<'_>) -> Self {
        Self::of_valid(topology).unwrap_or_else(|error| Self {
            shape: topology.mesh_shape().iter().collect(),
            error: Some(error.to_string()),
            ..Self::default()
        })
    }

    fn of_valid(topology: &TopologyProto<'_>) -> Result<Self, TopologyError> {
        let index = topology.index()?;
        let mut chips = BTreeMap::new();
        for (device, at) in topology.devices()? {
            let task = chips.entry([at.x, at.y, at.z]).or_insert(Some(device.task));
            *task = task.filter(|&task| task == device.task);
        }
        let feature = topology.tpu_hardware_feature().unwrap_or_default();
        let embedding = feature.embedding_feature();
        Ok(Self {
            shape: index.mesh().extents().into(),
            error: None,
            devices: index.device_count(),
            tasks: topology.num_tasks(),
            devices_per_task: topology.num_tpu_devices_per_task(),
            missing: index.missing_count(),
            first_missing: index.missing().next().map(|position| position.to_string()),
            embedding: (embedding.0 != 0).then(|| format!("{embedding:?}")),
            embedding_devices_per_chip: feature.num_embedding_devices_per_chip(),
            chips: chips.into_iter().map(|(position, task)| Chip { position, task }).collect(),
        })
    }
}
