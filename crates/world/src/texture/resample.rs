//! Images that tile, at another size.

use glam::Vec4;

/// An image of `to` pixels each way, from one of `from` pixels across and down. It tiles if that did.
///
/// A smaller one has the mean of the area under each pixel, and a larger one is interpolated.
pub(super) fn resample(from: [usize; 2], to: usize, pixel: impl Fn(usize) -> Vec4) -> Vec<Vec4> {
    let [columns, rows] = from.map(|from| Vec::from_iter((0..to).map(|at| taps(from, to, at))));
    let mut pixels = Vec::with_capacity(to * to);
    for row in &rows {
        for column in &columns {
            let mut sum = Vec4::ZERO;
            for &(y, down) in row {
                for &(x, across) in column {
                    sum += pixel(y * from[0] + x) * (across * down);
                }
            }
            pixels.push(sum);
        }
    }
    pixels
}

/// The pixels of a line that bear on a new one, and their shares.
fn taps(from: usize, to: usize, at: usize) -> Vec<(usize, Vec4)> {
    let step = from as f64 / to as f64;
    let (middle, half) = ((at as f64 + 0.5) * step, 0.5 * step.max(1.0));
    let tap = |pixel: i64| {
        let overlap = (middle + half).min(pixel as f64 + 1.0) - (middle - half).max(pixel as f64);
        (pixel.rem_euclid(from as i64) as usize, Vec4::splat((overlap / (2.0 * half)) as f32))
    };
    ((middle - half).floor() as i64..(middle + half).ceil() as i64).map(tap).collect()
}
