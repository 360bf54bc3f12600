//! Chunks, laid out as the page hands them to the GPU.

use seamkit_contract::{CHUNK_SIZE, Chunk, ChunkPos, CrossingKind, Lod, Side};
use seamkit_preview::cut_side;
use seamkit_scene::{DRY, water_image};
use seamkit_wire::Packet;
use seamkit_world::{Levels, Mesh, Shading};
use serde_json::{Value as Json, json};

use crate::scene::Scene;
use crate::{assets, instances};

/// A chunk's packet: its cache key and its foundation, and the chunk or else why it cannot be built. Outside the
/// world it has none.
pub(crate) fn encode(scene: &Scene, pos: ChunkPos) -> Vec<u8> {
    let (mut packet, mut head) = (Packet::default(), json!({}));
    if scene.terrain.contains(pos) {
        let (chunk, error) = scene.drawn_chunk(pos);
        head = scene.keys.head(pos, chunk.as_deref().filter(|_| error.is_none()));
        if let Some(chunk) = chunk {
            head["chunk"] = tile(&mut packet, scene, &chunk);
        }
        if let Some(error) = error {
            head["error"] = json!(error.to_string());
        }
    }
    packet.finish(&head)
}

fn tile(packet: &mut Packet, scene: &Scene, chunk: &Chunk) -> Json {
    let (mesh, levels, inside) =
        (Mesh::ground(chunk, Shading::Smooth), Levels::of(chunk), scene.surroundings.inside(&scene.world, chunk));
    let depth = |index: usize| (chunk.water[index].to_num::<f32>() - mesh.positions[index][1]).max(DRY);
    let mut ground = solid(packet, &mesh, depth, &inside);
    let mut list = |lod| packet.array(chunk.triangles(lod).as_flattened().iter().map(|&index| index as u16));
    ground["levels"] = json!(Lod::ALL.map(&mut list));

    let walls = walls(scene, chunk).map(|mesh| {
        let depth = |index: usize| scene.surroundings.open_sea.map_or(DRY, |sea| sea - mesh.positions[index][1]);
        let mut walls = solid(packet, &mesh, depth, &inside);
        walls["levels"] = json!([packet.array(mesh.indices.iter().map(|&index| index as u16))]);
        walls
    });
    let bridges = Mesh::bridges(chunk).map(|mesh| {
        let mut bridges = solid(packet, &mesh, |_| DRY, &inside);
        bridges["levels"] = json!([packet.slice(&mesh.indices)]);
        bridges
    });
    let water = Mesh::water(chunk).map(|mesh| water(packet, chunk, &mesh, depth));
    let tops = chunk.heights.iter().zip(&chunk.water).map(|(ground, water)| ground.max(water));
    json!({
        "ground": ground,
        "walls": walls,
        "bridges": bridges,
        "water": water,
        "scatter": Json::from_iter(chunk.scatter.iter().map(|it| instances::near(packet, chunk, it, &inside))),
        "materials": Json::from_iter(chunk.materials().map(|it| assets::material_id(it.id()))),
        "weights": assets::weights(packet, chunk.side(), chunk.materials().map(|it| move |index| it.at(index))),
        "hasCover": chunk.materials().any(|it| !it.material().cover.is_empty()),
        "decks": decks(chunk).map(|it| packet.slice(&it)),
        "distances": Lod::ALL.map(|lod| levels.distance(lod)),
        "side": chunk.side(),
        "heights": ([chunk.heights.iter().min(), tops.max()].map(|height| height.map(|it| it.to_num::<f32>()))),
        "outer": Side::ALL.map(|side| u8::from(chunk.is_outer(side))),
    })
}

fn solid(packet: &mut Packet, mesh: &Mesh, depth: impl Fn(usize) -> f32, inside: impl Fn([f32; 2]) -> f32) -> Json {
    let normals = mesh.normals.iter().flat_map(|&[x, y, z]| [x, y, z, 0.0]).map(|part| (part * 127.0).round() as i8);
    let colours = mesh.colours.iter().zip(&mesh.positions);
    let colours =
        colours.flat_map(|(colour, &[x, _, z])| [colour.r, colour.g, colour.b, (inside([x, z]) * 255.0 + 0.5) as u8]);
    json!({
        "positions": packet.slice(mesh.positions.as_flattened()),
        "normals": packet.array(normals),
        "colours": packet.array(colours),
        "depths": packet.array((0..mesh.positions.len()).map(depth)),
    })
}

/// The cut sides of a chunk on the border of a world that is shown whole, as one mesh that faces outwards.
fn walls(scene: &Scene, chunk: &Chunk) -> Option<Mesh> {
    let (mut all, mut indices) = (Mesh::default(), Vec::new());
    let sea = scene.surroundings.open_sea.map_or(f32::NEG_INFINITY, |sea| sea + 0.01);
    let is_cut = |side: &Side| scene.surroundings.whole && !scene.terrain.contains(side.neighbour(chunk.pos));
    for side in Side::ALL.into_iter().filter(is_cut) {
        for wall in cut_side(chunk, side, scene.surroundings.floor, sea) {
            let (first, turned) = (all.positions.len(), matches!(side, Side::North | Side::East));
            let corners = wall.triangles().flat_map(|[a, b, c]| if turned { [a, c, b] } else { [a, b, c] });
            indices.extend(corners.map(|index| (first + index) as u32));
            all.positions.extend(wall.positions);
            all.normals.extend(wall.normals);
            all.colours.extend(wall.colours);
        }
    }
    all.indices = indices.into();
    (!all.positions.is_empty()).then_some(all)
}

/// The water's mesh has few vertices, so its depth, its flow and its bed's slope are an image. Deep, still water needs none.
fn water(packet: &mut Packet, chunk: &Chunk, mesh: &Mesh, depth: impl Fn(usize) -> f32) -> Json {
    json!({
        "positions": packet.slice(mesh.positions.as_flattened()),
        "depths": packet.array(mesh.positions.iter().map(|_| 3.0_f32)),
        "indices": packet.slice(&mesh.indices),
        "image": water_image(chunk, depth).map(|image| packet.slice(image.texels.as_flattened())),
    })
}

/// The height of the bridges' decks every half metre, or NaN where there is none, for a walker.
fn decks(chunk: &Chunk) -> Option<Vec<f32>> {
    const SIDE: usize = 2 * CHUNK_SIZE as usize + 1;
    let bridges = Vec::from_iter(chunk.crossings.iter().filter(|it| it.kind == CrossingKind::Bridge));
    let deck = |n: usize| {
        let point = chunk.pos.origin().offset((n % SIDE) as f32 / 2.0, (n / SIDE) as f32 / 2.0);
        bridges.iter().filter_map(|it| it.height_at(point)).fold(f32::NAN, f32::max)
    };
    (!bridges.is_empty()).then(|| (0..SIDE * SIDE).map(deck).collect())
}
