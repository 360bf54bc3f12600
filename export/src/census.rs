//! What the manifest counts: in each chunk, and in each block's layers.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use seamkit_contract::{Block, Chunk, ChunkPos, Collider, Height, Layer, Lod, Scatter};
use seamkit_world::{Piece, World};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::build::Summary;
use crate::manifest::{setting, word};
use crate::stamp::round;

/// What the manifest needs of one chunk.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Facts {
    /// Of the ground and of the water.
    triangles: [u32; 2],
    /// The bits of the lowest and the highest ground.
    heights: [i32; 2],
    /// The count of each layer that stands here.
    layers: Vec<(LayerPlace, u32)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    lod: Option<Levels>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Levels {
    triangles: [usize; 3],
    error: [f32; 3],
    distance: [f32; 3],
}

/// A layer as one chunk knows it: which of the 3x3 chunks has its block, and its place in that block. The block's own
/// index would not do, since a change far away can shift it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct LayerPlace(usize, usize);

/// How many instances each layer has, by its block's index and its own.
#[derive(Default)]
pub(crate) struct Census(HashMap<[usize; 2], u64>);

impl LayerPlace {
    /// That of a layer which stands on the chunk at `pos`. A layer is known by its address, since two may be equal.
    pub(crate) fn of(world: &World, pos: ChunkPos, layer: &Arc<Layer>) -> Option<LayerPlace> {
        round(pos, 1).enumerate().find_map(|(place, near)| {
            Some(LayerPlace(place, world.block_at(near)?.layers().iter().position(|it| Arc::ptr_eq(it, layer))?))
        })
    }

    pub(crate) fn layer(self, world: &World, pos: ChunkPos) -> Option<&Arc<Layer>> {
        world.block_at(self.chunk(pos)?)?.layers().get(self.1)
    }

    fn chunk(self, pos: ChunkPos) -> Option<ChunkPos> {
        round(pos, 1).nth(self.0)
    }
}

impl Facts {
    pub(crate) fn of(world: &World, chunk: &Chunk, piece: &Piece) -> Facts {
        let layer = |it: &Scatter| Some((LayerPlace::of(world, chunk.pos, &it.layer)?, it.instances.len() as u32));
        let bits = || chunk.heights.iter().map(|height| height.to_bits());
        Facts {
            triangles: [Some(&piece.ground), piece.water.as_ref()]
                .map(|it| it.map_or(0, |it| it.triangles().len() as u32)),
            heights: [bits().fold(i32::MAX, i32::min), bits().fold(i32::MIN, i32::max)],
            layers: piece.scatter.iter().filter_map(layer).collect(),
            lod: piece.coarser.as_ref().map(|([half, quarter], levels)| Levels {
                triangles: [&piece.ground, half, quarter].map(|mesh| mesh.triangles().len()),
                error: Lod::ALL.map(|lod| levels.error(lod)),
                distance: Lod::ALL.map(|lod| levels.distance(lod)),
            }),
        }
    }

    pub(crate) fn add_to(&self, summary: &mut Summary) {
        summary.chunks += 1;
        summary.ground_triangles += u64::from(self.triangles[0]);
        summary.water_triangles += u64::from(self.triangles[1]);
        summary.instances += self.layers.iter().map(|&(_, count)| u64::from(count)).sum::<u64>();
        summary.lowest = summary.lowest.min(Height::from_bits(self.heights[0]));
        summary.highest = summary.highest.max(Height::from_bits(self.heights[1]));
    }

    /// The manifest's item for the levels of detail of the chunk at `pos`.
    pub(crate) fn levels(&self, pos: ChunkPos) -> Json {
        json!(self.lod.as_ref().map(|Levels { triangles, error, distance }| json!({
            "chunk": [pos.x, pos.z],
            "triangles": triangles,
            "error": error.map(setting),
            "distance": distance.map(setting),
        })))
    }
}

impl Census {
    pub(crate) fn count(&mut self, world: &World, pos: ChunkPos, facts: &Facts) {
        for &(place @ LayerPlace(_, layer), count) in &facts.layers {
            if let Some(block) = place.chunk(pos).and_then(|near| world.block_index(near)) {
                *self.0.entry([block, layer]).or_default() += u64::from(count);
            }
        }
    }

    /// The data and the count of each layer of the block at `index`.
    pub(crate) fn layers(&self, index: usize, block: &Block) -> Json {
        let range = |range: &RangeInclusive<f32>| [*range.start(), *range.end()].map(setting);
        let layer = |(n, layer): (usize, &Arc<Layer>)| {
            json!({
                "name": layer.name,
                "model": layer.model.name(),
                "instances": self.0.get(&[index, n]).unwrap_or(&0),
                "density": setting(layer.density),
                "spacing": setting(layer.spacing),
                "slope": range(&layer.slope),
                "altitude": range(&layer.altitude),
                "surfaces": Json::from_iter(layer.surfaces.iter().map(word)),
                "depth": layer.depth.as_ref().map(range),
                "scale": range(&layer.scale),
                "yaw": setting(layer.yaw),
                "lean": setting(layer.lean),
                "tint": layer.tint.map(|tint| tint.to_string()),
                "draw_distance": setting(layer.draw_distance),
                "shadow": layer.shadow,
                "collider": collider(layer),
            })
        };
        block.layers().iter().enumerate().map(layer).collect()
    }
}

/// A layer's collider, or null.
pub(crate) fn collider(layer: &Layer) -> Json {
    match layer.collider {
        Some(Collider::Cylinder { radius, height }) => {
            json!({ "shape": "cylinder", "radius": setting(radius), "height": setting(height) })
        }
        Some(Collider::Box { size }) => json!({ "shape": "box", "size": size.map(setting) }),
        _ => Json::Null,
    }
}
