//! The chunks at which the far view asks which block lies where.

use crate::base::{Base, Geography};
use crate::block::Block;
use crate::field::Field;
use crate::grid::Grid;
use crate::position::ChunkPos;
use crate::seed::Seed;
use crate::toolbox::Noise;
use crate::units::{CHUNK_SIZE, CHUNK_TICKS, TICKS_PER_METRE};

/// A rectangle of evenly spaced chunks.
#[derive(Clone, Copy, Debug)]
pub struct FarNodes {
    /// The one with the lowest x and z.
    pub first: ChunkPos,
    /// The chunks from one to the next, which is a power of two.
    pub stride: i32,
    /// How many there are along x and along z.
    pub size: [usize; 2],
}

/// The block that shows at a node.
#[derive(Clone, Copy, Debug)]
pub struct FarOwner<'a> {
    /// The block.
    pub block: &'a Block,
    /// Whether the node is in the world. Every kit fades out towards the world's edge, from either side.
    pub is_inside: bool,
}

impl FarNodes {
    /// Its chunks, row by row.
    pub fn chunks(self) -> impl Iterator<Item = ChunkPos> {
        let [width, depth] = self.size.map(|count| count as i32);
        (0..depth).flat_map(move |j| (0..width).map(move |i| self.first.offset(i * self.stride, j * self.stride)))
    }

    /// These with so many more on each side.
    #[must_use]
    pub fn grown(self, rings: usize) -> FarNodes {
        let back = -(rings as i32) * self.stride;
        FarNodes { first: self.first.offset(back, back), size: self.size.map(|count| count + 2 * rings), ..self }
    }

    /// About what [`Base::geography`] gives at each, at a cost that goes by their number. Contract 1 has none.
    pub fn geography(self, base: &Base) -> Option<Vec<Geography>> {
        let ([x, z], [width, depth]) = (self.first.centre().ticks(), self.size);
        base.rough_geography(Grid { x, z, step: self.stride * CHUNK_TICKS, width, depth })
    }

    /// About what [`noise_by_chunk`](crate::noise_by_chunk) gives at each.
    pub fn noise(self, noise: Noise, seed: Seed) -> Field {
        let (step, metres, [width, depth]) = (TICKS_PER_METRE, CHUNK_SIZE as f32, self.size);
        let shrunk = Noise { size: (noise.size / metres).max(1.0), warp: noise.warp / metres, ..noise };
        let (x, z) = (self.first.x * step, self.first.z * step);
        shrunk.fill_far(seed, Grid { x, z, step: self.stride * step, width, depth })
    }
}
