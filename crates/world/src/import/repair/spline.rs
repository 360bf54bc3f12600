//! Fitting samples to the base, which runs a B-spline past them and reads that every 4 m.

use super::Samples;

/// Metres between the places where the base reads its elevation.
const BASE_STEP: f32 = 4.0;

/// Along each axis, averages samples that are finer than the base can hold, and sharpens coarser ones.
pub(super) fn fit(samples: &mut Samples, spacing: [f32; 2]) {
    let (width, depth, mut line) = (samples.width, samples.depth(), Vec::new());
    for (spacing, lines, between, count, stride) in
        [(spacing[0], depth, width, width, 1), (spacing[1], width, 1, depth, width)]
    {
        let radius = (BASE_STEP / 2.0 / spacing) as usize;
        for first in (0..lines).map(|n| n * between) {
            line.clear();
            line.extend((0..count).map(|n| samples.values[first + n * stride]));
            for n in 1..count - 1 {
                let reach = radius.min(n).min(count - 1 - n);
                samples.values[first + n * stride] = match reach {
                    0 => sharpened(line[n - 1], line[n], line[n + 1]),
                    _ => mean(&line[n - reach..=n + reach]),
                };
            }
        }
    }
}

/// A B-spline misses a sample by a sixth of the second difference, which would lower peaks and fill valleys. This
/// makes up for most of that. The limit keeps a level stretch level, right up to a cliff.
fn sharpened(before: f32, at: f32, after: f32) -> f32 {
    let (rise, fall) = (at - before, at - after);
    let limit = rise.abs().min(fall.abs()) / 2.0;
    at + ((rise + fall) / 5.0).max(-limit).min(limit)
}

fn mean(values: &[f32]) -> f32 {
    (values.iter().copied().map(f64::from).sum::<f64>() / values.len() as f64) as f32
}
