//! The order in which chunks are built, and how many at once.

use seamkit_contract::ChunkPos;
use seamkit_formats::batch_size;

/// Chunks along a square whose base fits the base's cache with room to spare. A row of a wide world does not.
const SQUARE: i32 = 16;

/// Chunks that come row by row, a square at a time instead. A chunk then costs the same in a world of any width.
pub(crate) fn by_squares(rows: impl Iterator<Item = ChunkPos>) -> impl Iterator<Item = ChunkPos> {
    let mut rows = rows.peekable();
    let next_band = move || {
        let band = rows.peek()?.z.div_euclid(SQUARE);
        let mut chunks = Vec::from_iter(std::iter::from_fn(|| rows.next_if(|pos| pos.z.div_euclid(SQUARE) == band)));
        chunks.sort_by_key(|pos| pos.x.div_euclid(SQUARE));
        Some(chunks)
    };
    std::iter::from_fn(next_band).flatten()
}

/// Items in lists of [`batch_size`].
pub(crate) fn batches<T>(mut items: impl Iterator<Item = T>) -> impl Iterator<Item = Vec<T>> {
    std::iter::from_fn(move || Some(Vec::from_iter(items.by_ref().take(batch_size()))).filter(|it| !it.is_empty()))
}
