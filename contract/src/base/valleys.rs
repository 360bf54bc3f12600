//! One network of valleys: each node of a lattice sends a valley to a lower neighbour.

use std::ops::RangeInclusive;

use multiversion::multiversion;

use super::batch::Batch;
use super::cache::{Cache, Key};
use super::lattice::{Lattice, neighbours};
use crate::field::{Field, LANES};
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::math;

/// Nodes along the side of a cached square.
const SIDE: i32 = 8;
/// A valley is felt out to this share of the spacing.
const REACH: f32 = 0.7;
/// The longest valley, as a share of the spacing.
const LONGEST: f32 = 1.85;

pub(super) struct Valleys {
    lattice: Lattice,
    /// The valley that leaves each node of a square, row by row.
    links: Cache<Vec<Option<[Point; 2]>>>,
}

impl Valleys {
    pub(super) fn new(seed: Seed, spacing: f32) -> Valleys {
        Valleys { lattice: Lattice { seed, spacing, jitter: 0.3 }, links: Cache::new(1024) }
    }

    pub(super) fn spacing(&self) -> f32 {
        self.lattice.spacing
    }

    /// How far each point is from a valley floor: 0 on one, up to 1 on the ridges. `height` is the land that the
    /// valleys run down.
    pub(super) fn distance(&self, batch: &Batch, height: impl Fn(&Batch) -> Field) -> Field {
        let reach = REACH * self.spacing();
        let [columns, rows] = self.lattice.covering(batch.origin, batch.bounds(reach + LONGEST * self.spacing()));
        let (near, mut valleys) = (batch.bounds(reach), Vec::with_capacity(128));
        for j in rows.start().div_euclid(SIDE)..=rows.end().div_euclid(SIDE) {
            for i in columns.start().div_euclid(SIDE)..=columns.end().div_euclid(SIDE) {
                let links = self.links.get([i, j], || self.link([i, j], &height));
                let within = |range: &RangeInclusive<i32>, square: i32| {
                    (range.start() - square * SIDE).max(0) as usize
                        ..(range.end() + 1 - square * SIDE).min(SIDE) as usize
                };
                for row in within(&rows, j) {
                    for [from, to] in links[row * SIDE as usize..][within(&columns, i)].iter().flatten() {
                        let ends = [from.relative_to(batch.origin), to.relative_to(batch.origin)];
                        if meets(ends, near) {
                            valleys.push(ends);
                        }
                    }
                }
            }
        }
        let mut distances = Field::scratch(batch.x.count());
        let whole_runs = batch.x.count().next_multiple_of(LANES);
        for (n, distances) in distances.padded_mut()[..whole_runs].chunks_mut(Batch::PART).enumerate() {
            let [xs, zs] = [&batch.x, &batch.z].map(|axis| &axis.padded()[n * Batch::PART..]);
            soft_distance(distances, xs, zs, &valleys, batch.bounds_of_part(n, reach), reach);
        }
        distances
    }

    /// The valley that leaves each node of one square. A pit has none.
    fn link(&self, square: Key, height: impl Fn(&Batch) -> Field) -> Vec<Option<[Point; 2]>> {
        const RINGED: i32 = SIDE + 2;
        let [first_i, first_j] = square.map(|index| index * SIDE - 1);
        let node = |n: i32| [first_i + n % RINGED, first_j + n / RINGED];
        let index = |[i, j]: Key| ((j - first_j) * RINGED + i - first_i) as usize;
        let points: Vec<Point> = (0..RINGED * RINGED).map(|n| self.lattice.position(node(n))).collect();
        let heights = height(&Batch::of(&points));
        let inner = (0..SIDE * SIDE).map(|n| [first_i + 1 + n % SIDE, first_j + 1 + n / SIDE]);
        inner
            .map(|from| {
                let luck = self.lattice.seed.at(from[0], from[1]);
                let (mut best, mut best_pull) = (None, 0.0);
                for (n, to) in neighbours(from).into_iter().enumerate() {
                    let fall = heights[index(from)] - heights[index(to)];
                    if 1.25 * fall <= best_pull {
                        continue;
                    }
                    let pull = fall * (0.25 + luck.nth(n as u64).unit());
                    if pull > best_pull {
                        (best, best_pull) = (Some(to), pull);
                    }
                }
                best.map(|to| [points[index(from)], points[index(to)]])
            })
            .collect()
    }
}

/// Whether the box round a valley meets another, which is `[low, high]` on each axis.
#[inline(always)]
fn meets([from, to]: [[f32; 2]; 2], bounds: [[f32; 2]; 2]) -> bool {
    let on = |axis: usize| {
        (math::max(from[axis], to[axis]) > bounds[axis][0]) & (math::min(from[axis], to[axis]) < bounds[axis][1])
    };
    on(0) & on(1)
}

/// A valley that does not meet `bounds` is out of reach of all the points, and would add exactly 0.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn soft_distance(
    out: &mut [f32],
    xs: &[f32],
    zs: &[f32],
    valleys: &[[[f32; 2]; 2]],
    bounds: [[f32; 2]; 2],
    reach: f32,
) {
    let scale = 1.0 / (reach * reach);
    out.fill(1.0);
    for &[from, to] in valleys.iter().filter(|&&ends| meets(ends, bounds)) {
        let segment = math::Segment::new(from, to);
        for ((closeness, &x), &z) in out.iter_mut().zip(xs).zip(zs) {
            let q = segment.nearest(x, z).0 * scale;
            let (window, near) = (math::max(1.0 - q, 0.0), (q + 0.002) * (q + 0.002));
            *closeness += window * window / (near * near);
        }
    }
    // The eighth root undoes the eighth power in the closeness, and leaves a soft least distance.
    for value in out {
        *value = 1.0 / value.sqrt().sqrt().sqrt();
    }
}
