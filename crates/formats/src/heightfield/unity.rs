//! Unity's terrain: squares of 2^n + 1 samples that share their edges.
//!
//! Unity is left-handed, and its importers of meshes negate x. So that meshes and terrain agree, its x is our -x here
//! too. A RAW file starts at its lowest x and z, which is our north-east, and tiles count from there. A texture's first
//! row is its highest z, so the PNG maps have south at the top.

use seamkit_raster::encode;
use serde_json::{Value as Json, json};

use super::error::HeightfieldError;
use super::maps::{self, Map, Scale, Texels};
use super::objects::{Axes, Frame};
use super::target::{Contents, Request, Target};
use super::tiling::{Rect, Tiling};
use super::{materials, meshes, water};
use crate::json::number;
use crate::materials::Catalogue;

/// The fewest and most cells along a terrain.
const CELLS: [usize; 2] = [32, 4096];

pub(super) struct Unity {
    request: Request,
    /// Along one terrain.
    cells: usize,
}

impl Unity {
    pub(super) fn new(request: Request) -> Result<Unity, HeightfieldError> {
        let cells = request.tile.unwrap_or(request.longest().next_power_of_two().max(CELLS[0]));
        request.fit("unity", request.ground.size, CELLS[1] + 1).map(|()| Unity { request, cells })
    }
}

fn scale(contents: &Contents) -> Scale {
    Scale::new(&contents.range, 1 << 16)
}

impl Target for Unity {
    fn tiling(&self) -> Tiling {
        self.request.shared_tiles(self.cells)
    }

    fn frame(&self) -> Frame {
        Frame { origin: self.request.origin, axes: Axes::Unity }
    }

    fn maps(&self, contents: &Contents) -> Vec<Map> {
        let (scale, last) = (scale(contents), self.cells);
        let holds = format!("16 bits, little-endian, from the north-east corner: {}", scale.formula());
        let height = Map::new("height", "raw", holds, move |tile| {
            encode::raw16(tile.rect.size, |column, z| scale.value(tile.at(last - column, z).height))
        });
        // Terrain Tools takes only splat maps of 2^n pixels.
        let textures = maps::splats(Texels::OneFewer).chain([maps::colour(), water::level_png(scale)]);
        let textures = textures.chain(contents.has_holes().then(maps::holes)).map(Map::turned);
        [height].into_iter().chain(textures).chain([meshes::water_fbx(self.request.origin)]).collect()
    }

    fn material_maps(&self, catalogue: &Catalogue) -> Vec<Map> {
        materials::fours(catalogue, Texels::OneFewer).into_iter().map(Map::turned).collect()
    }

    fn settings(&self, contents: &Contents) -> Json {
        let side = self.cells as f64 * f64::from(self.request.pitch.metres());
        json!({
            "Depth": "Bit 16",
            "Resolution": self.cells + 1,
            "Byte Order": "Windows",
            "Flip Vertically": false,
            "Terrain Size": ([side, scale(contents).span, side].map(number)),
        })
    }

    fn tile_settings(&self, contents: &Contents, tile: Rect) -> Json {
        let [east, north] = self.request.metres([tile.end()[0] - 1, tile.at[1]]);
        json!({ "Position": self.frame().position([east, scale(contents).low, north]).map(number) })
    }

    fn suffix(&self, [column, z]: [usize; 2]) -> String {
        format!("_{}_{z}", self.tiling().count[0] - 1 - column)
    }
}
