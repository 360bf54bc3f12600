//! A rough map of some kilometres of the base, on which sites and routes are sought.

use super::bounds::Bounds;
use super::unedited::Unedited;
use crate::base::Coarse;
use crate::grid::Grid;
use crate::position::Point;
use crate::toolbox::math;
use crate::units::{TICKS_PER_METRE, metres};

/// A sheet has about so many samples along its longer side at most.
const MOST_SAMPLES: f32 = 380.0;
/// A sheet has samples 8 m apart up to this many metres along a side. Larger ones are coarser, and share their tiles.
const MOST_FINE: f32 = 1600.0;
/// Samples along a tile.
const TILE: i32 = 64;
/// Ground that is less than so many metres above the sea may be under it once it is built.
const SHORE: f32 = 0.4;

/// Places on it are metres from its first sample.
#[derive(Clone)]
pub(super) struct Sheet {
    pub grid: Grid,
    pub heights: Vec<f32>,
    /// Metres to the edge of a river or a lake.
    pub water_distance: Vec<f32>,
    pub water_level: Vec<f32>,
    /// Whether a sample is inside the world, and out of the sea and the lakes.
    pub open: Vec<bool>,
    /// The height at which the land ends in the sea.
    pub shore: f32,
}

/// A place between four samples.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// The index of the first, and of the one after it along z.
    rows: [usize; 2],
    shares: [f32; 2],
}

impl Sheet {
    /// The part of `bounds` that lies in the world's rectangle.
    pub(super) fn new(unedited: &Unedited, bounds: Bounds) -> Sheet {
        let [first, last] = [unedited.blocks.corners()[0].origin(), unedited.blocks.corners()[1].offset(1, 1).origin()];
        let within = |it: Point| Point { x: it.x.clamp(first.x, last.x), z: it.z.clamp(first.z, last.z) }.ticks();
        let (low, high) = (within(bounds.low), within(bounds.high));
        let longest = (high[0] - low[0]).max(high[1] - low[1]) as f32;
        let finest = if longest > MOST_FINE * TICKS_PER_METRE as f32 { 16 } else { 8 };
        let step = ((longest / MOST_SAMPLES) as u32).next_power_of_two().max(finest * TICKS_PER_METRE as u32) as i32;
        let [x, z] = low.map(|ticks| ticks.div_euclid(step) * step);
        let [width, depth] = [high[0] - x, high[1] - z].map(|ticks| (ticks / step + 2) as usize);
        let grid = Grid { x, z, step, width, depth };
        let [heights, water_distance, lake_distance, water_level] = rough(unedited, grid, [first, last]);
        let sea = unedited.base.sea_level().map_or(f32::MIN, |level| metres(level) + SHORE);
        let is_open = |index: usize| {
            let inside =
                [-1.0, 1.0].iter().all(|&by| unedited.blocks.contains(grid.point(index).offset(by, by).chunk()));
            inside && heights[index] > sea && lake_distance[index] > 0.0
        };
        let open = (0..grid.len()).map(is_open).collect();
        Sheet { grid, heights, water_distance, water_level, open, shore: sea }
    }

    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of([0, self.grid.len() - 1].into_iter().map(|index| self.grid.point(index)))
    }

    pub(super) fn place(&self, point: Point) -> [f32; 2] {
        point.relative_to(self.grid.point(0))
    }

    pub(super) fn point(&self, [x, z]: [f32; 2]) -> Point {
        self.grid.point(0).offset(x, z)
    }

    /// The metres from a sample to a point.
    pub(super) fn distance(&self, index: usize, point: Point) -> f32 {
        let [dx, dz] = self.grid.point(index).relative_to(point);
        math::length(dx, dz)
    }

    /// The sample so many columns and rows from another, if there is one.
    pub(super) fn beside(&self, index: usize, [di, dj]: [isize; 2]) -> Option<usize> {
        let Grid { width, depth, .. } = self.grid;
        let (i, j) = ((index % width).wrapping_add_signed(di), (index / width).wrapping_add_signed(dj));
        (i < width && j < depth).then(|| j * width + i)
    }

    /// The rise over run at a sample.
    pub(super) fn slope(&self, index: usize) -> f32 {
        let height = |by: [isize; 2]| self.heights[self.beside(index, by).unwrap_or(index)];
        math::length(height([1, 0]) - height([-1, 0]), height([0, 1]) - height([0, -1])) / (2.0 * self.grid.pitch())
    }

    /// The cell that holds a place, if one does.
    pub(super) fn cell(&self, place: [f32; 2]) -> Option<Cell> {
        let [x, z] = place.map(|metres| metres / self.grid.pitch());
        let (i, j, width) = (x as usize, z as usize, self.grid.width);
        (x >= 0.0 && z >= 0.0 && i + 1 < width && j + 1 < self.grid.depth)
            .then(|| Cell { rows: [j * width + i, (j + 1) * width + i], shares: [x - i as f32, z - j as f32] })
    }
}

/// The heights, the distances to any water and to a lake, and the water's levels of a grid. It lies between the `corners`
/// of the world, to within a sample.
fn rough(unedited: &Unedited, grid: Grid, corners: [Point; 2]) -> [Vec<f32>; 4] {
    let (step, mut tiles) = (grid.step, unedited.rough.borrow_mut());
    let [least, most] = corners.map(|corner| corner.ticks().map(|ticks| ticks.div_euclid(step)));
    let mut fields = [(); 4].map(|()| Vec::with_capacity(grid.len()));
    for ticks in (0..grid.len()).map(|index| grid.point(index).ticks()) {
        let [x, z] = ticks.map(|ticks| ticks.div_euclid(step * TILE));
        let (part, Coarse { heights, water_distance, lake_distance, water_level }) =
            &*tiles.entry([step, x, z]).or_insert_with(|| {
                let [(x, width), (z, depth)] = [(0, x), (1, z)].map(|(axis, tile)| {
                    let (first, end) = (least[axis].max(tile * TILE), (most[axis] + 2).min((tile + 1) * TILE));
                    (first * step, (end - first) as usize)
                });
                let part = Grid { x, z, step, width, depth };
                (part, unedited.base.coarse(part))
            });
        let index = part.index_of(ticks).expect("the grid lies in the world");
        for (field, values) in fields.iter_mut().zip([heights, water_distance, lake_distance, water_level]) {
            field.push(values[index]);
        }
    }
    fields
}

impl Cell {
    pub(super) fn corners(self) -> [usize; 4] {
        [self.rows[0], self.rows[0] + 1, self.rows[1], self.rows[1] + 1]
    }

    /// The value here, of those at the samples.
    pub(super) fn of(self, values: &[f32]) -> f32 {
        let [north, south] =
            self.rows.map(|first| values[first] + self.shares[0] * (values[first + 1] - values[first]));
        north + self.shares[1] * (south - north)
    }
}
