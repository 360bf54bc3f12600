//! A kit's own pools, dug into its finished ground.

use multiversion::multiversion;

use crate::field::{Field, zip_into};
use crate::grid::Grid;
use crate::toolbox::math::{self, ramp};
use crate::units::{Height, metres, quantise};
use crate::window::{WATER_RIM, Window};

/// No pool lies within this many metres of the outline: the skirt, a 4 m cell, and the rounding of the distance.
const INSET: f32 = 10.0;
/// A pool is at most this many metres deep.
const DEEPEST: f32 = 16.0;
/// The level of a sample that is in no pool.
pub(super) const DRY: Height = Height::MIN;

/// The depth that a pool may really have. It is kept off the outline, out of the clearing and away from other water.
pub(super) fn allowed(wanted: &Field, window: &Window, inset: &Field, showing: &Field, heights: &[Height]) -> Field {
    let mut depth = wanted.zip3(inset, showing, |depth, inset, showing| {
        math::clamp(depth, 0.0, DEEPEST) * ramp(inset, INSET, INSET + 2.0) * ramp(showing, 0.99, 1.0)
    });
    if let Some(inland) = &window.inland {
        depth = depth * inland.distance.ramp(WATER_RIM + 7.0, WATER_RIM + 9.0);
    }
    match window.base.sea_level().map(metres) {
        Some(sea) => {
            depth.zip(&Field::of(heights, metres), |depth, height| depth * ramp(height - depth - sea, 1.0, 2.0))
        }
        None => depth,
    }
}

/// Lowers the ground by `depth`, and gives the level of the water at each sample: the height that was there before.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn dig(heights: &mut [Height], depth: &[f32]) -> Vec<Height> {
    let mut levels = vec![DRY; heights.len()];
    for ((level, height), &depth) in levels.iter_mut().zip(heights).zip(depth) {
        let depth = quantise(depth);
        *level = if depth.to_bits() > 0 { *height } else { DRY };
        *height -= depth;
    }
    levels
}

/// The metres of water at each sample, from the levels that [`dig`] gave and the heights that it left.
pub(super) fn depth(levels: &[Height], heights: &[Height]) -> Field {
    let mut depth = Field::scratch(levels.len());
    zip_into(&mut depth, levels, heights, heights, |level, height, _| {
        metres(Height::from_bits(level.to_bits().max(height.to_bits()).wrapping_sub(height.to_bits())))
    });
    depth
}

/// Writes the pools' levels into a chunk's `water`. `ringed` has them for the chunk's vertices and a ring more.
#[multiversion(targets("x86_64+avx2"))]
pub(super) fn fill(water: &mut [Height], ground: &[Height], grid: Grid, ringed: &[Height]) {
    let (width, stride, dry) = (grid.width, grid.width + 2, DRY.to_bits());
    for (j, (water, ground)) in water.chunks_exact_mut(width).zip(ground.chunks_exact(width)).enumerate() {
        let row = |down: usize| &ringed[(j + down) * stride..][..stride];
        let (before, here, after) = (row(0), row(1), row(2));
        for i in 0..width {
            // A dry vertex that shares a triangle with a pool carries its level on, but never above the ground.
            let higher = |a: Height, b: Height| a.to_bits().max(b.to_bits());
            let beside = higher(before[i], before[i + 1])
                .max(higher(here[i], here[i + 2]))
                .max(higher(after[i + 1], after[i + 2]));
            let own = here[i + 1].to_bits();
            let level = if own == dry { beside.min(ground[i].to_bits()) } else { own };
            water[i] = Height::from_bits(if level == dry { water[i].to_bits() } else { level });
        }
    }
}
