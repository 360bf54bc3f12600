//! A rectangle of a world as one array of samples.

use rayon::prelude::*;
use seamkit_contract::{Block, CHUNK_SIZE, ChunkPos, Colour, Pitch};
use seamkit_world::{ChunkError, Extent, World};

/// The vertices of some chunks, a metre apart or at the coarsest pitch among them. Each chunk gives its northern and
/// western sides, and leaves the other two to its neighbours.
pub(super) struct Plot<'a> {
    pub world: &'a World,
    extent: Extent,
    /// Metres between samples.
    pub step: f32,
    /// Samples along a chunk's side.
    pub cells: i32,
    /// Samples along x and z.
    pub size: [usize; 2],
    /// Row by row, with none where the world has no chunk.
    pub samples: Vec<Option<PlotPoint<'a>>>,
}

#[derive(Clone, Copy)]
pub(super) struct PlotPoint<'a> {
    pub height: f64,
    /// Metres above the base.
    pub added: f32,
    pub colour: Colour,
    /// The block whose paint shows most.
    pub leader: &'a Block,
}

impl<'a> Plot<'a> {
    pub(super) fn new(world: &'a World, extent: Extent) -> Result<Plot<'a>, ChunkError> {
        let pitch = extent.chunks().filter_map(|pos| world.block_at(pos)).map(Block::pitch).fold(Pitch::One, Ord::max);
        let cells = pitch.cells();
        let size = extent.size.map(|chunks| chunks as usize * cells);
        let samples = vec![None; size[0] * size[1]];
        let mut plot = Plot { world, extent, step: pitch.metres(), cells: cells as i32, size, samples };
        let chunks: Vec<ChunkPos> = plot.chunks().collect();
        let built: Vec<_> = chunks.par_iter().map(|&pos| samples_of(world, pos, cells)).collect();
        for (&pos, samples) in chunks.iter().zip(built) {
            let [left, top] = plot.corner(pos).map(|index| index as usize);
            for (n, sample) in samples?.into_iter().enumerate() {
                plot.samples[(top + n / cells) * size[0] + left + n % cells] = Some(sample);
            }
        }
        Ok(plot)
    }

    /// The chunks that it has samples of.
    pub(super) fn chunks(&self) -> impl Iterator<Item = ChunkPos> {
        self.extent.chunks().filter(|&pos| self.world.block_at(pos).is_some())
    }

    /// The column and row of a chunk's first sample.
    pub(super) fn corner(&self, pos: ChunkPos) -> [i32; 2] {
        [(pos.x - self.extent.at.x) * self.cells, (pos.z - self.extent.at.z) * self.cells]
    }

    pub(super) fn at(&self, [i, j]: [i32; 2]) -> Option<&PlotPoint<'a>> {
        let (i, j) = (usize::try_from(i).ok().filter(|&i| i < self.size[0])?, usize::try_from(j).ok()?);
        self.samples.get(j * self.size[0] + i)?.as_ref()
    }

    /// Each sample with its column and row.
    pub(super) fn iter(&self) -> impl Iterator<Item = ([i32; 2], &PlotPoint<'a>)> {
        let rows = (0..).zip(self.samples.chunks_exact(self.size[0]));
        rows.flat_map(|(j, row)| (0..).zip(row).filter_map(move |(i, sample)| Some(([i, j], sample.as_ref()?))))
    }

    /// Metres from a column or a row, which may be a fraction, to the nearest chunk line.
    pub(super) fn off_line(&self, index: f32) -> f32 {
        let metres = index * self.step % CHUNK_SIZE as f32;
        metres.min(CHUNK_SIZE as f32 - metres)
    }
}

fn samples_of(world: &World, pos: ChunkPos, cells: usize) -> Result<Vec<PlotPoint<'_>>, ChunkError> {
    let chunk = world.chunk(pos)?;
    let dominant_blocks = chunk.dominant_blocks(world.base(), world.blend(), |pos| world.block_at(pos));
    let stride = chunk.pitch.cells() / cells;
    let sample = |index: usize| PlotPoint {
        height: chunk.heights[index].to_num(),
        added: (chunk.heights[index] - chunk.base[index]).to_num(),
        colour: chunk.colours[index],
        leader: dominant_blocks[index],
    };
    Ok((0..cells * cells).map(|n| sample(stride * (n / cells * chunk.side() + n % cells))).collect())
}
