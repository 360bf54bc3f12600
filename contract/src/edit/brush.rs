//! The ground that an edit covers.

use super::error::{EditError, in_reach, within};
use crate::limits;
use crate::position::Point;
use crate::toolbox::math;

/// A circle or a rectangle. An edit fades out inside its rim, and changes no height beyond.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Brush {
    /// Its middle.
    pub at: Point,
    /// Its shape and size.
    pub shape: BrushShape,
    /// Degrees that it is turned, clockwise on a map.
    pub turn: f32,
    /// The metres inside its rim over which it fades, if not the edit's usual. 0 is a hard edge.
    pub falloff: Option<f32>,
}

/// The shape of a [`Brush`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BrushShape {
    /// A circle with this radius in metres.
    Circle(f32),
    /// A rectangle of so many metres along x and along z, before it is turned.
    Rectangle([f32; 2]),
}

impl Brush {
    /// A circle of `radius` metres round `at`.
    pub fn circle(at: Point, radius: f32) -> Brush {
        Brush { at, shape: BrushShape::Circle(radius), turn: 0.0, falloff: None }
    }

    /// A rectangle of `size` metres along x and z, with its middle at `at`.
    pub fn rectangle(at: Point, size: [f32; 2]) -> Brush {
        Brush { at, shape: BrushShape::Rectangle(size), turn: 0.0, falloff: None }
    }

    /// This brush, turned so many degrees clockwise on a map.
    #[must_use]
    pub fn with_turn(self, degrees: f32) -> Brush {
        Brush { turn: degrees, ..self }
    }

    /// This brush, fading over so many metres inside its rim.
    #[must_use]
    pub fn with_falloff(self, metres: f32) -> Brush {
        Brush { falloff: Some(metres), ..self }
    }
}

/// A brush that has been checked, ready to be sampled. Places are metres from its middle.
#[derive(Clone, Copy, Debug)]
pub(super) struct Footprint {
    pub at: Point,
    /// Metres from the middle to the rim, along the brush's own axes.
    half: [f32; 2],
    round: bool,
    sin: f32,
    cos: f32,
    falloff: f32,
}

impl Footprint {
    /// `fading` is the share of the way from the rim to the middle over which it fades, unless the brush says.
    pub(super) fn new(brush: &Brush, fading: f32) -> Result<Footprint, EditError> {
        in_reach("at", brush.at)?;
        within("turn", brush.turn, limits::BRUSH_TURN)?;
        let (half, round) = match brush.shape {
            BrushShape::Circle(radius) => {
                within("radius", radius, limits::BRUSH_RADIUS).map(|()| ([radius; 2], true))?
            }
            BrushShape::Rectangle(size) => {
                size.iter().try_for_each(|&side| within("size", side, limits::BRUSH_SIDE))?;
                (size.map(|side| side / 2.0), false)
            }
        };
        let room = math::min(half[0], half[1]);
        let falloff = brush.falloff.unwrap_or(fading * room);
        within("falloff", falloff, 0.0..=room)?;
        // A quarter turn is exact, so that such a rectangle still lies along the cells.
        let exact = |part: f32| if brush.turn % 90.0 == 0.0 { math::round(part) as f32 } else { part };
        let radians = brush.turn * (std::f32::consts::PI / 180.0);
        let [sin, cos] = [math::sin(radians), math::cos(radians)].map(exact);
        Ok(Footprint { at: brush.at, half, round, sin, cos, falloff })
    }

    /// Metres from the middle to the sides of the least upright rectangle round it.
    pub(super) fn reach(&self) -> [f32; 2] {
        if self.round { self.half } else { self.spread(self.half) }
    }

    /// 1 where it acts in full, and 0 on its rim and beyond.
    pub(super) fn weight(&self, place: [f32; 2]) -> f32 {
        let fade = |inside: f32| math::ramp(inside, 0.0, math::max(self.falloff, 1e-3));
        if self.round {
            return fade(self.half[0] - math::length(place[0], place[1]));
        }
        let [u, v] = self.own(place);
        fade(self.half[0] - u.abs()) * fade(self.half[1] - v.abs())
    }

    /// No less than its weight anywhere in the upright square that reaches `half` metres round a place.
    pub(super) fn most_weight(&self, place: [f32; 2], half: f32) -> f32 {
        let (own, square) = if self.round { (place, [half; 2]) } else { (self.own(place), self.spread([half; 2])) };
        let nearest = [0, 1].map(|axis| math::max(own[axis].abs() - square[axis], 0.0));
        Footprint { sin: 0.0, cos: 1.0, ..*self }.weight(nearest)
    }

    /// How far across it a place lies, from 0 to 1 along each of its own axes.
    pub(super) fn across(&self, place: [f32; 2]) -> [f32; 2] {
        let own = self.own(place);
        [0, 1].map(|axis| 0.5 + 0.5 * own[axis] / self.half[axis])
    }

    /// Whether it shares any ground with the upright square that reaches `half` metres round a place.
    pub(super) fn overlaps(&self, place: [f32; 2], half: f32) -> bool {
        if self.round {
            let [dx, dz] = place.map(|metres| math::max(metres.abs() - half, 0.0));
            return math::length(dx, dz) < self.half[0];
        }
        let (own, reach, square) = (self.own(place), self.reach(), self.spread([half; 2]));
        (0..2).all(|axis| place[axis].abs() < reach[axis] + half && own[axis].abs() < self.half[axis] + square[axis])
    }

    /// A place along the brush's own axes.
    fn own(&self, [x, z]: [f32; 2]) -> [f32; 2] {
        [x * self.cos + z * self.sin, z * self.cos - x * self.sin]
    }

    /// How far a rectangle of these half sides reaches along the axes, once it is turned.
    fn spread(&self, [x, z]: [f32; 2]) -> [f32; 2] {
        let (sin, cos) = (self.sin.abs(), self.cos.abs());
        [x * cos + z * sin, x * sin + z * cos]
    }
}
