//! An area of the map.

use crate::fingerprint::{Fingerprint, Sink};
use crate::position::Point;
use crate::toolbox::math::{self, Segment};

/// An area of the map. Lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Figure {
    /// All that lies within a radius of a point.
    Circle(Point, f32),
    /// All that lies inside a ring of points, whose last is joined to its first.
    Outline(Vec<Point>),
    /// All that lies within a radius of a line through some points.
    Stroke(Vec<Point>, f32),
}

impl Figure {
    /// The metres from a point to its edge, which are negative inside it.
    pub fn distance(&self, point: Point) -> f32 {
        let (points, radius) = self.parts();
        let (mut least, mut is_inside) = (f32::MAX, false);
        let mut from = points.first().filter(|_| !self.is_closed()).or(points.last()).map(|it| it.relative_to(point));
        for to in points.iter().map(|it| it.relative_to(point)) {
            let from = from.replace(to).unwrap_or(to);
            least = math::min(least, Segment::new(from, to).nearest(0.0, 0.0).0);
            is_inside ^= self.is_closed() && is_west_of(from, to, [0.0; 2]);
        }
        if is_inside { -least.sqrt() } else { least.sqrt() - radius }
    }

    /// The north-west and the south-east corner of the least rectangle that holds it.
    pub fn bounds(&self) -> [Point; 2] {
        let (points, radius) = self.parts();
        let first = points.first().copied().unwrap_or_default();
        let [low, high] = points.iter().fold([first; 2], |[low, high], &Point { x, z }| {
            [Point { x: low.x.min(x), z: low.z.min(z) }, Point { x: high.x.max(x), z: high.z.max(z) }]
        });
        [low.offset(-radius, -radius), high.offset(radius, radius)]
    }

    /// Its points, and the metres that it reaches beyond them.
    pub(crate) fn parts(&self) -> (&[Point], f32) {
        match self {
            Figure::Circle(at, radius) => (std::slice::from_ref(at), *radius),
            Figure::Outline(points) => (points, 0.0),
            Figure::Stroke(points, radius) => (points, *radius),
        }
    }

    pub(crate) fn is_closed(&self) -> bool {
        matches!(self, Figure::Outline(_))
    }
}

/// Whether a side of a ring crosses the row of a place, to the west of that. An odd number do if it is inside the ring.
#[inline(always)]
pub(in crate::base) fn is_west_of(from: [f32; 2], to: [f32; 2], [x, z]: [f32; 2]) -> bool {
    ((from[1] <= z) != (to[1] <= z)) & (from[0] + (to[0] - from[0]) * (z - from[1]) / (to[1] - from[1]) < x)
}

impl Fingerprint for Figure {
    fn feed(&self, sink: Sink) {
        (self.is_closed(), self.parts()).feed(sink);
    }
}
