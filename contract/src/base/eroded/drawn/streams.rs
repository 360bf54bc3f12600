//! The rivers round a drawing, and which runs into which.

use std::collections::{BTreeMap, BTreeSet};

use super::form::{FAR, Form, Kind};
use super::river::STEP;
use super::survey::Survey;
use crate::base::batch::Batch;
use crate::base::eroded::rivers::stretches;
use crate::base::eroded::valley::{distance, nearest_piece};
use crate::base::water::{RiverPoint, between};
use crate::position::{ChunkPos, Point};
use crate::toolbox::math::{self, mix};

/// Chunks along the side of a square whose rivers are fetched together.
const SIDE: i32 = 16;
/// A point is on a line within this many metres.
const TOUCH: f32 = 0.5;
/// No bank moves out by more metres than this, which a natural river has to spare beside a dry area.
const MOST_GAIN: f32 = 24.0;
/// Nor does one move to within this many metres of a dry area.
pub(super) const BANK: f32 = 10.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Of a natural river, which stays here.
    Kept,
    /// Of one that gives way here, or has run dry.
    Gone,
    Drawn,
    Diversion,
}

pub(super) struct Stretch {
    pub line: Vec<RiverPoint>,
    pub role: Role,
    /// The half width that it has room to grow to.
    pub most: f32,
}

#[derive(Default)]
pub(super) struct Streams {
    pub all: Vec<Stretch>,
    /// The places among those of each chunk's.
    by_chunk: BTreeMap<ChunkPos, Vec<usize>>,
    /// The squares whose natural rivers are known.
    squares: BTreeSet<ChunkPos>,
}

impl Stretch {
    pub(super) fn end(&self) -> RiverPoint {
        self.line[self.line.len() - 1]
    }

    /// The least metres from its line to the edge of a form.
    fn metres_to(&self, form: &Form) -> f32 {
        let measure = form.measure(&Batch::of(&Vec::from_iter(self.line.iter().map(|it| it.point))));
        measure.map_or(FAR, |it| it.edge.iter().copied().fold(FAR, math::min))
    }

    /// If it carries water on from a point: its first station from there, and the metres from the point to its line.
    fn takes(&self, point: Point) -> Option<(usize, f32)> {
        if self.line[0].point == point {
            return Some((0, -1.0));
        }
        Some(nearest_piece(&self.line, point)).filter(|it| it.1 < TOUCH && self.end().point != point)
    }
}

fn square_of(pos: ChunkPos) -> ChunkPos {
    ChunkPos::new(pos.x.div_euclid(SIDE), pos.z.div_euclid(SIDE))
}

fn corners(square: ChunkPos) -> Batch {
    let first = ChunkPos::new(square.x * SIDE, square.z * SIDE);
    Batch::of(&Vec::from_iter((0..25).map(|n| first.offset(n % 5 * SIDE / 4, n / 5 * SIDE / 4).origin())))
}

/// The chunks whose stretches may reach a point.
fn chunks_round(point: Point) -> impl Iterator<Item = ChunkPos> {
    (0..9).map(move |n| point.chunk().offset(n % 3 - 1, n / 3 - 1))
}

impl Streams {
    /// `margin` gives the metres round a form in which its rivers are wanted.
    pub(super) fn near(survey: &Survey, margin: fn(&Form) -> f32) -> Streams {
        let mut streams = Streams::default();
        for (form, margin) in survey.forms.iter().map(|form| (form, margin(form))) {
            let [low, high] = [(form.bounds[0], -margin), (form.bounds[1], margin)]
                .map(|(at, by)| square_of(at.offset(by, by).chunk()));
            let all = (low.z..=high.z).flat_map(|z| (low.x..=high.x).map(move |x| ChunkPos::new(x, z)));
            all.filter(|&square| form.touches(&corners(square), margin)).for_each(|it| streams.fetch(survey, it));
            streams.add(form, &survey.forms);
        }
        streams
    }

    /// Learns of a form's river, if it has one. `others` hold the dry areas.
    pub(super) fn add(&mut self, form: &Form, others: &[Form]) {
        let role = if form.kind == Kind::River { Role::Drawn } else { Role::Diversion };
        let line = Vec::from_iter(form.stations.iter().filter(|_| form.is_channel()).map(|it| it.water()));
        let first = self.all.len();
        stretches(STEP, &line).for_each(|(pos, line)| self.push(pos, line, role));
        let own = &mut self.all[first..];
        for area in others.iter().filter(|it| it.kind == Kind::Dry) {
            let rooms = Vec::from_iter(own.iter().map(|it| it.metres_to(area)));
            // A drawn river may cross one.
            if own.iter().zip(&rooms).all(|(it, &room)| room > it.line[0].half_width) {
                own.iter_mut().zip(rooms).for_each(|(it, room)| it.most = math::min(it.most, room - BANK));
            }
        }
        // It never narrows, so it has no more room than it will have further down.
        let mut most = form.widest.unwrap_or(f32::MAX);
        for stretch in own.iter_mut().rev() {
            most = math::min(most, stretch.most);
            stretch.most = most;
        }
    }

    /// Learns of the natural rivers that a stretch may meet.
    pub(super) fn look_along(&mut self, survey: &Survey, index: usize) {
        let line = &self.all[index].line;
        for point in [0, line.len() / 2, line.len() - 1].map(|n| line[n].point) {
            self.look_round(survey, point);
        }
    }

    fn look_round(&mut self, survey: &Survey, point: Point) {
        chunks_round(point).for_each(|pos| self.fetch(survey, square_of(pos)));
    }

    fn fetch(&mut self, survey: &Survey, square: ChunkPos) {
        if !self.squares.insert(square) {
            return;
        }
        survey.natural.each_river(&survey.natural.warp.apply(&corners(square)), 128.0, &mut |valley, line| {
            for (pos, line) in stretches(valley.piece(), line).filter(|it| square_of(it.0) == square) {
                self.push(pos, line, if survey.setting.buries(&survey.forms, line) { Role::Gone } else { Role::Kept });
            }
        });
    }

    fn push(&mut self, pos: ChunkPos, line: &[RiverPoint], role: Role) {
        self.by_chunk.entry(pos).or_default().push(self.all.len());
        self.all.push(Stretch { line: line.to_vec(), role, most: line[0].half_width + MOST_GAIN });
    }

    /// The natural stretches that stay.
    pub(super) fn kept(&self) -> impl Iterator<Item = &[RiverPoint]> {
        self.all.iter().filter(|it| it.role == Role::Kept).map(|it| &it.line[..])
    }

    fn round(&self, point: Point) -> Vec<usize> {
        chunks_round(point).filter_map(|pos| self.by_chunk.get(&pos)).flatten().copied().collect()
    }

    /// The stretch that one runs into. A diversion comes before the river that it takes the place of.
    pub(super) fn next(&self, index: usize) -> Option<usize> {
        let end = self.all[index].end().point;
        let others = self.round(end).into_iter().rev().filter(|&other| other != index);
        let takers = others.filter_map(|other| Some((other, self.all[other].takes(end)?.1)));
        let rank = |&(other, away): &(usize, f32)| away - f32::from(self.all[other].role == Role::Diversion);
        takers.min_by(|a, b| rank(a).total_cmp(&rank(b))).map(|it| it.0)
    }

    /// The same, if that one still has water.
    pub(super) fn onward(&self, index: usize) -> Option<usize> {
        self.next(index).filter(|&next| self.all[next].role != Role::Gone)
    }

    /// The stretches that still run into one, each with the first of its stations that has their water.
    pub(super) fn feeders(&self, index: usize) -> Vec<(usize, usize)> {
        let own = &self.all[index];
        let others = self.round(own.line[own.line.len() / 2].point).into_iter();
        let others = others.filter(|&other| other != index && self.all[other].role != Role::Gone);
        others.filter_map(|other| Some((other, own.takes(self.all[other].end().point)?.0))).collect()
    }

    /// The stretches that stay, and that one which is gone ran into.
    pub(super) fn cut_off(&self) -> Vec<usize> {
        let gone = (0..self.all.len()).filter(|&index| self.all[index].role == Role::Gone);
        gone.filter_map(|index| self.next(index)).filter(|&next| self.all[next].role == Role::Kept).collect()
    }

    /// The last stretch of each river that now stops short, the widest first.
    pub(super) fn loose_ends(&self) -> Vec<Vec<RiverPoint>> {
        let is_loose = |&index: &usize| {
            self.all[index].role == Role::Kept && self.next(index).is_some_and(|it| self.all[it].role == Role::Gone)
        };
        let mut ends = Vec::from_iter((0..self.all.len()).filter(is_loose).map(|index| &self.all[index]));
        crate::sort::by(&mut ends, |a, b| b.end().half_width.total_cmp(&a.end().half_width));
        // Where two end together, the way of the wider serves both.
        let is_first = |&n: &usize| ends[..n].iter().all(|it| distance(it.end().point, ends[n].end().point) > 0.05);
        (0..ends.len()).filter(is_first).map(|n| ends[n].line.clone()).collect()
    }

    /// Where a line first crosses a river, between its own ends: its next point, that river there, and its role.
    pub(super) fn crossing(&mut self, survey: &Survey, points: &[Point]) -> Option<(usize, RiverPoint, Role)> {
        let is_end = |point: Point| [0, points.len() - 1].iter().any(|&n| distance(points[n], point) < 0.05);
        (1..points.len()).find_map(|n| {
            self.look_round(survey, points[n]);
            let [x, z] = points[n].relative_to(points[n - 1]);
            let cross = |&[from, to]: &[RiverPoint; 2]| {
                let [a, b] = [from, to].map(|it| it.point.relative_to(points[n - 1]));
                let [before, after] = [a, b].map(|it| x * it[1] - z * it[0]);
                let (along, own) = (before / (before - after), (a[0] * b[1] - a[1] * b[0]) / (after - before));
                let (half_width, level) =
                    (mix(from.half_width, to.half_width, along), mix(from.level, to.level, along));
                let point = [along, own]
                    .iter()
                    .all(|it| (0.0..=1.0).contains(it))
                    .then(|| between(from.point, to.point, along));
                point.filter(|&it| !is_end(it)).map(|point| (own, RiverPoint { point, half_width, level }))
            };
            let near =
                self.round(points[n]).into_iter().map(|index| &self.all[index]).filter(|it| it.role != Role::Gone);
            let all = near.flat_map(|it| it.line.array_windows().filter_map(cross).map(|found| (found, it.role)));
            all.min_by(|a, b| a.0.0.total_cmp(&b.0.0)).map(|((_, water), role)| (n, water, role))
        })
    }
}
