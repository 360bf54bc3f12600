//! How the two sides of a seam fit.
//!
//! Shared edges pass or fail by `differing` alone, which is exact. The other figures judge separate edges, and point
//! to causes.

use crate::rim::Side;
use crate::{Edges, border};

/// A step stands out if it leaves the slopes on its two sides by more than the sum of these: times the most that any
/// step nearby does so, times the steeper of those slopes, and times the smallest step that the file can hold.
const OVER_ROUGHNESS: f64 = 1.5;
const OVER_SLOPE: f64 = 0.5;
const OVER_QUANTUM: f64 = 1.5;
/// This many steps in a row make a seam bad, however long it is.
const RUN: usize = 24;
/// Fewer samples than this prove nothing.
const FEW: usize = 4;

#[derive(Clone, Debug, Default)]
pub(crate) struct Fit {
    /// Samples along each side. If they differ, nothing else is known.
    pub lengths: [usize; 2],
    /// Samples where either side has a height.
    pub compared: usize,
    /// Samples where the edges differ, and the one where they differ most.
    pub differing: usize,
    pub worst: Option<SeamPoint>,
    /// Samples where the step stands out, and whether they are enough to show.
    pub standing: usize,
    pub stepped: bool,
    /// The sample where it stands out most.
    pub steepest: Option<SeamPoint>,
    /// It stands out on the slopes too, and not just where both sides are level, as a sea is.
    pub stepped_on_slopes: bool,
    /// The mean size of the step.
    pub step: f64,
    /// The edge is not all of one height.
    pub varied: bool,
    /// The ground slopes through the seam, so that the edges are not equal by chance.
    pub sloping: bool,
    /// The edges are much more alike than two rows in a tile: they are one row, spoilt.
    pub near: bool,
    /// The edges have the same shape, as far as two rows in a tile have.
    pub alike: bool,
    /// The step is about as large as the slopes beside it.
    pub ordinary: bool,
    /// SeamPoint by sample, the step is the slope, or twice the slope.
    pub follows: bool,
    pub skips: bool,
    /// One side's edge is a copy of the row before it.
    pub padded: Option<usize>,
    /// For each side, the value that fills its edge in place of the ground.
    pub blank: [Option<f32>; 2],
    /// The rows that both tiles have, if that is two or more.
    pub overlap: Option<usize>,
    /// The scale and offset that best turn the first edge into the second.
    pub line: [f64; 2],
    /// They do so to within rounding.
    pub linear: bool,
}

/// A place along a seam, with the value on each side.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SeamPoint {
    pub along: usize,
    pub values: [f32; 2],
}

impl Fit {
    pub(crate) fn of(a: &Side, b: &Side, overlap: Option<usize>) -> Fit {
        let lengths = [a[0].len(), b[0].len()];
        if lengths[0] != lengths[1] {
            return Fit { lengths, ..Fit::default() };
        }
        let pairs = || a[0].iter().zip(&b[0]).enumerate().map(|(along, (&a, &b))| SeamPoint { along, values: [a, b] });
        let differing = || pairs().filter(|sample| !same(sample.values[0], sample.values[1]));
        let gap = |sample: &SeamPoint| (sample.values[0] - sample.values[1]).abs();
        let quantum = quantum(a, b);
        let crossings: Vec<Crossing> = (0..lengths[0]).filter_map(|along| Crossing::at(a, b, along)).collect();
        let count = |test: &dyn Fn(&Crossing) -> bool| crossings.iter().filter(|crossing| test(crossing)).count();
        let mean = |of: &dyn Fn(&Crossing) -> f64| {
            crossings.iter().map(|crossing| of(crossing).abs()).sum::<f64>() / crossings.len().max(1) as f64
        };

        let (step, slope) = (mean(&|c| c.step), mean(&|c| c.slopes[0].abs() + c.slopes[1].abs()) / 2.0);
        let [off_once, off_twice] = [0.5, 1.0].map(|part| mean(&|c| c.step - part * (c.slopes[0] + c.slopes[1])));
        let steep =
            |c: &Crossing| c.slopes[0] * c.slopes[1].signum() > 2.0 * quantum && c.slopes[1].abs() > 2.0 * quantum;
        let (steep, steep_and_equal) = (count(&steep), count(&|c| steep(c) && c.step == 0.0));
        let lively = count(&|c| c.step != 0.0 || c.slopes != [0.0; 2]);
        let (standing, run) = standing(a, b, &crossings, quantum);
        let is_level = |c: &Crossing| c.slopes == [0.0; 2];
        let steepest = standing.iter().max_by(|a, b| a.excess().total_cmp(&b.excess()));

        let across = Regression::of(&a[0], &b[0]);
        let inward = [a, b].map(|side| Regression::of(&side[0], line(side, 1)));
        let within = inward.each_ref().map(|fit| fit.unexplained);
        // Where a line follows from its neighbour but for rounding, a close fit across the seam shows nothing.
        let lines_differ = inward.iter().all(|fit| fit.error > quantum);
        let copies = |side: &Side| side.len() >= 4 && equal(&side[0], &side[1]) && changes(side, 1) && changes(side, 2);
        let is_equal = differing().next().is_none();
        Fit {
            lengths,
            compared: pairs().filter(|sample| !sample.values.iter().all(|value| value.is_nan())).count(),
            differing: differing().count(),
            worst: differing().max_by(|a, b| gap(a).total_cmp(&gap(b))),
            standing: standing.len(),
            steepest: steepest.map(|&&Crossing { along, .. }| SeamPoint { along, values: [a[0][along], b[0][along]] }),
            stepped_on_slopes: 4 * standing.iter().filter(|c| !is_level(c)).count() >= count(&|c| !is_level(c)),
            step,
            stepped: standing.len() >= FEW.min(lengths[0]).max(lively / 4).max(lengths[0] / 16) || run >= RUN,
            varied: a[0].iter().any(|&value| !same(value, a[0][0])),
            sloping: steep >= FEW.max(lively / 8),
            near: (slope > 2.0 * quantum && step < 0.35 * slope)
                || (steep >= FEW && 2 * steep_and_equal > steep)
                || (lines_differ && across.unexplained < 0.1 * within[0].min(within[1]) - 1e-12),
            alike: across.line[0] > 0.0 && across.unexplained <= (4.0 * within[0].max(within[1]) + 1e-9).min(0.5),
            ordinary: slope > 0.0 && (0.5 * slope..=2.0 * slope).contains(&step),
            follows: off_once < 0.25 * step,
            skips: slope > 2.0 * quantum && off_twice < 0.3 * off_once && off_once > 0.5 * slope,
            padded: [a, b].into_iter().position(copies).filter(|_| !is_equal),
            blank: [border::blank(a, b, quantum as f32), border::blank(b, a, quantum as f32)],
            overlap: overlap.filter(|_| !is_equal),
            line: across.line,
            linear: across.unexplained < 1e-3 && across.error <= quantum * (1.0 + across.line[0].abs()),
        }
    }

    pub(crate) fn is_uneven(&self) -> bool {
        self.lengths[0] != self.lengths[1]
    }

    pub(crate) fn is_equal(&self) -> bool {
        !self.is_uneven() && self.differing == 0
    }

    pub(crate) fn is_bad(&self, edges: Edges) -> bool {
        match edges {
            _ if self.blank != [None; 2] => true,
            Edges::Shared => !self.is_equal(),
            Edges::Separate if self.is_equal() => self.sloping,
            Edges::Separate => {
                self.is_uneven() || self.stepped || self.skips || self.overlap.is_some() || self.padded.is_some()
            }
        }
    }

    /// Whether it is good, and not just because both sides are flat.
    pub(crate) fn joins(&self, edges: Edges) -> bool {
        !self.is_bad(edges)
            && if edges == Edges::Shared { self.varied || self.sloping } else { self.alike || self.ordinary }
    }

    /// The way of meeting that this seam is evidence of.
    pub(crate) fn suggests(&self) -> Option<Edges> {
        if self.is_equal() {
            (self.sloping || self.varied).then_some(Edges::Shared)
        } else if self.near || self.overlap.is_some() || self.padded.is_some() {
            Some(Edges::Shared)
        } else {
            (self.skips || (self.ordinary && !self.stepped)).then_some(Edges::Separate)
        }
    }

    /// How sure it is that these two sides belong together.
    pub(crate) fn likeness(&self) -> usize {
        match self.is_equal() {
            true if self.varied || self.sloping => 4,
            true => 1,
            false if self.near || self.overlap.is_some() => 3,
            false => usize::from(self.alike) + usize::from(!self.is_bad(Edges::Separate)),
        }
    }
}

/// The ground across a seam at one place: the slope before it, the step, and the slope after it.
struct Crossing {
    along: usize,
    step: f64,
    slopes: [f64; 2],
}

impl Crossing {
    fn at(a: &Side, b: &Side, along: usize) -> Option<Crossing> {
        Crossing::through([line(a, 1), &a[0], &b[0], line(b, 1)], along)
    }

    fn through(lines: [&[f32]; 4], along: usize) -> Option<Crossing> {
        let [a, b, c, d] = lines.map(|line| f64::from(line[along]));
        (a + b + c + d).is_finite().then_some(Crossing { along, step: c - b, slopes: [b - a, d - c] })
    }

    /// How far the step lies outside the two slopes. It is zero on an even slope, a curve or a crease.
    fn excess(&self) -> f64 {
        let [before, after] = self.slopes;
        (self.step - before.max(after)).max(before.min(after) - self.step).max(0.0)
    }
}

/// The steps that stand out, and the most in a row.
fn standing<'a>(a: &Side, b: &Side, crossings: &'a [Crossing], quantum: f64) -> (Vec<&'a Crossing>, usize) {
    let mut roughness = vec![0.0f64; a[0].len()];
    for side in [a, b] {
        for first in 0..side.len().saturating_sub(3).max(1) {
            let lines = [0, 1, 2, 3].map(|inward| line(side, first + inward));
            for (along, most) in roughness.iter_mut().enumerate() {
                *most = most.max(Crossing::through(lines, along).map_or(0.0, |inner| inner.excess()));
            }
        }
    }
    let nearby = |along: usize, reach: usize| {
        roughness[along.saturating_sub(reach)..].iter().take(2 * reach + 1).fold(0.0, |a: f64, &b| a.max(b))
    };
    let stands = |crossing: &Crossing| {
        let slope = crossing.slopes[0].abs().max(crossing.slopes[1].abs());
        crossing.excess() > OVER_ROUGHNESS * nearby(crossing.along, 1) + OVER_SLOPE * slope + OVER_QUANTUM * quantum
    };
    // A real cliff follows the seam for a while, and then turns into a tile at the same height.
    let turns_away = |run: &[Crossing]| {
        let height = run.iter().map(Crossing::excess).fold(0.0, f64::max);
        let beyond = [run[0].along.saturating_sub(1), run[run.len() - 1].along + 1].into_iter();
        let steps = beyond.filter(|&along| along < roughness.len()).flat_map(|along| {
            let [before, after] = Crossing::at(a, b, along).map_or([0.0; 2], |crossing| crossing.slopes);
            [before.abs(), after.abs(), nearby(along, 1)]
        });
        steps.map(|step| step / height).any(|ratio| (0.8..1.25).contains(&ratio))
    };
    let runs = crossings.chunk_by(|a, b| stands(a) == stands(b)).filter(|run| stands(&run[0]) && !turns_away(run));
    let runs = Vec::from_iter(runs);
    (runs.iter().copied().flatten().collect(), runs.iter().map(|run| run.len()).max().unwrap_or(0))
}

/// The smallest step that the samples can take. Eight bits that were widened to 16 step by 256 or 257.
fn quantum(a: &Side, b: &Side) -> f64 {
    let values = || a.iter().chain(b).flatten().filter(|value| !value.is_nan());
    let largest = values().fold(0.0f32, |most, value| most.max(value.abs()));
    // A half has 11 bits, and leaves the last 13 of an `f32` empty.
    let precision = if values().all(|value| value.to_bits() & 0x1fff == 0) { 1.0 / 1024.0 } else { 4.0 * f32::EPSILON };
    let whole = [257.0, 256.0, 1.0].into_iter().find(|step| largest > 1.0 && values().all(|value| value % step == 0.0));
    whole.unwrap_or(largest * precision).into()
}

/// The straight line that best turns one row into another.
struct Regression {
    line: [f64; 2],
    /// The share of the second row's variance that the line misses, and the root of the mean square of that.
    unexplained: f64,
    error: f64,
}

impl Regression {
    fn of(from: &[f32], to: &[f32]) -> Regression {
        let pairs =
            || from.iter().zip(to).map(|(&x, &y)| [f64::from(x), f64::from(y)]).filter(|[x, y]| !(x + y).is_nan());
        let count = pairs().count().max(1) as f64;
        let mean = [0, 1].map(|n| pairs().map(|pair| pair[n]).sum::<f64>() / count);
        let moment = |i: usize, j: usize| pairs().map(|p| (p[i] - mean[i]) * (p[j] - mean[j])).sum::<f64>() / count;
        let (xx, xy, yy) = (moment(0, 0), moment(0, 1), moment(1, 1));
        if xx == 0.0 || yy == 0.0 {
            return Regression { line: [1.0, mean[1] - mean[0]], unexplained: 1.0, error: f64::INFINITY };
        }
        let (scale, unexplained) = (xy / xx, (1.0 - xy * xy / (xx * yy)).max(0.0));
        Regression { line: [scale, mean[1] - scale * mean[0]], unexplained, error: (unexplained * yy).sqrt() }
    }
}

/// A side's line, or its last if it has too few.
fn line(side: &Side, inward: usize) -> &[f32] {
    &side[inward.min(side.len() - 1)]
}

/// Whether most of a line differs from the next.
fn changes(side: &Side, inward: usize) -> bool {
    2 * side[inward].iter().zip(&side[inward + 1]).filter(|&(&a, &b)| !same(a, b)).count() > side[0].len()
}

fn equal(a: &[f32], b: &[f32]) -> bool {
    a.iter().zip(b).all(|(&a, &b)| same(a, b))
}

fn same(a: f32, b: f32) -> bool {
    a == b || (a.is_nan() && b.is_nan())
}
