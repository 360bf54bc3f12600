//! A road's heights: as near to the ground as its grade allows, and through the heights that it must have.

use super::road::Station;

/// The ground is averaged over so many stations each way, so that the road rides over small bumps.
const SMOOTHING: usize = 8;
/// Two stations that are both pinned may be joined at this grade: they lie on another road, or on a ford's bank.
const PINNED_GRADE: f64 = 0.5;
/// Passes of a small blur that round the crests and the dips where the grade changes.
const ROUNDING: usize = 24;

/// What a road's heights are made from. Each list has an entry for each station.
pub(super) struct Profile<'a> {
    pub line: &'a [Station],
    /// What it follows.
    pub ground: Vec<f64>,
    /// What it keeps above if it can, to clear the water.
    pub dry: Vec<f64>,
    /// The heights that it must have.
    pub pins: Vec<Option<f64>>,
    /// Where it is not pinned, it must stay between these.
    pub limits: Vec<[f64; 2]>,
    /// The metres by which it may miss a pin.
    pub slack: f64,
}

impl Profile<'_> {
    /// The heights within a grade. They meet the pins and the limits only if [`Profile::allows`] that grade.
    pub(super) fn heights(&self, grade: f32, rounded: bool) -> Vec<f64> {
        let Profile { ground, .. } = self;
        let smooth = |n: usize| {
            let reach = SMOOTHING.min(n).min(ground.len() - 1 - n);
            ground[n - reach..=n + reach].iter().sum::<f64>() / (2 * reach + 1) as f64
        };
        let (smooth, falls) = (Vec::from_iter((0..ground.len()).map(smooth)), self.falls(grade, false));
        // Halfway between the road that only fills and the one that only cuts.
        let (filled, cut_down, dry) =
            (fill(&falls, smooth.clone()), cut(&falls, smooth), fill(&falls, self.dry.clone()));
        let [lowest, highest] = self.envelope(grade);
        let held = |n: usize, height: f64| -greater(-greater(height, lowest[n]), -highest[n]);
        let mut heights =
            Vec::from_iter((0..ground.len()).map(|n| held(n, greater((filled[n] + cut_down[n]) / 2.0, dry[n]))));
        if rounded {
            for _ in 0..ROUNDING {
                let mut before = heights[0];
                for n in 1..heights.len() - 1 {
                    let blurred = held(n, (before + 2.0 * heights[n] + heights[n + 1]) / 4.0);
                    before = std::mem::replace(&mut heights[n], blurred);
                }
            }
            heights = cut(&self.falls(grade, true), heights);
        }
        heights
    }

    pub(super) fn allows(&self, grade: f32) -> bool {
        let [lowest, highest] = self.envelope(grade);
        lowest.iter().zip(highest).all(|(&low, high)| low <= high + self.slack + 1e-6)
    }

    /// The least grade that it allows, in whole thousandths.
    pub(super) fn least_grade(&self) -> f32 {
        let (mut fails, mut works) = (0, 1 << 24);
        while works - fails > 1 {
            let middle = (fails + works) / 2;
            *if self.allows(middle as f32 / 1000.0) { &mut works } else { &mut fails } = middle;
        }
        works as f32 / 1000.0
    }

    /// The lowest and the highest that each station can be.
    fn envelope(&self, grade: f32) -> [Vec<f64>; 2] {
        let falls = self.falls(grade, true);
        let bound = |side: usize| self.pins.iter().zip(&self.limits).map(|(pin, it)| pin.unwrap_or(it[side])).collect();
        [fill(&falls, bound(0)), cut(&falls, bound(1))]
    }

    /// The most metres from each station to the next.
    fn falls(&self, grade: f32, between_pins: bool) -> Vec<f64> {
        let fall = |(pair, pins): (&[Station], &[Option<f64>])| {
            let run = pair[1].along - pair[0].along;
            let pinned = pins[0].zip(pins[1]).filter(|_| between_pins).map_or(0.0, |(a, b)| (a - b).abs());
            greater(f64::from(grade) * run, if pinned < PINNED_GRADE * run { pinned } else { 0.0 })
        };
        self.line.windows(2).zip(self.pins.windows(2)).map(fall).collect()
    }
}

/// The lowest line within some falls that is nowhere under `heights`.
fn fill(falls: &[f64], mut heights: Vec<f64>) -> Vec<f64> {
    let forwards = (1..heights.len()).map(|n| (n - 1, n));
    for (from, to) in forwards.clone().chain(forwards.rev().map(|(to, from)| (from, to))) {
        heights[to] = greater(heights[to], heights[from] - falls[from.min(to)]);
    }
    heights
}

/// The highest line within some falls that is nowhere over `heights`.
fn cut(falls: &[f64], heights: Vec<f64>) -> Vec<f64> {
    let mirror = |heights: Vec<f64>| heights.into_iter().map(|height| -height).collect();
    mirror(fill(falls, mirror(heights)))
}

pub(super) fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}
