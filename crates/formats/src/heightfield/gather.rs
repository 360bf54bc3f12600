//! Building the chunks of one job.

use rayon::prelude::*;
use seamkit_contract::{Chunk, ChunkPos, Height};
use seamkit_world::{ChunkError, Mesh};

use super::error::HeightfieldError;
use super::maps::Scale;
use super::patch::Patch;
use super::{Heightfields, Job, kit_names, meshes};
use crate::batch::batch_size;

impl Heightfields<'_> {
    /// Builds a job's ground. Each chunk that this takes also goes to `look`, on any thread, and then with the result
    /// to `take`: first the bare ones outside the world, and then the world's, row by row.
    pub fn gather<T: Send, E: From<ChunkError> + From<HeightfieldError>>(
        &self,
        job: &Job,
        look: impl Fn(&Chunk) -> T + Sync,
        mut take: impl FnMut(&Chunk, T) -> Result<(), E>,
    ) -> Result<Patch, E> {
        let (world, under) = (self.contents.world, job.ground.chunks(self.request.pitch));
        let is_bare = |pos: &ChunkPos| world.block_at(*pos).is_none();
        // Bare ground in the ring matters only for its holes.
        let is_edited =
            |pos: ChunkPos| pos.in_range() && world.edits().touching(pos, self.request.pitch).next().is_some();
        let bare = job.ringed.chunks().filter(|&pos| is_bare(&pos) && (under.contains(pos) || is_edited(pos)));
        // The bare ground goes first, so that a vertex on the world's outline is the world's.
        let places = Vec::from_iter(bare.chain(job.ringed.chunks().filter(|pos| !is_bare(pos))));
        let (kits, mut patch) = (kit_names(world), Patch::new(job.ground, self.request.pitch));
        let has_water_mesh = self.sheets.iter().flat_map(|sheet| &sheet.maps).any(|map| map.name == meshes::WATER);
        for batch in places.chunks(batch_size()) {
            let build = |pos: &ChunkPos| -> Result<_, ChunkError> {
                let bare = is_bare(pos);
                let mut chunk = if bare { world.bare_chunk(*pos, self.request.pitch)? } else { world.chunk(*pos)? };
                if !self.contents.scatter {
                    chunk.scatter.clear();
                }
                let sight = look(&chunk);
                let stray = self.first_stray(&chunk).filter(|_| !bare || under.contains(*pos));
                let water = has_water_mesh.then(|| Mesh::water(&chunk)).flatten();
                Ok((stray, chunk, bare, sight, water))
            };
            // Faults wait their turn, so that threads never change which is reported.
            for built in batch.par_iter().map(build).collect::<Vec<_>>() {
                let (stray, chunk, bare, sight, water) = built?;
                if let Some((index, height)) = stray {
                    return Err(self.out_of_range(&chunk, bare, index, height).into());
                }
                let kit = if bare { 0 } else { kits.partition_point(|&kit| kit <= chunk.kit()) as u16 };
                patch.add(&chunk, kit, water);
                self.contents.materials.iter().for_each(|catalogue| patch.add_materials(&chunk, catalogue));
                take(&chunk, sight)?;
            }
        }
        Ok(patch)
    }

    /// The first vertex whose ground or water is outside the range, with that height.
    fn first_stray(&self, chunk: &Chunk) -> Option<(usize, Height)> {
        let scale = Scale::new(&self.contents.range, 1);
        let mut levels = (0..chunk.side() * chunk.side()).flat_map(|index| {
            let ground = chunk.heights[index];
            [(index, ground), (index, ground.max(chunk.water[index]))]
        });
        levels.find(|&(_, height)| !scale.holds(height))
    }

    fn out_of_range(&self, chunk: &Chunk, bare: bool, index: usize, height: Height) -> HeightfieldError {
        let what = match (height == chunk.heights[index], bare) {
            (false, _) => "the water".into(),
            (true, true) => "the bare ground that fills out the heightfield".into(),
            (true, false) => format!("the ground of kit `{}`", chunk.kit()),
        };
        let ground = self.jobs.iter().map(|job| job.ground).reduce(|all, next| all.union(next));
        let bounds = ground.map(|ground| self.contents.world.height_bounds(ground.chunks(self.request.pitch)));
        let enough = bounds.filter(|bounds| Scale::new(bounds, 1).holds(height));
        HeightfieldError::OutOfRange {
            what,
            at: chunk.point(index),
            height,
            range: self.contents.range.clone(),
            enough,
        }
    }
}
