//! Game terrain from independently written generators that join with a height difference of exactly zero.
//!
//! This is the one crate to depend on. The contract ([`Kit`], [`Base`], [`Chunk`]) and worlds ([`World`], [`Mesh`])
//! stand at the top. A kit needs only the [`prelude`].
//!
//! | module | cargo feature | holds |
//! | --- | --- | --- |
//! | [`kits`] | | the bundled kits |
//! | [`colliders`] | | heightfields, trimeshes and obstacles for any physics engine |
//! | `rapier` | `rapier` | those colliders in Rapier, kept in step with a terrain |
//! | `scene` | `scene` | all that an engine's plugin draws and collides with, laid out off its main thread |
//! | `export` | `export` | output formats and preview pictures |
//! | `check` | `check` | the seam checker |
//! | `kit_file` | `kit-files` (default) | kits that are files; a world file can then name them |
//! | `noise` | `noise` (default) | the `noise` crate, in the version that `Feature::noise_fn` takes |
//! | `cli` | `cli` (default), which turns on `export`, `check` and `kit-files` | the `seamkit` command, for any registry of kits |
//!
//! Three more default features add no module. With `images`, a world file can name images, and with `models`, [`Prop::of`]
//! reads GLB files; `export` and `check` turn both on too. With `diagnostics`, a [`FileError`]
//! underlines the place at fault, and suggests the name that was meant.
//!
//! # Write a kit
//!
//! `seamkit new NAME` starts a crate with one, and `docs/writing-a-kit.md` goes on from there.
//!
//! ```
//! use seamkit::prelude::*;
//!
//! struct Downs;
//!
//! impl Kit for Downs {
//!     fn describe(&self) -> Description {
//!         Description::new("downs", "Rolling chalk hills")
//!     }
//!
//!     fn features(&self, _: &Knobs) -> Vec<Feature> {
//!         vec![Feature::new("hills", |patch| patch.noise(Noise::new(45.0)) * 4.0).fade(18.0)]
//!     }
//!
//!     fn paint(&self, _: &Knobs, ground: &Ground) -> Paint {
//!         Paint::new(Surface::Grass, rgb(0x7fa650)).mottled(ground, 0.2)
//!     }
//! }
//!
//! let registry = seamkit::kits::bundled().with(Downs)?;
//! # Ok::<(), seamkit::KitError>(())
//! ```
//!
//! # Check it
//!
//! In a test, one call holds a kit's seams with every kit of the registry to the same bits.
//!
//! ```no_run
//! # let registry = seamkit::kits::bundled();
//! # #[cfg(feature = "check")]
//! seamkit::check::assert_kit(&registry, "downs");
//! ```
//!
//! # Build a world
//!
//! Any chunk can be built alone, in any order and on any thread.
//!
//! ```
//! use seamkit::{ChunkPos, Mesh, Shading, World};
//!
//! let file = "block = [{ kit = 'forest', at = [0, 0] }, { kit = 'reef', at = [1, 0] }]";
//! let world = World::from_toml(file, "world.toml", &seamkit::kits::bundled())?;
//! let mesh = Mesh::ground(&world.chunk(ChunkPos::new(1, 0))?, Shading::Smooth);
//! assert_eq!(mesh.triangles().len(), 2 * 64 * 64);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Play on it
//!
//! A [`Terrain`] answers queries and takes edits from any thread, and a [`Streamer`] builds the meshes round a moving
//! viewpoint. `docs/runtime.md` goes on from here.
//!
//! ```
//! use seamkit::{Brush, Edit, Point, Terrain, World};
//!
//! let file = "auto = { size = 'endless', kits = ['forest', 'reef'] }";
//! let terrain = Terrain::new(World::from_toml(file, "world.toml", &seamkit::kits::bundled())?);
//! let before = terrain.height(64.0, 20.0)?;
//! let crater = terrain.add_edit(Edit::Raise { brush: Brush::circle(Point::new(64.0, 20.0), 12.0), height: -4.0 })?;
//! assert_eq!(crater.chunks.len(), 2);
//! assert_eq!(terrain.height(64.0, 20.0)?, before.map(|height| height - 4.0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! `examples/` has a program for each of the first three: `write_a_kit`, `check_a_kit` and `build_a_world`.
//!
//! # What stays
//!
//! The API is all that this crate's documentation shows. The crates that it is made of share more among themselves,
//! which any release may change. The wording of messages and `Debug` output may change too; the ids of checks and the keys of JSON do not.
//!
//! Three other crates show in it: `fixed` 1 as [`Height`] and [`Coordinate`], and behind their features `noise` 0.9
//! and `rapier3d` 0.36. The frame is right-handed with Y up, in metres, and grids are stored as `values[z * side + x]`.

#[cfg(all(feature = "check", not(target_family = "wasm")))]
pub mod check;
#[cfg(all(feature = "cli", not(seamkit_pack)))]
pub mod cli;
#[cfg(all(feature = "export", not(seamkit_slim)))]
pub mod export;
#[cfg(all(feature = "kit-files", not(target_family = "wasm")))]
pub mod kit_file;
#[cfg(all(feature = "rapier", not(seamkit_slim)))]
pub mod rapier;
#[cfg(all(feature = "scene", not(target_family = "wasm")))]
pub mod scene;

#[cfg(feature = "noise")]
pub use noise;
pub use seamkit_contract::{
    Area, Asset, BLEND_WIDTH, Biome, CHUNK_SIZE, CONTRACT_VERSION, CellFields, Cells, ChunkPos, Collider, Colour,
    Contract, Coordinate, Cover, CoverKind, Description, Fault, FaultKind, Feature, Field, Ground, Gullies,
    HEIGHT_LIMIT, Habitat, Height, Heights, Kit, KitError, Knob, KnobError, KnobKind, KnobValue, Knobs, Landform,
    LastPass, Layer, Lot, LotFields, Material, MaterialName, Model, Noise, OwnModel, Paint, Patch, Pitch, Plot,
    PlotFields, Plots, Point, Pools, Recipe, Registry, SKIRT_WIDTH, SNOW_LINE, Sample, Seed, Shape, Site, Sites, Spot,
    Surface, SurfaceWeights, TREE_LINE, Texture, asset, fixed, math, prelude, profile, rgb,
};
#[cfg(not(seamkit_slim))]
pub use seamkit_contract::{
    Base, BaseError, BaseSettings, Blend, Block, Brush, BrushShape, Chunk, Clearing, Coast, Crossing, CrossingKind,
    DensityMap, Drawing, DrawingError, DrawnItem, DrawnLake, DrawnRange, DrawnRiver, Edit, EditError, EditId, Edits,
    Elevation, ElevationGrid, Figure, Geography, Instance, Land, Lod, MaterialWeights, RiverPoint, Rivers, Road,
    RoadPoint, Route, RowsError, Scatter, Side, SitePlan, Stamp, Stop, Subject, SurveyedRoad, SurveyedSite, Waypoint,
};
#[cfg(not(seamkit_slim))]
pub use seamkit_kits as kits;
#[cfg(not(seamkit_slim))]
pub use seamkit_world::{
    AssetError, Atlas, AutoError, Candidate, ChunkError, Clump, CoverRange, Edited, ElevationError, Entry, EntryId,
    Extent, FarError, FarImage, FarMesh, FarPlace, FarSelection, FarSettings, FarTexel, FarTile, FileError, Files,
    Folder, Footing, GroundCover, HeightRangeError, Import, Lake, LayoutKind, Legend, Levels, Map, MapError, Mend,
    Mesh, Morph, Mouth, OpenEdge, Outlet, Piece, Placement, Probe, Prop, PropImage, PropLevel, PropPart, RayHit, River,
    RiverStation, SavedEdits, Setting, Shading, Solid, SolidError, StandIn, StreamError, StreamEvent, StreamJob,
    StreamSettings, Streamed, StreamedTile, Streamer, TableList, Terrain, TextTable, TextValue, Textures,
    TooManyChunks, Warning, World, WorldError, WorldText, Zone, ZoneError, colliders, elevation_table, suitable_place,
    water_flow,
};

/// The types that building chunks by hand and merging world files take and give. Most programs need none of them.
#[cfg(not(seamkit_slim))]
pub mod advanced {
    pub use seamkit_contract::{ChunkSettings, Middle, TrianglePoint};
    pub use seamkit_world::{Conflict, Facet, Merged};
}
