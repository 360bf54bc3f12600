//! A world's sites, roads, rivers and lakes, as data for a game.
//!
//! [`World::atlas`](crate::World::atlas) makes one, and builds no chunk. Its sites and roads are those of
//! [`roads`](crate::roads). `docs/atlas.md` goes on from here.
//!
//! ```
//! let file = "auto = { size = 8, kits = ['forest', 'reef'] }";
//! let world = seamkit::World::from_toml(file, "world.toml", &seamkit::kits::bundled())?;
//! for river in &world.atlas()?.rivers {
//!     let widest = river.line.iter().map(|station| station.width).fold(0.0, f32::max);
//!     println!("a river of up to {widest} m flows into {:?}", river.mouth);
//! }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use seamkit_world::{Atlas, Lake, Mouth, Outlet, River, RiverStation};
