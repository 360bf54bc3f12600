//! New ways for the natural rivers that a drawing cuts off.

use std::collections::{BTreeMap, BTreeSet};

use super::curve;
use super::form::{Form, Kind, Station};
use super::profile::Course;
use super::river::{self, STEP};
use super::survey::{Cell, Survey, key_of};
use crate::base::batch::Batch;
use crate::base::drawing::Figure;
use crate::base::eroded::courses::INCISION;
use crate::base::eroded::rivers::stretches;
use crate::base::eroded::valley::distance;
use crate::base::water::{RiverPoint, between};
use crate::position::{ChunkPos, Point};
use crate::toolbox::math::Segment;

/// Chunks along the side of a square whose rivers are fetched together.
const SIDE: i32 = 16;
/// A diversion's valley spreads by this many metres on level land.
const FLOOR: f32 = 16.0;
/// A river's way may cost this many metres for each square metre of its half width. A brook has about 3 km.
const BUDGET: f32 = 300.0;

/// The natural rivers on and round the forms.
pub(super) struct Streams {
    /// The stretches of each chunk, and whether each gives way.
    by_chunk: BTreeMap<ChunkPos, Vec<(Vec<RiverPoint>, bool)>>,
}

impl Streams {
    /// `margin` gives the metres round a form in which its rivers are wanted.
    pub(super) fn near(survey: &Survey, margin: fn(&Form) -> f32) -> Streams {
        let (mut squares, mut by_chunk) = (BTreeSet::new(), BTreeMap::<_, Vec<_>>::new());
        let corners = |square: ChunkPos| {
            let first = ChunkPos::new(square.x * SIDE, square.z * SIDE);
            Batch::of(&Vec::from_iter((0..25).map(|n| first.offset(n % 5 * SIDE / 4, n / 5 * SIDE / 4).origin())))
        };
        let square_of = |pos: ChunkPos| ChunkPos::new(pos.x.div_euclid(SIDE), pos.z.div_euclid(SIDE));
        for (form, margin) in survey.forms.iter().map(|form| (form, margin(form))) {
            let [low, high] = [(form.bounds[0], -margin), (form.bounds[1], margin)]
                .map(|(at, by)| square_of(at.offset(by, by).chunk()));
            let all = (low.z..=high.z).flat_map(|z| (low.x..=high.x).map(move |x| ChunkPos::new(x, z)));
            squares.extend(all.filter(|&square| form.touches(&corners(square), margin)));
        }
        for square in squares {
            survey.natural.each_river(&survey.natural.warp.apply(&corners(square)), 128.0, &mut |valley, line| {
                for (pos, stretch) in stretches(valley.piece(), line).filter(|it| square_of(it.0) == square) {
                    let is_buried = survey.setting.buries(&survey.forms, stretch);
                    by_chunk.entry(pos).or_default().push((stretch.to_vec(), is_buried));
                }
            });
        }
        Streams { by_chunk }
    }

    /// The stretches that stay.
    pub(super) fn kept(&self) -> impl Iterator<Item = &[RiverPoint]> {
        self.by_chunk.values().flatten().filter(|it| !it.1).map(|it| &it.0[..])
    }

    /// The last stretch of each river that now stops short, the widest first.
    pub(super) fn loose_ends(&self) -> Vec<&[RiverPoint]> {
        let end = |stretch: &[RiverPoint]| stretch[stretch.len() - 1];
        let is_loose = |it: &&[RiverPoint]| self.goes_on(end(it).point, true) && !self.goes_on(end(it).point, false);
        let mut ends = Vec::from_iter(self.kept().filter(is_loose));
        crate::sort::by(&mut ends, |a, b| end(b).half_width.total_cmp(&end(a).half_width));
        let mut seen = BTreeSet::new();
        ends.retain(|it| seen.insert(end(it).point.ticks()));
        ends
    }

    /// Whether a stretch that gives way, or one that stays, carries water on from a point.
    fn goes_on(&self, point: Point, is_buried: bool) -> bool {
        let near = (0..9).filter_map(|n| self.by_chunk.get(&point.chunk().offset(n % 3 - 1, n / 3 - 1))).flatten();
        let is_on = |[from, to]: &[RiverPoint; 2]| {
            Segment::new(from.point.relative_to(point), to.point.relative_to(point)).nearest(0.0, 0.0).0 < 0.25
        };
        let mut others = near.filter(|(line, buried)| *buried == is_buried && line[line.len() - 1].point != point);
        others.any(|(line, _)| line.array_windows().any(is_on))
    }
}

impl Survey {
    /// Leads a river on from its last stretch to lower water. If there is none that it can reach, it ends in a pond.
    pub(super) fn divert(&mut self, stretch: &[RiverPoint], is_drawn: bool) {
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
            points.truncate(n);
            let steps = (distance(points[n - 1], water.point) / STEP).ceil();
            points.extend(
                (1..steps as usize)
                    .map(|step| between(water.point, points[n - 1], 1.0 - step as f32 / steps))
                    .chain([water.point])
                    .collect::<Vec<_>>(),
            );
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
        fixed[0] = Some(from.level);
        fixed[mouth..].fill(Some(way.end.level));
        let course = Course { lengths: curve::lengths(&points), ground: self.ground(&points), points, fixed };
        let stations = course.stations(
            &course.levels(&course.ground, INCISION + 0.4),
            &vec![from.half_width; course.points.len()],
            FLOOR,
        );
        self.add(Form::new(Kind::Diversion, None, stations, false));
        if way.is_off_the_map && way.end.half_width == 0.0 && way.end.level > self.setting.sea {
            self.end_in_pond(RiverPoint { half_width: from.half_width, ..way.end }, false);
        }
    }

    fn end_in_pond(&mut self, end: RiverPoint, is_large: bool) {
        let radius = 2.6 * end.half_width + if is_large { 45.0 } else { 9.0 };
        let shore = super::lake::shore(&Figure::Circle(end.point, radius), self);
        let station = |point| Station { point, level: end.level, half: 0.0, spread: 2.0 * FLOOR + 0.5 * radius };
        self.add(Form::new(Kind::Pond, None, shore.into_iter().map(station).collect(), true));
    }
}
