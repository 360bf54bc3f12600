//! The way that water takes from a loose end to lower water.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::survey::{CELL, Cell, Survey, key_of, point_of};
use crate::base::cache::Key;
use crate::base::eroded::courses::INCISION;
use crate::base::eroded::source::Source;
use crate::base::eroded::valley::distance;
use crate::base::water::RiverPoint;
use crate::position::Point;
use crate::toolbox::gradient::Frame;
use crate::toolbox::math::{self, mix, ramp};

/// No search goes through more cells: about 20 km².
const MOST_CELLS: usize = 80_000;
/// A metre of way costs over twice as much in a cutting of this many metres, and ever more in a deeper one.
const CUT: f32 = 2.5;
/// What it costs more for each unit of rise over run that it gives away, against the steepest way down.
const TRAVERSE: f32 = 22.0;
/// Two rivers meet when their banks come within this many metres, which is enough that no step leaps over one.
const CONTACT: f32 = 12.0;
/// A way costs up to so many times as much within so many metres of a higher river.
const CROWDED: f32 = 2.5;
const ELBOW_ROOM: f32 = 110.0;
/// A river may join water that lies this many metres above the lowest ground on its way.
const BACKWATER: f32 = 2.0;
/// A river may end this many metres beyond the given heights.
const OFF_THE_MAP: f32 = 300.0;
const STEPS: [Key; 8] = [[1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1], [0, -1], [1, -1]];

/// The way from a loose end, and the water that it comes to.
pub(super) struct Way {
    pub points: Vec<Point>,
    pub end: RiverPoint,
    /// Whether it has come to no water, but has left the given heights behind.
    pub is_off_the_map: bool,
}

/// What a cell is to a river on its way.
enum Verdict {
    Open,
    Barred,
    End(RiverPoint),
}

impl Survey {
    /// The cheapest way from a place on a river to the sea, or to a river or a lake that is lower. A way costs its
    /// metres, and more where it cuts or runs across a slope. None costs more than the `budget`, or turns back
    /// along the points that the river has come through, `behind` it.
    pub(super) fn way_to_water(&mut self, from: RiverPoint, behind: &[Point], budget: f32) -> Option<Way> {
        let (start, swells) = (key_of(from.point), Frame::new(self.setting.seed.named("ways"), 70.0));
        // For each cell that was reached: the one before it, and the river's level there.
        let (mut reached, mut open) = (BTreeMap::<Key, (Key, f32)>::new(), BinaryHeap::new());
        open.push(Reverse((0, start, start)));
        while let Some(Reverse((cost, key, before))) = open.pop() {
            if reached.contains_key(&key) {
                continue;
            }
            let (cost, cell) = (f32::from_bits(cost), self.cell(key));
            if cost > budget || reached.len() > MOST_CELLS {
                break;
            }
            let level = reached.get(&before).map_or(from.level, |it| math::min(it.1, cell.ground - INCISION));
            reached.insert(key, (before, level));
            let room = math::min(0.85 * (distance(from.point, point_of(key)) - 0.75 * CELL), 700.0);
            if behind.iter().any(|&point| distance(point, point_of(key)) < room) {
                continue;
            }
            match self.verdict(from, key, &cell, level) {
                Verdict::Barred => continue,
                Verdict::Open => {}
                Verdict::End(end) => {
                    let back =
                        std::iter::successors(Some(key), |key| Some(reached[key].0)).take_while(|&it| it != start);
                    let mut points = Vec::from_iter(back.skip(1).map(point_of).chain([from.point]));
                    points.reverse();
                    if !cell.is_lake || cell.ground < self.setting.sea {
                        points.push(end.point);
                    } else if let Some(onward) = self.way_out(key, from.half_width) {
                        points.extend(onward);
                    } else {
                        continue;
                    }
                    return Some(Way {
                        end: RiverPoint { point: points[points.len() - 1], ..end },
                        points,
                        is_off_the_map: self.is_off_the_map(key),
                    });
                }
            }
            let around = STEPS.map(|[di, dj]| {
                let (next, run) = ([key[0] + di, key[1] + dj], CELL * math::length(di as f32, dj as f32));
                (next, run, self.cell(next).ground)
            });
            let steepest =
                around.iter().fold(0.0, |most, &(_, run, ground)| math::max(most, (cell.ground - ground) / run));
            // Beside a river that it cannot join, it would seem to be an arm of that.
            let is_beside = !cell.is_lake && cell.water.level >= from.level - 0.01;
            let crowding =
                if is_beside { mix(1.0, CROWDED, ramp(cell.away - from.half_width, ELBOW_ROOM, CONTACT)) } else { 1.0 };
            for (next, run, ground) in around.into_iter().filter(|it| !reached.contains_key(&it.0)) {
                let cut = math::max(ground - INCISION - level, 0.0) / CUT;
                let cut = cut * (1.0 + 0.4 * cut);
                let traverse = TRAVERSE * math::max(steepest - math::max(cell.ground - ground, 0.0) / run, 0.0);
                let luck = 0.4 + 1.2 * ramp(swells.at(point_of(next)), -0.8, 0.8);
                // The bits of positive numbers sort as those do.
                open.push(Reverse(((cost + run * crowding * (luck + cut + traverse)).to_bits(), next, key)));
            }
        }
        None
    }

    /// The cells from a lake's shore out to where all the width of a river is in it, unless the lake is too small.
    fn way_out(&mut self, mut key: Key, half_width: f32) -> Option<Vec<Point>> {
        let mut points = vec![point_of(key)];
        while self.cell(key).away > -math::min(half_width + 6.0, 34.0) {
            let around = STEPS.map(|[di, dj]| [key[0] + di, key[1] + dj]).map(|next| (next, self.cell(next).away));
            let deepest = around.into_iter().min_by(|a, b| a.1.total_cmp(&b.1))?;
            key = (deepest.1 < self.cell(key).away).then_some(deepest.0)?;
            points.push(point_of(key));
        }
        Some(points)
    }

    /// Whether a cell lies well beyond the given heights, where nobody looks.
    fn is_off_the_map(&self, key: Key) -> bool {
        let Source::Given(given) = &self.natural.source else { return false };
        given.beyond(point_of(key)) > OFF_THE_MAP
    }

    fn verdict(&self, from: RiverPoint, key: Key, cell: &Cell, level: f32) -> Verdict {
        let (sea, water, point) = (self.setting.sea, cell.water, point_of(key));
        let is_lower = water.level < from.level - 0.01 && water.level <= math::max(level, sea) + BACKWATER;
        let is_own = distance(from.point, point) < from.half_width + CONTACT + 1.5 * CELL;
        let is_met = cell.away <= from.half_width + CONTACT;
        if cell.ground < sea - 1.0 {
            Verdict::End(RiverPoint { point, half_width: 0.0, level: sea })
        } else if self.is_off_the_map(key) && cell.away > CONTACT && key != key_of(from.point) {
            Verdict::End(RiverPoint {
                point,
                half_width: 0.0,
                level: math::max(math::min(level, from.level - 0.1), sea),
            })
        } else if cell.dry < from.half_width + 22.0 && !is_own {
            Verdict::Barred
        } else if is_met && is_lower {
            Verdict::End(water)
        } else if cell.midstream < math::min(0.7 * distance(from.point, point), CONTACT) && key != key_of(from.point) {
            // Even in its own water, it steps over no centre line.
            Verdict::Barred
        } else if !is_met || is_own || (cell.is_lake && water.level < from.level + 0.01) {
            Verdict::Open
        } else {
            Verdict::Barred
        }
    }
}
