//! A TPU mesh, drawn as the task of each chip.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::Summary;
use super::layout::{WIDTH, count};
use crate::tpu::{TopologyError, TopologyProto};

const MAX_ROWS: usize = 20;
const GAP: &str = "    ";

impl Summary {
    pub(super) fn mesh(&mut self, topology: &TopologyProto<'_>) {
        if let Err(error) = self.valid_mesh(topology) {
            self.row("mesh", format_args!("{:?}", topology.mesh_shape()));
            self.row("invalid", error);
        }
    }

    fn valid_mesh(&mut self, topology: &TopologyProto<'_>) -> Result<(), TopologyError> {
        let index = topology.index()?;
        let [x, y, z, cores] = index.mesh().extents();
        self.row("mesh", format_args!("{x} × {y} × {z} chips of {}", count(cores, "core")));
        let tasks = count(topology.num_tasks(), "task");
        let (all, each) = (index.device_count(), topology.num_tpu_devices_per_task());
        self.row("devices", format_args!("{all}, on {tasks} with {each} each"));
        if let Some(first) = index.missing().next() {
            let missing = count(index.missing_count(), "position");
            self.row("missing", format_args!("{missing}, the first at {first}"));
        }
        let feature = topology.tpu_hardware_feature().unwrap_or_default();
        if feature.embedding_feature().0 != 0 {
            let (kind, each) =
                (feature.embedding_feature(), feature.num_embedding_devices_per_chip());
            self.row("embedding", format_args!("{kind:?}, {} a chip", count(each, "device")));
        }

        let mut grid = Grid { chips: BTreeMap::new(), cell: 1 };
        for (device, at) in topology.devices()? {
            let chip = [at.x, at.y, at.z].map(|axis| axis as usize);
            let task = grid.chips.entry(chip).or_insert(Some(device.task));
            *task = task.filter(|&task| task == device.task);
            grid.cell = grid.cell.max(device.task.to_string().len());
        }
        let is_plain = index.missing_count() == 0 && grid.chips.values().all(Option::is_some);
        let legend = if is_plain { "" } else { "; . for none, * for several" };
        self.row("grid", format_args!("each chip's task, x across and y down{legend}"));
        self.draw(&grid, [x, y, z].map(|extent| extent as usize));
        Ok(())
    }

    /// Draws the first planes, side by side while they fit.
    fn draw(&mut self, grid: &Grid, [x, y, z]: [usize; 3]) {
        let (columns, rows) = (x.min(WIDTH / (grid.cell + 1)), y.min(MAX_ROWS));
        let width = (columns * (grid.cell + 1) - 1).max("z=00".len());
        let abreast = (WIDTH + GAP.len()) / (width + GAP.len());
        let planes: Vec<usize> = (0..z).take(abreast * (MAX_ROWS / (rows + 1)).max(1)).collect();
        for band in planes.chunks(abreast) {
            let across = |part: &dyn Fn(usize) -> String| {
                let parts = band.iter().map(|&plane| format!("{:width$}", part(plane)));
                String::from(parts.collect::<Vec<_>>().join(GAP).trim_end())
            };
            if z > 1 {
                self.row("", across(&|plane| format!("z={plane}")));
            }
            self.rows("", (0..rows).map(|y| across(&|z| grid.line(columns, y, z))));
        }
        self.more_of(x - columns, "column");
        self.more_of(y - rows, "row");
        self.more_of(z - planes.len(), "plane");
    }
}

struct Grid {
    /// The task of each chip that has a device, or `None` if its cores have several.
    chips: BTreeMap<[usize; 3], Option<usize>>,
    /// The width of the longest task number.
    cell: usize,
}

impl Grid {
    fn line(&self, columns: usize, y: usize, z: usize) -> String {
        let tasks = (0..columns).map(|x| match self.chips.get(&[x, y, z]) {
            Some(Some(task)) => task.to_string(),
            Some(None) => "*".into(),
            None => ".".into(),
        });
        tasks.map(|task| format!("{task:>0$}", self.cell)).collect::<Vec<_>>().join(" ")
    }
}
