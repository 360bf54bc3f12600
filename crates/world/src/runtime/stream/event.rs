//! What a streamer tells its game.

use std::sync::Arc;

use seamkit_contract::{Chunk, ChunkPos, Fault, Lod};

use crate::mesh::Mesh;

/// One change to what is shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum StreamEvent {
    /// A chunk has come within the radius.
    Load(Streamed),
    /// A loaded chunk has another level of detail. Only its ground's mesh differs.
    Switch(Streamed),
    /// An edit has touched a loaded chunk. Replace its meshes, scatter and colliders.
    Reload(Streamed),
    /// A loaded chunk is no longer shown.
    Drop(ChunkPos),
    /// A chunk's kit broke the contract, or the chunk does not join a neighbour that is loaded. It is tried again when an
    /// edit touches it, or it comes into range anew.
    Fault(ChunkPos, Fault),
}

/// A chunk with its meshes, whose x and z count from [`ChunkPos::origin`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Streamed {
    /// The samples and the scatter.
    pub chunk: Arc<Chunk>,
    /// The chunk's [revision](crate::Terrain::revision).
    pub revision: u64,
    /// The level of `ground`.
    pub lod: Lod,
    /// The ground.
    pub ground: Mesh,
    /// The water, if there is any. It is the same at every level.
    pub water: Option<Mesh>,
    /// The parts of bridges that lie over it, if any do. They are the same at every level.
    pub bridges: Option<Mesh>,
}

impl StreamEvent {
    /// The chunk that it is about.
    pub fn pos(&self) -> ChunkPos {
        match self {
            StreamEvent::Load(it) | StreamEvent::Switch(it) | StreamEvent::Reload(it) => it.chunk.pos,
            StreamEvent::Drop(pos) | StreamEvent::Fault(pos, _) => *pos,
        }
    }
}
