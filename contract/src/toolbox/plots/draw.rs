//! Drawing plots. Each sample goes to the plot that it lies deepest in, so rounding leaves no gap between two.

use multiversion::multiversion;

use super::Plot;
use crate::field::{Field, LANES, run, run_mut};
use crate::grid::Grid;
use crate::position::Point;
use crate::toolbox::math;
use crate::units::Coordinate;

/// Rows in a block of samples, which is [`LANES`] wide. Only the few plots that meet a block are tried in it.
const ROWS: usize = 8;
const BLOCK: usize = ROWS * LANES;
/// Metres that cover the rounding of a block's bounds.
const SPARE: f32 = 0.125;

/// A plot as one grid sees it.
struct Placed {
    /// Its centre, in metres from the grid's first sample. It is rounded, so that this is exact.
    centre: [f32; 2],
    sides: [[f32; 3]; 4],
    value: f32,
}

/// The fields of [`PlotFields`](super::PlotFields) in their order, with each sample moved by `push`. A plot
/// takes no sample that lies `overreach` metres outside it, so it makes no difference which blocks it is tried in.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn draw(grid: Grid, plots: &[Plot], push: &[Field; 2], overreach: f32) -> [Field; 5] {
    let plots: Vec<Placed> = plots.iter().map(|plot| Placed::new(plot, grid)).collect();
    let mut fields = [0; 5].map(|_| Field::scratch(grid.len()));
    let pitch = grid.pitch();
    for top in (0..grid.depth).step_by(ROWS) {
        // A row overruns into the start of the next, so the blocks go from right to left.
        for left in (0..grid.width).step_by(LANES).rev() {
            let (mut places, mut pushes) = ([[0.0; BLOCK]; 2], [[0.0; BLOCK]; 2]);
            let last = (grid.width - left - 1) as i32;
            for row in 0..ROWS {
                let j = (top + row).min(grid.depth - 1);
                for axis in 0..2 {
                    let push = *run::<_, LANES>(push[axis].padded(), j * grid.width + left);
                    for n in 0..LANES {
                        let cells = if axis == 0 { left as i32 + last.min(n as i32) } else { j as i32 };
                        places[axis][row * LANES + n] = cells as f32 * pitch;
                        pushes[axis][row * LANES + n] = if n as i32 <= last { push[n] } else { push[0] };
                    }
                }
            }
            let bounds = [bounds(&places[0], &pushes[0]), bounds(&places[1], &pushes[1])];
            let mut block = [[0.0; BLOCK]; 5];
            block[0] = [-overreach; BLOCK];
            for plot in &plots {
                if plot.meets(bounds, overreach) {
                    plot.claim(&mut block, &places, &pushes);
                }
            }
            let mut borders = [0.0; BLOCK];
            for n in 0..BLOCK {
                (borders[n], block[4][n]) = (math::max(block[0][n], 0.0), block[4][n].sqrt());
            }
            for (field, block) in fields.iter_mut().zip([&borders, &block[1], &block[2], &block[3], &block[4]]) {
                let out = field.padded_mut();
                for (j, row) in (top..grid.depth).zip(block.as_chunks::<LANES>().0) {
                    *run_mut(out, j * grid.width + left) = *row;
                }
            }
        }
    }
    fields
}

/// The middle of the pushed places on one axis, and how far they reach from it at most.
#[inline(always)]
fn bounds(places: &[f32; BLOCK], pushes: &[f32; BLOCK]) -> [f32; 2] {
    // Unlike floats, integers have a least and a greatest that vectorise.
    let (mut low, mut high) = (i32::MAX, i32::MIN);
    for (place, push) in places.iter().zip(pushes) {
        let eighths = math::round((place + push) * 8.0);
        (low, high) = (low.min(eighths), high.max(eighths));
    }
    [(low + high) as f32 / 16.0, (high - low) as f32 / 16.0 + SPARE]
}

impl Placed {
    fn new(plot: &Plot, grid: Grid) -> Placed {
        let [x, z] = [plot.centre.x, plot.centre.z].map(|axis| Coordinate::from_bits(axis.to_bits() & !0xff));
        Placed { centre: Point { x, z }.relative_to(grid.point(0)), sides: plot.sides(), value: plot.value }
    }

    #[inline(always)]
    fn meets(&self, [[x, reach_x], [z, reach_z]]: [[f32; 2]; 2], overreach: f32) -> bool {
        let (x, z) = (x - self.centre[0], z - self.centre[1]);
        let inside = |[a, b, c]: [f32; 3]| a * x + b * z + c + a.abs() * reach_x + b.abs() * reach_z >= -overreach;
        inside(self.sides[0]) & inside(self.sides[1]) & inside(self.sides[2]) & inside(self.sides[3])
    }

    /// Takes the samples that lie deeper in it than in any before. The last field gets the square of `r`.
    #[inline(always)]
    fn claim(&self, block: &mut [[f32; BLOCK]; 5], places: &[[f32; BLOCK]; 2], pushes: &[[f32; BLOCK]; 2]) {
        let Placed { centre, sides, value } = *self;
        let scale = [2.0 / (sides[1][2] + sides[3][2]), 2.0 / (sides[0][2] + sides[2][2])];
        // In one loop this would compile to masked stores, which are several times as slow on some processors.
        let ([mut xs, mut zs, mut insides], mut wins) = ([[0.0; BLOCK]; 3], [0; BLOCK]);
        for n in 0..BLOCK {
            let (x, z) = ((places[0][n] - centre[0]) + pushes[0][n], (places[1][n] - centre[1]) + pushes[1][n]);
            let from = |side: usize| sides[side][0] * x + sides[side][1] * z + sides[side][2];
            let inside = math::min(math::min(from(0), from(1)), math::min(from(2), from(3)));
            (xs[n], zs[n], insides[n], wins[n]) = (x, z, inside, if inside > block[0][n] { u32::MAX } else { 0 });
        }
        std::hint::black_box(&mut wins);
        for n in 0..BLOCK {
            let (x, z, inside, wins) = (xs[n], zs[n], insides[n], wins[n]);
            let (along, across) = (sides[0][1] * x - sides[0][0] * z, sides[0][0] * x + sides[0][1] * z);
            let (u, v) = (along * scale[0], across * scale[1]);
            for (field, new) in [inside, value, along, across, u * u + v * v].into_iter().enumerate() {
                block[field][n] = f32::from_bits(new.to_bits() & wins | block[field][n].to_bits() & !wins);
            }
        }
    }
}
