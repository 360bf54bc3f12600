//! The GLB that the page offers as a download.

use rayon::prelude::*;
use seamkit_contract::ChunkPos;
use seamkit_formats::{MeshOptions, Origin, to_glb};
use seamkit_world::{Extent, Piece, Shading};
use serde_json::json;

use crate::http::Response;
use crate::scene::Scene;

/// The most vertices of its ground, which is made in memory. Any world that is shown whole fits with smooth shading.
const MOST_VERTICES: usize = 6_000_000;
/// The most chunks, since each has water and scatter too.
const MOST_CHUNKS: usize = 2500;
/// From here on an `f32` in a GLB's reader is too coarse for the ground, in chunks.
const FAR: i32 = 256;

/// The whole world if it fits, or else the chunks nearest to `middle` that do. The header `Seamkit-Holds` says which.
pub(crate) fn download(scene: &Scene, middle: ChunkPos, shading: Shading) -> Result<Response, Response> {
    let world = &scene.world;
    let all = world.chunks().len();
    let round = Extent::new(middle, [1; 2]).grown(MOST_CHUNKS.isqrt() as u32 / 2 + 4).chunks();
    let near = round.filter(|&pos| scene.terrain.contains(pos));
    let mut chunks: Vec<ChunkPos> = if all <= MOST_CHUNKS { world.chunks().collect() } else { near.collect() };
    chunks.sort_by_key(|pos| i64::from(pos.x - middle.x).pow(2) + i64::from(pos.z - middle.z).pow(2));
    chunks.truncate(MOST_CHUNKS);
    let mut vertices = 0;
    chunks.retain(|&pos| {
        let cells = world.block_at(pos).map_or(0, |block| block.pitch().cells());
        vertices += if shading == Shading::Flat { 6 * cells * cells } else { (cells + 1) * (cells + 1) };
        vertices <= MOST_VERTICES
    });
    let nearest = *chunks.first().ok_or_else(|| Response::refusal(422, "no chunk is near; move towards the world"))?;
    let moved = nearest.x.abs().max(nearest.z.abs()) > FAR;
    chunks.sort_unstable();
    let pieces = chunks.par_iter().map(|&pos| world.chunk(pos).map(|chunk| Piece::of(&chunk, shading)));
    let pieces: Vec<Piece> = pieces.collect::<Result<_, _>>().map_err(|why| Response::refusal(422, why))?;
    let mut options = MeshOptions::default();
    options.origin = if moved { Origin::Centre } else { Origin::World };
    let glb = to_glb(&pieces, options).map_err(|why| Response::refusal(422, why))?;
    let holds = json!({ "chunks": chunks.len(), "of": all, "moved": moved });
    Ok(Response::new("model/gltf-binary", glb).with("Seamkit-Holds", holds))
}
