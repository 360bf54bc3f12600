//! The order in which chunks are built, and how many at once.

use seamkit_contract::ChunkPos;
use seamkit_formats::batch_size;
use seamkit_world::World;

/// A chunk's place along the Z-order curve from a corner north-west of it.
///
/// Any run of that curve is one or two compact areas, where a run of rows is a thin strip. So its chunks share the
/// base's tiles of every size, and a chunk costs the same in a world of any width and in a shard of it.
pub(crate) fn z_order(corner: ChunkPos, pos: ChunkPos) -> u64 {
    let spread = |from: i32, to: i32| {
        let steps = [16, 8, 4, 2, 1].into_iter().map(|shift| (shift, u64::MAX / ((1 << shift) + 1)));
        steps.fold(u64::from(to.wrapping_sub(from) as u32), |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    spread(corner.z, pos.z) << 1 | spread(corner.x, pos.x)
}

/// Some of a world's chunks in [`z_order`].
pub(crate) fn by_squares(world: &World, chunks: impl Iterator<Item = ChunkPos>) -> std::vec::IntoIter<ChunkPos> {
    let (corner, mut chunks) = (world.extent().at, Vec::from_iter(chunks));
    chunks.sort_unstable_by_key(|&pos| z_order(corner, pos));
    chunks.into_iter()
}

/// Items in lists of [`batch_size`].
pub(crate) fn batches<T>(mut items: impl Iterator<Item = T>) -> impl Iterator<Item = Vec<T>> {
    std::iter::from_fn(move || Some(Vec::from_iter(items.by_ref().take(batch_size()))).filter(|it| !it.is_empty()))
}
