//! Normals and slopes.

use multiversion::multiversion;

use super::Side;
use crate::field::Field;
use crate::grid::Grid;
use crate::outline::Outline;
use crate::position::ChunkPos;
use crate::units::{Height, TICKS_PER_METRE, metres};

/// The rise over run along x and z at each vertex of `grid`, from the heights of that grid and a ring more.
///
/// A vertex on the block's outer edge takes the `seam_gradient`, that of the base and the edits. It is the same on
/// both sides at any pitch, and it is the true one, because the skirt starts level.
pub(super) fn gradient(
    outline: &Outline,
    pos: ChunkPos,
    grid: Grid,
    ringed: &[Height],
    seam_gradient: impl Fn(Grid) -> [Field; 2],
) -> [Field; 2] {
    let [mut dx, mut dz] = differences(grid, ringed);
    for side in Side::ALL {
        let (first, stride) = side.in_square(grid.width);
        let outer = |index: usize| {
            let [x, z] = grid.point(index).ticks();
            outline.skirt_at(x, z) == Height::ZERO
        };
        let whole = !outline.contains(side.neighbour(pos));
        if !(whole || outer(first) || outer(first + (grid.width - 1) * stride)) {
            continue;
        }
        let [base_dx, base_dz] = seam_gradient(side.line(grid));
        for (n, index) in (0..grid.width).map(|n| (n, first + n * stride)).filter(|&(_, index)| whole || outer(index)) {
            (dx[index], dz[index]) = (base_dx[n], base_dz[n]);
        }
    }
    [dx, dz]
}

/// The normals of ground with this gradient.
pub(super) fn of([dx, dz]: &[Field; 2]) -> Vec<[f32; 3]> {
    unit_normals(dx, dz)
}

/// The central differences along x and z, as rise over run.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn differences(grid: Grid, ringed: &[Height]) -> [Field; 2] {
    let (width, stride) = (grid.width, grid.width + 2);
    let scale = TICKS_PER_METRE as f32 / (2 * grid.step) as f32;
    let mut gradient = [Field::scratch(grid.len()), Field::scratch(grid.len())];
    for (out, (before, after)) in gradient.iter_mut().zip([(stride, stride + 2), (1, 2 * stride + 1)]) {
        for (j, row) in out.chunks_exact_mut(width).enumerate() {
            let (before, after) = (&ringed[j * stride + before..][..width], &ringed[j * stride + after..][..width]);
            for ((out, &before), &after) in row.iter_mut().zip(before).zip(after) {
                *out = metres(after - before) * scale;
            }
        }
    }
    gradient
}

#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
fn unit_normals(dx: &[f32], dz: &[f32]) -> Vec<[f32; 3]> {
    let mut normals = vec![[0.0; 3]; dx.len()];
    for ((normal, &dx), &dz) in normals.iter_mut().zip(dx).zip(dz) {
        let y = 1.0 / (1.0 + dx * dx + dz * dz).sqrt();
        *normal = [0.0 - dx * y, y, 0.0 - dz * y];
    }
    normals
}
