//! Telling, without cutting them, whether a job's tiles can have changed.

use super::{Heightfields, Job, kit_names};
use crate::digest::Digest;
use crate::stamp::Stamps;

impl Heightfields<'_> {
    /// A hash of a job's ground, and of all that its tiles take from the rest of the world.
    pub(crate) fn stamp(&self, job: &Job, stamps: &Stamps) -> Digest {
        let (world, pitch) = (self.contents.world, self.request.pitch);
        let tiles = job.tiles.iter().map(|&(sheet, index)| {
            let (sheet, target) = (&self.sheets[sheet], &self.sheets[sheet].target);
            // What a map holds names its scale. Which edges a tile shares follows from the tiling.
            let maps = Vec::from_iter(sheet.maps.iter().map(|map| (&map.name, &map.holds)));
            Digest::of_debug(&(sheet.folder, index, target.tiling(), target.frame().origin, maps))
        });
        let common = Digest::of_debug(&(pitch, &self.contents.range, kit_names(world)));
        let chunks = job.ringed.chunks().map(|pos| stamps.chunk_or_bare(world, pos, pitch));
        Digest::of_all([common].into_iter().chain(tiles).chain(chunks))
    }
}
