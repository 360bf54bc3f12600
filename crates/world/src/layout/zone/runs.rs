//! Which zone holds each chunk, as runs along the rows. Memory grows with the zones' outlines, not with their area.

use std::collections::BTreeMap;

use seamkit_contract::ChunkPos;

/// Under the first chunk of each run, the x of its last, and its zone. No two overlap.
#[derive(Clone, Debug, Default)]
pub(super) struct Runs(BTreeMap<ChunkPos, (i32, usize)>);

impl Runs {
    pub(super) fn get(&self, pos: ChunkPos) -> Option<usize> {
        let (start, &(last, zone)) = self.0.range(..=pos).next_back()?;
        (start.z == pos.z && pos.x <= last).then_some(zone)
    }

    /// Gives a zone the chunks of row `z` from `first` to `last`.
    pub(super) fn paint(&mut self, z: i32, [first, last]: [i32; 2], zone: usize) {
        if first > last {
            return;
        }
        let at = |x| ChunkPos::new(x, z);
        while let Some((&start, &(end, old))) = self.0.range(..=at(last)).next_back()
            && start.z == z
            && end >= first
        {
            self.0.remove(&start);
            self.0.extend((start.x < first).then_some((start, (first - 1, old))));
            self.0.extend((end > last).then_some((at(last + 1), (end, old))));
        }
        self.0.insert(at(first), (last, zone));
    }
}
