//! The rows and columns that neighbouring tiles both hold.

use seamkit_contract::Side;

use super::patch::Patch;
use super::{Heightfields, Job};

/// The samples along one side of a tile, which its neighbour holds too.
pub struct SharedEdge {
    /// Which of the heightfield formats it belongs to, counted from 0.
    pub format: usize,
    /// The tile's column and row.
    pub tile: [usize; 2],
    /// Its side of that tile.
    pub side: Side,
    /// The bytes of its heights.
    pub heights: Vec<u8>,
}

impl Heightfields<'_> {
    /// The heights on each side that a tile of this job shares with another tile.
    pub fn edges(&self, job: &Job, patch: &Patch) -> Vec<SharedEdge> {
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
                let heights = Vec::from_iter(samples.flat_map(|(x, z)| tile.at(x, z).height.to_le_bytes()));
                edges.push(SharedEdge { format: sheet, tile: index, side, heights });
            }
        }
        edges
    }
}
