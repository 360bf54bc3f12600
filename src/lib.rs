//! Game terrain from independently written generators that join with a height difference of exactly zero.
//!
//! This is the one crate to depend on. The contract ([`Kit`], [`Base`], [`Chunk`]) and worlds ([`World`], [`Mesh`])
//! stand at the top. A kit needs only the [`prelude`].
//!
//! | module | cargo feature | holds |
//! | --- | --- | --- |
//! | [`kits`] | | the bundled kits |
//! | [`drawing`] | | ranges, rivers, lakes and zones that are drawn on a world |
//! | [`roads`] | | sites, routes, and the roads and bridges that come of them |
//! | [`atlas`] | | a world's sites, roads, rivers and lakes as data for a game |
//! | [`materials`] | | materials, their textures, and ground cover |
//! | [`props`] | | the meshes of trees, rocks and ground cover, and your own models |
//! | [`far`] | | the far view, out to the horizon |
//! | [`colliders`] | | heightfields, trimeshes and obstacles for any physics engine |
//! | `rapier` | `rapier` | those colliders in Rapier, kept in step with a terrain |
//! | `scene` | `scene` | all that an engine's plugin draws and collides with, laid out off its main thread |
//! | `export` | `export` | output formats and preview pictures |
//! | `check` | `check` | the seam checker |
//! | `kit_file` | `kit-files` (default) | kits that are files; a world file can then name them |
//! | `noise` | `noise` (default) | the `noise` crate, in the version that `Feature::noise_fn` takes |
//! | `cli` | `cli` (default), which turns on `export`, `check` and `kit-files` | the `seamkit` command, for any registry of kits |
//!
//! Three more default features add no module. With `images`, a world file can name images, and with `models`,
//! [`props::Prop::of`] reads GLB files; `export` and `check` turn both on too. With `diagnostics`, a [`FileError`]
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

#[cfg(not(seamkit_slim))]
pub mod atlas;
#[cfg(all(feature = "check", not(target_family = "wasm")))]
pub mod check;
#[cfg(all(feature = "cli", not(seamkit_pack)))]
pub mod cli;
#[cfg(not(seamkit_slim))]
pub mod drawing;
#[cfg(all(feature = "export", not(seamkit_slim)))]
pub mod export;
#[cfg(not(seamkit_slim))]
pub mod far;
#[cfg(all(feature = "kit-files", not(target_family = "wasm")))]
pub mod kit_file;
pub mod materials;
pub mod props;
#[cfg(all(feature = "rapier", not(seamkit_slim)))]
pub mod rapier;
#[cfg(not(seamkit_slim))]
pub mod roads;
#[cfg(all(feature = "scene", not(target_family = "wasm")))]
pub mod scene;

#[cfg(feature = "noise")]
pub use noise;
pub use seamkit_contract::{
    Area, BLEND_WIDTH, Biome, CHUNK_SIZE, CONTRACT_VERSION, CellFields, Cells, ChunkPos, Collider, Colour, Contract,
    Coordinate, Description, Fault, FaultKind, Feature, Field, Ground, Gullies, HEIGHT_LIMIT, Habitat, Height, Heights,
    Kit, KitError, Knob, KnobError, KnobKind, KnobValue, Knobs, Landform, LastPass, Layer, Lot, LotFields, Model,
    Noise, Paint, Patch, Pitch, Plot, PlotFields, Plots, Point, Pools, Recipe, Registry, SKIRT_WIDTH, SNOW_LINE,
    Sample, Seed, Shape, Site, Sites, Spot, Surface, SurfaceWeights, TREE_LINE, asset, fixed, math, prelude, profile,
    rgb,
};
#[cfg(not(seamkit_slim))]
pub use seamkit_contract::{
    Base, BaseError, BaseSettings, Blend, Block, Brush, BrushShape, Chunk, Clearing, Content, DensityMap, Edit,
    EditError, EditId, Edits, Elevation, ElevationGrid, Geography, Instance, Land, Lod, RiverPoint, Rivers, Road,
    RowsError, Scatter, Side, Stamp, Waypoint,
};
#[cfg(not(seamkit_slim))]
pub use seamkit_kits as kits;
#[cfg(not(seamkit_slim))]
pub use seamkit_world::{
    AutoError, Candidate, ChunkError, Edited, ElevationError, Entry, EntryId, Extent, FileError, Files, Folder,
    Footing, HeightRangeError, Import, LayoutKind, Legend, Levels, Map, MapError, Mend, Mesh, OpenEdge, Piece,
    Placement, Probe, RayHit, SavedEdits, Setting, Shading, Solid, SolidError, StandIn, StreamError, StreamEvent,
    StreamJob, StreamSettings, Streamed, Streamer, Terrain, TooManyChunks, Warning, World, WorldError, WorldText,
    colliders, elevation_table, suitable_place,
};

/// The types that building chunks by hand takes and gives. Most programs need none of them.
#[cfg(not(seamkit_slim))]
pub mod advanced {
    pub use seamkit_contract::{ChunkSettings, Middle, TrianglePoint};
    pub use seamkit_world::Facet;
}
