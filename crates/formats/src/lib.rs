//! seamkit's output formats, a file or a folder each.
//!
//! A mesh format is a [`Writer`](files::Writer) that takes chunks one at a time. The heightfield formats are cut from
//! gathered ground by [`Heightfields`]. Nothing here opens a file, or knows how a build is planned.

pub mod files;
pub mod json;

mod atlas;
mod backdrop;
mod batch;
mod content;
mod decimal;
mod estimate;
mod fbx;
mod format;
mod frame;
mod glb;
mod heightfield;
mod instances;
mod json_stream;
mod materials;
mod obj;
mod own_model;
mod scene;
mod signature;
mod usdz;

pub use atlas::{atlas_json, write_atlas};
pub use backdrop::write_backdrop;
pub use batch::batch_size;
pub use content::Content;
pub use files::{to_glb, to_plain_glb};
pub use format::Format;
pub use frame::{Frame, MeshOptions, Origin, UvRepeat};
pub use heightfield::{HeightfieldError, Heightfields, Job, Patch, SharedEdge, TileSize, TileSizeError};
pub use json_stream::JsonStream;
pub use materials::{Bake, Catalogue, Skin, Skins};
pub use own_model::check_models;
pub use signature::{Signature, signature};
