//! What is written of each chunk.

use seamkit_contract::Chunk;
use seamkit_world::{Piece, Shading};

use crate::frame::MeshOptions;

/// The options of a build that every format reads.
#[derive(Clone, Copy, Debug)]
pub struct Content {
    /// How the ground is lit.
    pub shading: Shading,
    /// Whether the ground has its three levels of detail.
    pub lod: bool,
    /// Whether scattered objects are written.
    pub scatter: bool,
    /// The origin and the UVs.
    pub mesh: MeshOptions,
}

impl Content {
    /// The meshes of a chunk.
    pub fn piece(&self, chunk: &Chunk) -> Piece {
        if self.lod { Piece::with_levels(chunk, self.shading) } else { Piece::of(chunk, self.shading) }
    }
}
