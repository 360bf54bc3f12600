//! Undoing the rounding of heights to whole numbers.
//!
//! Each level stretch becomes a slope from its lower rim to its higher one, as in Garbrecht and Martz, "The assignment
//! of drainage direction over flat surfaces" (1997). That removes terraces of any width, and gives water a way off
//! flats. No sample moves by more than half a step, so a cliff stays a cliff.

use super::Samples;

/// Passes of smoothing, which round the creases where two slopes meet.
const PASSES: usize = 3;

pub(super) fn smooth(samples: &mut Samples) {
    let offsets = slopes(samples);
    let sloped = samples.values.iter().zip(offsets).map(|(level, offset)| level + offset).collect();
    let levels = std::mem::replace(&mut samples.values, sloped);
    for _ in 0..PASSES {
        let relaxed = levels.iter().zip(&samples.values).enumerate().map(|(index, (&level, &value))| {
            let mean = samples.mean_around(index);
            // Steep ground has no terraces, and smoothing would only blunt it.
            let gentle = (mean - value).abs() < 1.0;
            if gentle { (0.25 * value + 0.75 * mean).clamp(level - 0.5, level + 0.5) } else { value }
        });
        samples.values = relaxed.collect();
    }
}

/// How far each sample lies over its level, from -0.5 to 0.5.
fn slopes(samples: &Samples) -> Vec<f32> {
    let levels = &samples.values;
    let [to_lower, to_higher] = [-1.0, 1.0].map(|way| {
        let on_rim = |at: usize| samples.around(at).iter().any(|&other| way * (levels[other] - levels[at]) > 0.0);
        let mut distances: Vec<f32> =
            (0..levels.len()).map(|at| if on_rim(at) { 0.5 } else { f32::INFINITY }).collect();
        samples.spread(&mut distances, [1.0; 2], |from, to| levels[from] == levels[to]);
        distances
    });
    let (mut offsets, mut seen, mut flat) = (vec![0.0; levels.len()], vec![false; levels.len()], Vec::new());
    for first in 0..levels.len() {
        if seen[first] {
            continue;
        }
        gather_flat(samples, first, &mut seen, &mut flat);
        let nearest = |at: usize| to_lower[at].min(to_higher[at]);
        let widest = flat.iter().map(|&at| nearest(at)).filter(|away| away.is_finite()).fold(0.5, f32::max);
        for &at in &flat {
            // A summit or a floor has one rim only, and levels off away from it.
            let left = 1.0 - nearest(at) / widest;
            offsets[at] = match (to_lower[at].is_finite(), to_higher[at].is_finite()) {
                (true, true) => to_lower[at] / (to_lower[at] + to_higher[at]) - 0.5,
                (true, false) => -0.5 * left * left,
                (false, true) => 0.5 * left * left,
                (false, false) => 0.0,
            };
        }
    }
    offsets
}

/// Puts into `flat` all the samples of one level that hang together with `first`.
fn gather_flat(samples: &Samples, first: usize, seen: &mut [bool], flat: &mut Vec<usize>) {
    flat.clear();
    flat.push(first);
    seen[first] = true;
    let mut next = 0;
    while let Some(&at) = flat.get(next) {
        for other in samples.around(at) {
            if samples.values[other] == samples.values[at] && !std::mem::replace(&mut seen[other], true) {
                flat.push(other);
            }
        }
        next += 1;
    }
}
