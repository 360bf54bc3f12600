//! How thickly each model is scattered, as maps.

use std::collections::BTreeMap;

use seamkit_contract::Layer;
use seamkit_raster::encode;
use seamkit_world::{Extent, World};

use super::maps::Map;
use super::patch::PatchView;
use super::tiling::Rect;

/// An instance is spread over this many times the mean distance between instances: smooth, and still close to them.
const SPREAD: f32 = 1.6;
/// The least and most metres that it is spread. The most is less than a chunk, so one ring of chunks is enough.
const RADIUS: [f32; 2] = [4.0, 48.0];
/// Sums are whole numbers, so that their order changes nothing. This one is white.
const WHITE: f32 = 255.0 * 64.0;

/// A map for each model that the world scatters, by name.
pub(super) fn maps(world: &World) -> impl Iterator<Item = Map> {
    let mut thickest = BTreeMap::new();
    for (block, _) in world.blocks() {
        for layer in block.layers().iter().filter(|layer| layer.density > 0.0) {
            let alike = block.layers().iter().filter(|other| other.model == layer.model);
            let most: &mut f32 = thickest.entry(layer.model.name().to_owned()).or_default();
            *most = most.max(alike.map(|other| other.density).sum::<f32>().ceil());
        }
    }
    thickest.into_iter().map(|(model, white)| {
        let holds = format!("8-bit grey: how thickly `{model}` stands; 255 is {white} or more a hectare");
        Map::new(format!("density_{model}"), "png", holds, move |tile| {
            let sums = spread(tile, |layer| layer.model.name() == model, white);
            encode::png8(tile.rect.size, |x, z| [(sums[z * tile.rect.size[0] + x] / 64).min(255) as u8])
        })
    })
}

/// Spreads each instance of the chosen layers over a disc, on its own side of the water's edge.
fn spread(tile: &PatchView, chosen: impl Fn(&Layer) -> bool, white: f32) -> Vec<u16> {
    let mut sums = vec![0_u16; tile.rect.size[0] * tile.rect.size[1]];
    let radius = (SPREAD * 100.0 / white.sqrt()).clamp(RADIUS[0], RADIUS[1]);
    // The kernel (1 - d^2 / r^2)^2 covers a third of its disc.
    let peak = WHITE * 3.0 / (std::f32::consts::PI * radius * radius) * 10_000.0 / white;
    let pitch = tile.pitch.metres();
    for stand in tile.stands.iter().filter(|stand| chosen(&stand.layer)) {
        let corner = Rect::of(Extent::new(stand.pos, [1; 2]), tile.pitch).at;
        for &[x, _, z] in stand.instances.iter().map(|instance| &instance.position) {
            let at = [corner[0] + (x / pitch) as i64, corner[1] + (z / pitch) as i64];
            let disc = Rect { at, size: [2; 2] }.grown((radius / pitch) as usize + 1).overlap(tile.rect);
            for j in disc.at[1]..disc.end()[1] {
                for i in disc.at[0]..disc.end()[0] {
                    let (dx, dz) = ((i - corner[0]) as f32 * pitch - x, (j - corner[1]) as f32 * pitch - z);
                    let near = 1.0 - (dx * dx + dz * dz) / (radius * radius);
                    let (column, row) = ((i - tile.rect.at[0]) as usize, (j - tile.rect.at[1]) as usize);
                    if near > 0.0 && tile.at(column, row).is_wet() == stand.layer.depth.is_some() {
                        let sum = &mut sums[row * tile.rect.size[0] + column];
                        *sum = sum.saturating_add((peak * near * near) as u16);
                    }
                }
            }
        }
    }
    sums
}
