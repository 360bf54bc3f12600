//! How a block's paint gives way to another's in contract 2, over as many metres as its kit asks for.

use super::blend::BlendInputs;
use super::neighbours::MOST_PAINT_REACH;
use crate::block::Block;
use crate::field::Field;
use crate::toolbox::math;
use crate::units::{CHUNK_SIZE, CHUNK_TICKS, TICKS_PER_METRE};

/// How far a block's share reaches beyond it, for each metre of its transition. The thin end of the share does not show.
pub(super) const SPREAD: f32 = 0.64;
/// The chunks along the side of the largest square that a share is taken from.
const SIDE: usize = 2 * MOST_PAINT_REACH as usize + 1;

/// The metres of a block's transition.
pub(super) fn width(block: &Block) -> f32 {
    block.recipe().description().transition
}

/// The chunks that a block's share reaches beyond it.
pub(super) fn reach(block: &Block) -> i32 {
    (spread(block) + CHUNK_TICKS - 1) / CHUNK_TICKS
}

/// The same, in ticks.
fn spread(block: &Block) -> i32 {
    ((SPREAD * width(block)) as i32 * TICKS_PER_METRE).min(MOST_PAINT_REACH * CHUNK_TICKS)
}

/// A block shows where its claim is over this share of the greatest. A narrow transition is made by a high one.
pub(super) fn threshold(block: &Block) -> f32 {
    let chunk = CHUNK_SIZE as f32;
    math::max((chunk - width(block)) / (chunk + width(block)), 0.2)
}

/// A block's share of the ground within its spread of each sample. `near` is its share within half a chunk, which
/// serves for a transition of up to a chunk.
pub(super) fn share(inputs: &BlendInputs, block: &Block, near: Field) -> Field {
    if width(block) <= CHUNK_SIZE as f32 {
        return near;
    }
    let (grid, half) = (inputs.local_grid(), spread(block));
    // Whole ticks, whose sums of products an `f32` holds exactly. So every chunk gets the same bits.
    let overlap = |ticks: i32, chunk: usize| {
        let start = (chunk as i32 - inputs.neighbours.rings) * CHUNK_TICKS;
        ((ticks + half).min(start + CHUNK_TICKS) - (ticks - half).max(start)).max(0) as f32
    };
    let (mut wide, mut across) = (Field::constant(grid.len(), 0.0), vec![0.0; grid.width]);
    for (j, row) in inputs.neighbours.blocks.chunks_exact(SIDE).enumerate() {
        across.fill(0.0);
        for i in (0..SIDE).filter(|&i| row[i].is_some_and(|other| std::ptr::eq(other, block))) {
            across.iter_mut().zip(grid.xs()).for_each(|(sum, x)| *sum += overlap(x, i));
        }
        for (sums, down) in wide.chunks_exact_mut(grid.width).zip(grid.zs().map(|z| overlap(z, j))) {
            if down > 0.0 {
                sums.iter_mut().zip(&across).for_each(|(sum, across)| *sum += down * across);
            }
        }
    }
    let whole = (4 * half * half) as f32;
    wide.zip(&near, |area, near| joined(area / whole, near))
}

/// One share, of a wide and a near one. The near one winds, and keeps the ground of a block that is small for its
/// transition.
#[inline(always)]
pub(super) fn joined(wide: f32, near: f32) -> f32 {
    math::mix(wide, near, 0.2) + near * math::max(1.0 - 2.0 * wide, 0.0)
}
