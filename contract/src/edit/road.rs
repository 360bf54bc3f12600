//! A road as it is asked for, and its centre line on the map.

use super::bounds::Bounds;
use super::crossing::CrossingKind;
use super::error::{EditError, in_reach, sane_height, within, within_longest};
use crate::colour::{Colour, rgb};
use crate::limits;
use crate::position::Point;
use crate::surface::Surface;

/// The centre line has a station about every so many metres.
const SPACING: f64 = 2.0;

/// A road that curves through its points, level from side to side. It follows the ground as closely as its grade
/// allows, and meets the sites and roads on its way at their height. Start from [`Road::new`] and change the fields.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Road {
    /// From 2 to 10,000 points, over at most 100 km.
    pub points: Vec<Waypoint>,
    /// Metres across its level part, from 1 to 100. The default is 6.
    pub width: f32,
    /// The least metres on each side over which it meets the ground, from 0.5 to 100. The default is 6. They grow
    /// with the cut or the fill.
    pub shoulder: f32,
    /// Its steepest rise over run, from 0.001 to 2. The default is 0.12.
    pub grade: f32,
    /// What it is made of. The default is dirt.
    pub surface: Surface,
    /// The name of a material that is painted in the place of the plain surface. Every kit that it crosses must have it.
    pub material: Option<String>,
    /// Its colour.
    pub colour: Colour,
    /// How it crosses a river or a lake. The default is a bridge.
    pub crossing: CrossingKind,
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
    pub along: f64,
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
        Road {
            points,
            width: 6.0,
            shoulder: 6.0,
            grade: 0.12,
            surface: Surface::Dirt,
            material: None,
            colour: rgb(0xb39a74),
            crossing: CrossingKind::Bridge,
        }
    }

    /// Checks all but its points.
    pub(super) fn validate_section(&self) -> Result<(), EditError> {
        within("width", self.width, limits::ROAD_WIDTH)?;
        within("shoulder", self.shoulder, limits::ROAD_SHOULDER)?;
        within("grade", self.grade, limits::ROAD_GRADE)
    }

    pub(super) fn validate(&self) -> Result<(), EditError> {
        self.validate_section()?;
        let refuse = |value: String, expected: &str| Err(EditError::new("points", value, expected));
        if !limits::ROAD_POINTS.contains(&self.points.len()) {
            let (least, most) = limits::ROAD_POINTS.into_inner();
            return refuse(format!("a list of {}", self.points.len()), &format!("a list of {least} to {most} points"));
        }
        for point in &self.points {
            in_reach("points", point.at)?;
            sane_height("points", point.height.unwrap_or(0.0))?;
        }
        if let Some(pair) = self.points.windows(2).find(|pair| distance(pair[0].at, pair[1].at) < 0.5) {
            let twice = format!("a list with {} twice", pair[1].at);
            return refuse(twice, "a list whose neighbours are at least 0.5 m apart");
        }
        within_longest(self.points.iter().map(|point| point.at), "road")?;
        let ((line, marks), fixed) = (self.trace(), self.fixed());
        for (&(first, from), &(second, to)) in fixed.iter().zip(fixed.iter().skip(1)) {
            let needed = ((to - from) / (line[marks[second]].along - line[marks[first]].along)).abs();
            if needed > f64::from(self.grade) {
                let (least, first, second) = ((needed * 1000.0).ceil() / 1000.0, first + 1, second + 1);
                let expected = format!("at least {least} to join the heights of points {first} and {second}");
                return Err(EditError::new("grade", self.grade, expected));
            }
        }
        Ok(())
    }

    /// The least rectangle round its level part.
    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(self.trace().0.iter().map(|station| station.at)).grown(self.width / 2.0)
    }

    /// Which of its points have a height, and what that is.
    pub(super) fn fixed(&self) -> Vec<(usize, f64)> {
        self.points.iter().enumerate().filter_map(|(n, point)| Some((n, f64::from(point.height?)))).collect()
    }

    /// The height of each station that its points decide: one that is fixed, or lies between two such neighbours.
    pub(super) fn given_heights(&self, line: &[Station], marks: &[usize]) -> Vec<Option<f64>> {
        let (mut heights, fixed) = (vec![None; line.len()], self.fixed());
        fixed.iter().for_each(|&(n, height)| heights[marks[n]] = Some(height));
        for (&(first, from), &(second, to)) in fixed.iter().zip(fixed.iter().skip(1)).filter(|(a, b)| b.0 == a.0 + 1) {
            let (start, end) = (line[marks[first]].along, line[marks[second]].along);
            for n in marks[first]..=marks[second] {
                heights[n] = Some(from + (to - from) * (line[n].along - start) / (end - start));
            }
        }
        heights
    }

    /// The stations of a cubic through the points, and which of them each point is.
    pub(super) fn trace(&self) -> (Vec<Station>, Vec<usize>) {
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
}

pub(super) fn distance(from: Point, to: Point) -> f64 {
    let [dx, dz] = [0, 1].map(|axis| to.metres()[axis] - from.metres()[axis]);
    (dx * dx + dz * dz).sqrt()
}

crate::fingerprint_fields!(Road { points, width, shoulder, grade, surface, material, colour, crossing });
crate::fingerprint_fields!(Waypoint { at, height });
crate::fingerprint_fields!(Station { at, height, along });
