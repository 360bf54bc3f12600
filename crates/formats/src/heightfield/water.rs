//! The sea, lakes and rivers of a tile, as a map. They come as a [mesh](super::meshes) too.

use seamkit_raster::encode;

use super::maps::{Map, Scale};

pub(super) fn level_png(scale: Scale) -> Map {
    Map::new("water", "png", "16-bit grey: the water's level, scaled as the heights are; 0 is dry", move |tile| {
        encode::png16(tile.rect.size, |x, z| {
            let sample = tile.at(x, z);
            if sample.is_wet() { scale.value(sample.water).max(1) } else { 0 }
        })
    })
}

pub(super) fn level_exr() -> Map {
    Map::new("water", "exr", "32-bit floats: the water's level in metres, or the ground's where it is dry", |tile| {
        encode::exr32(tile.rect.size, |x, z| tile.at(x, z).water.max(tile.at(x, z).height).to_num())
    })
}
