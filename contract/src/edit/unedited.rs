//! A world as its base and its kits make it, which is what sites, roads and smoothing are fitted to.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::banks::Banks;
use crate::base::{Base, Coarse};
use crate::block::Block;
use crate::chunk::kit_heights;
use crate::grid::Grid;
use crate::position::{ChunkPos, Point};
use crate::toolbox::math;
use crate::units::{Height, Pitch, metres};

/// The ground is read at this pitch whatever the blocks' own, so that no survey depends on that.
pub(super) const SURVEY_PITCH: Pitch = Pitch::Two;

/// The ground that edits are made ready for.
pub struct Unedited<'a> {
    pub(super) base: &'a Base,
    pub(super) blocks: &'a dyn Blocks,
    chunks: ChunkHeights,
    /// The lowest that the banks let edits take the same samples.
    floors: ChunkHeights,
    /// The tiles that sheets have been put together from, by the ticks between their samples and their place.
    pub(super) rough: RefCell<BTreeMap<[i32; 3], (Grid, Coarse)>>,
}

/// Where a world's blocks lie.
pub trait Blocks {
    /// The block that holds a chunk.
    fn block_at(&self, pos: ChunkPos) -> Option<&Block>;
    /// Whether a chunk is in the world, which may cost less.
    fn contains(&self, pos: ChunkPos) -> bool;
    /// The lowest and the highest chunk of the rectangle round the world.
    fn corners(&self) -> [ChunkPos; 2];
}

struct Bare;

impl Blocks for Bare {
    fn block_at(&self, _: ChunkPos) -> Option<&Block> {
        None
    }

    fn contains(&self, pos: ChunkPos) -> bool {
        pos.in_range()
    }

    fn corners(&self) -> [ChunkPos; 2] {
        [-ChunkPos::LIMIT, ChunkPos::LIMIT].map(|index| ChunkPos::new(index, index))
    }
}

impl<'a> Unedited<'a> {
    /// These blocks on this base.
    pub fn new(base: &'a Base, blocks: &'a dyn Blocks) -> Unedited<'a> {
        Unedited {
            base,
            blocks,
            chunks: ChunkHeights::default(),
            floors: ChunkHeights::default(),
            rough: RefCell::default(),
        }
    }

    /// An endless world with no kits.
    pub(super) fn bare(base: &'a Base) -> Unedited<'a> {
        Unedited::new(base, &Bare)
    }

    /// The heights of a chunk that is in range, at the [`SURVEY_PITCH`].
    pub(super) fn heights(&self, pos: ChunkPos) -> Rc<[Height]> {
        self.chunks.get(pos, || {
            let kits = kit_heights(self.base, Grid::of_chunk(pos, SURVEY_PITCH), &|pos| self.blocks.block_at(pos));
            kits.unwrap_or_else(|| self.base.heights(pos, SURVEY_PITCH))
        })
    }

    pub(super) fn height_at(&self, point: Point) -> f32 {
        between_vertices(point, &|pos| self.heights(pos))
    }

    /// The metres under which no edit can take all of the cell that holds a point, since that is a bank.
    pub(super) fn floor_at(&self, point: Point) -> f32 {
        let floors = |pos: ChunkPos| {
            let grid = Grid::of_chunk(pos, SURVEY_PITCH);
            let banks = Banks::of(self.base, grid, &self.heights(pos));
            Vec::from_iter((0..grid.len()).map(|index| banks.as_ref().map_or(Height::MIN, |it| it.floor(index))))
        };
        let (corners, _) = cell(point, &|pos| self.floors.get(pos, || floors(pos)));
        corners.into_iter().fold(f32::MIN, math::max)
    }
}

/// The chunks that a survey has read so far.
#[derive(Default)]
pub(super) struct ChunkHeights(RefCell<BTreeMap<ChunkPos, Rc<[Height]>>>);

impl ChunkHeights {
    pub(super) fn get(&self, pos: ChunkPos, make: impl FnOnce() -> Vec<Height>) -> Rc<[Height]> {
        self.0.borrow_mut().entry(pos).or_insert_with(|| make().into()).clone()
    }
}

/// The metres at a point, of chunks at the [`SURVEY_PITCH`].
pub(super) fn between_vertices(point: Point, chunk: &dyn Fn(ChunkPos) -> Rc<[Height]>) -> f32 {
    let ([a, b, c, d], [east, south]) = cell(point, chunk);
    math::mix(math::mix(a, b, east), math::mix(c, d, east), south)
}

/// The metres at the corners of the cell that holds a point, row by row, and how far across it the point lies.
fn cell(point: Point, chunk: &dyn Fn(ChunkPos) -> Rc<[Height]>) -> ([f32; 4], [f32; 2]) {
    let ChunkPos { x, z } = point.chunk();
    let [x, z] = [x, z].map(|index| index.clamp(-ChunkPos::LIMIT, ChunkPos::LIMIT));
    let (pos, cells) = (ChunkPos::new(x, z), SURVEY_PITCH.cells());
    let [(i, east), (j, south)] = point.relative_to(pos.origin()).map(|metres| {
        let along = math::clamp(metres / SURVEY_PITCH.metres(), 0.0, cells as f32);
        let cell = (along as usize).min(cells - 1);
        (cell, along - cell as f32)
    });
    let heights = chunk(pos);
    ([0, 1, cells + 1, cells + 2].map(|by| metres(heights[j * (cells + 1) + i + by])), [east, south])
}
