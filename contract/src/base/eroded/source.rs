//! Where a world's geology comes from, and all that follows from which it is.

use super::climate::SNOW_HEIGHT;
use super::continents::Continents;
use super::drawn::DrawnGround;
use super::erosion::Erosion;
use super::geology::Geology;
use super::given::Given;
use super::nodes::Nodes;
use crate::deferred::in_the_decoders;

pub(super) enum Source {
    /// Endless, from the seed.
    Continents(Continents),
    /// From a grid of heights.
    Given(Box<Given>),
    /// From what is drawn on one of those.
    Drawn(Box<DrawnGround>),
}

/// The numbers that a source sets for the rest of the pyramid.
#[derive(Clone, Copy)]
pub(super) struct Proportions {
    /// The spacing of the top level, in metres.
    pub top: f32,
    /// The size of the land's forms, against those of endless land at a scale of 1.
    pub scale: f32,
    /// The largest octave of the warp, in metres.
    pub warp: f32,
    /// The factor on cliffs, crags and bumps.
    pub detail: f32,
    /// The height of the lowlands, and the metres from there to the usual snow line.
    pub climate: [f32; 2],
}

impl Proportions {
    pub(super) fn of_continents(scale: f32) -> Proportions {
        let top = ((5800.0 * scale) as u32).next_power_of_two() as f32;
        Proportions { top, scale, warp: top, detail: 1.0, climate: [0.0, SNOW_HEIGHT * scale] }
    }
}

impl Erosion {
    pub(super) fn geology(&self, nodes: Nodes, is_wet: bool) -> Geology {
        match &self.source {
            Source::Continents(continents) => continents.geology(nodes, is_wet),
            Source::Given(given) => given.geology(nodes, is_wet),
            Source::Drawn(ground) => in_the_decoders(|| ground.geology(nodes)),
        }
    }
}
