//! Output formats and preview pictures.
//!
//! A [`Build`] writes a world to a folder, and a [`Merge`] makes one build of its [`Shard`]s. [`write_pieces`] and
//! [`to_glb`] make one file of a few chunks, [`write_atlas`] one of an atlas, and [`preview`] draws pictures.

pub use seamkit_build::{
    Build, BuildError, ChangedKit, KitPin, Merge, MergeError, Output, Progress, Shard, ShardError, Step, Summary,
    overwrite_pieces, write_pieces,
};
pub use seamkit_formats::{
    Bake, Format, HeightfieldError, MeshOptions, Origin, TileSize, TileSizeError, UvRepeat, to_glb, write_atlas,
};
pub use seamkit_output::{Objection, OutputError, ProtectedFile};

/// Pictures of a world, drawn on the CPU.
pub mod preview {
    pub use seamkit_preview::{Canvas, Picture, Preview, PreviewError, Sky, View};
}
