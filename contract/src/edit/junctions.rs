//! Where a road meets a site, another road or itself, and the height that it must have there.

use std::collections::BTreeMap;

use super::bounds::Bounds;
use super::error::EditError;
use super::profile::greater;
use super::road::{Road, Station, distance};
use super::roadbed::CLAIM;
use super::setting::Setting;
use crate::position::Point;
use crate::toolbox::math;

/// Heights that differ by less than this many metres are one.
const STEP: f64 = 0.5;
/// A road makes ready for a junction that lies within so many stations.
const NEARBY: usize = 8;

/// What the stations of a road meet.
pub(super) struct Junctions {
    /// The height that each takes from what it meets.
    pub pins: Vec<Option<f64>>,
    /// How much that counts. Between two roads, a station takes most from the nearer.
    weights: Vec<f64>,
    /// Whether each lies on the deck of an earlier road.
    pub on_deck: Vec<bool>,
    /// The greatest grade of the earlier roads that each lies on, or 0.
    pub grades: Vec<f32>,
    /// A height that the road's points fix, and that what it meets there cannot have.
    pub conflict: Option<EditError>,
}

impl Junctions {
    /// `given` are the heights that the road's own points decide.
    pub(super) fn of(road: &Road, line: &[Station], given: &[Option<f64>], setting: &Setting) -> Junctions {
        let (half, count) = (road.width / 2.0, line.len());
        let bounds = Bounds::of(line.iter().map(|station| station.at)).grown(half);
        let mut junctions = Junctions {
            pins: vec![None; count],
            weights: vec![0.0; count],
            on_deck: vec![false; count],
            grades: vec![0.0; count],
            conflict: None,
        };
        for other in setting.roads(bounds) {
            let mut heights = vec![None; count];
            for (n, station) in line.iter().enumerate() {
                let Some((foot, is_deck)) = other.beside(station.at, half) else { continue };
                let has_moved = !is_deck && setting.is_brushed(foot.at);
                let (away, edge) = (distance(foot.at, station.at), f64::from(other.surveyed.width) / 2.0);
                let height = if has_moved { setting.height_at(foot.at).into() } else { foot.height };
                heights[n] = Some((height, greater(edge + f64::from(half) - away, 0.01)));
                junctions.on_deck[n] |= is_deck && away < edge;
                junctions.grades[n] = math::max(junctions.grades[n], other.surveyed.grade);
            }
            junctions.meet(line, given, &heights, "the road");
        }
        // A road that is followed has met the site already, and may have left it a station sooner.
        for pad in setting.sites().filter(|pad| pad.bounds().meets(bounds)) {
            let level = f64::from(pad.site.level);
            // Just off its level ground, the road starts to climb if it must, to join one that passes close by.
            let is_held = |n: usize| {
                pad.is_near(line[n].at, half + CLAIM)
                    && (pad.covers(line[n].at) || junctions.can_reach_roads(line, n, level, road.grade))
            };
            let levels = Vec::from_iter((0..count).map(|n| is_held(n).then_some((level, 0.0))));
            junctions.meet(line, given, &levels, "the site");
        }
        // A later road cannot give way where its points fix its height, so this one does.
        for other in setting.later_roads(bounds).into_iter().filter(|other| !other.fixed().is_empty()) {
            let (stations, marks) = other.trace();
            let heights = other.given_heights(&stations, &marks);
            let fixed = stations.iter().zip(&heights).enumerate().filter(|(_, (_, height))| height.is_some());
            let fixed = Nearest::of(fixed.map(|(n, (station, _))| (n, station.at)), half + other.width / 2.0);
            for (n, station) in line.iter().enumerate().filter(|&(n, _)| given[n].is_none()) {
                junctions.pins[n] = junctions.pins[n].or_else(|| heights[fixed.find(station.at, &|_| true)?]);
            }
        }
        junctions
    }

    /// Whether a `grade` leads from this `height` at station `n` to each earlier road that the line meets nearby.
    fn can_reach_roads(&self, line: &[Station], n: usize, height: f64, grade: f32) -> bool {
        let near = n.saturating_sub(NEARBY)..line.len().min(n + NEARBY + 1);
        let mut roads = near.filter(|&m| self.weights[m] > 0.0).filter_map(|m| Some((line[m].along, self.pins[m]?)));
        roads.all(|(along, pin)| (pin - height).abs() <= f64::from(grade) * (along - line[n].along).abs())
    }

    /// Takes the `heights` of one site or road, each with its weight, in each stretch where the road's own points let it.
    fn meet(&mut self, line: &[Station], given: &[Option<f64>], heights: &[Option<(f64, f64)>], what: &str) {
        let mut first = 0;
        for stretch in heights.chunk_by(|a, b| a.is_some() == b.is_some()) {
            let stations = first..first + stretch.len();
            first = stations.end;
            let both = stations.clone().filter_map(|n| Some((n, given[n]?, heights[n]?.0)));
            let closest = both.min_by(|a, b| (a.1 - a.2).abs().total_cmp(&(b.1 - b.2).abs()));
            match closest.filter(|(_, ours, theirs)| (ours - theirs).abs() > STEP) {
                Some((n, ours, theirs)) => {
                    let [x, z] = line[n].at.metres();
                    let value = format!("a list that fixes the height at ({x:.0}, {z:.0}) to {ours:.1} m");
                    let expected = format!("one that gives it {theirs:.1} m, as {what} there has, or leaves it free");
                    self.conflict.get_or_insert(EditError::new("points", value, expected));
                }
                None => {
                    for n in stations.filter(|&n| given[n].is_none()) {
                        let Some((height, weight)) = heights[n] else { break };
                        self.weights[n] += weight;
                        let share = if weight > 0.0 { weight / self.weights[n] } else { 0.0 };
                        self.pins[n] = Some(self.pins[n].map_or(height, |pin| pin + share * (height - pin)));
                    }
                }
            }
        }
    }
}

/// Pins the stations at which a road with these `heights` runs over itself, if they differ anywhere. It says whether.
pub(super) fn pin_loops(line: &[Station], width: f32, heights: &[f64], pins: &mut [Option<f64>]) -> bool {
    let stations = Nearest::of(line.iter().map(|station| station.at).enumerate(), width);
    let twin = |n: usize| {
        let is_far_along = |other: usize| (line[other].along - line[n].along).abs() > 4.0 * f64::from(width) + 8.0;
        Some((n, stations.find(line[n].at, &is_far_along)?))
    };
    let twins = Vec::from_iter((0..line.len()).filter_map(twin));
    if twins.iter().all(|&(a, b)| (heights[a] - heights[b]).abs() < STEP) {
        return false;
    }
    let before = pins.to_vec();
    twins.iter().for_each(|&(a, b)| pins[a] = before[a].or(before[b]).or(Some((heights[a] + heights[b]) / 2.0)));
    true
}

/// Finds the nearest of some numbered points, within a reach.
pub(super) struct Nearest {
    reach: f64,
    squares: BTreeMap<[i32; 2], Vec<(usize, Point)>>,
}

impl Nearest {
    pub(super) fn of(points: impl Iterator<Item = (usize, Point)>, reach: f32) -> Nearest {
        let mut nearest = Nearest { reach: reach.into(), squares: BTreeMap::new() };
        points.for_each(|(n, point)| nearest.squares.entry(nearest.square(point)).or_default().push((n, point)));
        nearest
    }

    pub(super) fn find(&self, point: Point, counts: &dyn Fn(usize) -> bool) -> Option<usize> {
        let [x, z] = self.square(point);
        let near = (x - 1..=x + 1).flat_map(|x| self.squares.range([x, z - 1]..=[x, z + 1])).flat_map(|(_, it)| it);
        let near = near.filter(|(n, _)| counts(*n)).map(|&(n, other)| (distance(point, other), n));
        near.filter(|(metres, _)| *metres < self.reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, n)| n)
    }

    fn square(&self, point: Point) -> [i32; 2] {
        point.metres().map(|metres| (metres / self.reach).floor() as i32)
    }
}
