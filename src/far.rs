//! The far view: tiles that carry the land from the last chunks to the horizon.
//!
//! A game has them streamed by [`StreamSettings::with_far`](crate::StreamSettings::with_far). A tool lists them with a
//! [`FarSelection`], and builds each [`FarTile`] itself. `docs/far-view.md` goes on from here.
//!
//! ```
//! use seamkit::World;
//! use seamkit::far::{FarSelection, FarSettings, FarTile};
//!
//! let file = "auto = { size = 'endless', kits = ['forest', 'reef'] }";
//! let world = World::from_toml(file, "world.toml", &seamkit::kits::bundled())?;
//! let settings = FarSettings::new(5000.0);
//! let selection = FarSelection::new(&world, [0.0, 60.0, 0.0], &settings)?;
//! let tile = FarTile::build(&world, selection.tiles[0], &settings)?;
//! // Give it the tiles and the chunks that touch it, and it joins them.
//! let mesh = tile.mesh([], []);
//! assert_eq!(mesh.morphs.len(), mesh.ground.positions.len());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use seamkit_world::{
    FarError, FarImage, FarMesh, FarPlace, FarSelection, FarSettings, FarTexel, FarTile, Morph, StreamedTile,
};
