//! The chunks of one block, with no world.

use seamkit_contract::{Base, Block, Chunk, ChunkPos, ChunkSettings, Fault, Pitch, Recipe};

/// A chunk of a block of 3 by 3 that starts at `at`, counted row by row.
pub(crate) fn chunk(base: &Base, kit: &Recipe, pitch: Pitch, at: ChunkPos, n: i32) -> Result<Chunk, Fault> {
    let block = Block::new(kit.clone(), pitch, None)?;
    let holds = |pos: ChunkPos| (0..3).contains(&(pos.x - at.x)) && (0..3).contains(&(pos.z - at.z));
    let built =
        Chunk::build(base, at.offset(n % 3, n / 3), &ChunkSettings::default(), |pos| holds(pos).then_some(&block));
    built.map(Option::unwrap)
}
