//! A world's chunks and a margin round them, each with a kit.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::f32::consts::SQRT_2;
use std::mem::take;

use seamkit_contract::{ChunkPos, Description, Habitat};

use crate::layout::Extent;
use crate::world::World;

/// Rings of chunks round the world.
const MARGIN: u32 = 4;
/// The steps to a cell's neighbours, sides first.
const STEPS: [(i32, i32); 8] = [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];

pub(super) struct Sheet<'a> {
    pub extent: Extent,
    /// One for each chunk, row by row.
    pub cells: Vec<Cell<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    /// The chunk's kit, or that of the nearest chunk which has one.
    pub kit: &'a Description,
    /// Steps from side to side to that chunk.
    pub beyond: u32,
    /// Whether its kit is one of ranges, and a range is drawn through its part of the map.
    pub is_drawn: bool,
}

impl<'a> Sheet<'a> {
    pub(super) fn of(world: &'a World) -> Sheet<'a> {
        let extent = world.extent().grown(MARGIN);
        let own = |pos| {
            world.block_at(pos).map(|block| Cell { kit: block.recipe().description(), beyond: 0, is_drawn: false })
        };
        let mut cells: Vec<Option<Cell>> = extent.chunks().map(own).collect();
        let mut open: VecDeque<_> = cells.iter().enumerate().filter_map(|(at, cell)| Some((at, (*cell)?))).collect();
        while let Some((index, cell)) = open.pop_front() {
            for (next, _) in neighbours(extent, index).filter(|&(_, length)| length == 1.0) {
                if cells[next].is_none() {
                    open.push_back((next, *cells[next].insert(Cell { beyond: cell.beyond + 1, ..cell })));
                }
            }
        }
        Sheet { extent, cells: cells.into_iter().flatten().collect() }
    }

    /// Lowers each value, none of which is negative, to the least that any path gives it.
    ///
    /// `step(value, from, to, length)` is what a value becomes over so many chunks. Infinity bars the way.
    pub(super) fn cheapest(&self, values: Vec<f32>, step: impl Fn(f32, Cell, Cell, f32) -> f32) -> Vec<f32> {
        self.lowered(values, &|value, [from, to], length| step(value, self.cells[from], self.cells[to], length))
    }

    /// The same, with the cells' places.
    pub(super) fn lowered(&self, mut values: Vec<f32>, step: &dyn Fn(f32, [usize; 2], f32) -> f32) -> Vec<f32> {
        // Floats that are not negative order as their bits do.
        let entry = |index: usize, value: f32| Reverse((value.to_bits(), index));
        let sources = values.iter().enumerate().filter(|(_, value)| value.is_finite());
        let mut open: BinaryHeap<_> = sources.map(|(index, &value)| entry(index, value)).collect();
        while let Some(Reverse((bits, index))) = open.pop() {
            if bits != values[index].to_bits() {
                continue;
            }
            for (next, length) in neighbours(self.extent, index) {
                let value = step(values[index], [index, next], length);
                if value < values[next] {
                    values[next] = value;
                    open.push(entry(next, value));
                }
            }
        }
        values
    }

    /// The chunks from each cell to the nearest that is wanted: 1 beside it, and infinite if there is none.
    pub(super) fn distances(&self, is_wanted: &dyn Fn(&Cell) -> bool) -> Vec<f32> {
        let starts = self.cells.iter().map(|cell| if is_wanted(cell) { 0.0 } else { f32::INFINITY });
        self.cheapest(starts.collect(), |distance, _, _, length| distance + length)
    }

    /// The cells of each group of wanted cells that touch.
    pub(super) fn regions(&self, is_wanted: &dyn Fn(&Cell) -> bool) -> Vec<Vec<usize>> {
        let (mut left, mut regions) = (Vec::from_iter(self.cells.iter().map(is_wanted)), Vec::new());
        for first in 0..left.len() {
            let (mut region, mut done) = (Vec::from_iter(take(&mut left[first]).then_some(first)), 0);
            while let Some(&index) = region.get(done) {
                region.extend(neighbours(self.extent, index).map(|it| it.0).filter(|&next| take(&mut left[next])));
                done += 1;
            }
            regions.extend((done > 0).then_some(region));
        }
        regions
    }

    /// For each cell of a part, the [blurred](Extent::blurred) sum of a value. The sheet's edge carries on beyond it.
    pub(super) fn spread(&self, part: Extent, rings: u32, value: &dyn Fn(usize) -> [f32; 2]) -> Vec<[f32; 2]> {
        let (wide, first, last) = (part.grown(rings), self.extent.at, self.extent.last());
        let held = wide.chunks().map(|pos| ChunkPos::new(pos.x.clamp(first.x, last.x), pos.z.clamp(first.z, last.z)));
        wide.blurred(&Vec::from_iter(held.filter_map(|pos| self.extent.index_of(pos)).map(value)), rings)
    }

    /// Whether a cell has a land or sea kit of its own, and touches a cell of another habitat.
    pub(super) fn is_coast(&self, index: usize) -> bool {
        let Cell { kit, beyond, .. } = self.cells[index];
        let differs = |(next, _): (usize, f32)| self.cells[next].kit.habitat != kit.habitat;
        beyond == 0 && kit.habitat != Habitat::Shore && neighbours(self.extent, index).any(differs)
    }
}

/// The cells round one, each with its distance in chunks.
fn neighbours(extent: Extent, index: usize) -> impl Iterator<Item = (usize, f32)> {
    let pos = extent.chunk_at(index);
    STEPS.into_iter().filter_map(move |(dx, dz)| {
        Some((extent.index_of(pos.offset(dx, dz))?, if dx * dz == 0 { 1.0 } else { SQRT_2 }))
    })
}
