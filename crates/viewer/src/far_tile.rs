//! A tile of the far view, laid out as the page hands it to the GPU.

use seamkit_contract::{Material, math};
use seamkit_scene::{far_image, far_morphs, far_surfaces};
use seamkit_wire::Packet;
use seamkit_world::{FarMesh, FarSettings, FarTile};
use serde_json::{Value as Json, json};

use crate::{assets, instances};

/// What does not depend on its neighbours: its images as `far.glsl` reads them, the plain
/// materials of its surfaces, and its trees.
pub(crate) fn look(packet: &mut Packet, tile: &FarTile, settings: &FarSettings) -> Json {
    let side = tile.image.side;
    let [image, morph_image] =
        [&tile.image, &tile.morph_image].map(|it| packet.slice(far_image(it).texels.as_flattened()));
    let shown = far_surfaces(&tile.image);
    json!({
        "side": side,
        "materials": Json::from_iter(shown.iter().map(|&(it, _)| assets::material_id(Material::of(it).id()))),
        "weights": assets::weights(packet, side, shown.iter().map(|(_, weight)| weight)),
        "image": image,
        "morphImage": morph_image,
        "morphDistance": tile.morph_distance,
        "scatter": Json::from_iter(tile.scatter.iter().map(|scatter| instances::far(packet, scatter, settings))),
    })
}

pub(crate) fn mesh(packet: &mut Packet, tile: &FarTile, mesh: &FarMesh) -> Json {
    let (ground, morphs) = (&mesh.ground, far_morphs(mesh));
    let tops = Vec::from_iter(ground.positions.iter().zip(&morphs).map(|(&[x, y, z], it)| [x, math::max(y, it[2]), z]));
    // The rim is its neighbours', and can lie outside its own span.
    let heights = tops.iter().fold(tile.span, |[low, high], at| [math::min(low, at[1]), math::max(high, at[1])]);
    let water = mesh.water.as_ref().map(|water| {
        json!({
            "positions": packet.slice(water.positions.as_flattened()),
            "depths": packet.slice(&mesh.depths),
            "indices": packet.slice(&water.indices),
            "image": null,
        })
    });
    json!({
        "positions": packet.slice(ground.positions.as_flattened()),
        "morphs": packet.slice(morphs.as_flattened()),
        "indices": packet.slice(&ground.indices),
        "water": water,
        "heights": heights,
        "tops": packet.slice(&grid(tile, &tops, &ground.indices)),
    })
}

/// The height of some triangles at each of a tile's samples, by which the page finds the ground under the pointer.
fn grid(tile: &FarTile, positions: &[[f32; 3]], indices: &[u32]) -> Vec<f32> {
    let (side, pitch) = (tile.image.side, tile.place.pitch() as f32);
    let mut heights = vec![tile.span[0]; side * side];
    for corners in indices.as_chunks::<3>().0 {
        let [a, b, c] = corners.map(|n| positions[n as usize]).map(|[x, y, z]| [x / pitch, y, z / pitch]);
        let span = |n: usize| a[n].min(b[n]).min(c[n]).ceil() as usize..=a[n].max(b[n]).max(c[n]) as usize;
        let area = |p: [f32; 3], q: [f32; 3], x: f32, z: f32| (q[2] - p[2]) * (x - p[0]) - (q[0] - p[0]) * (z - p[2]);
        let whole = area(a, b, c[0], c[2]);
        for j in span(2) {
            for i in span(0) {
                let (u, v) = (area(b, c, i as f32, j as f32) / whole, area(c, a, i as f32, j as f32) / whole);
                if u >= 0.0 && v >= 0.0 && u + v <= 1.000_1 {
                    heights[j * side + i] = c[1] + u * (a[1] - c[1]) + v * (b[1] - c[1]);
                }
            }
        }
    }
    heights
}
