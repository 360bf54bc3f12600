//! What each engine is asked, and what it answers.

use std::ops::RangeInclusive;

use seamkit_contract::Pitch;
use seamkit_world::World;
use serde_json::Value as Json;

use super::error::HeightfieldError;
use super::maps::Map;
use super::objects::Frame;
use super::tiling::{Rect, Tiling};
use crate::materials::Catalogue;

/// The most samples along one image. Its ground takes 1.6 GB of memory.
pub(super) const LARGEST_IMAGE: usize = 8193;

/// The ground to be covered.
#[derive(Clone, Copy)]
pub(super) struct Request {
    /// The vertices of the least rectangle round the world.
    pub ground: Rect,
    pub pitch: Pitch,
    /// The cells along a tile, or `None` for one image.
    pub tile: Option<usize>,
    /// The x and z of the world, in metres, that should lie at the engine's origin.
    pub origin: [f64; 2],
}

/// What is known once every engine has chosen its ground.
pub(super) struct Contents<'a> {
    pub world: &'a World,
    pub range: RangeInclusive<f32>,
    pub scatter: bool,
    /// The materials, if they get maps.
    pub materials: Option<Catalogue>,
}

/// One engine's sizes for one world, and all that follows from them.
pub(super) trait Target: Send + Sync {
    fn tiling(&self) -> Tiling;

    fn frame(&self) -> Frame;

    /// The files of a tile, the heights first. The table of instances is added to them.
    fn maps(&self, contents: &Contents) -> Vec<Map>;

    /// The maps of the weights of materials.
    fn material_maps(&self, catalogue: &Catalogue) -> Vec<Map>;

    /// The numbers to type into the importer, under its own labels.
    fn settings(&self, contents: &Contents) -> Json;

    /// The numbers that differ from tile to tile.
    fn tile_settings(&self, contents: &Contents, tile: Rect) -> Json;

    /// What follows a map's name in a tile's file.
    fn suffix(&self, [x, y]: [usize; 2]) -> String {
        format!("_x{x}_y{y}")
    }
}

impl Contents<'_> {
    /// Whether the world has a hole anywhere. All tiles then get a map of holes.
    pub(super) fn has_holes(&self) -> bool {
        self.world.edits().iter().any(|(_, edit)| edit.is_hole())
    }
}

impl Request {
    /// The cells along x and z.
    pub(super) fn cells(self) -> [usize; 2] {
        self.ground.size.map(|samples| samples - 1)
    }

    pub(super) fn longest(self) -> usize {
        self.cells()[0].max(self.cells()[1])
    }

    /// The x and z of a sample, in the world's metres.
    pub(super) fn metres(self, sample: [i64; 2]) -> [f64; 2] {
        sample.map(|index| index as f64 * f64::from(self.pitch.metres()))
    }

    /// Tiles of `size` samples that start at the world's corner.
    pub(super) fn tiling(self, size: [usize; 2], count: [usize; 2], shared_edges: bool) -> Tiling {
        Tiling { first: Rect { size, ..self.ground }, count, shared_edges }.in_range(self.pitch)
    }

    /// As many tiles of so many cells, with shared edges, as cover the world.
    pub(super) fn shared_tiles(self, cells: usize) -> Tiling {
        self.tiling([cells + 1; 2], self.cells().map(|all| all.div_ceil(cells)), true)
    }

    /// Refuses one image of these samples if a side has more than `most`.
    pub(super) fn fit(self, format: &'static str, samples: [usize; 2], most: usize) -> Result<(), HeightfieldError> {
        if self.tile.is_none() && samples.iter().any(|&side| side > most) {
            return Err(HeightfieldError::TooLargeForImage { format, samples, pitch: self.pitch, most });
        }
        Ok(())
    }
}
