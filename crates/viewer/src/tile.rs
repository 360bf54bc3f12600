//! Chunks and stand-in models, laid out as the page hands them to the GPU.

use seamkit_contract::{Chunk, ChunkPos, Lod, Model, Scatter, Side, rgb};
use seamkit_preview::cut_side;
use seamkit_wire::Packet;
use seamkit_world::{Levels, Mesh, Shading, StandIn};
use serde_json::{Value as Json, json};

use crate::scene::Scene;

/// What a dry place has for its depth of water, at the least. A dry vertex's level can lie any way down.
const DRY: f32 = -2.0;

/// A chunk's packet: its cache key and its foundation, and the chunk or else why it cannot be built. Outside the
/// world it has none.
pub(crate) fn encode(scene: &Scene, pos: ChunkPos) -> Vec<u8> {
    let (mut packet, mut head) = (Packet::default(), json!({}));
    if scene.terrain.contains(pos) {
        let built = scene.terrain.chunk(pos);
        head = scene.keys.head(pos, built.as_deref().ok());
        // A broken edge is what the user has come to see, so such a chunk is still drawn.
        match built {
            Ok(chunk) => head["chunk"] = tile(&mut packet, scene, &chunk),
            Err(error) => {
                head["error"] = json!(error.to_string());
                if let Ok(chunk) = scene.world.unverified_chunk(pos) {
                    head["chunk"] = tile(&mut packet, scene, &chunk);
                }
            }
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
    let water = Mesh::water(chunk).map(|Mesh { positions, indices, .. }| {
        json!({ "positions": packet.slice(positions.as_flattened()), "indices": packet.slice(&indices) })
    });
    let tops = chunk.heights.iter().zip(&chunk.water).map(|(ground, water)| ground.max(water));
    json!({
        "ground": ground,
        "walls": walls,
        "bridges": bridges,
        "water": water,
        "scatter": Json::from_iter(chunk.scatter.iter().map(|scatter| layer(packet, chunk, scatter, &inside))),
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

/// The cut sides of a chunk on the world's border, as one mesh that faces outwards.
fn walls(scene: &Scene, chunk: &Chunk) -> Option<Mesh> {
    let (mut all, mut indices) = (Mesh::default(), Vec::new());
    let sea = scene.surroundings.open_sea.map_or(f32::NEG_INFINITY, |sea| sea + 0.01);
    for side in Side::ALL.into_iter().filter(|side| !scene.terrain.contains(side.neighbour(chunk.pos))) {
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

/// Every 4th instance comes first, so that the first quarter is an even thinning.
fn layer(packet: &mut Packet, chunk: &Chunk, scatter: &Scatter, inside: impl Fn([f32; 2]) -> f32) -> Json {
    let Scatter { layer, instances, .. } = scatter;
    let floats = (0..4).flat_map(|skipped| instances.iter().skip(skipped).step_by(4)).flat_map(|instance| {
        let ([x, y, z], [qx, qy, qz, qw]) = (instance.position, instance.rotation);
        let [r, g, b] = instance.tint.channels().map(|code| f32::from(code) / 255.0);
        let level = chunk.triangle_point(x, z).and_then(|triangle_point| chunk.water_level(&triangle_point));
        [
            x,
            y,
            z,
            instance.scale,
            qx,
            qy,
            qz,
            qw,
            r,
            g,
            b,
            level.map_or(10.0 * DRY, |level| level as f32 - y),
            inside([x, z]),
        ]
    });
    json!({
        "model": layer.model.name(),
        "shadow": layer.shadow,
        "distance": layer.draw_distance,
        "instances": packet.array(floats),
    })
}

/// The packet of every stand-in, with its colours under a black tint and under a white one.
pub(crate) fn models() -> Vec<u8> {
    let mut packet = Packet::default();
    let model = |&model: &Model| {
        let [dark, light] = [0x000000, 0xffffff].map(|tint| StandIn::of(model).mesh(rgb(tint)));
        json!({
            "name": model.name(),
            "dark": packet.array(dark.colours.iter().flat_map(|colour| colour.channels())),
            "light": packet.array(light.colours.iter().flat_map(|colour| colour.channels())),
            "positions": packet.slice(dark.positions.as_flattened()),
            "normals": packet.slice(dark.normals.as_flattened()),
        })
    };
    let models = Model::ALL.iter().map(model).collect();
    packet.finish(&models)
}
