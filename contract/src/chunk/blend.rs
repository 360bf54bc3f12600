//! How much each block's paint counts at each vertex.

use super::neighbours::Neighbours;
use super::organic;
use crate::block::Block;
use crate::field::Field;
use crate::grid::Grid;
use crate::position::ChunkPos;
use crate::toolbox::math;
use crate::units::{BLEND_WIDTH, CHUNK_TICKS, TICKS_PER_METRE};
use crate::window::Window;

/// The weight of a block that has a vertex to itself. Weights are whole numbers, so they sum exactly in any order.
pub(super) const FULL: f32 = 65536.0;

/// How the colours of neighbouring blocks meet.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Blend {
    /// An even band of 14 m on each side of a seam: half and half on the seam, and a quarter each at a corner.
    #[default]
    Straight,
    /// A winding, frayed border that wanders up to about 45 m from the seam and keeps to the shore where land meets sea.
    /// In contract 2 it is as wide as the kits' [transitions](crate::Description::transition). Both sides of a seam
    /// still have the very same colour.
    Organic,
    /// A hard border on the seam, where the two sides then differ in colour.
    None,
}

impl Blend {
    /// Every one.
    pub const ALL: &[Blend] = &[Blend::Straight, Blend::Organic, Blend::None];

    /// Its name in a world file and in JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Blend::Straight => "straight",
            Blend::Organic => "organic",
            Blend::None => "none",
        }
    }
}

/// The ground that the blocks are blended over.
pub(super) struct BlendInputs<'a> {
    pub pos: ChunkPos,
    /// The chunk's grid, or one of its sides.
    pub window: &'a Window<'a>,
    /// The height of the ground, in metres.
    pub height: Field,
    /// The height of the base with the world's edits, if any is near.
    pub bare: Option<Field>,
    pub own: &'a Block,
    pub neighbours: &'a Neighbours<'a>,
}

impl BlendInputs<'_> {
    /// The samples, in ticks from the chunk's origin.
    pub(super) fn local_grid(&self) -> Grid {
        self.window.grid.shifted(-self.pos.x * CHUNK_TICKS, -self.pos.z * CHUNK_TICKS)
    }

    /// Which of the 3x3 chunks a block holds.
    pub(super) fn held_by(&self, block: &Block) -> [bool; 9] {
        self.neighbours.adjacent.map(|other| other.is_some_and(|other| std::ptr::eq(other, block)))
    }
}

impl Blend {
    /// Each block that paints part of the chunk, with its weights.
    pub(super) fn weights<'a>(self, inputs: &BlendInputs<'a>) -> Vec<(&'a Block, Field)> {
        let (grid, painters) = (inputs.local_grid(), &inputs.neighbours.painters);
        let weights = match self {
            Blend::Straight if painters.len() > 1 => {
                painters.iter().map(|block| straight(grid, inputs.held_by(block))).collect()
            }
            Blend::Organic if painters.len() > 1 => organic::weights(inputs, painters),
            _ => return vec![(inputs.own, Field::constant(grid.len(), FULL))],
        };
        painters.iter().copied().zip::<Vec<Field>>(weights).filter(|(_, weights)| !weights.is_zero()).collect()
    }
}

/// The weight of the block that holds these of the 3x3 chunks: the product of a share along x and one along z.
fn straight(grid: Grid, holds: [bool; 9]) -> Field {
    let across: Vec<[f32; 3]> = grid.xs().map(shares).collect();
    let mut weights = Field::scratch(grid.len());
    for (row, along_z) in weights.chunks_exact_mut(grid.width).zip(grid.zs().map(shares)) {
        let columns = [0, 1, 2].map(|i| (0..3).filter(|j| holds[3 * j + i]).fold(0.0, |sum, j| sum + along_z[j]));
        for (weight, along_x) in row.iter_mut().zip(&across) {
            *weight = along_x[0] * columns[0] + along_x[1] * columns[1] + along_x[2] * columns[2];
        }
    }
    weights
}

/// The 256ths that go to the chunk before, this chunk and the one after, so many ticks into a chunk.
fn shares(ticks: i32) -> [f32; 3] {
    let width = (BLEND_WIDTH * TICKS_PER_METRE) as f32;
    let across = |ticks: i32| math::round(256.0 * math::ramp(ticks as f32, width, -width)) as f32;
    let (before, after) = (across(ticks), across(CHUNK_TICKS - ticks));
    [before, 256.0 - before - after, after]
}
