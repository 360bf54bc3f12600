//! Whose paint shows most.

use super::Chunk;
use super::blend::{Blend, BlendInputs};
use super::neighbours::Neighbours;
use crate::base::Base;
use crate::block::Block;
use crate::field::Field;
use crate::grid::Grid;
use crate::position::ChunkPos;
use crate::units::metres;
use crate::window::Window;

impl Chunk {
    /// The block whose paint counts most at each grid vertex, given what the chunk was built from.
    /// It is worked out anew on each call, and is empty if no block holds the chunk.
    pub fn dominant_blocks<'a>(
        &self,
        base: &Base,
        blend: Blend,
        block_at: impl Fn(ChunkPos) -> Option<&'a Block>,
    ) -> Vec<&'a Block> {
        let Some(own) = block_at(self.pos) else { return Vec::new() };
        let neighbours = Neighbours::of(self.pos, base.contract(), blend, &block_at);
        let grid = Grid::of_chunk(self.pos, self.pitch);
        let window = Window::new(base, grid);
        let height = Field::of(&self.heights[..grid.len()], metres);
        let mut dominant_blocks = vec![(own, 0.0); grid.len()];
        let bare = Some(Field::of(&self.base[..grid.len()], metres));
        let inputs = BlendInputs { pos: self.pos, window: &window, height, bare, own, neighbours: &neighbours };
        for (painter, weights) in blend.weights(&inputs) {
            let Some(painter) = neighbours.painters.iter().copied().find(|&block| std::ptr::eq(block, painter)) else {
                continue;
            };
            for (leader, &weight) in
                dominant_blocks.iter_mut().zip(weights.iter()).filter(|(most, weight)| **weight > most.1)
            {
                *leader = (painter, weight);
            }
        }
        dominant_blocks.into_iter().map(|(block, _)| block).collect()
    }
}
