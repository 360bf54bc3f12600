//! Lines that look natural, through the points that were drawn.

use crate::base::eroded::valley::distance;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::gradient::Frame;
use crate::toolbox::math::{self, mix, ramp};

/// A place on a curve.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub point: Point,
    /// The last of the drawn points before it, and how far it is from there to the next, from 0 to 1.
    pub after: usize,
    pub share: f32,
}

impl Place {
    /// The drawn point that it is nearest to, along the curve.
    pub(super) fn nearest(&self) -> usize {
        self.after + usize::from(self.share > 0.5)
    }
}

/// Places about `step` metres apart on a smooth curve through every point. Between them it wanders in bends of about
/// `bend` metres. A closed one does not repeat its first place.
pub(super) fn through(points: &[Point], is_closed: bool, step: f32, seed: Seed, bend: f32) -> Vec<Place> {
    let (count, frames) =
        (points.len(), [1.0, 0.36].map(|it| ["x", "z"].map(|axis| Frame::new(seed.named(axis), it * bend))));
    let stray =
        |point: Point| [0, 1].map(|axis| bend * (0.15 * frames[0][axis].at(point) + 0.06 * frames[1][axis].at(point)));
    let at = |n: usize| points[if is_closed { n % count } else { n.clamp(count, 2 * count - 1) - count }];
    let heading = |from: Point, to: Point| to.relative_to(from).map(|part| part / math::max(distance(from, to), 1e-3));
    // The mean of two headings shrinks as their bend sharpens, which keeps the curve from looping.
    let tangent = |n: usize| {
        let (before, after) = (heading(at(n + count - 1), at(n + count)), heading(at(n + count), at(n + count + 1)));
        [0, 1].map(|axis| 0.5 * (before[axis] + after[axis]))
    };
    let mut places = Vec::new();
    for after in 0..count - usize::from(!is_closed) {
        let (from, to) = (at(after + count), at(after + count + 1));
        let (run, chord, ends) = (to.relative_to(from), distance(from, to), [stray(from), stray(to)]);
        let (leaving, arriving) = (tangent(after), tangent(after + 1));
        let steps = math::max((1.1 * chord / step).ceil(), 1.0);
        for share in (0..steps as usize).map(|n| n as f32 / steps) {
            let [x, z] = [0, 1].map(|axis| {
                let [first, last] = [leaving, arriving].map(|way| way[axis] * chord - run[axis]);
                share * (run[axis] + (1.0 - share) * ((1.0 - share) * first - share * last))
            });
            let point = from.offset(x, z);
            let [x, z] =
                [0, 1].map(|axis| stray(point)[axis] - mix(ends[0][axis], ends[1][axis], ramp(share, 0.0, 1.0)));
            places.push(Place { point: point.offset(x, z), after, share });
        }
    }
    places.extend((!is_closed).then(|| Place { point: points[count - 1], after: count - 1, share: 0.0 }));
    places
}

/// A way over a grid without its corners: about `step` metres apart, and with the same ends.
pub(super) fn smoothed(mut points: Vec<Point>, step: f32, seed: Seed) -> Vec<Point> {
    for _ in 0..3 {
        let old = points.clone();
        for (point, [before, at, after]) in points.iter_mut().skip(1).zip(old.array_windows()) {
            let (a, b) = (before.relative_to(*at), after.relative_to(*at));
            *point = at.offset(0.25 * (a[0] + b[0]), 0.25 * (a[1] + b[1]));
        }
    }
    let last = points.len() - 1;
    let kept =
        Vec::from_iter((0..=last).filter(|&n| n == 0 || n == last || (n % 3 == 0 && n + 1 < last)).map(|n| points[n]));
    through(&kept, false, step, seed, 45.0).iter().map(|place| place.point).collect()
}

/// The metres from the first of some points to each.
pub(super) fn lengths(points: &[Point]) -> Vec<f32> {
    let mut sum = 0.0;
    let length = |n: usize| {
        sum += distance(points[n.saturating_sub(1)], points[n]);
        sum
    };
    (0..points.len()).map(length).collect()
}

/// Each value as the mean of those within so many places. Near an end it takes in fewer, so the ends stay.
pub(super) fn blurred(values: &[f32], reach: usize) -> Vec<f32> {
    let mean = |n: usize| {
        let reach = reach.min(n).min(values.len() - 1 - n);
        values[n] + values[n - reach..=n + reach].iter().map(|it| it - values[n]).sum::<f32>() / (2 * reach + 1) as f32
    };
    (0..values.len()).map(mean).collect()
}
