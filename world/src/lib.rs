//! seamkit worlds: which block lies where, and the meshes of their chunks.
//!
//! A [`World`] builds any chunk alone, a [`Mesh`] is its triangles, and a [`Terrain`] serves both to a running game.
//! Use them through the `seamkit` crate.

pub mod colliders;

mod bare;
mod edges;
mod elevation;
mod error;
mod extent;
mod file;
mod flat_rim;
mod ground;
mod height_limit;
mod height_range;
mod import;
mod layout;
mod levels;
mod lone;
mod mesh;
mod models;
mod names;
mod one_pitch;
mod printable;
mod runtime;
mod solid;
mod warning;
mod water;
mod world;

pub use edges::OpenEdge;
pub use elevation::ElevationError;
pub use error::{ChunkError, TooManyChunks, WorldError};
pub use extent::Extent;
pub use file::{Entry, EntryId, FileError, SavedEdits, Setting, WorldText, elevation_table};
pub use height_range::HeightRangeError;
pub use import::{Files, Folder, Import};
pub use layout::{AutoError, Candidate, LayoutKind, Legend, Map, MapError, Placement};
pub use levels::Levels;
pub use lone::suitable_place;
pub use mesh::{Mesh, Shading};
pub use models::StandIn;
pub use runtime::{Edited, Probe, RayHit, StreamError, StreamEvent, StreamSettings, Streamed, Streamer, Terrain};
pub use solid::{Piece, Solid, SolidError};
pub use warning::{Mend, Warning};
pub use world::World;

/// What seamkit's other crates share. It is no part of the API, nor is any other hidden item: any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use seamkit_raster::names_in;

    pub use crate::edges::EdgeWatch;
    pub use crate::file::{DEFAULT_SEED, MOST_FILE_BYTES};
    pub use crate::layout::MOST_CHUNKS;
    pub use crate::lone::{SEARCH_RADIUS, elevation_under, suitable_places};
    pub use crate::models::Facet;
    pub use crate::names::{NameError, find_kit, is_world_path, set_knob};
    pub use crate::printable::printable;
    pub use crate::runtime::ENDLESS_RAY_METRES;
    pub use crate::solid::TRIANGLE_BUDGET;
}
