//! Colliders for [Rapier](rapier3d) that follow a [`Terrain`](crate::Terrain).
//!
//! ```
//! use seamkit::rapier::TerrainColliders;
//! use seamkit::rapier::rapier3d::prelude::*;
//! use seamkit::{ChunkPos, Point, Terrain, World};
//!
//! let file = "block = [{ kit = 'forest', at = [0, 0] }, { kit = 'farm', at = [1, 0] }]";
//! let terrain = Terrain::new(World::from_toml(file, "world.toml", &seamkit::kits::bundled())?);
//! let (mut physics, mut colliders) = (PhysicsWorld::new(), TerrainColliders::new(ChunkPos::new(0, 0)));
//!
//! // Each tick:
//! let changes = colliders.update(&terrain, &mut physics, &[Point::new(60.0, 32.0)], 20.0)?;
//! physics.step();
//! assert_eq!(changes.loaded.len(), 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod follow;
mod shapes;

pub use follow::{Changes, TerrainColliders};
pub use rapier3d;
pub use shapes::{bridges, ground, obstacles};
