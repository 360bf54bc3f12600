//! One block of a bundled kit, to look at its ground.

use seamkit_contract::{Base, BaseSettings, Block, Chunk, ChunkPos, ChunkSettings, Pitch, Rivers};

/// The chunks of a block `side` chunks wide, at a pitch of 0.5 m, in a world with no water of its own.
pub(crate) fn chunks(kit: &str, seed: u64, side: i32) -> Vec<Chunk> {
    chunks_on(BaseSettings::new(seed), kit, side)
}

/// [`chunks`] on a base of your own.
pub(crate) fn chunks_on(mut settings: BaseSettings, kit: &str, side: i32) -> Vec<Chunk> {
    (settings.sea_level, settings.rivers) = (None, Rivers::NONE);
    let base = Base::new(settings).unwrap();
    let block = Block::new(seamkit_kits::bundled().get(kit).unwrap(), Pitch::Half, None).unwrap();
    let block_at = |pos: ChunkPos| [pos.x, pos.z].iter().all(|index| (-2..side - 2).contains(index)).then_some(&block);
    let build =
        |n: i32| Chunk::build(&base, ChunkPos::new(n % side - 2, n / side - 2), &ChunkSettings::default(), block_at);
    (0..side * side).map(|n| build(n).unwrap().unwrap()).collect()
}
