//! A picture for which no chunks are built elsewhere.

use rayon::prelude::*;
use seamkit_contract::{Chunk, ChunkPos, Pitch};
use seamkit_raster::Picture;
use seamkit_world::{ChunkError, World, bare_block};

use crate::canvas::Canvas;
use crate::error::{PreviewError, check_options};
use crate::framing::Framing;
use crate::{Preview, View, eye, landscape};

/// What the frame round a world holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fit {
    /// As high as its kits say that they may reach, which takes no chunk to know.
    Reach,
    /// Its real ground, for which every chunk is built twice.
    Ground,
}

/// [`Preview::render`], where `progress` is told how many times in all it is called.
///
/// # Errors
/// As that.
pub fn render(
    preview: &Preview,
    world: &World,
    fit: Fit,
    progress: &(dyn Fn(usize) + Sync),
) -> Result<Picture, PreviewError> {
    check_options(preview, world)?;
    let framing = match (preview.view, fit) {
        (View::Eye, _) => return eye::render(preview, world, progress),
        (View::Landscape, _) => landscape::framing(preview, world),
        (_, Fit::Reach) => Framing::new(preview, world, &[]).sparing(),
        (_, Fit::Ground) => Framing::new(preview, world, &ground(world)?),
    };
    let canvas = Canvas::new(preview, framing);
    let steps = canvas.chunks().len() + canvas.framing.far.len();
    draw(&canvas, &|| progress(steps))?;
    Ok(canvas.finish())
}

/// Builds and draws all that a canvas shows. Its fault is that of the first in order, whatever the threads.
pub(crate) fn draw(canvas: &Canvas, progress: &(dyn Fn() + Sync)) -> Result<(), ChunkError> {
    let (world, outside) =
        (canvas.world(), canvas.framing.is_landscape().then(|| bare_block(Pitch::Four)).transpose()?);
    let fault = |drawn: Result<(), ChunkError>| {
        progress();
        drawn.err()
    };
    let chunk = |pos| if world.block_at(pos).is_some() { world.chunk(pos) } else { world.bare_chunk(pos, Pitch::Two) };
    let near = canvas.chunks().par_iter().find_map_first(|&pos| fault(chunk(pos).map(|chunk| canvas.draw(&[chunk]))));
    let far = canvas.framing.far.par_iter();
    let far = || far.find_map_first(|&place| fault(canvas.draw_far(place, outside.as_ref()).map_err(ChunkError::Kit)));
    near.or_else(far).map_or(Ok(()), Err)
}

/// The lowest ground of each chunk, and its highest ground or water with room for what stands there.
fn ground(world: &World) -> Result<Vec<(ChunkPos, [f32; 2])>, ChunkError> {
    /// The metres of a tall tree.
    const HEADROOM: f32 = 10.0;
    let span = |chunk: Chunk| {
        let surface = chunk.heights.iter().zip(&chunk.water).map(|(ground, water)| ground.max(water));
        let [low, high] = [chunk.heights.iter().min(), surface.max()].map(|it| it.map_or(0.0, |it| it.to_num()));
        (chunk.pos, [low, high + HEADROOM])
    };
    let spans: Vec<_> = Vec::from_iter(world.chunks()).into_par_iter().map(|pos| world.chunk(pos).map(span)).collect();
    spans.into_iter().collect()
}
