//! Telling, without building it, whether a chunk can differ between two worlds.

use std::collections::BTreeMap;

use seamkit_contract::{Block, ChunkPos, EditId, OUTLINE_REACH, Pitch};
use seamkit_output::Digest;
use seamkit_world::{Extent, LayoutKind, World};

/// Goes up when a key is made in another way, so that a stored one is not taken to be of another world.
pub(crate) const KEY_VERSION: u32 = 1;

/// Hashes of a world's parts. A chunk's *cache key* is the hash of those that it is built from.
///
/// A kit counts by its name, version, knobs and kit file: cache keys say nothing of code that is compiled in.
#[derive(Clone, Debug)]
pub struct CacheKeys {
    /// Of what every chunk depends on.
    common: Digest,
    densities: Digest,
    blocks: Vec<Digest>,
    edits: BTreeMap<EditId, Digest>,
}

impl CacheKeys {
    /// The cache keys of `world`. Those of the `last` world only save hashing its images again.
    pub fn new(world: &World, last: Option<(&World, &CacheKeys)>) -> CacheKeys {
        let chunk_settings = world.chunk_settings();
        let same_densities = last.filter(|(old, _)| old.chunk_settings().densities == chunk_settings.densities);
        let densities =
            same_densities.map_or_else(|| Digest::of_value(&chunk_settings.densities), |(_, it)| it.densities);
        let edit = |(id, edit)| {
            let known = last
                .and_then(|(old, cache_keys)| Some(cache_keys.edits[&old.edits().iter().find(|it| it.1 == edit)?.0]));
            (id, known.unwrap_or_else(|| Digest::of_value(edit)))
        };
        let rules = Digest::of_value(&(chunk_settings.blend, chunk_settings.edge_pitch));
        let namesakes = chunk_settings.namesakes.iter().map(Digest::of_value);
        CacheKeys {
            common: Digest::of_all(
                [Digest::of_value(world.base().settings()), densities, rules].into_iter().chain(namesakes),
            ),
            densities,
            blocks: world.blocks().map(|(block, _)| of_block(block)).collect(),
            edits: world.edits().iter().map(edit).collect(),
        }
    }

    /// The cache key of a chunk. Outside every block, it is that of the bare ground at the finest pitch there is.
    pub fn chunk(&self, world: &World, pos: ChunkPos) -> u128 {
        self.chunk_or_bare(world, pos, Pitch::Half).0
    }

    /// [`CacheKeys::chunk`], with bare ground at this pitch.
    pub(crate) fn chunk_or_bare(&self, world: &World, pos: ChunkPos, bare: Pitch) -> Digest {
        let own = world.block_index(pos);
        let outline = round(pos, OUTLINE_REACH).fold(0, |bits: u128, near| {
            bits << 2 | world.block_index(near).map_or(0, |block| 1 + u128::from(Some(block) == own))
        });
        // The blocks that paint it. Their indices shift when another block comes or goes, so only equality counts.
        let painters = Vec::from_iter(round(pos, 1).map(|near| world.block_index(near)));
        let painter = |block: &Option<usize>| {
            let first = painters.iter().take_while(|&other| other != block).count();
            [Digest(first as u128), block.map_or(Digest::default(), |index| self.blocks[index])]
        };
        let block = world.block_at(pos);
        let clearing = block.and_then(Block::clearing).map_or(Digest::default(), |it| Digest::of_value(&it));
        let pitch = block.map_or(bare, Block::pitch);
        let edits = pos.in_range().then(|| world.edits().touching(pos, pitch)).into_iter().flatten();
        let parts = [self.common, Digest(outline), clearing].into_iter().chain(painters.iter().flat_map(painter));
        Digest::of_all(parts.chain(edits.map(|id| self.edits[&id])))
    }

    /// One cache key for all of a world.
    pub(crate) fn world(&self, world: &World) -> Digest {
        let candidates = Vec::from_iter(world.candidates());
        let rules = (world.layout().name(), world.extent(), world.given_height_range(), candidates);
        let listed = (world.layout() != LayoutKind::Auto).then(|| world.chunks()).into_iter().flatten();
        let owners = Digest::of_all(listed.map(|pos| Digest::of_value(&(pos, world.block_index(pos)))));
        let (blocks, edits) = (self.blocks.iter().copied(), self.edits.values().copied());
        // A region's edge has no skirt, unlike that of a world with the same extent.
        let parts =
            [self.common, Digest::of_value(&rules), owners].into_iter().chain(world.is_region().then_some(Digest(1)));
        Digest::of_all(parts.chain(blocks).chain(edits))
    }
}

/// A chunk and so many rings round it, row by row.
fn round(pos: ChunkPos, rings: i32) -> impl Iterator<Item = ChunkPos> {
    Extent::new(pos.offset(-rings, -rings), [2 * rings as u32 + 1; 2]).chunks()
}

fn of_block(block: &Block) -> Digest {
    Digest::of_value(&(block.recipe(), block.pitch()))
}
