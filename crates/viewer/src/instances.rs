//! The instances of props: a chunk's scatter, a far tile's trees, and ground cover. `prop.js` has their layout.

use seamkit_contract::{Chunk, ChunkPos, Colour, Instance, Scatter, math};
use seamkit_scene::{DRY_FOOT, depth_over};
use seamkit_wire::Packet;
use seamkit_world::{Clump, CoverPatch, FarSettings, Prop};
use serde_json::{Value as Json, json};

use crate::assets::{cover_id, prop_id, prop_of};
use crate::scene::Scene;

struct Placed {
    position: [f32; 3],
    scale: f32,
    rotation: [f32; 4],
    tint: Colour,
    /// The metres of water over its foot, and how far inside the world it lies.
    wet: [f32; 2],
    variant: usize,
    /// A far tree's distance, or a clump's rank.
    limit: f32,
}

/// One layer of a chunk.
pub(crate) fn near(packet: &mut Packet, chunk: &Chunk, scatter: &Scatter, inside: impl Fn([f32; 2]) -> f32) -> Json {
    layer(packet, scatter, "near", |it| (wet(chunk, it.position, &inside), 0.0))
}

/// One layer of a far tile.
pub(crate) fn far(packet: &mut Packet, scatter: &Scatter, settings: &FarSettings) -> Json {
    layer(packet, scatter, "far", |it| ([DRY_FOOT, 1.0], settings.vanishing_distance(it.id) as f32))
}

/// The packet of a share of a patch's cover. A chunk that cannot be built has none.
pub(crate) fn cover(scene: &Scene, pos: ChunkPos, patch: [usize; 2], share: f32) -> Vec<u8> {
    let mut packet = Packet::default();
    let Ok(chunk) = scene.terrain.chunk(pos) else { return packet.finish(&json!([])) };
    let inside = scene.surroundings.inside(&scene.world, &chunk);
    let lists = CoverPatch::of(&chunk, patch, share).into_iter().map(|cover| {
        let prop = Prop::cover(cover.kind);
        let place = |&Clump { position, rotation, scale, tint, rank, bits, .. }: &Clump| {
            let (wet, variant) = (wet(&chunk, position, &inside), prop.variant(bits));
            Placed { position, scale, rotation, tint, wet, variant, limit: rank }
        };
        let head = json!({ "prop": cover_id(cover.kind), "kind": "cover", "shadow": false, "distance": 0 });
        list(&mut packet, head, cover.clumps.iter().map(place).collect())
    });
    let lists = lists.collect();
    packet.finish(&lists)
}

fn layer(packet: &mut Packet, scatter: &Scatter, kind: &str, rest: impl Fn(&Instance) -> ([f32; 2], f32)) -> Json {
    let (layer, (prop, _)) = (&scatter.layer, prop_of(&scatter.layer));
    let place = |it: &Instance| {
        let (&Instance { position, scale, rotation, tint, id, .. }, (wet, limit)) = (it, rest(it));
        Placed { position, scale, rotation, tint, wet, variant: prop.variant(id), limit }
    };
    let head = json!({ "prop": prop_id(layer), "kind": kind, "shadow": layer.shadow, "distance": layer.draw_distance });
    list(packet, head, scatter.instances.iter().map(place).collect())
}

fn list(packet: &mut Packet, mut head: Json, all: Vec<Placed>) -> Json {
    let mut floats = Vec::new();
    for it in &all {
        let rest = [it.variant as f32, it.limit];
        for part in [&it.position[..], &[it.scale], &it.rotation, &it.tint.linear(), &it.wet, &rest] {
            floats.extend_from_slice(part);
        }
    }
    head["largest"] = json!(all.iter().map(|it| it.scale).fold(0.0, math::max));
    head["instances"] = packet.slice(&floats);
    head
}

fn wet(chunk: &Chunk, [x, y, z]: [f32; 3], inside: impl Fn([f32; 2]) -> f32) -> [f32; 2] {
    [depth_over(chunk, [x, y, z]), inside([x, z])]
}
