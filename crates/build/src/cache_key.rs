//! Telling, without building it, whether a chunk can differ between two worlds.

use std::collections::BTreeMap;
use std::mem::{replace, take};

use seamkit_contract::{
    Block, ChunkPos, EditId, Elevation, OUTLINE_REACH, Pitch, drawn_near, edit_fingerprints, paint_reach,
};
use seamkit_output::Digest;
use seamkit_world::{Extent, LayoutKind, World};

use crate::brush_key::BrushKey;

/// Goes up when a key is made in another way, so that a stored one is not taken to be of another world.
pub(crate) const KEY_VERSION: u32 = 2;

/// The base at a point is worked out from what is drawn within so many metres: it lies in a tile of 128 m, which
/// takes in the water for 100 m round.
const TILE_SIGHT: f32 = 228.0;

/// Hashes of a world's parts. A chunk's *cache key* is the hash of those that it is built from.
///
/// A kit counts by its name, version, knobs and kit file: cache keys say nothing of code that is compiled in. The
/// elevation and the drawing are the *land*, which a [`Foundation`](crate::Foundation) can stand in for.
#[derive(Clone, Debug)]
pub struct CacheKeys {
    /// Of what every chunk depends on, but for the land.
    common: Digest,
    elevation: Digest,
    /// Of the elevation and the drawing.
    land: Digest,
    densities: Digest,
    blocks: Vec<Digest>,
    /// The most chunks that any block's paint reaches beyond it.
    reach: i32,
    edits: BTreeMap<EditId, Digest>,
    /// For a chunk, these count in place of their edits.
    brushes: BTreeMap<EditId, BrushKey>,
}

impl CacheKeys {
    /// The cache keys of `world`. Those of the `last` world only save hashing its images again.
    pub fn new(world: &World, last: Option<(&World, &CacheKeys)>) -> CacheKeys {
        let (base, chunk_settings) = (world.base(), world.chunk_settings());
        let same_densities = last.filter(|(old, _)| old.chunk_settings().densities == chunk_settings.densities);
        let densities =
            same_densities.map_or_else(|| Digest::of_value(&chunk_settings.densities), |(_, it)| it.densities);
        let mut settings = base.settings().clone();
        let (elevation, drawing) = (replace(&mut settings.elevation, Elevation::Noise), take(&mut settings.drawing));
        let same_base = last.filter(|(old, _)| std::ptr::eq(old.base(), base));
        let elevation = same_base.map_or_else(|| Digest::of_value(&elevation), |(_, it)| it.elevation);
        let rules = Digest::of_value(&(chunk_settings.blend, chunk_settings.edge_pitch, chunk_settings.content as u32));
        let namesakes = chunk_settings.namesakes.iter().map(Digest::of_value);
        CacheKeys {
            common: Digest::of_all([Digest::of_value(&settings), densities, rules].into_iter().chain(namesakes)),
            elevation,
            land: Digest::of_all([elevation, Digest::of_value(&drawing)]),
            densities,
            blocks: world.blocks().map(|(block, _)| of_block(block)).collect(),
            reach: world.blocks().map(|(block, _)| paint_reach(block, base.contract())).fold(1, i32::max),
            edits: edit_fingerprints(world.edits()).map(|(id, edit)| (id, Digest::of_value(&edit))).collect(),
            brushes: world.edits().iter().filter_map(|(id, edit)| Some((id, BrushKey::of(edit, base)?))).collect(),
        }
    }

    /// A hash of all that a chunk is built from but the land. Outside every block, it is that of the bare ground at the
    /// finest pitch there is.
    pub fn landless(&self, world: &World, pos: ChunkPos) -> u128 {
        self.landless_or_bare(world, pos, Pitch::Half).0
    }

    /// A hash of all the land.
    pub fn land(&self) -> u128 {
        self.land.0
    }

    /// A hash of all the land that can change the base within so many metres of a chunk.
    pub fn land_near(&self, world: &World, pos: ChunkPos, metres: f32) -> u128 {
        Digest::of_all([self.elevation, Digest::of_value(&drawn_near(world.base(), pos, metres + TILE_SIGHT))]).0
    }

    /// [`CacheKeys::landless`], with bare ground at this pitch.
    pub(crate) fn landless_or_bare(&self, world: &World, pos: ChunkPos, bare: Pitch) -> Digest {
        Digest::of_all([Digest(self.kits(world, pos)), self.edits_or_bare(world, pos, bare)])
    }

    /// The part of [`CacheKeys::landless`] that is of sites, routes and edits.
    pub fn edits(&self, world: &World, pos: ChunkPos) -> u128 {
        self.edits_or_bare(world, pos, Pitch::Half).0
    }

    fn edits_or_bare(&self, world: &World, pos: ChunkPos, bare: Pitch) -> Digest {
        // The coarsest pitch reads furthest beyond the chunk. So most chunks need not be asked for their own.
        if !pos.in_range() || world.edits().touching(pos, Pitch::Four).next().is_none() {
            return Digest::default();
        }
        let edits = world.edits().touching(pos, world.block_at(pos).map_or(bare, Block::pitch));
        let edits = edits.map(|id| self.brushes.get(&id).map_or(self.edits[&id], |brush| brush.at(pos)));
        edits.fold(Digest::default(), |earlier, edit| Digest::of_all([earlier, edit]))
    }

    /// The rest of it, which is of the settings and of the blocks in and round the chunk. It costs far more.
    pub fn kits(&self, world: &World, pos: ChunkPos) -> u128 {
        let (block, contract) = (world.block_at(pos), world.base().contract());
        let is_kin = |other: &Block| block.is_some_and(|own| own.is_kin(other, contract));
        let outline = round(pos, OUTLINE_REACH).fold(0, |bits: u128, near| {
            bits << 2 | world.block_at(near).map_or(0, |other| 1 + u128::from(is_kin(other)))
        });
        // The blocks that paint it. Their indices shift when another block comes or goes, so only equality counts.
        let away = |near: ChunkPos| (near.x - pos.x).abs().max((near.z - pos.z).abs());
        let reaches = |&near: &ChunkPos| {
            away(near) <= 1 || world.block_at(near).is_some_and(|other| away(near) <= paint_reach(other, contract))
        };
        let places = Vec::from_iter(round(pos, self.reach).filter(reaches));
        let painters = Vec::from_iter(places.iter().map(|&near| world.block_index(near)));
        let far = places.iter().filter(|&&near| away(near) > 1).map(Digest::of_value);
        let painter = |block: &Option<usize>| {
            let first = painters.iter().take_while(|&other| other != block).count();
            [Digest(first as u128), block.map_or(Digest::default(), |index| self.blocks[index])]
        };
        let clearing = block.and_then(Block::clearing).map_or(Digest::default(), |it| Digest::of_value(&it));
        // The rim of a clearing next door can tilt the normals on a border with no skirt.
        let kin = round(pos, 1).filter(|&near| world.block_index(near) != world.block_index(pos));
        let clearings = kin.filter_map(|near| world.block_at(near).filter(|other| is_kin(other))?.clearing());
        let parts =
            [self.common, Digest(outline), clearing].into_iter().chain(painters.iter().flat_map(painter)).chain(far);
        Digest::of_all(parts.chain(clearings.map(|it| Digest::of_value(&it)))).0
    }

    /// A hash of each site, route and edit, by the ids of [`Edits::touching`](seamkit_contract::Edits::touching).
    pub fn each_edit(&self) -> impl Iterator<Item = (EditId, Digest)> {
        self.edits.iter().map(|(&id, &digest)| (id, digest))
    }

    /// A hash of all of a world but those.
    pub fn unedited(&self, world: &World) -> u128 {
        self.world_with(world, [].into_iter()).0
    }

    /// One cache key for all of a world.
    pub(crate) fn world(&self, world: &World) -> Digest {
        self.world_with(world, self.edits.values().copied())
    }

    fn world_with(&self, world: &World, edits: impl Iterator<Item = Digest>) -> Digest {
        let candidates = Vec::from_iter(world.candidates());
        let rules = (world.layout().name(), world.extent(), world.given_height_range(), candidates);
        let listed = (world.layout() != LayoutKind::Auto).then(|| world.chunks()).into_iter().flatten();
        let owners = Digest::of_all(listed.map(|pos| Digest::of_value(&(pos, world.block_index(pos)))));
        let blocks = self.blocks.iter().copied();
        // A region's edge has no skirt, unlike that of a world with the same extent.
        let parts =
            [self.common, Digest::of_value(&rules), owners].into_iter().chain(world.is_region().then_some(Digest(1)));
        let zones = (!world.zones().is_empty()).then(|| Digest::of_value(&world.zones()));
        Digest::of_all(parts.chain(blocks).chain(edits).chain([self.land]).chain(zones))
    }
}

/// A chunk and so many rings round it, row by row.
fn round(pos: ChunkPos, rings: i32) -> impl Iterator<Item = ChunkPos> {
    Extent::new(pos.offset(-rings, -rings), [2 * rings as u32 + 1; 2]).chunks()
}

fn of_block(block: &Block) -> Digest {
    Digest::of_value(&(block.recipe(), block.pitch()))
}
