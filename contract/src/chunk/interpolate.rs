//! From bytes at every second vertex to bytes at all of them.

use multiversion::multiversion;

use crate::grid::Grid;

/// `finish` of each value of `grid`, and of one more between each two: their mean, byte by byte.
///
/// A value on the grid's edge depends only on that edge, and bytes that are in order stay so.
#[multiversion(targets("x86_64+avx512bw+avx512vl", "x86_64+avx2"))]
pub(super) fn doubled<const N: usize, T: Copy, F: Fn([u8; N]) -> T>(
    values: &[[u8; N]],
    grid: Grid,
    finish: F,
) -> Vec<T> {
    let width = 2 * grid.width - 1;
    let mut out = Vec::with_capacity(width * (2 * grid.depth - 1));
    let [mut above, mut below, mut between] = [(); 3].map(|()| vec![[0; N]; width]);
    let mut finished = vec![finish(values[0]); width];
    for (j, row) in values.chunks_exact(grid.width).enumerate() {
        mean(&mut between, row, &row[1..]);
        for ((pair, &value), &next) in below.as_chunks_mut::<2>().0.iter_mut().zip(row).zip(&between) {
            *pair = [value, next];
        }
        below[width - 1] = row[grid.width - 1];
        mean(&mut between, &above, &below);
        for row in &[&between, &below][usize::from(j == 0)..] {
            for (finished, &value) in finished.iter_mut().zip(*row) {
                *finished = finish(value);
            }
            out.extend_from_slice(&finished);
        }
        std::mem::swap(&mut above, &mut below);
    }
    out
}

#[inline(always)]
fn mean<const N: usize>(out: &mut [[u8; N]], first: &[[u8; N]], second: &[[u8; N]]) {
    for ((out, &a), &b) in out.as_flattened_mut().iter_mut().zip(first.as_flattened()).zip(second.as_flattened()) {
        *out = ((u16::from(a) + u16::from(b) + 1) >> 1) as u8;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_and_its_edges_get_the_same_values() {
        let grid = |width, depth| Grid { x: 0, z: 0, step: 2, width, depth };
        let of = |values: &[u8], grid| doubled(values.as_chunks::<1>().0, grid, |[value]| value);
        assert_eq!(of(&[0, 255, 10, 1], grid(2, 2)), [0, 128, 255, 5, 67, 128, 10, 6, 1]);
        assert_eq!(of(&[10, 1], grid(2, 1)), [10, 6, 1]);
        assert_eq!(of(&[255, 1], grid(1, 2)), [255, 128, 1]);
    }
}
