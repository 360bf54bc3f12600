//! A chunk's ground as a grid.

use seamkit_contract::{Chunk, Pitch};

use super::Trimesh;
use crate::mesh::metres;

/// A square grid of heights from the chunk's origin. Each cell is cut from (x, z) to (x + 1, z + 1).
#[derive(Clone, Debug, PartialEq)]
pub struct Heightfield {
    pitch: Pitch,
    heights: Vec<f32>,
    /// Whether each cell is a hole, or nothing if none is.
    holes: Vec<bool>,
}

impl Heightfield {
    /// The grid of a chunk that is not stitched, unless all of it is a hole.
    pub(super) fn of(chunk: &Chunk) -> Option<Heightfield> {
        let cells = if chunk.has_holes() { chunk.pitch.cells() } else { 0 };
        let holes: Vec<bool> = (0..cells * cells).map(|n| chunk.is_hole(n % cells, n / cells)).collect();
        let heights = chunk.heights.iter().copied().map(metres).collect();
        (holes.is_empty() || holes.contains(&false)).then_some(Heightfield { pitch: chunk.pitch, heights, holes })
    }

    /// The distance between its samples.
    pub fn pitch(&self) -> Pitch {
        self.pitch
    }

    /// Samples along a side. Neighbours share their edge row.
    pub fn side(&self) -> usize {
        self.pitch.cells() + 1
    }

    /// Metres, at `z * side + x`.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// Whether any cell is a hole.
    pub fn has_holes(&self) -> bool {
        !self.holes.is_empty()
    }

    /// Whether the cell in column `i` and row `j` has no ground.
    pub fn is_hole(&self, i: usize, j: usize) -> bool {
        self.has_holes() && self.holes[j * self.pitch.cells() + i]
    }

    /// The same ground as triangles.
    pub fn trimesh(&self) -> Trimesh {
        let (side, cells, pitch) = (self.side(), self.pitch.cells(), self.pitch.metres());
        let vertex = |(n, &y): (usize, &f32)| [(n % side) as f32 * pitch, y, (n / side) as f32 * pitch];
        let solid = (0..cells * cells).map(|n| [n % cells, n / cells]).filter(|&[i, j]| !self.is_hole(i, j));
        let halves = |[i, j]: [usize; 2]| {
            let (at, below) = ((j * side + i) as u32, ((j + 1) * side + i) as u32);
            [[at, below, below + 1], [at, below + 1, at + 1]]
        };
        Trimesh {
            vertices: self.heights.iter().enumerate().map(vertex).collect(),
            triangles: solid.flat_map(halves).collect(),
        }
    }
}
