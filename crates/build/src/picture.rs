//! The preview of a build: of a small world from its chunks, and of a large one from their sketches.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use seamkit_contract::{Chunk, ChunkPos};
use seamkit_preview::{Canvas, Preview, Sketch};
use seamkit_world::World;

use crate::error::BuildError;
use crate::progress::{Listener, Meter, Step};
use crate::walk::{batches, by_squares};

/// A picture that takes the chunks which the build makes anyway, and builds the rest itself.
pub(crate) struct PendingPreview<'a> {
    world: &'a World,
    canvas: Canvas<'a>,
    /// For each of the canvas's chunks.
    drawn: Vec<AtomicBool>,
}

impl<'a> PendingPreview<'a> {
    pub(crate) fn begin(preview: &Preview, world: &'a World) -> Result<PendingPreview<'a>, BuildError> {
        let canvas = preview.begin(world)?;
        Ok(PendingPreview { world, drawn: canvas.chunks().iter().map(|_| AtomicBool::new(false)).collect(), canvas })
    }

    /// Draws a chunk, unless it is drawn already or does not show.
    pub(crate) fn offer(&self, chunk: &Chunk) {
        if self.canvas.chunks().binary_search(&chunk.pos).is_ok_and(|index| !self.drawn[index].swap(true, Relaxed)) {
            self.canvas.draw(std::slice::from_ref(chunk));
        }
    }

    /// Draws the chunks that it was not offered, and gives the PNG.
    pub(crate) fn finish(self, progress: Listener) -> Result<Vec<u8>, BuildError> {
        let chunks = self.canvas.chunks().iter().zip(&self.drawn);
        let lacking = chunks.filter(|(_, drawn)| !drawn.load(Relaxed)).map(|(&pos, _)| pos);
        let meter = Meter::new(progress, Step::Drawing, lacking.clone().count() as u64);
        for batch in batches(by_squares(self.world, lacking)) {
            let draw = |&pos| self.world.chunk(pos).map(|chunk| self.offer(&chunk)).err();
            batch.par_iter().find_map_first(draw).map_or(Ok(()), Err)?;
            meter.add(batch.len() as u64);
        }
        Ok(self.canvas.finish().to_png())
    }
}

/// The PNG of a world whose chunks have sketches of so many cells.
pub(crate) fn of_sketches(
    world: &World,
    canvas: Canvas,
    cells: usize,
    sketch: impl Fn(ChunkPos) -> Result<Option<Sketch>, BuildError>,
    progress: Listener,
) -> Result<Vec<u8>, BuildError> {
    let meter = Meter::new(progress, Step::Drawing, canvas.chunks().len() as u64);
    for batch in batches(by_squares(world, canvas.chunks().iter().copied())) {
        let sketches = batch.iter().map(|&pos| sketch(pos)).collect::<Result<Vec<_>, _>>()?;
        let draw =
            |(&pos, known): (&ChunkPos, &Option<Sketch>)| Sketch::draw(&canvas, pos, cells, known.as_ref()).err();
        batch.par_iter().zip(&sketches).find_map_first(draw).map_or(Ok(()), Err)?;
        meter.add(batch.len() as u64);
    }
    Ok(canvas.finish().to_png())
}
