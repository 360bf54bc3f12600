//! Where a world's geology comes from, and all that follows from which it is.

use super::ErodedLand;
use super::climate::SNOW_HEIGHT;
use super::continents::Continents;
use super::geology::Geology;
use super::given::Given;
use super::nodes::Nodes;
use super::surface::Sampler;
use super::tile::Plane;
use crate::base::batch::Batch;
use crate::field::Field;

pub(super) enum Source {
    /// Endless, from the seed.
    Continents(Continents),
    /// From a grid of heights.
    Given(Box<Given>),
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

impl ErodedLand {
    pub(super) fn geology(&self, nodes: Nodes, is_wet: bool) -> Geology {
        match &self.source {
            Source::Continents(continents) => continents.geology(nodes, is_wet),
            Source::Given(given) => given.geology(nodes, is_wet),
        }
    }

    /// The eroded ground at some points, before any detail. Given heights keep all of their own, however fine.
    pub(super) fn ground(&self, sampler: &Sampler, batch: &Batch) -> Field {
        match &self.source {
            Source::Continents(_) => sampler.plane(Plane::Ground),
            Source::Given(given) => given.heights(batch) + sampler.plane(Plane::Worn),
        }
    }
}
