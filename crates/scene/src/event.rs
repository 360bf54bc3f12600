//! What a scene tells its engine.

use std::fmt;
use std::ops::RangeInclusive;

use seamkit_contract::{ChunkPos, Fault, Scatter};
use seamkit_world::{AssetError, FarPlace, StreamError};

use crate::{Batch, GroundPiece, Palette};

/// One step of keeping an engine's copy of a [`Scene`](crate::Scene) up to date. A frame may end after any of them.
///
/// There will be no other kind, so an engine that handles these shows every scene.
#[derive(Debug)]
pub enum SceneEvent<T> {
    /// Create this piece, and keep it hidden.
    Add(PieceId, T),
    /// Show some pieces and delete others, all in one frame. No frame then has a crack, a hole or an overlap.
    Swap {
        /// Pieces that were added, and are hidden.
        shown: Vec<PieceId>,
        /// Pieces to delete. Some may never have been shown.
        removed: Vec<PieceId>,
    },
    /// Report this in the engine's log. The rest of the scene goes on.
    Error(SceneError),
}

/// The name of a piece. A scene never gives one twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PieceId(pub u64);

/// Something to draw. It never changes: another piece takes its place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum ScenePiece {
    /// The textures of the world's materials. Each ground uses the last palette that was added before it.
    Palette(Palette),
    /// The ground of a chunk or of a far tile, with its water and its bridges.
    Ground(Box<GroundPiece>),
    /// Instances of one mesh: trees, rocks or ground cover.
    Props(Batch),
    /// A chunk's instances of one of the game's [own layers](crate::SceneSettings::own_layers).
    Layer(LayerPiece),
}

/// The instances of one layer in one chunk. They stay until the chunk goes, or an edit changes them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LayerPiece {
    /// The chunk, from whose corner their x and z count.
    pub corner: ChunkPos,
    /// The layer and its instances.
    pub scatter: Scatter,
}

/// Why a scene cannot be made, or lacks a part.
#[derive(Debug)]
#[non_exhaustive]
pub enum SceneError {
    /// A setting is out of range.
    #[non_exhaustive]
    Setting {
        /// The field of [`SceneSettings`](crate::SceneSettings).
        name: &'static str,
        /// What it is.
        value: f64,
        /// What it must be.
        range: RangeInclusive<f64>,
    },
    /// A thread could not be started.
    Stream(StreamError),
    /// A kit broke the contract in this chunk.
    Chunk(ChunkPos, Fault),
    /// A kit broke the contract in this far tile, which is a hole.
    Tile(FarPlace, Fault),
    /// An image or a model cannot be read. A built-in one shows in its place.
    Asset(AssetError),
    /// No kit of the world has this one of [`SceneSettings::own_layers`](crate::SceneSettings::own_layers).
    #[non_exhaustive]
    UnknownLayer {
        /// The name that was given.
        name: String,
        /// The names that the world has.
        known: Vec<String>,
    },
    /// The scene's thread has panicked, and nothing more will come.
    Stopped,
}

impl fmt::Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SceneError::Setting { name, value, range } => {
                write!(f, "`{name}` is {value}, and must be from {} to {}", range.start(), range.end())
            }
            SceneError::Stream(it) => it.fmt(f),
            SceneError::Chunk(pos, fault) => write!(f, "chunk {pos}: {fault}"),
            SceneError::Tile(place, fault) => write!(f, "the far tile of {place}: {fault}"),
            SceneError::Asset(it) => it.fmt(f),
            SceneError::UnknownLayer { name, known } => {
                write!(f, "this world has no scatter layer `{name}`; its layers are: {}", known.join(", "))
            }
            SceneError::Stopped => f.write_str("the scene's thread has panicked, so the terrain no longer streams"),
        }
    }
}

impl std::error::Error for SceneError {}
