//! Bays and headlands for a sketch, whose coast would otherwise be one smooth curve.
//!
//! Slopes near the sea's level are read from a little way off. The given heights and level ground do not move.

use super::warp::{self, Octave};
use crate::base::ElevationGrid;
use crate::base::elevation::MOST_NOISE;
use crate::field::Field;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::math::{self, ramp};

/// Each octave pushes by this share of its size.
const PUSH: f32 = 0.38;
/// The sizes of the finest and the widest octave, in metres.
const SIZES: [f32; 2] = [70.0, 2500.0];
/// Ground moves only within this share of the highest land from the sea's surface.
const LOW: f32 = 0.2;

pub(super) struct Bays {
    octaves: Vec<Octave>,
    sea: f32,
    /// The metres above and below the sea within which ground moves.
    band: f32,
}

impl Bays {
    /// For a grid whose heights run from `low` to `high`.
    ///
    /// None is as wide as the grid's spacing, so heights that lie close enough to draw their own coast get none.
    pub(super) fn new(seed: Seed, grid: &ElevationGrid, [low, high]: [f32; 2], sea: f32) -> Bays {
        let has_coast = grid.detail().is_none() && low < sea && sea < high;
        let widest = if has_coast { math::min(0.9 * grid.spacing()[0], SIZES[1]) } else { 0.0 };
        Bays { octaves: warp::octaves(seed, [SIZES[0], widest], 2.0, PUSH), sea, band: LOW * (high - sea) }
    }

    /// The height at a point where the grid that they were made for has this `height`.
    pub(super) fn height(&self, grid: &ElevationGrid, point: Point, height: f32) -> f32 {
        let altitude = (height - self.sea).abs();
        if self.octaves.is_empty() || altitude >= self.band {
            return height;
        }
        let [u, v] = [0, 1].map(|axis| {
            let steps = (point.metres()[axis] - grid.origin().metres()[axis]) / f64::from(grid.spacing()[axis]);
            (steps - (steps + 0.5).floor()) as f32
        });
        let [east, south] = [point.offset(8.0, 0.0), point.offset(0.0, 8.0)].map(|it| (grid.at(it) - height) / 8.0);
        let sloping = ramp(math::length(east, south) * grid.spacing()[0], 0.0, 0.25 * self.band);
        let share = ramp(altitude, self.band, 0.0) * ramp(math::length(u, v), 0.0, 0.4) * sloping;
        let push = |axis: usize| self.octaves.iter().map(|(push, frames)| push * frames[axis].at(point)).sum::<f32>();
        grid.at(point.offset(share * push(0), share * push(1)))
    }

    /// [`Bays::height`] at each of so many points.
    pub(super) fn heights(&self, grid: &ElevationGrid, count: usize, point: impl Fn(usize) -> Point) -> Field {
        let mut heights = grid.at_points(count, &point);
        if !self.octaves.is_empty() {
            heights.iter_mut().enumerate().for_each(|(n, height)| *height = self.height(grid, point(n), *height));
        }
        heights
    }

    /// No ground is read from further along an axis, in metres.
    pub(super) fn reach(&self) -> f64 {
        self.octaves.iter().map(|(push, _)| f64::from(MOST_NOISE * push)).sum()
    }
}
