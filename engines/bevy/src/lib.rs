//! Endless seamkit worlds in Bevy. `docs/bevy.md` is the manual.
//!
//! Add [`SeamkitPlugin`] with the asset path of a world file. It streams the terrain round the camera, and reloads it
//! when a file is saved. A system asks about the ground and edits it through [`Seamkit`].
//!
//! | cargo feature | adds |
//! | --- | --- |
//! | `render` (default) | drawing the world, and `DaylightPlugin` |
//! | `kit-files` (default) | running the kit files that a world names |
//! | `avian` | colliders round each entity that has `NeedsGround` |
//!
//! *Local* places are Bevy's own, in `f32` metres from [`WorldOrigin`]. *World* places are those of the world file, in
//! `f64` metres. Y is up in both, and heights are the same.

mod asset;
#[cfg(feature = "avian")]
mod avian;
mod chunk;
mod origin;
mod piece;
mod placement;
mod plugin;
mod query;
#[cfg(feature = "render")]
mod render;
mod settings;
mod stream;
mod terrain;
mod viewpoint;

pub use asset::SeamkitWorld;
#[cfg(feature = "avian")]
pub use avian::{ColliderPart, NeedsGround, TerrainCollider};
pub use chunk::{ChunkEvent, TerrainChunk};
pub use origin::{IgnoresOrigin, OriginShifted, WorldOrigin, teleport};
pub use piece::{FarTileMesh, ScatterInstance};
pub use placement::PlaceOnGround;
pub use plugin::{SeamkitPlugin, SeamkitSystems};
pub use query::{Seamkit, TerrainRoad, TerrainSite};
#[cfg(feature = "render")]
pub use render::{DaylightPlugin, GroundMesh};
pub use seamkit;
pub use settings::SeamkitSettings;
pub use terrain::{ActiveWorld, TerrainError, WorldLoaded};
pub use viewpoint::Viewpoint;
