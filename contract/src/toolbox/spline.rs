//! Cubic B-splines over lattices fixed to the world: a costly smooth function is evaluated only at their nodes.

use multiversion::multiversion;

use crate::field::{Field, LANES, keep_runs_whole, run, run_mut};
use crate::grid::Grid;

/// The widest spacing of a lattice, in ticks.
pub(crate) const WIDEST: i32 = 64;

/// The nodes that the samples of `grid` depend on, of the lattice with a node at `offset` and every `step` ticks.
/// `step` is a power of two, up to [`WIDEST`].
pub(crate) fn lattice(grid: Grid, step: i32, offset: [i32; 2]) -> Grid {
    let span = |first: i32, last: i32, offset: i32| {
        let (low, high) = (((first - offset) >> step.ilog2()) - 1, ((last - offset) >> step.ilog2()) + 2);
        (low * step + offset, (high - low + 1) as usize)
    };
    let [last_x, last_z] = grid.end();
    let ((x, width), (z, depth)) = (span(grid.x, last_x, offset[0]), span(grid.z, last_z, offset[1]));
    Grid { x, z, step, width, depth }
}

/// The spline through `nodes` at each sample of `grid`. A sample's bits depend only on its sixteen nodes.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(crate) fn resample(nodes: &Field, lattice: Grid, grid: Grid) -> Field {
    let Rows { values: rows, stride, lead } = along_x(nodes, lattice, grid);
    let mut values = Field::scratch(grid.len());
    let (rows, out) = (rows.padded(), values.padded_mut());
    let runs = (grid.width + RUN - 1) / LANES;
    for (j, z) in grid.zs().enumerate() {
        let (first, weights) = taps(z - lattice.z, lattice.step);
        // A row overruns into the next, which is written later.
        let (rows, out) = (&rows[first * stride + lead..], &mut out[j * grid.width..]);
        let row = |n: usize| rows[n * stride..][..runs * LANES].as_chunks::<LANES>().0;
        let whole = out.as_chunks_mut::<LANES>().0;
        for ((((out, &a), &b), &c), &d) in whole.iter_mut().zip(row(0)).zip(row(1)).zip(row(2)).zip(row(3)) {
            for n in 0..LANES {
                out[n] = weigh([a[n], b[n], c[n], d[n]], weights);
            }
            keep_runs_whole();
        }
        // A chunk's rows are one to three samples longer than a power of two.
        if runs * LANES < grid.width {
            let last = |n: usize| *run::<_, RUN>(rows, n * stride + runs * LANES);
            let (a, b, c, d) = (last(0), last(1), last(2), last(3));
            for (n, out) in run_mut::<_, RUN>(out, runs * LANES).iter_mut().enumerate() {
                *out = weigh([a[n], b[n], c[n], d[n]], weights);
            }
        }
    }
    values
}

/// Each row of nodes at the columns of a grid, which start `lead` into each `stride` values.
struct Rows {
    values: Field,
    stride: usize,
    lead: usize,
}

#[inline(always)]
fn along_x(nodes: &Field, lattice: Grid, grid: Grid) -> Rows {
    let (ticks, samples_a_cell) = (grid.x - lattice.x - lattice.step, (lattice.step / grid.step) as usize);
    if samples_a_cell == 0 || grid.width < samples_a_cell {
        return Rows { values: one_by_one(nodes, lattice, grid), stride: grid.width, lead: 0 };
    }
    // The weights repeat from cell to cell, so whole cells are worked out, and all the rows as one.
    let weights = |first: usize| {
        let [mut p, mut q, mut r, mut s] = [[0.0; RUN]; 4];
        for n in 0..RUN {
            let place = ticks % grid.step + ((first + n) & (samples_a_cell - 1)) as i32 * grid.step;
            [p[n], q[n], r[n], s[n]] = taps(lattice.step + place, lattice.step).1;
        }
        [p, q, r, s]
    };
    let mut values = Field::scratch(lattice.len() * samples_a_cell);
    match samples_a_cell {
        1 => narrow_cells(&mut values, nodes, 1, weights(0)),
        2 => narrow_cells(&mut values, &repeated::<2>(nodes), 2, weights(0)),
        4 => narrow_cells(&mut values, &repeated::<4>(nodes), 4, weights(0)),
        _ => {
            for phase in (0..samples_a_cell).step_by(RUN) {
                wide_cells(&mut values, nodes, lattice.width, phase, weights(phase));
            }
        }
    }
    Rows { values, stride: lattice.width * samples_a_cell, lead: (ticks / grid.step) as usize }
}

/// Half of [`LANES`].
const RUN: usize = 8;
/// The weight of each of the four nodes, for each sample of a run.
type Weights = [[f32; RUN]; 4];

/// Each value so many times over.
#[inline(always)]
fn repeated<const N: usize>(values: &[f32]) -> Field {
    let mut out = Field::scratch(values.len() * N);
    for (out, &value) in out.as_chunks_mut::<N>().0.iter_mut().zip(values) {
        *out = [value; N];
    }
    out
}

/// Cells that are narrower than a run. `nodes` has each node once for every sample of a cell.
#[inline(always)]
fn narrow_cells(out: &mut Field, nodes: &Field, samples_a_cell: usize, [p, q, r, s]: Weights) {
    let nodes = nodes.padded();
    let runs = |node: usize| nodes[node * samples_a_cell..].as_chunks::<RUN>().0;
    let out = out.padded_mut().as_chunks_mut::<RUN>().0;
    for ((((out, &a), &b), &c), &d) in out.iter_mut().zip(runs(0)).zip(runs(1)).zip(runs(2)).zip(runs(3)) {
        for n in 0..RUN {
            out[n] = weigh([a[n], b[n], c[n], d[n]], [p[n], q[n], r[n], s[n]]);
        }
        keep_runs_whole();
    }
}

/// The run that starts `phase` samples into each cell.
#[inline(always)]
fn wide_cells(out: &mut [f32], nodes: &[f32], width: usize, phase: usize, [p, q, r, s]: Weights) {
    let samples_a_cell = out.len() / nodes.len();
    for first in (0..nodes.len()).step_by(width) {
        for cell in first..first + width - 3 {
            let near = *run(nodes, cell);
            for (n, sample) in run_mut::<_, RUN>(out, cell * samples_a_cell + phase).iter_mut().enumerate() {
                *sample = weigh(near, [p[n], q[n], r[n], s[n]]);
            }
        }
    }
}

#[inline(always)]
fn one_by_one(nodes: &[f32], lattice: Grid, grid: Grid) -> Field {
    let mut values = Field::scratch(grid.width * lattice.depth);
    let out = &mut *values;
    for (i, x) in grid.xs().enumerate() {
        let (first, weights) = taps(x - lattice.x, lattice.step);
        for j in 0..lattice.depth {
            out[j * grid.width + i] = weigh(*run(nodes, j * lattice.width + first), weights);
        }
    }
    values
}

/// The first of the four nodes round a place so many ticks into a lattice, and their weights.
#[inline(always)]
fn taps(ticks: i32, step: i32) -> (usize, [f32; 4]) {
    const WEIGHTS: [[f32; 4]; WIDEST as usize] = {
        let (mut table, mut n) = ([[0.0; 4]; WIDEST as usize], 0);
        while n < table.len() {
            (table[n], n) = (weights(n as f32 / WIDEST as f32), n + 1);
        }
        table
    };
    let shift = step.trailing_zeros();
    ((ticks >> shift) as usize - 1, WEIGHTS[((ticks * WIDEST) >> shift & (WIDEST - 1)) as usize])
}

/// The weights of four nodes, at `t` of the way from the second to the third.
#[inline(always)]
pub(crate) const fn weights(t: f32) -> [f32; 4] {
    const fn middle(t: f32) -> f32 {
        (t * t * (3.0 * t - 6.0) + 4.0) * (1.0 / 6.0)
    }
    const fn outer(t: f32) -> f32 {
        t * t * t * (1.0 / 6.0)
    }
    [outer(1.0 - t), middle(t), middle(1.0 - t), outer(t)]
}

#[inline(always)]
pub(crate) fn weigh(values: [f32; 4], weights: [f32; 4]) -> f32 {
    (values[0] * weights[0] + values[2] * weights[2]) + (values[1] * weights[1] + values[3] * weights[3])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spacing_gives_the_bits_of_the_plain_sum() {
        for (nodes_apart, samples_apart, width) in (0..7 * 6 * 3).map(|n| (1 << (n % 7), 1 << (n / 7 % 6), n / 42)) {
            let grid = Grid { x: -77, z: 1001, step: samples_apart, width: [1, 19, 70][width], depth: 5 };
            let lattice = lattice(grid, nodes_apart, [nodes_apart - 1, nodes_apart / 3]);
            let nodes = Field::from_fn(lattice, |index| (index * 7919 % 101) as f32 / 37.0 - 1.0);
            let plain = Field::from_fn(grid, |index| {
                let [x, z] = grid.point(index).ticks();
                let [(i, across), (j, down)] = [x - lattice.x, z - lattice.z].map(|ticks| {
                    ((ticks / nodes_apart) as usize - 1, weights((ticks % nodes_apart) as f32 / nodes_apart as f32))
                });
                weigh([0, 1, 2, 3].map(|n| weigh(*run(&nodes, (j + n) * lattice.width + i), across)), down)
            });
            assert_eq!(resample(&nodes, lattice, grid), plain, "{grid:?} from {lattice:?}");
        }
    }
}
