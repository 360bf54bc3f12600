//! The crest of a drawn range.

use super::curve;
use super::form::{Form, Kind, Station};
use crate::base::drawing::{DrawnItem, DrawnRange};
use crate::seed::Seed;
use crate::toolbox::gradient::Frame;
use crate::toolbox::math::{self, mix, ramp};

/// A crest is level for this many metres on each side, so that the lattice of 8 m keeps its height.
const TOP: f32 = 6.0;
/// A pass is level for this share of the range's half width more, which leaves room for a road.
const SEAT: f32 = 0.03;
/// Between two peaks it sags to no less than this share of the lower.
const SADDLE: f32 = 0.74;

/// The ridge of a range, where the sea or else the lowlands lie at `datum`.
pub(super) fn ridge(index: usize, range: &DrawnRange, seed: Seed, datum: f32) -> Form {
    let (half, summit) = (0.5 * range.width_above(datum), range.summit());
    let (pins, heights): (Vec<_>, Vec<f32>) = range.points.iter().copied().unzip();
    let is_pass = |n: usize| n > 0 && n + 1 < heights.len() && heights[n] < math::min(heights[n - 1], heights[n + 1]);
    let passes = (0..heights.len()).filter(|&n| is_pass(n)).map(|n| heights[n]);
    let (highest_pass, notches) = (passes.fold(f32::MIN, math::max), Frame::new(seed.named("notches"), 0.4 * half));
    let station = |place: curve::Place| {
        let (first, second) = (place.after, (place.after + 1).min(heights.len() - 1));
        let (high, low, t) = if heights[first] >= heights[second] {
            (first, second, place.share)
        } else {
            (second, first, 1.0 - place.share)
        };
        // A peak is pointed, and a pass is a round notch between two shoulders.
        let to_pass = mix(t * mix(1.0, 2.0 - t, t), ramp(t, 0.62, 1.0), 0.42);
        let fall = if is_pass(low) { to_pass } else { t };
        let even = mix(heights[high], heights[low], fall);
        // No notch is lower than a pass.
        let saddle = math::max(mix(datum, heights[low], SADDLE), math::min(highest_pass + 10.0, heights[low]));
        let room = math::clamp(even - saddle, 0.0, 0.3 * half);
        let level = even - room * ramp((t - 0.5).abs(), 0.5, 0.0) * ramp(notches.at(place.point), -0.9, 0.9) * 0.85;
        let spread = half * mix(0.8, 1.0, math::clamp((level - datum) / math::max(summit - datum, 1.0), 0.0, 1.0));
        let is_saddle = if is_pass(low) { ramp(t, 0.75, 1.0) } else { 0.0 };
        Station { point: place.point, level, half: TOP + SEAT * half * is_saddle, spread }
    };
    let places = curve::through(&pins, false, math::max(half / 30.0, 8.0), seed.named("crests"), 0.8 * half);
    Form {
        pins,
        ..Form::new(Kind::Ridge, Some(DrawnItem::Range(index)), places.into_iter().map(station).collect(), false)
    }
}
