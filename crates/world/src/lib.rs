//! seamkit worlds: which block lies where, and the meshes of their chunks.
//!
//! A [`World`] builds any chunk alone, a [`Mesh`] is its triangles, and a [`Terrain`] serves both to a running game.
//! Use them through the `seamkit` crate.

pub mod colliders;

mod assets;
mod atlas;
mod bare;
mod cover;
mod error;
mod far;
mod file;
mod height_limit;
mod height_range;
#[cfg_attr(not(feature = "images"), path = "import/off.rs")]
mod import;
mod layout;
mod mesh;
mod prop;
mod runtime;
pub mod shell;
mod texture;
mod warning;
mod world;

pub use assets::check_assets;
pub use atlas::{Atlas, EachSquare, Lake, Mouth, Outlet, River, RiverStation, SquareWater, atlas_by};
pub use bare::bare_block;
pub use cover::{Clump, CoverPatch, CoverRange};
pub use error::{AssetError, ChunkError, TooManyChunks, WorldError};
pub use far::{
    FarError, FarGround, FarImage, FarLook, FarMesh, FarPlace, FarSelection, FarSettings, FarTexel, FarTile, Morph,
};
pub use file::{
    DEFAULT_SEED, Entry, EntryId, FileError, Files, Folder, Import, MOST_FILE_BYTES, NameError, OpenKit, Pinning,
    SavedEdits, Setting, WorldText, editor, elevation_table, find_kit, grammar, is_world_path, kits_of_world,
    load_with_files, set_knob, source_files,
};
pub use height_range::HeightRangeError;
#[cfg(feature = "images")]
pub use import::{Decoder, world_from_toml};
pub use layout::{
    AutoError, Candidate, ElevationError, Extent, LayoutKind, Legend, MOST_CHUNKS, Map, MapError, Placement,
    SEARCH_RADIUS, Zone, ZoneError, elevation_under, suitability, suitable_place, suitable_places,
};
pub use mesh::{
    EdgeWatch, Facet, Levels, Mesh, OpenEdge, Piece, Shading, Solid, SolidError, StandIn, TRIANGLE_BUDGET, water_flow,
};
pub use prop::{Prop, PropImage, PropLevel, PropPart};
pub use runtime::{
    ENDLESS_RAY_METRES, Edited, Footing, Probe, RayHit, StreamError, StreamEvent, StreamJob, StreamSettings, Streamed,
    StreamedTile, Streamer, Terrain, chunks_near,
};
pub use texture::{GroundLook, GroundPoint, GroundShader, TextureSet, srgb_code};
pub use warning::{Mend, Warning};
pub use world::World;
