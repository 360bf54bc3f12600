//! Proof that each tile joins its neighbours, from the entries alone.
//!
//! An entry has a digest of every bit on each edge that it shares. So one comparison serves tiles that were just built,
//! tiles that were kept, and tiles from another machine.

use std::collections::HashMap;

use seamkit_contract::{Blend, Chunk, ChunkPos, Side, Surface};
use seamkit_formats::SharedEdge;
use seamkit_output::Digest;
use seamkit_world::{EdgeWatch, World};
use serde::{Deserialize, Serialize};

use crate::entry::{Entry, Unit};
use crate::error::BuildError;
use crate::plan::Plan;

/// What lies on a line between two tiles, as one of them has it.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Edge(Line, Digest);

/// A grid (0 for chunks, then the heightfields'), a tile's x and z in it, and 0 for its north side or 1 for its west.
type Line = [i32; 4];

/// The edges that wait for their other tile.
#[derive(Default)]
pub(crate) struct Seams {
    /// Each with its unit, and the shard that made that.
    waiting: HashMap<Line, (Digest, Unit, u32)>,
    /// The edges between chunks that were found equal.
    pub compared: u64,
    /// Those of them whose chunks came from two shards.
    pub between_shards: u64,
}

impl Edge {
    /// One that two tiles of a heightfield share.
    pub(crate) fn of_tile(SharedEdge { format, tile, side, heights }: &SharedEdge) -> Edge {
        Edge::new(format + 1, tile.map(|n| n as i32), *side, Digest::of(heights))
    }

    fn new(grid: usize, [x, z]: [i32; 2], side: Side, digest: Digest) -> Edge {
        let [x, z, way] = match side {
            Side::North => [x, z, 0],
            Side::South => [x, z + 1, 0],
            Side::West => [x, z, 1],
            Side::East => [x + 1, z, 1],
        };
        Edge([grid as i32, x, z, way], digest)
    }

    /// Those that a chunk shares. They hold what [`EdgeWatch`] compares.
    pub(crate) fn of_chunk(world: &World, chunk: &Chunk) -> Vec<Edge> {
        let edge = |side: Side| {
            let (mut bytes, painted_alike) = (Vec::new(), world.blend() != Blend::None || !chunk.is_border(side));
            for index in chunk.edge(side) {
                bytes.extend([chunk.heights[index], chunk.water[index]].map(|it| it.to_le_bytes()).as_flattened());
                // Adding zero makes one of the two zeros.
                bytes.extend(chunk.normals[index].map(|part| (part + 0.0).to_le_bytes()).as_flattened());
                if painted_alike {
                    bytes.extend(chunk.colours[index].channels());
                    bytes.extend(Surface::ALL.iter().map(|&surface| chunk.surfaces[index].get(surface)));
                }
            }
            Edge::new(0, [chunk.pos.x, chunk.pos.z], side, Digest::of(&bytes))
        };
        Side::ALL.into_iter().filter(|side| world.contains(side.neighbour(chunk.pos))).map(edge).collect()
    }
}

impl Seams {
    /// Compares an entry's edges with those of the entries before it.
    pub(crate) fn admit(&mut self, plan: &Plan, entry: &Entry, shard: u32) -> Result<(), BuildError> {
        for &Edge(line, ours) in &entry.edges {
            let Some((theirs, other, their_shard)) = self.waiting.remove(&line) else {
                self.waiting.insert(line, (ours, entry.unit, shard));
                continue;
            };
            if ours != theirs {
                return Err(cause(plan, [other, entry.unit]));
            }
            if let Unit::Chunk(..) = entry.unit {
                self.compared += 1;
                self.between_shards += u64::from(shard != their_shard);
            }
        }
        Ok(())
    }

    /// A unit with an edge that has met no other.
    pub(crate) fn unmatched(&self) -> Option<Unit> {
        self.waiting.values().map(|&(_, unit, _)| unit).min()
    }
}

/// Builds two chunks again, to name the vertex and its values.
fn cause(plan: &Plan, units: [Unit; 2]) -> BuildError {
    let mut watch = EdgeWatch::new(plan.world);
    let again = units.iter().try_for_each(|&unit| match unit {
        Unit::Chunk(x, z) => Ok(watch.admit(&plan.world.chunk(ChunkPos::new(x, z))?)?),
        _ => Ok(()),
    });
    let chunk = units
        .iter()
        .filter_map(|&unit| if let Unit::Chunk(x, z) = unit { Some(ChunkPos::new(x, z)) } else { None })
        .min();
    again.err().unwrap_or_else(|| BuildError::Mismatch { tiles: units.map(|unit| plan.describe(unit)), chunk })
}
