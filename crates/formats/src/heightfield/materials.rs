//! The weights of a world's materials, as maps.

use std::array::from_fn;

use seamkit_raster::encode;

use super::maps::{Map, Texels};
use crate::materials::Catalogue;

/// The materials, four to a map.
pub(super) fn fours(catalogue: &Catalogue, texels: Texels) -> Vec<Map> {
    let labels = Vec::from_iter(catalogue.labels().map(|(label, _)| label));
    let map = |(n, four): (usize, &[&str])| {
        let holds = format!("RGBA: {}; all maps of materials sum to 255", four.join(", "));
        Map::new(format!("materials{n}"), "png", holds, move |tile| {
            texels.encode(tile, |x, z| from_fn(|channel| tile.material(4 * n + channel, x, z)))
        })
    };
    labels.chunks(4).enumerate().map(map).collect()
}

/// A grey map for each material. A dot parts an x, y, u or v from a digit, which Unreal would take for a tile's index.
pub(super) fn layers(catalogue: &Catalogue) -> Vec<Map> {
    let map = |(n, (label, _)): (usize, (&str, u64))| {
        let mut name = String::from("material_");
        for letter in label.chars() {
            name.extend((letter.is_ascii_digit() && name.ends_with(['x', 'y', 'u', 'v'])).then_some('.'));
            name.push(letter);
        }
        Map::new(name, "png", "8-bit grey; all materials sum to 255", move |tile| {
            encode::png8(tile.rect.size, |x, z| [tile.material(n, x, z)])
        })
    };
    catalogue.labels().enumerate().map(map).collect()
}
