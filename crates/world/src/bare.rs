//! The ground outside every block.

use seamkit_contract::prelude::*;
use seamkit_contract::{Block, Chunk, ChunkPos, Fault, Pitch, Recipe};

use crate::error::ChunkError;
use crate::world::World;

impl World {
    /// A chunk of the base alone, with its water, plain paint and no scatter. Its heights, normals and water join those
    /// of any block of this pitch.
    ///
    /// # Errors
    /// If the chunk is not [in range](ChunkPos::in_range).
    pub fn bare_chunk(&self, pos: ChunkPos, pitch: Pitch) -> Result<Chunk, ChunkError> {
        let block = bare_block(pitch)?;
        // As a block of one chunk it has the base's own normals on every side, as its neighbours do on their outlines.
        let block_at = |other: ChunkPos| (other == pos && pos.in_range()).then_some(&block);
        Chunk::build(self.base(), pos, self.chunk_settings(), block_at)?.ok_or(ChunkError::Outside(pos))
    }
}

/// A block of the base alone, with plain paint and no scatter.
///
/// # Errors
/// Never, as its kit is sound.
pub fn bare_block(pitch: Pitch) -> Result<Block, Fault> {
    Block::new(Recipe::new(Bare).expect("its description is sound"), pitch, None)
}

struct Bare;

impl Kit for Bare {
    fn describe(&self) -> Description {
        Description::new("bare", "The base alone").shore(-1.0..=1.0).reach(0.0, 0.0)
    }

    fn features(&self, _: &Knobs) -> Vec<Feature> {
        Vec::new()
    }

    fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
        Paint::new(Surface::Grass, rgb(0x7a9a52))
            .over(Surface::Rock, rgb(0x857f74), ground.slope().ramp(0.6, 0.9))
            .banks(ground, rgb(0x76623f), 2.0)
            .beach(ground)
    }
}
