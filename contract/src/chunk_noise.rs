//! Noise with one sample a chunk, for layouts.

use crate::field::Field;
use crate::grid::Grid;
use crate::position::ChunkPos;
use crate::seed::Seed;
use crate::toolbox::Noise;
use crate::units::{CHUNK_SIZE, TICKS_PER_METRE};

/// A value of `noise` for each chunk of a rectangle, row by row. It does not depend on the rectangle, and costs
/// nanoseconds. Octaves finer than a chunk are left out.
pub fn noise_by_chunk(noise: Noise, seed: Seed, first: ChunkPos, [width, depth]: [u32; 2]) -> Field {
    // The pattern is shrunk until a chunk is a metre.
    let (step, metres) = (TICKS_PER_METRE, CHUNK_SIZE as f32);
    let shrunk = Noise { size: (noise.size / metres).max(1.0), warp: noise.warp / metres, ..noise };
    shrunk.fill(seed, Grid { x: first.x * step, z: first.z * step, step, width: width as usize, depth: depth as usize })
}
