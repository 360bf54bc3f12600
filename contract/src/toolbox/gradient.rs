//! One octave of gradient noise on a turned lattice, addressed in integers so that it is as fine far out as near.

use multiversion::multiversion;

use super::math;
use crate::field::{Field, LANES, run_mut};
use crate::grid::Grid;
use crate::position::Point;
use crate::seed::Seed;

/// One cell of the lattice in [`Frame`] coordinates, which wrap after 65,536 cells.
pub(crate) const CELL: u32 = 1 << 16;

/// The map from the world to one noise's lattice, and the key of its hash.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    /// Cells per metre times 2^32: the rows give u and v, the columns take x and z.
    exact: [[i64; 2]; 2],
    /// The same map, in lattice coordinates per metre, for short offsets.
    local: [[f32; 2]; 2],
    start: [u32; 2],
    pub key: u32,
}

impl Frame {
    /// A lattice of cells `size` metres across, turned between 15 and 75 degrees so that it never follows the chunks.
    pub(crate) fn new(seed: Seed, size: f32) -> Frame {
        let t = 0.13 + 0.64 * f64::from(seed.unit());
        let scale = 1.0 / ((1.0 + t * t) * f64::from(size));
        Frame::along_vector(seed, (1.0 - t * t) * scale, 2.0 * t * scale)
    }

    /// A lattice whose first axis counts `cos` cells for each metre of x, and `sin` for each of z.
    pub(crate) fn along_vector(seed: Seed, cos: f64, sin: f64) -> Frame {
        let map = [[cos, sin], [-sin, cos]];
        let start = seed.nth(0).bits();
        Frame {
            exact: map.map(|row| row.map(|value| (value * 4_294_967_296.0) as i64)),
            local: map.map(|row| row.map(|value| (value * f64::from(CELL)) as f32)),
            start: [start as u32, (start >> 32) as u32],
            key: seed.bits() as u32,
        }
    }

    /// The lattice coordinates of a point.
    #[inline(always)]
    pub(crate) fn locate(&self, point: Point) -> [u32; 2] {
        add(add(self.start, self.along(0, point.x.to_bits())), self.along(1, point.z.to_bits()))
    }

    /// `at` moved by so many metres, which must be fewer than 64 cells.
    #[inline(always)]
    pub(crate) fn shift(&self, at: [u32; 2], dx: f32, dz: f32) -> [u32; 2] {
        let [u, v] = self.local;
        add(at, [math::round(u[0] * dx + u[1] * dz) as u32, math::round(v[0] * dx + v[1] * dz) as u32])
    }

    /// A vector in metres, as cells along the lattice's axes.
    #[inline(always)]
    pub(crate) fn cells(&self, dx: f32, dz: f32) -> [f32; 2] {
        let ([u, v], scale) = (self.local, 1.0 / CELL as f32);
        [(u[0] * dx + u[1] * dz) * scale, (v[0] * dx + v[1] * dz) * scale]
    }

    #[inline(always)]
    fn along(&self, axis: usize, coordinate: i64) -> [u32; 2] {
        let along = |row: usize| (coordinate.wrapping_mul(self.exact[row][axis]) >> 32) as u32;
        [along(0), along(1)]
    }

    /// The lattice coordinates of each sample of a grid, each moved by the metres in `warp`.
    pub(crate) fn locate_grid(&self, grid: Grid, warp: Option<&[Field; 2]>) -> Located {
        locate_grid(self, grid, warp)
    }

    /// The noise at a point.
    pub(crate) fn at(&self, point: Point) -> f32 {
        gradient(self.locate(point), self.key)
    }

    /// The noise at each sample of a grid.
    pub(crate) fn over(&self, grid: Grid) -> Field {
        let mut values = Field::constant(grid.len(), 0.0);
        self.add_over(&mut values, 1.0, grid, None);
        values
    }

    /// Adds `weight` times the noise at each sample of a grid, each moved by the metres in `warp`.
    pub(crate) fn add_over(&self, sums: &mut Field, weight: f32, grid: Grid, warp: Option<&[Field; 2]>) {
        self.add_at(sums, weight, &self.locate_grid(grid, warp));
    }

    /// Adds `weight` times the noise at these lattice coordinates.
    pub(crate) fn add_at(&self, sums: &mut Field, weight: f32, Located { u, v }: &Located) {
        let whole_runs = sums.count().next_multiple_of(LANES);
        add_gradients(&mut sums.padded_mut()[..whole_runs], weight, u.padded(), v.padded(), self.key);
    }

    /// The noise at points so many metres from `origin`.
    pub(crate) fn around(&self, origin: Point, x: &Field, z: &Field) -> Field {
        let mut values = Field::scratch(x.count());
        let whole_runs = x.count().next_multiple_of(LANES);
        gradients_around(&mut values.padded_mut()[..whole_runs], *self, self.locate(origin), x.padded(), z.padded());
        values
    }
}

/// Lattice coordinates for each sample. They are `u32`s, kept as the bits of fields to share their buffers.
pub(crate) struct Located {
    pub u: Field,
    pub v: Field,
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn locate_grid(frame: &Frame, grid: Grid, warp: Option<&[Field; 2]>) -> Located {
    let (mut u, mut v) = (Field::scratch(grid.len()), Field::scratch(grid.len()));
    let (us, vs) = (u.padded_mut(), v.padded_mut());
    for (axis, out) in [&mut *us, &mut *vs].into_iter().enumerate() {
        let along = |way: usize, ticks: i32| (i64::from(ticks) << 15).wrapping_mul(frame.exact[axis][way]);
        let (mut across, down) = ([0; LANES], along(1, grid.step));
        for (n, across) in (0..).zip(&mut across) {
            *across = along(0, grid.step).wrapping_mul(n);
        }
        // The last run of a row overruns into the next row, so the runs before it are written later.
        for first in (0..grid.width.div_ceil(LANES)).rev().map(|run| run * LANES) {
            let (mut columns, start) = ([0; LANES], along(0, grid.x + first as i32 * grid.step));
            for (column, across) in columns.iter_mut().zip(&across) {
                *column = frame.start[axis].wrapping_add((start.wrapping_add(*across) >> 32) as u32);
            }
            let mut row = along(1, grid.z);
            for j in 0..grid.depth {
                let out = run_mut::<_, LANES>(out, j * grid.width + first);
                for n in 0..LANES {
                    out[n] = f32::from_bits(columns[n].wrapping_add((row >> 32) as u32));
                }
                row = row.wrapping_add(down);
            }
        }
    }
    if let Some([dx, dz]) = warp {
        for (((u, v), &dx), &dz) in us.iter_mut().zip(vs.iter_mut()).zip(dx.iter()).zip(dz.iter()) {
            let moved = frame.shift([u.to_bits(), v.to_bits()], dx, dz);
            (*u, *v) = (f32::from_bits(moved[0]), f32::from_bits(moved[1]));
        }
    }
    Located { u, v }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn add_gradients(sums: &mut [f32], weight: f32, us: &[f32], vs: &[f32], key: u32) {
    for ((sum, u), v) in sums.iter_mut().zip(us).zip(vs) {
        *sum += (weight * SCALE) * unscaled([u.to_bits(), v.to_bits()], key);
    }
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn gradients_around(values: &mut [f32], frame: Frame, origin: [u32; 2], xs: &[f32], zs: &[f32]) {
    for ((value, &x), &z) in values.iter_mut().zip(xs).zip(zs) {
        *value = gradient(frame.shift(origin, x, z), frame.key);
    }
}

#[inline(always)]
fn add(a: [u32; 2], b: [u32; 2]) -> [u32; 2] {
    [a[0].wrapping_add(b[0]), a[1].wrapping_add(b[1])]
}

/// Random bits for the cell that holds these lattice coordinates. The high bits are the better mixed.
#[inline(always)]
pub(crate) fn hash(u: u32, v: u32, key: u32) -> u32 {
    scramble((u & !(CELL - 1) | v >> 16) ^ key)
}

#[inline(always)]
fn scramble(bits: u32) -> u32 {
    let h = bits.wrapping_mul(0x9e37_79b1);
    (h ^ h >> 15).wrapping_mul(0x2c1b_3c6d)
}

/// How far into its cell a lattice coordinate lies, from 0 up to 1.
#[inline(always)]
pub(crate) fn fraction(coordinate: u32) -> f32 {
    (coordinate & (CELL - 1)) as i32 as f32 * (1.0 / CELL as f32)
}

/// Gradient noise with a mean of 0 and a standard deviation of about 0.45.
#[inline(always)]
fn gradient(at: [u32; 2], key: u32) -> f32 {
    unscaled(at, key) * SCALE
}

const SCALE: f32 = 2.2 / 512.0 / CELL as f32;

#[inline(always)]
fn unscaled([u, v]: [u32; 2], key: u32) -> f32 {
    // Places count in steps of 1 / CELL, and the constants make up for it. That rounds alike, and saves two products.
    const STEP: f32 = 1.0 / CELL as f32;
    const CUBE: f32 = STEP * STEP * STEP;
    let (x, z) = ((u & (CELL - 1)) as i32 as f32, (v & (CELL - 1)) as i32 as f32);
    let ease = |t: f32| t * t * t * (t * (t * (6.0 * CUBE * STEP * STEP) - 15.0 * CUBE * STEP) + 10.0 * CUBE);
    let between = |a: f32, b: f32, t: f32| a + t * (b - a);
    let (west, north) = ((u & !(CELL - 1)) ^ key, v >> 16);
    let (east, south) = ((u.wrapping_add(CELL) & !(CELL - 1)) ^ key, v.wrapping_add(CELL) >> 16);
    let (past_x, past_z) = (x - CELL as f32, z - CELL as f32);
    let near = between(corner(west ^ north, x, z), corner(east ^ north, past_x, z), ease(x));
    let far = between(corner(west ^ south, x, past_z), corner(east ^ south, past_x, past_z), ease(x));
    between(near, far, ease(z))
}

/// What the corner with this keyed number gives a place so far from it. A closure would stay a call in a small build, and
/// stop vectorising.
#[inline(always)]
fn corner(keyed: u32, x: f32, z: f32) -> f32 {
    let h = scramble(keyed);
    (h as i32 >> 22) as f32 * x + ((h << 10) as i32 >> 22) as f32 * z
}
