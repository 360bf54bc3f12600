//! The fewest right triangles that hold the shape of a grid.
//!
//! Each triangle is halved from its right angle, for as long as the sample in the middle of its long side is needed. A
//! sample is needed whenever one that depends on it is, so no vertex ever lies on another triangle's edge.

use super::FarGround;

/// Dry ground has a vertex at least every so many samples, since a simple renderer has its colours from them.
const DRY_STEP: usize = 4;
const WET_STEP: usize = 8;
/// What an error counts for under water.
const UNDER_WATER: f32 = 0.25;

/// Which samples of a square grid are vertices.
pub(super) struct Bintree {
    cells: usize,
    kept: Vec<bool>,
}

/// A sample in the middle of a long side.
struct Split {
    at: [usize; 2],
    /// The samples along each axis to the ends of that side, at most.
    step: usize,
    ends: [[usize; 2]; 2],
}

impl Bintree {
    /// Triangles that stay within `tolerance` metres of every dry sample, and have all samples along the shores. They
    /// also cut those of a `coarser` tree of the same square further, and never across.
    pub(super) fn of(ground: &FarGround, tolerance: f32, coarser: Option<&Bintree>) -> Bintree {
        let (cells, side) = (ground.side - 3, ground.side - 2);
        // Each is a bound on the error that leaving a sample out would cause, or infinite if it must stay.
        let mut errors = vec![0.0_f32; side * side];
        if let Some(coarser) = coarser {
            coarser.vertices().for_each(|[i, j]| errors[(j * side + i) * cells / coarser.cells] = f32::INFINITY);
        }
        let (heights, levels) = (&ground.heights[..], &ground.levels[..]);
        each_split(cells, false, |Split { at: [i, j], step, ends }| {
            let (own, a, b) = (ground.index([i, j]), ground.index(ends[0]), ground.index(ends[1]));
            let (is_wet, mut error) =
                (levels[own] > heights[own], (heights[own] - 0.5 * (heights[a] + heights[b])).abs());
            if is_wet {
                error = (UNDER_WATER * error).max(4.0 * (levels[own] - 0.5 * (levels[a] + levels[b])).abs());
            }
            let is_shore = is_wet != (levels[a] > heights[a]) || is_wet != (levels[b] > heights[b]);
            if is_shore || step >= if is_wet { WET_STEP } else { DRY_STEP }.min(cells / 2) {
                error = f32::INFINITY;
            }
            let (is_diagonal, half) = (ends[0][0] != i && ends[0][1] != j, step / 2);
            let error_at = |i: usize, j: usize| if i < side && j < side { errors[j * side + i] } else { 0.0 };
            let finer = if is_diagonal {
                error_at(i - step, j).max(error_at(i + step, j)).max(error_at(i, j - step)).max(error_at(i, j + step))
            } else if half > 0 {
                let (west, north) = (i.wrapping_sub(half), j.wrapping_sub(half));
                let northern = error_at(west, north).max(error_at(i + half, north));
                northern.max(error_at(west, j + half)).max(error_at(i + half, j + half))
            } else {
                0.0
            };
            errors[j * side + i] += error + finer;
        });
        let mut kept = Vec::from_iter(errors.into_iter().map(|error| error > tolerance));
        [0, cells, cells * side, side * side - 1].into_iter().for_each(|corner| kept[corner] = true);
        Bintree { cells, kept }
    }

    /// The column and the row of each vertex, row by row.
    pub(super) fn vertices(&self) -> impl Iterator<Item = [usize; 2]> {
        let side = self.cells + 1;
        (0..side * side).filter(|&at| self.kept[at]).map(move |at| [at % side, at / side])
    }

    /// The corners of each triangle, counter-clockwise from above, by their places among [`Bintree::vertices`].
    pub(super) fn triangles(&self) -> Vec<[u16; 3]> {
        let (last, side) = (self.cells, self.cells + 1);
        let mut slots = vec![0; side * side];
        self.vertices().zip(0..).for_each(|([i, j], slot)| slots[j * side + i] = slot);
        let (mut open, mut triangles) =
            (vec![[[last; 2], [0; 2], [0, last]], [[0; 2], [last; 2], [last, 0]]], Vec::new());
        while let Some([a, b, c]) = open.pop() {
            let middle = [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
            if a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])) > 1 && self.kept[middle[1] * side + middle[0]] {
                open.extend([[c, a, middle], [b, c, middle]]);
            } else {
                triangles.push([slots[a[1] * side + a[0]], slots[b[1] * side + b[0]], slots[c[1] * side + c[0]]]);
            }
        }
        triangles
    }

    /// The height of its triangles at each corner of a grid of so many cells, which is at least as fine as its own.
    pub(super) fn surface(&self, ground: &FarGround, cells: usize) -> Vec<f32> {
        let side = cells + 1;
        let mut heights = vec![f32::NAN; side * side];
        for [i, j] in self.vertices() {
            heights[(j * side + i) * cells / self.cells] = ground.heights[ground.index([i, j])];
        }
        each_split(cells, true, |Split { at: [i, j], ends: [a, b], .. }| {
            if heights[j * side + i].is_nan() {
                heights[j * side + i] = 0.5 * (heights[a[1] * side + a[0]] + heights[b[1] * side + b[0]]);
            }
        });
        heights
    }
}

/// Visits every sample but the corners, each before or after all that depend on it.
#[inline]
fn each_split(cells: usize, is_coarsest_first: bool, mut visit: impl FnMut(Split)) {
    let passes = 2 * cells.ilog2() as usize;
    for pass in 0..passes {
        let pass = if is_coarsest_first { passes - 1 - pass } else { pass };
        let (step, is_diagonal) = (1 << (pass / 2), pass % 2 == 1);
        let mut j = if is_diagonal { step } else { 0 };
        while j <= cells {
            let is_odd_row = j & step != 0;
            let mut i = if is_diagonal || !is_odd_row { step } else { 0 };
            while i <= cells {
                let ends = match (is_diagonal, is_odd_row) {
                    (true, _) if (i ^ j) & (2 * step) == 0 => [[i - step, j - step], [i + step, j + step]],
                    (true, _) => [[i + step, j - step], [i - step, j + step]],
                    (false, true) => [[i, j - step], [i, j + step]],
                    (false, false) => [[i - step, j], [i + step, j]],
                };
                visit(Split { at: [i, j], step, ends });
                i += 2 * step;
            }
            j += if is_diagonal { 2 * step } else { step };
        }
    }
}
