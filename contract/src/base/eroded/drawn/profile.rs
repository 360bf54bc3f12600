//! The levels of a river along its way, and the valley that they need.

use super::curve::blurred;
use super::form::Station;
use crate::base::eroded::courses::INCISION;
use crate::position::Point;
use crate::toolbox::math::{self, mix, ramp};

/// The share of a profile that is the graded curve. The rest follows the land, in pools and rapids.
const GRADED: f32 = 0.7;

/// A river's way over the land.
pub(super) struct Course {
    pub points: Vec<Point>,
    /// Metres from the source to each point.
    pub lengths: Vec<f32>,
    pub ground: Vec<f32>,
    /// The level that it must have at some points, as in a lake. They never rise, and the last point has one.
    pub fixed: Vec<Option<f32>>,
}

impl Course {
    /// The level at each point, which never rises. Where it can, it lies `depth` metres under the heights of `bed`.
    pub(super) fn levels(&self, bed: &[f32], depth: f32) -> Vec<f32> {
        let (count, end) = (self.points.len(), self.lengths[self.points.len() - 1]);
        // No lower than the next fixed level, with enough fall to get there.
        let (mut least, mut next) = (vec![0.0; count], (0.0, end));
        for n in (0..count).rev() {
            next = self.fixed[n].map_or(next, |level| (level, self.lengths[n]));
            let run = next.1 - self.lengths[n];
            least[n] = next.0 + math::min(0.0006 * run, 2.0) + 0.5 * ramp(run, 0.0, 60.0);
        }
        let mut levels = Vec::with_capacity(count);
        for n in 0..count {
            let own = bed[n] - mix(INCISION, depth, ramp(self.lengths[n], 0.0, 150.0));
            let before = levels.last().map_or(f32::MAX, |&it| it);
            levels.push(self.fixed[n].unwrap_or(math::min(math::max(own, least[n]), before)));
        }
        let mut first = 0;
        for last in (1..count).filter(|&n| self.fixed[n].is_some()) {
            grade(&mut levels[first..=last], &self.lengths[first..=last]);
            first = last;
        }
        levels
    }

    /// Its stations, given its levels and half widths. A valley on level land spreads by `floor` metres.
    pub(super) fn stations(&self, levels: &[f32], halves: &[f32], floor: f32) -> Vec<Station> {
        let need = |n: usize| {
            let cut = self.ground[n] - levels[n] - INCISION;
            let (left, is_drawn) = (self.lengths[levels.len() - 1] - self.lengths[n], floor > 40.0);
            let fill = math::min(if is_drawn { 40.0 } else { 6.0 } * -cut, math::min(260.0, left));
            (floor + 2.5 * halves[n]) * mix(0.5, 1.0, ramp(self.lengths[n], 0.0, 300.0)) + math::max(2.0 * cut, fill)
        };
        let spreads = blurred(&blurred(&Vec::from_iter((0..levels.len()).map(need)), 10), 10);
        let station =
            |n: usize| Station { point: self.points[n], level: levels[n], half: halves[n], spread: spreads[n] };
        (0..levels.len()).map(station).collect()
    }
}

/// Wears falling levels towards the concave curve that a river cuts in time: their lower convex hull. The ends stay.
fn grade(levels: &mut [f32], lengths: &[f32]) {
    let mut hull: Vec<usize> = Vec::new();
    for n in 0..levels.len() {
        let fall = |from: usize, to: usize| (levels[from] - levels[to]) / math::max(lengths[to] - lengths[from], 1e-3);
        while hull.last_chunk().is_some_and(|&[before, last]| fall(before, last) <= fall(before, n)) {
            hull.pop();
        }
        hull.push(n);
    }
    let mut worn = levels.to_vec();
    for &[from, to] in hull.array_windows() {
        for n in from + 1..to {
            let even = mix(
                levels[from],
                levels[to],
                (lengths[n] - lengths[from]) / math::max(lengths[to] - lengths[from], 1e-3),
            );
            worn[n] = mix(levels[n], even, GRADED);
        }
    }
    let (mut before, last) = (levels[0], levels[levels.len() - 1]);
    for (level, smooth) in levels.iter_mut().zip(blurred(&blurred(&worn, 4), 4)) {
        before = math::clamp(smooth, last, before);
        *level = before;
    }
}
