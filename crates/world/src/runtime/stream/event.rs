//! What a streamer tells its game.

use std::sync::Arc;

use seamkit_contract::{Chunk, ChunkPos, Fault, Lod};

use crate::far::{FarMesh, FarPlace, FarTile};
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
    /// A tile of the [far view](super::StreamSettings::far) is to be shown.
    LoadTile(StreamedTile),
    /// A shown tile has other neighbours. Only its meshes differ.
    JoinTile(StreamedTile),
    /// An edit has touched a shown tile, or it only stood in for finer ones and now stays. Replace its meshes, images and scatter.
    ReloadTile(StreamedTile),
    /// A tile is no longer shown.
    DropTile(FarPlace),
    /// A kit broke the contract in a tile, which leaves a hole.
    TileFault(FarPlace, Fault),
}

/// A tile of the far view, with the meshes that join it to all else that is shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StreamedTile {
    /// Its place, images and scatter.
    pub tile: Arc<FarTile>,
    /// Its ground and water.
    pub mesh: FarMesh,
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
    /// The chunk that it is about. Of a tile, that is the [corner](FarPlace::corner) that its positions count from.
    pub fn pos(&self) -> ChunkPos {
        match self {
            StreamEvent::Load(it) | StreamEvent::Switch(it) | StreamEvent::Reload(it) => it.chunk.pos,
            StreamEvent::Drop(pos) | StreamEvent::Fault(pos, _) => *pos,
            StreamEvent::LoadTile(it) | StreamEvent::JoinTile(it) | StreamEvent::ReloadTile(it) => {
                it.tile.place.corner()
            }
            StreamEvent::DropTile(place) | StreamEvent::TileFault(place, _) => place.corner(),
        }
    }
}
