//! Naming a scatter layer in a stored sketch or count.

use std::sync::Arc;

use seamkit_contract::{ChunkPos, Layer, MOST_PAINT_REACH};
use seamkit_world::{Extent, World};
use serde::{Deserialize, Serialize};

/// A layer as one chunk knows it: which chunk near it has its block, and its place in that block. The block's own
/// index would not do, since a change far away can shift it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LayerPlace(usize, usize);

impl LayerPlace {
    /// That of a layer which stands on the chunk at `pos`. A layer is known by its address, since two may be equal.
    pub fn of(world: &World, pos: ChunkPos, layer: &Arc<Layer>) -> Option<LayerPlace> {
        neighbourhood(pos).enumerate().find_map(|(place, near)| {
            Some(LayerPlace(place, world.block_at(near)?.layers().iter().position(|it| Arc::ptr_eq(it, layer))?))
        })
    }

    pub(crate) fn layer(self, world: &World, pos: ChunkPos) -> Option<&Arc<Layer>> {
        world.block_at(self.chunk(pos)?)?.layers().get(self.1)
    }

    /// The index of its block in the world, and its own in that block.
    pub fn indices(self, world: &World, pos: ChunkPos) -> Option<[usize; 2]> {
        Some([world.block_index(self.chunk(pos)?)?, self.1])
    }

    fn chunk(self, pos: ChunkPos) -> Option<ChunkPos> {
        neighbourhood(pos).nth(self.0)
    }
}

/// The 3x3 chunks, and then each further ring that can scatter on the middle one. Blocks that share their layers lie
/// too far apart for both to do so, so the nearest is the one.
fn neighbourhood(pos: ChunkPos) -> impl Iterator<Item = ChunkPos> {
    (1..=MOST_PAINT_REACH).flat_map(move |ring| {
        let square = Extent::new(pos.offset(-ring, -ring), [2 * ring as u32 + 1; 2]).chunks();
        square.filter(move |near| ring == 1 || (near.x - pos.x).abs().max((near.z - pos.z).abs()) == ring)
    })
}
