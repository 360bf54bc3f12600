//! Meshes and samples as the typed arrays that `js/types.d.ts` describes.

use seamkit_contract::{Chunk, Colour, Height, Scatter, Surface};
use seamkit_wire::{Packet, object, set};
use seamkit_world::{Mesh, Piece};
use serde_json::Value as Json;

pub(crate) fn piece(packet: &mut Packet, piece: &Piece) -> Json {
    let [x, z] = piece.pos.origin().metres();
    object!({
        "at": [piece.pos.x, piece.pos.z],
        "origin": (x, 0, z),
        "ground": mesh(packet, &piece.ground),
        "water": piece.water.as_ref().map(|water| mesh(packet, water)),
        "bridges": piece.bridges.as_ref().map(|bridges| mesh(packet, bridges)),
        "scatter": Json::from_iter(piece.scatter.iter().map(|scatter| layer(packet, scatter))),
    })
}

/// A piece with the samples of its chunk.
pub(crate) fn chunk(packet: &mut Packet, chunk: &Chunk, meshes: &Piece) -> Json {
    let mut object = piece(packet, meshes);
    let mut metres =
        |heights: &[Height]| packet.array(heights.iter().map(|height| f64::from(height.to_bits()) / 65536.0));
    let [heights, base, water] = [&chunk.heights, &chunk.base, &chunk.water].map(|heights| metres(heights));
    let mut surfaces = vec![0; chunk.surfaces.len() * Surface::ALL.len()];
    for (row, weights) in surfaces.chunks_exact_mut(Surface::ALL.len()).zip(&chunk.surfaces) {
        row.iter_mut().zip(Surface::ALL).for_each(|(weight, &surface)| *weight = weights.get(surface));
    }
    let materials = Json::from_iter(chunk.materials().map(|it| {
        object!({
            "name": it.material().name,
            "surface": it.material().surface.name(),
            "weights": packet.array((0..chunk.surfaces.len()).map(|index| it.at(index))),
        })
    }));
    set(&mut object, "kit", &chunk.kit());
    object["samples"] = object!({
        "pitch": chunk.pitch.metres(),
        "side": chunk.side(),
        "heights": heights,
        "base": base,
        "water": water,
        "surfaces": packet.slice(&surfaces),
        "materials": materials,
    });
    object
}

fn mesh(packet: &mut Packet, mesh: &Mesh) -> Json {
    object!({
        "positions": packet.slice(mesh.positions.as_flattened()),
        "normals": packet.slice(mesh.normals.as_flattened()),
        "colours": packet.slice(Vec::from_iter(mesh.colours.iter().copied().map(Colour::linear)).as_flattened()),
        "indices": packet.slice(&mesh.indices),
    })
}

fn layer(packet: &mut Packet, Scatter { kit, layer, instances, .. }: &Scatter) -> Json {
    object!({
        "kit": kit,
        "layer": layer.name,
        "model": layer.model.name(),
        "ownModel": layer.own_model.as_ref().map(|model| &model.name),
        "drawDistance": layer.draw_distance,
        "shadow": layer.shadow,
        "ids": packet.array(instances.iter().map(|it| it.id)),
        "positions": packet.array(instances.iter().flat_map(|it| it.position)),
        "rotations": packet.array(instances.iter().flat_map(|it| it.rotation)),
        "scales": packet.array(instances.iter().map(|it| it.scale)),
        "tints": packet.array(instances.iter().flat_map(|it| it.tint.linear())),
    })
}
