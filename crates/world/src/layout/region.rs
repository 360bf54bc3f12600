//! A part of a world, to go through by itself.

use std::collections::BTreeMap;

use seamkit_contract::ChunkPos;

use super::{Extent, Owners};
use crate::world::World;

impl World {
    /// The part of this world that lies in a rectangle, if any does. It can be built and pictured as a world can.
    ///
    /// Each chunk keeps every bit, on the region's edge too, so two regions join. Only [`World::extent`],
    /// [`World::chunks`] and [`World::contains`] end with the region: [`World::block_at`] and [`World::chunk`] still
    /// reach the rest.
    pub fn region(&self, extent: Extent) -> Option<World> {
        let extent = extent.overlap(self.extent())?;
        let (extent, members) = match self.layout.members() {
            Owners::Picked(_, picker) => (extent, Owners::Picked(extent, picker.clone())),
            Owners::Listed(all) => {
                let within = all.iter().filter(|(pos, _)| extent.contains(**pos));
                let owners = BTreeMap::from_iter(within.map(|(&pos, &block)| (pos, block)));
                let least = owners.keys().map(|&pos| Extent::new(pos, [1; 2])).reduce(Extent::union)?;
                (least, Owners::Listed(owners.into()))
            }
        };
        let mut world = self.clone();
        (world.layout.extent, world.layout.region) = (extent, Some(members));
        Some(world)
    }

    /// Whether a chunk is among [`World::chunks`]. It costs less than [`World::block_at`].
    pub fn contains(&self, pos: ChunkPos) -> bool {
        self.layout.contains(pos)
    }

    /// Whether it is a [region](World::region) of a world.
    pub fn is_region(&self) -> bool {
        self.layout.region.is_some()
    }
}
