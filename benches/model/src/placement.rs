//! The arithmetic of XLA's `BuildGlobalTopology`, for the peers that are written in Rust.

use std::collections::HashMap;

/// What the driver reports for a device that is on no fabric.
const NO_FABRIC: &str = "00000000-0000-0000-0000-000000000000/0";

/// Each device's partition and global id, given its host's boot id and its own fabric.
pub fn place<'a>(devices: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> Vec<(i32, i32)> {
    let by_fabric = devices.clone().all(|(_, fabric)| !matches!(fabric, "" | NO_FABRIC));
    let (mut numbers, mut sizes, mut last) = (HashMap::new(), Vec::new(), None);
    let mut places = Vec::new();
    for (host, fabric) in devices {
        let key = if by_fabric { fabric } else { host };
        let partition = match last {
            Some((last, partition)) if last == key => partition,
            _ => *numbers.entry(key).or_insert_with(|| {
                sizes.push(0);
                sizes.len() - 1
            }),
        };
        last = Some((key, partition));
        places.push((partition as i32, sizes[partition]));
        sizes[partition] += 1;
    }
    let mut total = 0;
    for size in &mut sizes {
        total += std::mem::replace(size, total);
    }
    places.iter_mut().for_each(|(partition, id)| *id += sizes[*partition as usize]);
    places
}
