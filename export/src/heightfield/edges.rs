//! The rows and columns that neighbouring tiles both hold.

use seamkit_contract::Side;

use super::patch::Patch;
use super::{Heightfields, Job};
use crate::build::Edge;
use crate::digest::Digest;

impl Heightfields<'_> {
    /// The heights on each side that a tile of this job shares with another tile.
    pub(crate) fn edges(&self, job: &Job, patch: &Patch) -> Vec<Edge> {
        let mut edges = Vec::new();
        for &(sheet, index @ [column, row]) in &job.tiles {
            let tiling = self.sheets[sheet].target.tiling();
            let (tile, [width, depth]) = (patch.tile(tiling.tile(index), tiling.stride()), tiling.first.size);
            let sides = [
                (Side::North, row > 0, 0..width, 0..1),
                (Side::South, row + 1 < tiling.count[1], 0..width, depth - 1..depth),
                (Side::West, column > 0, 0..1, 0..depth),
                (Side::East, column + 1 < tiling.count[0], width - 1..width, 0..depth),
            ];
            for (side, _, xs, zs) in sides.into_iter().filter(|side| side.1 && tiling.shared_edges) {
                let samples = zs.flat_map(|z| xs.clone().map(move |x| (x, z)));
                let bytes = Vec::from_iter(samples.flat_map(|(x, z)| tile.at(x, z).height.to_le_bytes()));
                edges.push(Edge::new(sheet + 1, index.map(|n| n as i32), side, Digest::of(&bytes)));
            }
        }
        edges
    }
}
