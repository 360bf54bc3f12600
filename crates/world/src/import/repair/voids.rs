//! Filling voids with a membrane that is stretched between their rims.

use super::Samples;

/// Passes of relaxation at each resolution.
const PASSES: usize = 24;

/// Fills the voids of a copy at half the resolution, starts from that, and relaxes. A filled sample is always a mean of
/// known ones, so it lies within their range.
pub(super) fn fill(samples: &mut Samples) {
    let voids: Vec<usize> = (0..samples.values.len()).filter(|&index| samples.values[index].is_nan()).collect();
    if voids.is_empty() || voids.len() == samples.values.len() {
        return;
    }
    let mut coarse = halved(samples);
    fill(&mut coarse);
    for &index in &voids {
        samples.values[index] = coarse.values[index / samples.width / 2 * coarse.width + index % samples.width / 2];
    }
    for _ in 0..PASSES {
        for &index in &voids {
            samples.values[index] = samples.mean_around(index);
        }
    }
}

/// The mean of the known samples in each square of four.
fn halved(samples: &Samples) -> Samples {
    let width = samples.width.div_ceil(2);
    let mut sums = vec![(0.0, 0.0); width * samples.depth().div_ceil(2)];
    for (j, row) in samples.values.chunks_exact(samples.width).enumerate() {
        for (i, value) in row.iter().enumerate().filter(|(_, value)| !value.is_nan()) {
            let (sum, count) = &mut sums[j / 2 * width + i / 2];
            (*sum, *count) = (*sum + value, *count + 1.0);
        }
    }
    Samples { width, values: sums.into_iter().map(|(sum, count): (f32, f32)| sum / count).collect() }
}
