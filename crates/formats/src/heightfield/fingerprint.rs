//! Telling, without cutting them, whether a job's tiles can have changed.

use seamkit_contract::fingerprint::Fingerprint;
use seamkit_contract::fingerprint_fields;

use super::tiling::{Rect, Tiling};
use super::{Heightfields, Job, kit_names};

fingerprint_fields!(Rect { at, size });
fingerprint_fields!(Tiling { first, count, shared_edges });

impl Heightfields<'_> {
    /// All that a job's tiles are made from, besides the chunks of its ground.
    pub fn inputs(&self, job: &Job) -> impl Fingerprint {
        let tiles = job.tiles.iter().map(|&(sheet, index)| {
            let (sheet, target) = (&self.sheets[sheet], &self.sheets[sheet].target);
            // What a map holds names its scale. Which edges a tile shares follows from the tiling.
            let maps = Vec::from_iter(sheet.maps.iter().map(|map| (&map.name, &map.holds)));
            (sheet.folder, index, target.tiling(), target.frame().origin, maps)
        });
        (self.request.pitch, &self.contents.range, kit_names(self.contents.world), Vec::from_iter(tiles))
    }
}
