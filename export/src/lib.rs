//! Output formats and preview pictures.
//!
//! A [`Build`] writes a world to a folder, and a [`Merge`] makes one build of its [`Shard`]s. [`write_pieces`] and
//! [`to_glb`] make one file of a few chunks, and [`preview`] draws pictures.

mod build;
mod census;
mod decimal;
mod digest;
mod edit;
mod fbx;
mod format;
mod frame;
mod glb;
mod heightfield;
mod instances;
mod json_stream;
mod manifest;
mod obj;
mod output;
mod pieces;
mod sample;
mod scene;
mod stamp;
mod usdz;

pub mod preview;

pub use build::{Build, BuildError, Merge, MergeError, Output, Progress, Shard, ShardError, Step, Summary};
pub use format::Format;
pub use frame::{MeshOptions, Origin, UvRepeat};
pub use heightfield::{HeightfieldError, TileSize, TileSizeError};
pub use output::{Objection, OutputError, ProtectedFile};
pub use pieces::{overwrite_pieces, to_glb, write_pieces};
// For seamkit's other crates. They may change in any release.
#[doc(hidden)]
pub use {
    output::{Bundle, FileKind, Protection, SCHEMA_TITLE},
    stamp::Stamps,
};
