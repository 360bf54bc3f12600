//! The stencils that a level is solved with.
//!
//! Each sweep reads only the sweep before, and only a node's neighbours. So after so many sweeps a node depends on so
//! many rings round it, and on nothing else of the parallelogram that it was solved in.

use multiversion::multiversion;

use super::nodes::{Nodes, STEPS};
use crate::field::{Field, LANES, keep_runs_whole, run, run_mut};
use crate::toolbox::math;

/// The height of a node that no water can leave yet.
pub(super) const UNREACHED: f32 = 1e9;
/// A receiver that is no neighbour: the valley beside the node.
pub(super) const VALLEY: i32 = 6;
/// The node has no receiver: it is the sea, or a hollow with no way out.
pub(super) const SINK: i32 = 7;
/// The least slope, which keeps every node above its receiver.
pub(super) const LEAST_SLOPE: f32 = 0.0002;

/// What decides a node's height, besides its neighbours' heights.
pub(super) struct Terms<'a> {
    /// The metres that it would stand above a neighbour, by its catchment.
    pub rise: &'a [f32],
    /// A random factor on that for each of the first three [`STEPS`]. An edge has one, from whichever end.
    pub lengths: [&'a [f32]; 3],
    pub ceiling: &'a [f32],
    pub rounding: &'a [f32],
    pub floor: &'a [f32],
}

impl Terms<'_> {
    /// The factors of the edges from a run of nodes to their neighbours.
    #[inline(always)]
    fn lengths(&self, nodes: Nodes, at: usize, step: usize) -> &[f32; LANES] {
        run(self.lengths[step % 3], if step < 3 { at } else { nodes.beside(at, step) })
    }
}

/// `low` and a `rise` on it, which eases off over the last `rounding` metres under the ceiling.
#[inline(always)]
pub(super) fn eased(low: f32, rise: f32, ceiling: f32, rounding: f32) -> f32 {
    let room = math::max(ceiling - low, 0.0);
    low + rise * room / math::length(room, rounding + rise)
}

/// The first node of each run of those that leave out so many rings. The last run overlaps the one before.
#[inline(always)]
fn runs(nodes: Nodes, rings: usize) -> impl Iterator<Item = usize> {
    let inner = nodes.inner(rings);
    let last = inner.end - LANES;
    inner.step_by(LANES).map(move |at| at.min(last))
}

/// Lowers each node to the least height at which it could drain to a neighbour.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn climb(nodes: Nodes, rings: usize, terms: &Terms, old: &[f32], new: &mut [f32]) {
    for at in runs(nodes, rings) {
        let (mut low, mut best, rise) = ([UNREACHED; LANES], [2.0 * UNREACHED; LANES], run::<_, LANES>(terms.rise, at));
        for step in 0..STEPS.len() {
            let (beside, length) = (run::<_, LANES>(old, nodes.beside(at, step)), terms.lengths(nodes, at, step));
            for n in 0..LANES {
                low[n] = math::min(low[n], beside[n]);
                best[n] = math::min(best[n], beside[n] + length[n] * rise[n]);
            }
        }
        let (ceiling, rounding) = (run::<_, LANES>(terms.ceiling, at), run::<_, LANES>(terms.rounding, at));
        let (floor, mut heights) = (run::<_, LANES>(terms.floor, at), *run::<_, LANES>(old, at));
        for n in 0..LANES {
            let height = math::max(eased(low[n], best[n] - low[n], ceiling[n], rounding[n]), floor[n]);
            heights[n] = math::min(heights[n], math::max(height, low[n] + LEAST_SLOPE * nodes.spacing));
        }
        *run_mut(new, at) = heights;
        keep_runs_whole();
    }
}

/// Gives each node the lower neighbour that is cheapest to drain to, if that beats what its receiver `costs` so far.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn drain(nodes: Nodes, rings: usize, terms: &Terms, heights: &[f32], costs: &[f32], receivers: &mut [i32]) {
    for at in runs(nodes, rings) {
        let (mut best, mut receiver) = (*run::<_, LANES>(costs, at), *run::<_, LANES>(receivers, at));
        let (own, rise) = (run::<_, LANES>(heights, at), run::<_, LANES>(terms.rise, at));
        for step in 0..STEPS.len() {
            let (beside, length) = (run::<_, LANES>(heights, nodes.beside(at, step)), terms.lengths(nodes, at, step));
            for n in 0..LANES {
                let cost = beside[n] + length[n] * rise[n];
                let is_better = (beside[n] < own[n]) & (cost < best[n]);
                receiver[n] = if is_better { step as i32 } else { receiver[n] };
                best[n] = if is_better { cost } else { best[n] };
            }
        }
        *run_mut(receivers, at) = receiver;
        keep_runs_whole();
    }
}

/// Folds the values of each node's neighbours into its `start`. `fold` is also given the step to the neighbour, and
/// the node's own receiver and the neighbour's.
#[inline(always)]
fn fold_neighbours(
    nodes: Nodes,
    rings: usize,
    receivers: &[i32],
    [start, old]: [&[f32]; 2],
    new: &mut [f32],
    fold: impl Fn(f32, f32, i32, [i32; 2]) -> f32,
) {
    for at in runs(nodes, rings) {
        let (mut values, own) = (*run::<_, LANES>(start, at), run::<_, LANES>(receivers, at));
        for step in 0..STEPS.len() {
            let there = nodes.beside(at, step);
            let (beside, theirs) = (run::<_, LANES>(old, there), run::<_, LANES>(receivers, there));
            for n in 0..LANES {
                values[n] = fold(values[n], beside[n], step as i32, [own[n], theirs[n]]);
            }
        }
        *run_mut(new, at) = values;
        keep_runs_whole();
    }
}

/// Adds to each node's `own` share the catchments of the nodes that drain to it.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn gather(nodes: Nodes, rings: usize, receivers: &[i32], own: &[f32], old: &[f32], new: &mut [f32]) {
    let add = |sum, share, step, [_, theirs]: [i32; 2]| sum + if theirs == (step + 3) % 6 { share } else { 0.0 };
    fold_neighbours(nodes, rings, receivers, [own, old], new, add);
}

/// Holds each node's `own` flow to its receiver's.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn hold(nodes: Nodes, rings: usize, receivers: &[i32], own: &[f32], old: &[f32], new: &mut [f32]) {
    let hold =
        |flow, theirs, step, [receiver, _]: [i32; 2]| if receiver == step { math::min(flow, theirs) } else { flow };
    fold_neighbours(nodes, rings, receivers, [own, old], new, hold);
}

/// Lowers each node's distance to a neighbour's and one spacing more.
pub(super) fn spread(nodes: Nodes, rings: usize, old: &[f32], new: &mut [f32]) {
    let lower = |least, theirs, _, _| math::min(least, theirs + nodes.spacing);
    fold_neighbours(nodes, rings, bytemuck::cast_slice(old), [old, old], new, lower);
}

/// Lowers each node's distance to the nearest place where the ground crosses `level` on its way to a neighbour.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn shore(nodes: Nodes, level: f32, heights: &[f32], distances: &mut [f32]) {
    for at in runs(nodes, 1) {
        let (own, mut nearest) = (run::<_, LANES>(heights, at), *run::<_, LANES>(distances, at));
        for step in 0..STEPS.len() {
            let beside = run::<_, LANES>(heights, nodes.beside(at, step));
            for n in 0..LANES {
                let metres = nodes.spacing * (own[n] - level) / (own[n] - beside[n]);
                let crosses = (own[n] < level) != (beside[n] < level);
                nearest[n] = if crosses & (metres < nearest[n]) { metres } else { nearest[n] };
            }
        }
        *run_mut(distances, at) = nearest;
        keep_runs_whole();
    }
}

/// Gives each node the greatest of its own value and its neighbours'.
pub(super) fn widen(nodes: Nodes, rings: usize, old: &[f32], new: &mut [f32]) {
    fold_neighbours(nodes, rings, bytemuck::cast_slice(old), [old, old], new, |most, theirs, _, _| {
        math::max(most, theirs)
    });
}

/// Gives each node the mean of itself and its neighbours.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn blur(nodes: Nodes, rings: usize, old: &[f32], new: &mut [f32]) {
    let mean = |mean, theirs, step, _| mean + (theirs - mean) * (1.0 / (step + 2) as f32);
    fold_neighbours(nodes, rings, bytemuck::cast_slice(old), [old, old], new, mean);
}

/// The rise over run at each node but those of the outer ring.
pub(super) fn slopes(nodes: Nodes, heights: &[f32]) -> Field {
    let mut slopes = Field::constant(nodes.len(), 0.0);
    for (index, slope) in nodes.inner(1).zip(&mut slopes[nodes.inner(1)]) {
        let across = |step: usize| heights[nodes.beside(index, step)] - heights[nodes.beside(index, step + 3)];
        let (a, b, c) = (across(0), across(1), across(2));
        *slope = math::length((a + 0.5 * (b - c)) / 3.0, (b + c) / 3.5) / nodes.spacing;
    }
    slopes
}

/// Given the rings that it leaves out, a sweep writes new values from the old.
type Sweep<'a> = &'a dyn Fn(usize, &[f32], &mut [f32]);

/// `values` after so many sweeps, each of which leaves out one more of `rings`.
pub(super) fn repeat(mut values: Field, count: usize, rings: &mut usize, sweep: Sweep) -> Field {
    let mut other = values.clone();
    for _ in 0..count {
        *rings += 1;
        sweep(*rings, &values, &mut other);
        std::mem::swap(&mut values, &mut other);
    }
    values
}
