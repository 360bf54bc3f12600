//! A scatter layer from afar. Its instances are the very candidates that chunks choose from.

use std::sync::Arc;

use super::source::bilinear;
use crate::chunk::Scatter;
use crate::chunk::scatter::{self, Candidates, STEPS, SURVIVAL};
use crate::grid::Grid;
use crate::kit::Layer;
use crate::toolbox::math;
use crate::units::TICKS_PER_METRE;

/// Where one kit's layer stands among some [`FarSamples`](super::FarSamples).
#[derive(Debug)]
pub struct FarLayer {
    /// The layer's rules.
    pub layer: Arc<Layer>,
    /// The share of its candidates that are kept at each sample, where its kit is drawn.
    pub chances: Vec<f32>,
    pub(super) kit: String,
    /// At each sample, the draws from 0 to 1 between which a candidate is its kit's.
    pub(super) draws: Arc<[Vec<f32>; 2]>,
    pub(super) candidates: Candidates,
    /// The samples, with their ring.
    pub(super) grid: Grid,
}

impl FarLayer {
    /// About how many instances it has to a hectare, at each sample.
    pub fn densities(&self) -> Vec<f32> {
        let (most, [from, to]) = (10_000.0 * SURVIVAL / (self.layer.spacing * self.layer.spacing), &*self.draws);
        self.chances.iter().zip(from).zip(to).map(|((chance, from), to)| most * chance * (to - from)).collect()
    }

    /// Its instances, whose x and z count from the first cell's corner. `ground` gives the height at such a place, and
    /// the rise over run along x and z.
    pub fn scatter(&self, ground: &dyn Fn([f32; 2]) -> (f32, [f32; 2])) -> Scatter {
        let FarLayer { grid, ref candidates, ref layer, .. } = *self;
        let steps = |ticks: i32| i64::from(ticks) * STEPS / i64::from(TICKS_PER_METRE);
        let (corner, span) =
            ([grid.x, grid.z].map(|it| steps(it + grid.step)), steps(grid.step) * (grid.width as i64 - 3));
        let [columns, rows] =
            corner.map(|start| start.div_euclid(candidates.cell)..=(start + span - 1).div_euclid(candidates.cell));
        let (most, mut instances) = (self.chances.iter().copied().fold(0.0, math::max), Vec::new());
        for cell in rows.flat_map(|j| columns.clone().map(move |i| [i, j])) {
            let candidate = candidates.at(cell);
            let place = [0, 1].map(|axis| candidate.place[axis] - corner[axis]);
            if candidate.roll >= most || place.iter().any(|steps| !(0..span).contains(steps)) {
                continue;
            }
            let [x, z] = place.map(|steps| steps as f32 / STEPS as f32);
            let at = |values: &[f32]| bilinear(values, [grid.width; 2], [x, z].map(|it| it / grid.pitch() + 1.0));
            let [draw, ..] = candidate.seed.nth(0).units();
            if candidate.roll < at(&self.chances)
                && (at(&self.draws[0])..at(&self.draws[1])).contains(&draw)
                && candidates.survives(cell, &candidate)
            {
                let (height, rise) = ground([x, z]);
                let mut instance = scatter::instance(layer, candidate.seed, [x, height, z], rise);
                instance.id ^= candidates.salt;
                instances.push(instance);
            }
        }
        Scatter { kit: self.kit.clone(), layer: layer.clone(), instances }
    }
}
