//! New ways for the natural rivers that a drawing cuts off.

use super::curve;
use super::form::{Form, Kind, Station};
use super::profile::Course;
use super::river::{self, STEP};
use super::streams::{BANK, Role, Streams};
use super::survey::{Cell, Survey, key_of};
use crate::base::drawing::Figure;
use crate::base::eroded::courses::INCISION;
use crate::base::eroded::valley::distance;
use crate::base::water::{RiverPoint, between};
use crate::position::Point;
use crate::toolbox::math;

/// A diversion's valley spreads by this many metres on level land.
const FLOOR: f32 = 16.0;
/// A river's way may cost this many metres for each square metre of its half width. A brook has about 3 km.
const BUDGET: f32 = 300.0;
/// The shore of a pond lies within so many times its radius.
const LOBES: f32 = 1.4;

impl Survey {
    /// Leads a river on from its last stretch to lower water. If there is none that it can reach, it ends in a pond.
    pub(super) fn divert(&mut self, streams: &mut Streams, stretch: &[RiverPoint], is_drawn: bool) {
        let (from, behind) = (stretch[stretch.len() - 1], Vec::from_iter(stretch.iter().map(|it| it.point)));
        if from.level <= self.setting.sea && self.cell(key_of(from.point)).ground < self.setting.sea - 0.5 {
            return;
        }
        let budget = if is_drawn { river::BUDGET / 8.0 } else { BUDGET * from.half_width * from.half_width };
        let Some(mut way) = self.way_to_water(from, &behind, budget) else { return self.end_in_pond(from, is_drawn) };
        let mut points = curve::smoothed(way.points, STEP, self.setting.seed);
        // A bend of the river that it ends in may come to meet it.
        let mut meeting = |(n, &point): (usize, &Point)| {
            let Cell { water, is_lake, .. } = self.cell(key_of(point));
            let is_met = distance(point, water.point) < water.half_width + from.half_width + 6.0;
            (is_met && !is_lake && water.half_width > 0.0 && water.level < from.level - 0.01).then_some((n, water))
        };
        if let Some((n, water)) = points.iter().enumerate().skip(1).find_map(&mut meeting) {
            turn_to(&mut points, n, water.point);
            (way.end, way.is_off_the_map) = (water, false);
        }
        // The way was found on a grid and then smoothed, so it may yet cut across a river.
        if let Some((n, water, role)) = streams.crossing(self, &points).filter(|_| from.level > self.setting.sea) {
            // A natural river that is no lower may be its own.
            if water.level > from.level - if role == Role::Kept { 0.01 } else { 0.0 } {
                return self.end_in_pond(from, is_drawn);
            }
            turn_to(&mut points, n, water.point);
            (way.end, way.is_off_the_map) = (water, false);
        }
        // It is level with the water that it ends in, from that one's bank.
        let mut is_calm = |&point: &Point| {
            let cell = self.cell(key_of(point));
            distance(point, way.end.point) < way.end.half_width + 6.0
                || (cell.is_lake && cell.water.level == way.end.level)
        };
        let mouth =
            points.iter().rposition(|point| !is_calm(point)).map_or(0, |last| last + 1).max(4).min(points.len() - 1);
        let mut fixed = vec![None; points.len()];
        // So it is with a lake that it starts in.
        let mut is_still = |&point: &Point| {
            let Cell { is_lake, away, water, .. } = self.cell(key_of(point));
            is_lake && away < from.half_width && (water.level - from.level).abs() < 0.01
        };
        fixed[..=points[..mouth].iter().rposition(&mut is_still).unwrap_or(0)].fill(Some(from.level));
        fixed[mouth..].fill(Some(way.end.level));
        let course = Course { lengths: curve::lengths(&points), ground: self.ground(&points), points, fixed };
        let stations = course.stations(
            &course.levels(&course.ground, INCISION + 0.4),
            &vec![from.half_width; course.points.len()],
            FLOOR,
        );
        let form = Form::new(Kind::Diversion, None, stations, false);
        streams.add(&form, &self.forms);
        self.add(form);
        if way.is_off_the_map && way.end.half_width == 0.0 && way.end.level > self.setting.sea {
            self.end_in_pond(RiverPoint { half_width: from.half_width, ..way.end }, false);
        }
    }

    fn end_in_pond(&mut self, end: RiverPoint, is_large: bool) {
        let metres_to = |area: &Form| {
            let points = Vec::from_iter(area.stations.iter().map(|it| it.point));
            let half = area.stations[0].half;
            if area.is_closed { Figure::Outline(points) } else { Figure::Stroke(points, half) }.distance(end.point)
        };
        let is_shunned = |it: &&Form| matches!(it.kind, Kind::Dry | Kind::Lake);
        let room = self.forms.iter().filter(is_shunned).map(metres_to).fold(f32::MAX, math::min);
        // It keeps out of dry areas and drawn lakes. Where its river ends inside one, it is as small as can be.
        let most = math::max((room - BANK) / LOBES, 0.7 * end.half_width + 9.0);
        let radius = math::min(2.6 * end.half_width + if is_large { 45.0 } else { 9.0 }, most);
        let shore = super::lake::shore(&Figure::Circle(end.point, radius), self);
        let station = |point| Station { point, level: end.level, half: 0.0, spread: 2.0 * FLOOR + 0.5 * radius };
        self.add(Form::new(Kind::Pond, None, shore.into_iter().map(station).collect(), true));
    }
}

/// Turns a line, before its point `n`, straight to another end.
fn turn_to(points: &mut Vec<Point>, n: usize, end: Point) {
    let (last, steps) = (points[n - 1], (distance(points[n - 1], end) / STEP).ceil().max(1.0));
    points.truncate(n);
    points.extend((1..=steps as usize).map(|step| between(last, end, step as f32 / steps)));
}
