//! Learning before a build that its GLB would pass 4 GB.

use std::collections::HashSet;

use seamkit_contract::Lod;
use seamkit_world::{Piece, Shading, World};

use super::{ATTRIBUTE_BYTES, scatter};
use crate::content::Content;
use crate::estimate::likely_bytes;
use crate::scene;

/// A GLB states its length in 32 bits.
pub(super) const MOST_BYTES: u64 = u32::MAX as u64;
/// No mesh is described in fewer bytes of JSON.
const LEAST_JSON_BYTES: u64 = 750;

/// The least bytes that the GLB of this world needs, if that is too many.
pub(crate) fn excess(world: &World, content: &Content) -> Option<u64> {
    let ground = least_bytes(world, content.shading, content.lod);
    let plain = Content { shading: Shading::Smooth, lod: false, ..*content };
    let sample =
        |room| likely_bytes(world, &plain, room, |piece| bytes_beside_ground(piece, content.mesh.gpu_instancing));
    Some(ground + MOST_BYTES.checked_sub(ground).map_or(0, sample)).filter(|&bytes| bytes > MOST_BYTES)
}

/// The least bytes of a piece's water and instances.
pub(super) fn bytes_beside_ground(piece: &Piece, gpu_instancing: bool) -> u64 {
    let water = scene::water(piece).map_or(0, |(_, mesh)| {
        mesh.positions.len() as u64 * ATTRIBUTE_BYTES.iter().sum::<u64>()
            + 2 * mesh.indices.len() as u64
            + LEAST_JSON_BYTES
    });
    water + scene::layers(piece).map(|(name, layer)| scatter::least_bytes(&name, layer, gpu_instancing)).sum::<u64>()
}

/// A size that the GLB of this world will surely reach: that of its ground alone, less any chunk that a hole
/// touches. Stitched sides only add to it.
pub(super) fn least_bytes(world: &World, shading: Shading, lod: bool) -> u64 {
    let vertices = |cells: u64| if shading == Shading::Flat { 6 * cells * cells } else { (cells + 1) * (cells + 1) };
    let pitches = world.chunks().filter_map(|pos| Some((pos, world.block_at(pos)?.pitch())));
    let holes: HashSet<_> = world.edits().iter().filter(|(_, it)| it.is_hole()).map(|(id, _)| id).collect();
    let whole = pitches.filter(|&(pos, pitch)| !world.edits().touching(pos, pitch).any(|id| holes.contains(&id)));
    let levels = &Lod::ALL[..if lod { Lod::ALL.len() } else { 1 }];
    let cells = whole.flat_map(|(_, pitch)| levels.iter().map(move |lod| (pitch.cells() / lod.step()) as u64));
    cells.map(|cells| vertices(cells) * ATTRIBUTE_BYTES.iter().sum::<u64>() + LEAST_JSON_BYTES).sum()
}
