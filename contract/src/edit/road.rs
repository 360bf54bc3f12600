//! A road as it is asked for, and the survey that turns it into a graded centre line.

use std::ops::RangeInclusive;

use super::error::{EditError, in_reach, sane_height, within};
use crate::base::Base;
use crate::colour::{Colour, rgb};
use crate::limits;
use crate::position::Point;
use crate::surface::Surface;

/// The centre line has a station about every so many metres.
const SPACING: f64 = 2.0;
/// The ground is averaged over so many stations each way, so that the road rides over small bumps.
const SMOOTHING: usize = 8;
/// Metres that a road keeps above any water.
const FREEBOARD: f64 = 0.8;
/// The most metres from point to point, summed. It bounds the work of a survey.
const LONGEST: f64 = 100_000.0;

/// A road that curves through its points, level from side to side. It follows the base as closely as its grade allows,
/// and crosses water on a causeway. Start from [`Road::new`] and change the fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Road {
    /// From 2 to 10,000 points, over at most 100 km.
    pub points: Vec<Waypoint>,
    /// Metres across its level part, from 1 to 100. The default is 6.
    pub width: f32,
    /// The metres on each side over which it meets the ground, from 0.5 to 100. The default is 6.
    pub shoulder: f32,
    /// Its steepest rise over run, from 0.001 to 2. The default is 0.12.
    pub grade: f32,
    /// What it is made of. The default is dirt.
    pub surface: Surface,
    /// Its colour.
    pub colour: Colour,
}

/// A point that a [`Road`] passes through.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// Where it is.
    pub at: Point,
    /// The road's height there in metres, if it is fixed. Between two fixed points the road climbs evenly.
    pub height: Option<f32>,
}

/// A point of the centre line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Station {
    pub at: Point,
    pub height: f64,
    /// Metres along the road.
    along: f64,
}

impl Waypoint {
    /// A point at which the road has this height, in metres.
    pub fn fixed(at: Point, height: f32) -> Waypoint {
        Waypoint { at, height: Some(height) }
    }
}

impl From<Point> for Waypoint {
    fn from(at: Point) -> Waypoint {
        Waypoint { at, height: None }
    }
}

impl Road {
    /// A dirt road through these [`Point`]s or [`Waypoint`]s.
    pub fn new(points: impl IntoIterator<Item = impl Into<Waypoint>>) -> Road {
        let points = points.into_iter().map(Into::into).collect();
        Road { points, width: 6.0, shoulder: 6.0, grade: 0.12, surface: Surface::Dirt, colour: rgb(0xb39a74) }
    }

    /// The centre line. It reads only the base, so it is the same whatever kits lie under it.
    pub(super) fn survey(&self, base: &Base) -> Result<Vec<Station>, EditError> {
        self.validate()?;
        let (mut line, marks) = self.trace();
        // Both are read in one pass, since a long road crosses more of the base than that keeps.
        let read = |station: &Station| {
            let dry = base.water_level_at(station.at).map_or(f64::MIN, |it| it.to_num::<f64>() + FREEBOARD);
            (base.height_at(station.at).to_num::<f64>(), dry)
        };
        let (ground, dry): (Vec<f64>, Vec<f64>) = line.iter().map(read).unzip();
        let smooth = |n: usize| {
            let reach = SMOOTHING.min(n).min(ground.len() - 1 - n);
            ground[n - reach..=n + reach].iter().sum::<f64>() / (2 * reach + 1) as f64
        };
        let smooth: Vec<f64> = (0..line.len()).map(smooth).collect();
        let dry = self.fill(&line, dry);
        // Halfway between the road that only fills and the one that only cuts.
        let (filled, cut) = (self.fill(&line, smooth.clone()), self.cut(&line, smooth));
        for (n, station) in line.iter_mut().enumerate() {
            station.height = greater((filled[n] + cut[n]) / 2.0, dry[n]);
        }
        self.fix(&mut line, &marks)?;
        Ok(line)
    }

    fn validate(&self) -> Result<(), EditError> {
        within("width", self.width, limits::ROAD_WIDTH)?;
        within("shoulder", self.shoulder, limits::ROAD_SHOULDER)?;
        within("grade", self.grade, limits::ROAD_GRADE)?;
        let refuse = |value: String, expected: &str| Err(EditError::new("points", value, expected));
        if !limits::ROAD_POINTS.contains(&self.points.len()) {
            let (least, most) = limits::ROAD_POINTS.into_inner();
            return refuse(format!("a list of {}", self.points.len()), &format!("a list of {least} to {most} points"));
        }
        for point in &self.points {
            in_reach("points", point.at)?;
            sane_height("points", point.height.unwrap_or(0.0))?;
        }
        let chords = || self.points.windows(2).map(|pair| (distance(pair[0].at, pair[1].at), pair[1].at));
        if let Some((_, at)) = chords().find(|&(metres, _)| metres < 0.5) {
            return refuse(format!("a list with {at} twice"), "a list whose neighbours are at least 0.5 m apart");
        }
        match chords().map(|(metres, _)| metres).sum::<f64>() {
            ..=LONGEST => Ok(()),
            metres => refuse(format!("{metres:.0} m long"), "at most 100 km long; split the road"),
        }
    }

    /// The stations of a cubic through the points, and which of them each point is.
    fn trace(&self) -> (Vec<Station>, Vec<usize>) {
        let points: Vec<Point> = self.points.iter().map(|point| point.at).collect();
        let heading = |chord: usize| {
            let (from, to) = (points[chord], points[chord + 1]);
            [0, 1].map(|axis| (to.metres()[axis] - from.metres()[axis]) / distance(from, to))
        };
        // The mean of the two headings shrinks as the bend sharpens, which keeps the curve from looping.
        let tangent = |n: usize| {
            let (before, after) = (heading(n.saturating_sub(1)), heading(n.min(points.len() - 2)));
            [0, 1].map(|axis| (before[axis] + after[axis]) / 2.0)
        };
        let (mut line, mut marks) = (vec![Station { at: points[0], height: 0.0, along: 0.0 }], vec![0]);
        for (n, pair) in points.windows(2).enumerate() {
            let (chord, [from, to]) = (distance(pair[0], pair[1]), [pair[0], pair[1]].map(Point::metres));
            let (leaving, arriving, steps) = (tangent(n), tangent(n + 1), (chord / SPACING).ceil());
            for t in (1..=steps as usize).map(|step| step as f64 / steps) {
                let [x, z] = [0, 1].map(|axis| {
                    let bend = chord * t * (1.0 - t) * ((1.0 - t) * leaving[axis] - t * arriving[axis]);
                    from[axis] + (to[axis] - from[axis]) * t * t * (3.0 - 2.0 * t) + bend
                });
                let (at, last) = (Point::new(x, z), line[line.len() - 1]);
                line.push(Station { at, height: 0.0, along: last.along + distance(last.at, at) });
            }
            marks.push(line.len() - 1);
        }
        (line, marks)
    }

    /// Brings the line to the points that have a height, within the grade.
    fn fix(&self, line: &mut [Station], marks: &[usize]) -> Result<(), EditError> {
        let fixed = self.points.iter().enumerate().filter_map(|(n, point)| Some((n, f64::from(point.height?))));
        let fixed: Vec<(usize, f64)> = fixed.collect();
        let bound = |elsewhere: f64| {
            let mut heights = vec![elsewhere; line.len()];
            fixed.iter().for_each(|&(n, height)| heights[marks[n]] = height);
            heights
        };
        let (lowest, highest) = (self.fill(line, bound(f64::MIN)), self.cut(line, bound(f64::MAX)));
        for (n, station) in line.iter_mut().enumerate() {
            station.height = -greater(-greater(station.height, lowest[n]), -highest[n]);
        }
        for (&(first, from), &(second, to)) in fixed.iter().zip(fixed.iter().skip(1)) {
            let stretch: RangeInclusive<usize> = marks[first]..=marks[second];
            let (start, end) = (line[marks[first]].along, line[marks[second]].along);
            let needed = ((to - from) / (end - start)).abs();
            if needed > f64::from(self.grade) {
                let (least, first, second) = ((needed * 1000.0).ceil() / 1000.0, first + 1, second + 1);
                let expected = format!("at least {least} to join the heights of points {first} and {second}");
                return Err(EditError::new("grade", self.grade, expected));
            }
            if second == first + 1 {
                line[stretch]
                    .iter_mut()
                    .for_each(|it| it.height = from + (to - from) * (it.along - start) / (end - start));
            }
        }
        Ok(())
    }

    /// The lowest line within the grade that is nowhere under `heights`.
    fn fill(&self, line: &[Station], mut heights: Vec<f64>) -> Vec<f64> {
        let forwards = (1..line.len()).map(|n| (n - 1, n));
        for (from, to) in forwards.clone().chain(forwards.rev().map(|(to, from)| (from, to))) {
            let fall = f64::from(self.grade) * (line[to].along - line[from].along).abs();
            heights[to] = greater(heights[to], heights[from] - fall);
        }
        heights
    }

    /// The highest line within the grade that is nowhere over `heights`.
    fn cut(&self, line: &[Station], heights: Vec<f64>) -> Vec<f64> {
        let mirror = |heights: Vec<f64>| heights.into_iter().map(|height| -height).collect();
        mirror(self.fill(line, mirror(heights)))
    }
}

fn greater(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

fn distance(from: Point, to: Point) -> f64 {
    let [dx, dz] = [0, 1].map(|axis| to.metres()[axis] - from.metres()[axis]);
    (dx * dx + dz * dz).sqrt()
}

crate::fingerprint_fields!(Road { points, width, shoulder, grade, surface, colour });
crate::fingerprint_fields!(Waypoint { at, height });
