//! Learning early, from a few of its chunks, that a world will not fit a file.

use rayon::prelude::*;
use seamkit_contract::ChunkPos;
use seamkit_world::{Piece, World};

use crate::batch::batch_size;
use crate::content::Content;

/// A smaller world is soon built, and gives too few chunks to judge by.
const SAMPLED_WORLD: usize = 400;
/// One chunk in so many is in the first sample, and in the second. They are prime, so a sample seldom lines up in columns.
const STRIDES: [usize; 2] = [61, 7];
/// The share of what each sample suggests that a world will very likely need, in percent. So one that fits is not refused.
const SURE: [u64; 2] = [75, 96];

/// Bytes that a world will very likely need, given those of a piece. Counting stops once it passes `room`.
///
/// The second sample is taken only if the first leaves it open whether the world fits.
pub(crate) fn likely_bytes(world: &World, content: &Content, room: u64, bytes: impl Fn(&Piece) -> u64 + Sync) -> u64 {
    if world.chunks().len() < SAMPLED_WORLD {
        return 0;
    }
    let measure = |&pos: &ChunkPos| {
        world.chunk(pos).map_or(0, |mut chunk| {
            if !content.scatter {
                chunk.scatter.clear();
            }
            bytes(&content.piece(&chunk))
        })
    };
    let sample = |round: usize| {
        let (stride, mut total) = (STRIDES[round], 0);
        let chosen = Vec::from_iter(world.chunks().skip(stride - 1).step_by(stride));
        for batch in chosen.chunks(batch_size()) {
            total += batch.par_iter().map(|pos| measure(pos) * stride as u64 * SURE[round] / 100).sum::<u64>();
            if total > room {
                break;
            }
        }
        total
    };
    let first = sample(0);
    if (room * SURE[0] * SURE[0] / 10_000..=room).contains(&first) { sample(1) } else { first }
}
