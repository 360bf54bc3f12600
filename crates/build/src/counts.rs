//! What the manifest counts: in each chunk, and in each block's layers.

use std::collections::HashMap;
use std::sync::Arc;

use seamkit_contract::{Block, Chunk, ChunkPos, Height, Layer, Lod, OwnModel, Scatter};
use seamkit_formats::json::{collider, range, setting};
use seamkit_preview::LayerPlace;
use seamkit_world::{Piece, World};
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::Summary;

/// What the manifest needs of one chunk.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ChunkStats {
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

/// How many instances each layer has, by its block's index and its own.
#[derive(Default)]
pub(crate) struct InstanceCounts(HashMap<[usize; 2], u64>);

impl ChunkStats {
    pub(crate) fn of(world: &World, chunk: &Chunk, piece: &Piece) -> ChunkStats {
        let layer = |it: &Scatter| Some((LayerPlace::of(world, chunk.pos, &it.layer)?, it.instances.len() as u32));
        let bits = || chunk.heights.iter().map(|height| height.to_bits());
        ChunkStats {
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

impl InstanceCounts {
    pub(crate) fn count(&mut self, world: &World, pos: ChunkPos, stats: &ChunkStats) {
        for &(place, count) in &stats.layers {
            if let Some(indices) = place.indices(world, pos) {
                *self.0.entry(indices).or_default() += u64::from(count);
            }
        }
    }

    /// The data and the count of each layer of the block at `index`.
    pub(crate) fn layers(&self, index: usize, block: &Block) -> Json {
        let own = |model: &OwnModel| {
            let files = model.variants.iter().map(|file| file.name().rsplit(['/', '\\']).next());
            json!({ "name": model.name, "variants": Vec::from_iter(files) })
        };
        let layer = |(n, layer): (usize, &Arc<Layer>)| {
            json!({
                "name": layer.name,
                "model": layer.model.name(),
                "own_model": layer.own_model.as_ref().map(own),
                "instances": self.0.get(&[index, n]).unwrap_or(&0),
                "density": setting(layer.density),
                "spacing": setting(layer.spacing),
                "slope": range(&layer.slope),
                "altitude": range(&layer.altitude),
                "surfaces": Json::from_iter(layer.surfaces.iter().map(|surface| surface.name())),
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
