//! Plain images, for any tool: columns run east and rows south, and tiles share their edges.

use seamkit_raster::encode;
use serde_json::{Value as Json, json};

use super::error::HeightfieldError;
use super::maps::{self, Map, Scale};
use super::objects::{Axes, Frame};
use super::target::{Contents, LARGEST_IMAGE, Request, Target};
use super::tiling::{Rect, Tiling};
use super::{density, kit_names, materials, water};
use crate::json::{number, setting};
use crate::materials::Catalogue;

pub(super) struct Heightmap(Request);

impl Heightmap {
    pub(super) fn new(request: Request) -> Result<Heightmap, HeightfieldError> {
        request.fit("heightmap", request.ground.size, LARGEST_IMAGE).map(|()| Heightmap(request))
    }
}

impl Target for Heightmap {
    fn tiling(&self) -> Tiling {
        let Heightmap(request) = *self;
        request.tile.map_or(request.tiling(request.ground.size, [1; 2], true), |cells| request.shared_tiles(cells))
    }

    fn frame(&self) -> Frame {
        Frame { origin: self.0.origin, axes: Axes::Ours }
    }

    fn maps(&self, contents: &Contents) -> Vec<Map> {
        let scale = Scale::new(&contents.range, u16::MAX.into());
        let mut all = vec![maps::height_png(scale)];
        all.extend(maps::splats(maps::Texels::OnVertices).chain([
            maps::colour(),
            normal(),
            water::level_png(scale),
            kits(contents),
        ]));
        all.extend(contents.has_holes().then(maps::holes));
        all.extend(density::maps(contents.world).filter(|_| contents.scatter));
        all
    }

    fn material_maps(&self, catalogue: &Catalogue) -> Vec<Map> {
        materials::fours(catalogue, maps::Texels::OnVertices)
    }

    fn settings(&self, contents: &Contents) -> Json {
        json!({
            "metres a pixel": setting(self.0.pitch.metres()),
            "height of 0": setting(*contents.range.start()),
            "height of 65535": setting(*contents.range.end()),
        })
    }

    fn tile_settings(&self, _: &Contents, tile: Rect) -> Json {
        let [x, z] = self.0.metres(tile.at);
        let [x, _, z] = self.frame().position([x, 0.0, z]).map(number);
        json!({ "x and z of the top left pixel": [x, z] })
    }
}

fn normal() -> Map {
    Map::new("normal", "png", "RGB: east, north and up, from 0 (-1) to 255 (1); green is up, as in OpenGL", |tile| {
        encode::png8(tile.rect.size, |x, z| tile.at(x, z).normal)
    })
}

fn kits(contents: &Contents) -> Map {
    let names = kit_names(contents.world);
    let legend = String::from_iter(names.iter().zip(1..).map(|(name, index)| format!(", {index} {name}")));
    if names.len() <= usize::from(u8::MAX) {
        Map::new("kit", "png", format!("8-bit grey: 0 the bare base{legend}"), |tile| {
            encode::png8(tile.rect.size, |x, z| [tile.at(x, z).kit as u8])
        })
    } else {
        Map::new("kit", "png", format!("16-bit grey: 0 the bare base{legend}"), |tile| {
            encode::png16(tile.rect.size, |x, z| tile.at(x, z).kit)
        })
    }
}
