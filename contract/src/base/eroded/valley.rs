//! One stretch of a valley's floor. Once a level has made it, no finer level moves it.

use std::sync::OnceLock;

use crate::base::water::{RiverPoint, between, curve};
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::math::{self, Segment, mix, ramp};

/// A steep river has a chance of one waterfall in each stretch of about this many metres.
const FALL_SPACING: f32 = 190.0;

/// The most that a flat floor swells.
pub(super) const WIDEST_FLAT: f32 = 1.8;

/// A curve from the middle of the edge that feeds a node to the middle of the edge that drains it, or to an older valley.
pub(super) struct Valley {
    /// The start, the control point and the end of a quadratic Bezier curve, before the [warp](super::warp).
    pub points: [Point; 3],
    /// Metres from the start to the control point and on to the end.
    pub length: f32,
    /// The height of its floor at the start, the middle and the end. None is above the one before.
    pub levels: [f32; 3],
    /// The share of the curve that is level on each side of the middle, where a tributary joins.
    pub confluence: f32,
    /// The share of the curve that is level at its end, where it joins a larger valley.
    pub mouth: f32,
    /// The square metres of rainy land that drain through its start and its end.
    pub flows: [f32; 2],
    /// Those of its river at the start and the end, in metres. A dry valley has zeros.
    pub half_widths: [f32; 2],
    /// The least metres of flat floor beyond each bank.
    pub plain: f32,
    /// Half the width of its lake in metres, or 0.
    pub lake: f32,
    pub basin: Basin,
    /// The most metres that it strays to each side of the curve.
    pub sway: f32,
    pub seed: Seed,
    /// That of the level that made its river, in metres, or 0.
    pub spacing: f32,
    /// Whether no valley of its own level leads to it.
    pub is_head: bool,
    /// Whether it comes from the core of the tile that holds it.
    pub is_in_core: bool,
    /// A dry valley has none.
    pub river: Option<Box<River>>,
}

/// A river's centre line in the world, once it has been asked for.
#[derive(Default)]
pub(super) struct River {
    /// All of it, whatever other water it meets.
    pub meanders: OnceLock<Vec<RiverPoint>>,
    /// As far as the first greater river that it meets.
    pub course: OnceLock<Vec<RiverPoint>>,
    /// Whether it is [left out](super::stubs).
    pub is_stub: OnceLock<bool>,
}

/// What holds a valley's lake.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Basin {
    /// The whole valley, which is level.
    Trough,
    /// Its second half, which is an arm of the lake that it joins.
    Arm,
    /// A hollow of the given ground. The lake ends where that rises to its level.
    Hollow,
}

impl Valley {
    /// A dry valley that has no flat floor.
    pub(super) fn new(points: [Point; 3], levels: [f32; 3], seed: Seed) -> Valley {
        Valley {
            points,
            length: distance(points[0], points[1]) + distance(points[1], points[2]),
            levels,
            confluence: 0.0,
            mouth: 0.0,
            flows: [0.0; 2],
            half_widths: [0.0; 2],
            plain: 0.0,
            lake: 0.0,
            basin: Basin::Trough,
            sway: 0.0,
            seed,
            spacing: 0.0,
            is_head: false,
            is_in_core: false,
            river: None,
        }
    }

    /// A straight one, which falls evenly.
    pub(super) fn straight([from, to]: [Point; 2], [high, low]: [f32; 2], seed: Seed) -> Valley {
        Valley::new([from, between(from, to, 0.5), to], [high, mix(high, low, 0.6), low], seed)
    }

    /// A round lake, through which this flow runs.
    pub(super) fn pool(point: Point, level: f32, radius: f32, flow: f32, seed: Seed) -> Valley {
        Valley { lake: radius, flows: [flow; 2], ..Valley::new([point; 3], [level; 3], seed) }
    }

    pub(super) fn is_wet(&self) -> bool {
        self.river.is_some()
    }

    /// The point `t` of the way along it, from 0 to 1.
    pub(super) fn point(&self, t: f32) -> Point {
        if t == 1.0 {
            return self.points[2];
        }
        let point = curve(self.points, t);
        if self.sway == 0.0 || t == 0.5 {
            return point;
        }
        // It runs true at its ends and its middle, where other valleys meet it.
        let [first, second, fine, finest] = self.seed.nth(u64::from(t < 0.5) + 4).units();
        let calm = 0.5 - 0.5 * math::wave(2.0 * t);
        let bends = (2.0 * first - 1.0)
            + 0.7 * math::wave(3.0 * t + second)
            + 0.3 * math::wave(7.0 * t + fine)
            + 0.1 * math::wave(16.0 * t + finest);
        let [x, z] = self.points[2].relative_to(self.points[0]);
        let aside = self.sway * calm * bends / (2.1 * math::max(math::length(x, z), 1.0));
        point.offset(-z * aside, x * aside)
    }

    pub(super) fn half_width(&self, t: f32) -> f32 {
        mix(self.half_widths[0], self.half_widths[1], t)
    }

    /// Metres from the centre line to the edge of its river or its lake.
    pub(super) fn water(&self, t: f32) -> f32 {
        let swell = match self.basin {
            _ if self.length == 0.0 || self.lake == 0.0 => 1.0,
            Basin::Arm => math::max(2.0 * t - 1.0, 0.0).sqrt(),
            _ => (4.0 * t * (1.0 - t)).sqrt() * (1.0 - (t - 0.5).abs()),
        };
        math::max(self.half_width(t), self.lake * swell)
    }

    /// The metres of flat floor beyond each bank, `t` of the way along it. They swell and shrink, but never under `plain`.
    pub(super) fn flat(&self, t: f32) -> f32 {
        if self.plain == 0.0 {
            return 0.0;
        }
        let ([first, second, ..], bays) = (self.seed.nth(6).units(), 0.22 * self.length / (self.plain + 40.0));
        let swell = 0.5 + 0.3 * math::wave(bays * t + first) + 0.2 * math::wave(2.3 * bays * t + second);
        self.plain * (1.0 + (WIDEST_FLAT - 1.0) * swell)
    }

    /// The most metres from the centre line to the edge of its floor.
    pub(super) fn breadth(&self) -> f32 {
        math::max(self.half_widths[1], self.lake) + WIDEST_FLAT * self.plain
    }

    /// Its fall over its length.
    pub(super) fn gradient(&self) -> f32 {
        (self.levels[0] - self.levels[2]) / math::max(self.length, 1.0)
    }

    /// The height of its floor, which never rises with `t`.
    pub(super) fn level(&self, t: f32) -> f32 {
        let half = usize::from(t >= 0.5);
        let [from, to] = [[0.0, 0.5 - self.confluence], [0.5 + self.confluence, 1.0 - self.mouth]][half];
        let (high, low) = (self.levels[half], self.levels[half + 1]);
        let mut share = math::clamp((t - from) / (to - from), 0.0, 1.0);
        let run = (to - from) * self.length;
        if self.spacing > 0.0 && high - low > 0.025 * run && share > 0.0 && share < 1.0 {
            share = stepped(share, run, high - low, self.seed.nth(half as u64));
        }
        math::max(mix(high, low, share), low)
    }

    /// The box round it, `margin` metres wider: `[low, high]` metres from `origin` on each axis.
    pub(super) fn bounds(&self, origin: Point, margin: f32) -> [[f32; 2]; 2] {
        let ([a, b, c], margin) = (&self.points, margin + self.sway);
        let [a, b, c] = [a.relative_to(origin), b.relative_to(origin), c.relative_to(origin)];
        let span = |n: usize| {
            [math::min(math::min(a[n], b[n]), c[n]) - margin, math::max(math::max(a[n], b[n]), c[n]) + margin]
        };
        [span(0), span(1)]
    }

    /// Whether that meets another box of metres from `origin`.
    pub(super) fn is_near(&self, origin: Point, bounds: [[f32; 2]; 2], margin: f32) -> bool {
        let own = self.bounds(origin, margin);
        (0..2).all(|axis| own[axis][0] <= bounds[axis][1] && own[axis][1] >= bounds[axis][0])
    }
}

/// The share of a `fall` that is made by this `share` of its `run`, when part of it is taken in waterfalls.
fn stepped(share: f32, run: f32, fall: f32, seed: Seed) -> f32 {
    let steps = (run / FALL_SPACING).ceil();
    let step = (share * steps).floor();
    let (within, [chance, place, ..]) = (share * steps - step, seed.nth(step as u64).units());
    let sudden = 0.7 * ramp(fall / run, 0.025, 0.09) * ramp(chance, 0.35, 0.9);
    // A fall is no steeper than a mesh of 4 m can show.
    let half = math::min((4.0 + 0.4 * sudden * fall / steps) * steps / run, 0.3);
    let brink = mix(0.3, 0.7, place);
    (step + mix(within, ramp(within, brink - half, brink + half), sudden)) / steps
}

/// The station that ends the piece of a line which is nearest to a point, and the metres to that piece.
pub(super) fn nearest_piece(line: &[RiverPoint], point: Point) -> (usize, f32) {
    let away = |[from, to]: &[RiverPoint; 2]| {
        Segment::new(from.point.relative_to(point), to.point.relative_to(point)).nearest(0.0, 0.0).0.sqrt()
    };
    (1..).zip(line.array_windows().map(away)).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((0, f32::MAX))
}

pub(super) fn distance(from: Point, to: Point) -> f32 {
    let [x, z] = to.relative_to(from);
    math::length(x, z)
}
