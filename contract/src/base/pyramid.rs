//! Cubic B-spline subdivision in integers.
//!
//! A spline on a lattice is also a spline on the lattice of half the spacing, and the new coefficients need only adds
//! and shifts. Two halvings take the base's 2 m coefficients to the half-metre lattice, where they are the heights.

use multiversion::multiversion;

use crate::field::{LANES, keep_runs_whole};
use crate::grid::Grid;
use crate::units::Height;

/// Ticks between coefficients.
pub(super) const STEP: i32 = 4;
/// The coefficients lie this many ticks off the chunk lines, so that those are like any other line at every pitch.
pub(super) const OFFSET: i32 = 7;
/// Ticks from the first coefficient of a row to the first value that two halvings give.
const LEAD: i32 = 3;
/// The most coefficients that one sample depends on.
pub(super) const MOST_UNDER_A_POINT: usize = 16;

/// The coefficients that the samples of `grid` depend on.
pub(super) fn nodes_under(grid: Grid) -> Grid {
    let span = |first: i32, last: i32| {
        let (low, high) =
            ((first - LEAD - OFFSET).div_euclid(STEP), (last + LEAD + STEP - 1 - OFFSET).div_euclid(STEP));
        (low * STEP + OFFSET, (high - low + 1) as usize)
    };
    let [last_x, last_z] = grid.end();
    let ((x, width), (z, depth)) = (span(grid.x, last_x), span(grid.z, last_z));
    Grid { x, z, step: STEP, width, depth }
}

/// The coefficients that the value at a tick depends on along one axis: the ticks of each, and its share in the value.
pub(super) fn shares(tick: i32) -> impl Iterator<Item = (i32, f32)> + Clone {
    /// What two halvings make of one coefficient, in 64ths, at 0 to 6 ticks from it.
    const SPREAD: [f32; 7] = [44.0, 40.0, 31.0, 20.0, 10.0, 4.0, 1.0];
    let first = (tick - LEAD - OFFSET).div_euclid(STEP) * STEP + OFFSET;
    let nodes = (0..4).map(move |n| first + n * STEP);
    nodes.filter_map(move |node| Some((node, SPREAD.get(node.abs_diff(tick) as usize)? / 64.0)))
}

/// The child that lies on the coefficient `at`. Only children that mean nothing can wrap.
#[inline(always)]
fn on_node(before: i32, at: i32, after: i32) -> i32 {
    at.wrapping_add((before.wrapping_sub(at) >> 1).wrapping_add(after.wrapping_sub(at) >> 1) >> 2)
}

/// The child that lies between two coefficients.
#[inline(always)]
fn between(at: i32, after: i32) -> i32 {
    at.wrapping_add(after.wrapping_sub(at) >> 1)
}

/// The value at each sample of `grid`: the same bits as [`refine_point`].
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn refine(values: &[i32], nodes: Grid, grid: Grid) -> Vec<Height> {
    let (first_column, first_row) = ((grid.x - nodes.x - LEAD) as usize, (grid.z - nodes.z - LEAD) as usize);
    let (twice, step) = (halve_along(&halve_along(values)), grid.step as usize);
    let mut picked = Vec::new();
    let (rows, stride) = if step == 1 {
        (&twice[first_column..], 4 * nodes.width)
    } else {
        picked.resize(grid.width * nodes.depth + LANES, 0);
        for (row, twice) in picked.chunks_exact_mut(grid.width).zip(twice.chunks(4 * nodes.width)).take(nodes.depth) {
            let twice = &twice[first_column..];
            match step {
                2 => row.iter_mut().zip(twice.as_chunks::<2>().0).for_each(|(to, from)| *to = from[0]),
                _ => row.iter_mut().enumerate().for_each(|(i, to)| *to = twice[i * step]),
            }
        }
        (&picked[..], grid.width)
    };
    let once = child_rows(rows, [stride, grid.width], 0, 1, 2 * nodes.depth - 3, |value| value);
    let mut heights = child_rows(&once, [grid.width; 2], first_row, step, grid.depth, Height::from_bits);
    heights.truncate(grid.len());
    heights
}

/// The value at one place in ticks, from the coefficients under it. This is the plain version.
pub(super) fn refine_point(values: &[i32], nodes: Grid, x: i32, z: i32) -> Height {
    // Child 0 lies between coefficients 0 and 1, and child 1 on coefficient 1.
    fn child(n: i32, at: impl Fn(i32) -> i32) -> i32 {
        let m = (n + 1) / 2;
        if n % 2 == 0 { between(at(m), at(m + 1)) } else { on_node(at(m - 1), at(m), at(m + 1)) }
    }
    let along_x = |j: i32| child(x - nodes.x - LEAD, |n| child(n, |i| values[j as usize * nodes.width + i as usize]));
    Height::from_bits(child(z - nodes.z - LEAD, |n| child(n, along_x)))
}

/// Halves a grid `width` wide along both axes. The result starts half a step in, and has `2n - 3` values a side, in
/// rows that lie `2 * width` apart.
pub(super) fn halve(values: &[i32], width: usize) -> Vec<i32> {
    child_rows(&halve_along(values), [2 * width; 2], 0, 1, 2 * (values.len() / width) - 3, |value| value)
}

/// Halves all the rows as if they were one. So each row of children ends in three that mean nothing.
#[inline(always)]
fn halve_along(values: &[i32]) -> Vec<i32> {
    let mut children = vec![0; 2 * values.len() + LANES];
    children[0] = between(values[0], values[1]);
    let pairs = children[1..].as_chunks_mut::<2>().0;
    for (((pair, &before), &at), &after) in pairs.iter_mut().zip(values).zip(&values[1..]).zip(&values[2..]) {
        *pair = [on_node(before, at, after), between(at, after)];
    }
    children
}

/// `count` of the children of some padded rows that start `stride` apart, from child `first` and `step` apart. They are
/// `width` long, and padded too.
#[inline(always)]
fn child_rows<T: Copy>(
    rows: &[i32],
    [stride, width]: [usize; 2],
    first: usize,
    step: usize,
    count: usize,
    wrap: impl Fn(i32) -> T,
) -> Vec<T> {
    let mut children = vec![wrap(0); count * width + LANES];
    for (j, n) in (first..).step_by(step).take(count).enumerate() {
        // A row overruns into the next, which is written later.
        let padded = width.next_multiple_of(LANES);
        let row = |m: usize| rows[m * stride..][..padded].as_chunks::<LANES>().0;
        let out = children[j * width..][..padded].as_chunks_mut::<LANES>().0;
        let (before, at, after) = (row(n / 2), row(n.div_ceil(2)), row(n.div_ceil(2) + 1));
        for i in 0..out.len() {
            let (before, at, after) = (before[i], at[i], after[i]);
            if n.is_multiple_of(2) {
                for lane in 0..LANES {
                    out[i][lane] = wrap(between(at[lane], after[lane]));
                }
            } else {
                for lane in 0..LANES {
                    out[i][lane] = wrap(on_node(before[lane], at[lane], after[lane]));
                }
            }
            keep_runs_whole();
        }
    }
    children
}
