//! Why an edit cannot be made.

use std::fmt;
use std::ops::RangeInclusive;

use crate::limits;
use crate::position::Point;
use crate::units::HEIGHT_LIMIT;

/// A value of an [`Edit`](super::Edit), a site or a route that cannot be used.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct EditError {
    /// The value's name, as in a world file.
    pub name: &'static str,
    /// What it is.
    pub value: String,
    /// What it must be.
    pub expected: String,
}

impl EditError {
    pub(super) fn new(name: &'static str, value: impl fmt::Display, expected: impl fmt::Display) -> EditError {
        EditError { name, value: value.to_string(), expected: expected.to_string() }
    }
}

/// The error of a road whose material is not among those of a kit of its world.
pub fn unknown_material(material: &str, kit: &str) -> EditError {
    let expected = format!("one that every kit of the world has, and `{kit}` has none of that name");
    EditError::new("material", format_args!("`{}`", crate::message::excerpt(material)), expected)
}

/// The error of an edit whose `height` takes the ground at a point to so many metres, past the limit.
pub fn past_limit(height: f32, at: Point, ground: f32) -> EditError {
    let expected = format!("nearer 0: it takes the ground at {at} to {ground} m, and heights end at ±{HEIGHT_LIMIT} m");
    EditError::new("height", height, expected)
}

pub(super) fn within(name: &'static str, value: f32, range: RangeInclusive<f32>) -> Result<(), EditError> {
    if range.contains(&value) {
        return Ok(());
    }
    Err(EditError::new(name, value, format_args!("a number from {} to {}", range.start(), range.end())))
}

/// Refuses a height, or a change of height, that is out of range.
pub(super) fn sane_height(name: &'static str, metres: f32) -> Result<(), EditError> {
    within(name, metres, limits::HEIGHT)
}

/// Refuses a point that no world reaches.
pub(super) fn in_reach(name: &'static str, point: Point) -> Result<(), EditError> {
    let limit = f64::from(*limits::POSITION.end());
    if point.metres().iter().all(|metres| metres.abs() <= limit) {
        return Ok(());
    }
    Err(EditError::new(name, point, "within 10,000 km of the origin on each axis"))
}

/// Refuses a road or a stroke that is too long from point to point. That bounds the work on it.
pub(super) fn within_longest(points: impl Iterator<Item = Point> + Clone, what: &str) -> Result<(), EditError> {
    match points.clone().zip(points.skip(1)).map(|(from, to)| super::road::distance(from, to)).sum::<f64>() {
        ..=100_000.0 => Ok(()),
        metres => Err(EditError::new(
            "points",
            format_args!("{metres:.0} m long"),
            format_args!("at most 100 km long; split the {what}"),
        )),
    }
}

impl fmt::Display for EditError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is {}, and must be {}", self.name, self.value, self.expected)
    }
}

impl std::error::Error for EditError {}
