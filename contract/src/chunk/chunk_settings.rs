//! What a world says of all its chunks.

use super::{Blend, DensityMap};
use crate::edit::Edits;
use crate::units::Pitch;

/// Everything that a chunk depends on, besides the base and the blocks. Start from [`ChunkSettings::new`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ChunkSettings {
    /// How the colours of neighbouring blocks meet.
    pub blend: Blend,
    /// Painted factors on the scatter. Those that apply to one layer multiply.
    pub densities: Vec<DensityMap>,
    /// Changes to the ground, which must have been made ready for the same base.
    pub edits: Edits,
    /// The pitch of sides that have no block beyond them, where it is finer than their own.
    pub edge_pitch: Option<Pitch>,
    /// The layers that two kits of one name both have, at different spacings: the kits' own name, and the layer's. Their
    /// instances would share ids, so theirs follow from the spacing too.
    pub namesakes: Vec<[String; 2]>,
    /// How much of each chunk is worked out.
    pub content: Content,
}

/// How much of each chunk is worked out. A server, which draws nothing, can ask for less.
///
/// What is worked out has the very bits that it has in a whole chunk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Content {
    /// The ground's heights, normals and holes, the water and the bridges. All of the ground is grey rock, and nothing
    /// is scattered on it.
    Heights,
    /// Those, the paint, and the layers of scatter that have a collider.
    Colliders,
    /// Everything.
    #[default]
    All,
}

impl ChunkSettings {
    /// This blend, and nothing else.
    pub fn new(blend: Blend) -> ChunkSettings {
        ChunkSettings { blend, ..ChunkSettings::default() }
    }
}
