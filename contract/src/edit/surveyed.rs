//! Sites and roads as they came to lie on the ground: data for a game.

use std::sync::Arc;

use super::crossing::Crossing;
use crate::colour::Colour;
use crate::position::Point;
use crate::surface::Surface;

/// A site as it lies in a world: level, dry and clear of scatter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurveyedSite {
    /// Its name, which no other site of the world has.
    pub name: String,
    /// Its middle.
    pub at: Point,
    /// The height of its ground, in metres.
    pub level: f32,
    /// The metres from its middle to which it is level.
    pub radius: f32,
    /// The metres beyond that over which it meets the ground.
    pub rim: f32,
}

/// A road as it lies in a world. A route gives one for each two stops that follow one another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SurveyedRoad {
    /// Its centre line, over its crossings too, with a point about every 2 m.
    pub line: Vec<RoadPoint>,
    /// Metres across its level part.
    pub width: f32,
    /// The rise over run that it was held to. It is more than was asked for only where that could not be met, or
    /// where the road runs along a steeper one.
    pub grade: f32,
    /// What it is made of.
    pub surface: Surface,
    /// The name of the material that is painted in the place of the plain surface.
    pub material: Option<String>,
    /// Its colour.
    pub colour: Colour,
    /// The names of the sites on which it starts and ends, where it does.
    pub between: [Option<String>; 2],
    /// The place among the world's routes of the one that it is part of, from 0. The road of an edit has none.
    pub route: Option<usize>,
    /// Its bridges and fords, in order. One that it shares with an earlier road is only that road's.
    pub crossings: Vec<Arc<Crossing>>,
}

/// A point of the centre line of a road or a deck.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RoadPoint {
    /// Where it is.
    pub at: Point,
    /// The height of the road's surface, in metres.
    pub height: f32,
}

crate::fingerprint_fields!(SurveyedSite { name, at, level, radius, rim });
crate::fingerprint_fields!(RoadPoint { at, height });
