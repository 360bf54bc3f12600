//! The centre lines of rivers, which meander over their flood plains.
//!
//! A meander is a twist of the plane round a point on the valley's line. A twist never folds, and it carries every river
//! near it along, so lines that did not cross still do not. It can press two so close that their waters meet, though. The
//! lesser river then ends there, in the greater.

use super::erosion::Erosion;
use super::level::{Kind, valleys_near};
use super::nodes::Nodes;
use super::source::Source;
use super::valley::{Valley, distance};
use crate::base::batch::Batch;
use crate::base::water::{RiverPoint, between};
use crate::position::Point;
use crate::toolbox::math::{self, Segment, mix, ramp};

/// Water lies this many metres under the floor of its valley.
pub(super) const INCISION: f32 = 0.8;
/// A piece of a line is halved while it is longer than this many times [`Valley::piece`].
pub(super) const LONGEST_PIECE: f32 = 1.5;
/// Two rivers are one where their banks come within this many metres.
const NECK: f32 = 3.0;
/// A river may rise with up to this many times the width of a brook.
const SPRING: f32 = 1.3;
/// One that would rise wider takes this many metres to gain each metre of its half width.
const TAPER: f32 = 60.0;

/// A turn of the plane that is greatest at its centre, and dies out at its radius.
struct Twist {
    centre: Point,
    radius: f32,
    /// The tangent of half the angle at the centre.
    turn: f32,
}

impl Twist {
    fn apply(&self, point: Point) -> Point {
        let [x, z] = point.relative_to(self.centre);
        let room = 1.0 - (x * x + z * z) / (self.radius * self.radius);
        if room <= 0.0 {
            return point;
        }
        let half = self.turn * room * room;
        let (cos, sin) = ((1.0 - half * half) / (1.0 + half * half), 2.0 * half / (1.0 + half * half));
        self.centre.offset(cos * x - sin * z, sin * x + cos * z)
    }
}

impl Valley {
    /// The metres between the stations of its river.
    pub(super) fn piece(&self) -> f32 {
        math::clamp(0.55 * self.half_widths[0], 3.5, 20.0)
    }

    /// How much its river meanders, from 0 to 1.
    fn sinuosity(&self) -> f32 {
        let is_river = self.is_wet() && self.lake == 0.0;
        if is_river {
            ramp(self.plain / self.half_widths[1], 2.5, 8.0) * ramp(self.gradient(), 0.04, 0.02)
        } else {
            0.0
        }
    }

    /// The most metres that its water stands higher at a place, because a meander has brought it from upstream.
    pub(super) fn backwater(&self) -> f32 {
        1.5 * self.sinuosity() * self.gradient() * (self.half_widths[1] + self.plain)
    }

    /// The twists of its river. They keep to its flood plain, and away from any larger river that it joins.
    fn twists(&self) -> impl Iterator<Item = Twist> {
        let (radius, strength) = (self.half_widths[1] + self.plain, self.sinuosity());
        let count = if strength > 0.0 { (0.85 * self.length / radius) as usize } else { 0 };
        let last = if self.mouth > 0.0 { 1.0 - self.mouth - radius / self.length } else { 1.0 };
        (0..count).filter_map(move |n| {
            let [place, size, turn, way] = self.seed.named("twist").nth(n as u64).units();
            let t = (n as f32 + 0.3 + 0.4 * place) / count as f32;
            let turn = (strength * mix(0.3, 1.15, turn))
                .copysign(if way < 0.2 { -1.0 } else { 1.0 } * (self.seed.unit() - 0.5));
            (t < last).then(|| Twist { centre: self.point(t), radius: radius * mix(0.7, 1.0, size), turn })
        })
    }

    /// Of two rivers that meet, the one of the greater rank goes on. Ranks never fall downstream.
    fn rank(&self) -> impl PartialOrd + use<> {
        ([self.spacing, self.flows[1], -self.levels[2], -self.mouth], self.seed.bits())
    }
}

impl Erosion {
    /// The centre line of a valley's river, running downstream. It may be empty.
    pub(super) fn course<'a>(&self, valley: &'a Valley) -> &'a [RiverPoint] {
        let Some(river) = &valley.river else { return &[] };
        river.course.get_or_init(|| {
            let mut line = self.meanders(valley).to_vec();
            if valley.is_head {
                self.taper(valley, &mut line);
            }
            self.each_neighbour(valley, &mut |others| {
                let is_next =
                    |other: &Valley| other.points[0] == valley.points[2] || other.points[2] == valley.points[0];
                let greater = others.iter().filter(|other| other.rank() > valley.rank() && !is_next(other));
                let mut met = Vec::from_iter(greater.filter_map(|other| {
                    meeting(&line, self.meanders(other), true)?;
                    let (index, middle) = meeting(&line, self.course(other), false)?;
                    Some((distance(line[index].point, middle.point), self.course(other)))
                }));
                // The nearest has the last word, since the way to any other may cross it.
                crate::sort::by(&mut met, |a, b| b.0.total_cmp(&a.0));
                for (_, course) in met {
                    end_in(&mut line, course, valley.piece());
                }
            });
            line
        })
    }

    /// Narrows the head of a valley's line to a brook, or to the rivers of finer levels that come to it there.
    fn taper(&self, valley: &Valley, line: &mut [RiverPoint]) {
        let (brook, head) = (self.waterways.half_width(0.0), valley.points[0]);
        if valley.half_widths[0] < SPRING * brook {
            return;
        }
        let length = math::min(TAPER * (valley.half_widths[0] - brook), 0.7 * valley.length);
        let (bounds, finest) = ([[-length, length]; 2], self.levels[self.wet_levels - 1].spacing);
        let finer = self.level_for(valley.spacing) + 1..self.wet_levels;
        let tiles = self.tiles_near(finer, Nodes::covering(finest, head, bounds), 0.0);
        let mut feeders = valleys_near(&tiles, Kind::Watered, head, bounds, 0.0);
        feeders.retain(|it| it.spacing < valley.spacing && it.mouth > 0.0 && distance(it.points[2], head) < length);
        let (mut run, mut before) = (0.0, line[0]);
        for station in line {
            run += distance(before.point, station.point);
            // It has opened out by the time that each comes in.
            let fed = |it: &&Valley| it.half_widths[1] - 0.1 * math::max(distance(it.points[2], head) - run, 0.0);
            let fed = math::min(feeders.iter().map(fed).fold(brook, math::max), station.half_width);
            if run < length {
                let least = if run > 0.0 { before.half_width } else { 0.0 };
                station.half_width = math::clamp(mix(fed, station.half_width, run / length), least, station.half_width);
            }
            before = *station;
        }
    }

    /// The level of a valley's water, `t` of the way along it.
    pub(super) fn surface_of(&self, valley: &Valley, t: f32) -> f32 {
        math::max(valley.level(t) - INCISION, self.waterways.sea)
    }

    /// The most metres that twists carry a river.
    pub(super) fn widest_twist(&self) -> f32 {
        1.12 * self.waterways.widest_plain(self.levels[0].spacing) + 20.0
    }

    /// Hands over the rivers near a valley, on its level and the coarser ones. Those of finer levels keep clear of it.
    pub(super) fn each_neighbour(&self, valley: &Valley, visit: &mut dyn FnMut(&[&Valley])) {
        let (origin, margin) = (valley.points[1], 0.5 * self.widest_twist());
        let bounds = Batch::of(&[origin, valley.points[0], valley.points[2]]).bounds(0.0);
        let nodes = Nodes::covering(valley.spacing, origin, bounds);
        let tiles = self.tiles_near(0..self.level_for(valley.spacing) + 1, nodes, margin);
        let mut near = valleys_near(&tiles, Kind::Watered, origin, bounds, margin);
        near.retain(|it| it.is_wet());
        visit(&near);
    }

    /// The whole line of a valley's river, whatever other water it meets.
    pub(super) fn meanders<'a>(&self, valley: &'a Valley) -> &'a [RiverPoint] {
        let Some(river) = &valley.river else { return &[] };
        river.meanders.get_or_init(|| {
            let (mut twists, margin) = (Vec::new(), 0.5 * self.widest_twist());
            let is_near = |it: &Twist| valley.is_near(it.centre, [[0.0; 2]; 2], it.radius + margin);
            // A twist would not carry along the water that an inset's streams end in.
            if !matches!(self.source, Source::Drawn(_)) {
                self.each_neighbour(valley, &mut |near| {
                    twists.extend(near.iter().flat_map(|it| it.twists()).filter(is_near));
                });
            }
            let station = |t: f32| {
                let point = twists.iter().rev().fold(valley.point(t), |point, twist| twist.apply(point));
                let (half_width, level) = (valley.half_width(t), self.surface_of(valley, t));
                RiverPoint { point: self.warp.undo(point), half_width, level }
            };
            let pieces = (valley.length / valley.piece()).ceil().max(1.0);
            let (mut line, mut t, mut ahead) = (vec![station(0.0)], 0.0, Vec::new());
            for end in (1..=pieces as usize).map(|n| n as f32 / pieces) {
                ahead.push((end, station(end)));
                while let Some(&(next, there)) = ahead.last() {
                    let is_long = distance(line[line.len() - 1].point, there.point) > LONGEST_PIECE * valley.piece();
                    if is_long && ahead.len() < 6 {
                        ahead.push((0.5 * (t + next), station(0.5 * (t + next))));
                    } else {
                        line.push(there);
                        ahead.pop();
                        t = next;
                    }
                }
            }
            line
        })
    }
}

/// The first station of a line whose water meets a greater river's, and the nearest point of that river. If that
/// river's line `may_go_on`, its end counts too.
fn meeting(line: &[RiverPoint], greater: &[RiverPoint], may_go_on: bool) -> Option<(usize, RiverPoint)> {
    /// So many stations are passed over together.
    const RUN: usize = 16;
    let end = greater.last()?;
    let widths = line.last()?.half_width + end.half_width + NECK;
    for (first, run) in (0..).step_by(RUN).zip(line.chunks(RUN)) {
        let origin = run[0].point;
        let reach = run.iter().fold(0.0, |most, it| math::max(most, distance(origin, it.point))) + widths + 40.0;
        let is_near = |pair: &&[RiverPoint]| pair[0].point.relative_to(origin).iter().all(|it| it.abs() < reach);
        let near = Vec::from_iter(greater.windows(2).filter(is_near));
        for (index, station) in (first..).zip(run) {
            let mut nearest = (station.half_width + NECK, None);
            for pair in &near {
                let [from, to] = [pair[0].point.relative_to(station.point), pair[1].point.relative_to(station.point)];
                let (squared, along) = Segment::new(from, to).nearest(0.0, 0.0);
                let away = squared.sqrt() - mix(pair[0].half_width, pair[1].half_width, along);
                nearest = if away < nearest.0 { (away, Some((pair, along))) } else { nearest };
            }
            // Off either end of the greater line lies another part of the same river.
            let is_beside = |&(pair, along): &(&&[RiverPoint], f32)| {
                (along > 0.0 || pair[0].point != greater[0].point)
                    && (may_go_on || along < 1.0 || pair[1].point != end.point)
            };
            if let Some((&&[from, to], along)) = nearest.1.filter(is_beside) {
                let (point, half_width) =
                    (between(from.point, to.point, along), mix(from.half_width, to.half_width, along));
                return Some((index, RiverPoint { point, half_width, level: mix(from.level, to.level, along) }));
            }
        }
    }
    None
}

/// For a line that is too low to end where it first meets a greater river, but whose mouth is in the middle of that:
/// its last station but one, and the nearest of that river's that is low enough.
fn landing(line: &[RiverPoint], greater: &[RiverPoint]) -> Option<(usize, RiverPoint)> {
    let end = line.last()?;
    let away = |station: &RiverPoint| distance(station.point, end.point);
    let (_, middle) = meeting(&[*end], greater, false).filter(|(_, it)| away(it) < 0.5 * it.half_width)?;
    let low = greater.iter().chain([&middle]).filter(|it| it.level <= line[0].level);
    let nearest = low.min_by(|a, b| away(a).total_cmp(&away(b)))?;
    (away(nearest) < nearest.half_width + end.half_width + NECK).then_some((line.len() - 2, *nearest))
}

/// Ends a line where it meets a greater river. It turns to the middle of that, whose water backs up into it.
fn end_in(line: &mut Vec<RiverPoint>, greater: &[RiverPoint], piece: f32) {
    let first = meeting(line, greater, false).filter(|(_, middle)| middle.level <= line[0].level);
    let Some((last, middle)) = first.or_else(|| landing(line, greater)) else { return };
    line.truncate(last + 1);
    for station in line.iter_mut() {
        station.level = math::max(station.level, middle.level);
    }
    let RiverPoint { point, half_width, .. } = line[last];
    let pieces = (distance(point, middle.point) / piece).ceil().max(1.0);
    let station =
        |n: usize| RiverPoint { point: between(point, middle.point, n as f32 / pieces), half_width, ..middle };
    line.extend((1..=pieces as usize).map(station));
}
