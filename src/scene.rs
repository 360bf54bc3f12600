//! All that an engine's plugin draws and collides with, laid out off its main thread.
//!
//! A [`Scene`] says what to draw round a camera, a [`ColliderStream`] what is solid round some bodies, and a
//! [`FloatingOrigin`]
//! where both lie in the engine's `f32` space. `docs/plugins.md` goes on from here.
//!
//! ```
//! use std::collections::HashMap;
//! use std::sync::Arc;
//!
//! use seamkit::scene::{ScenePiece, Scene, SceneEvent, SceneSettings};
//! use seamkit::{Terrain, World};
//!
//! let world = World::from_toml("block = [{ kit = 'desert', at = [0, 0] }]", "world.toml", &seamkit::kits::bundled())?;
//! // The closure runs on the scene's thread. A plugin makes its engine's meshes there.
//! let is_ground = |piece: ScenePiece| matches!(piece, ScenePiece::Ground(_));
//! let mut scene = Scene::new(Arc::new(Terrain::new(world)), SceneSettings::new(0.0), is_ground)?;
//! let mut pieces = HashMap::new();
//!
//! // Once a frame. A game calls `next_event`, which never waits, until its time is spent.
//! scene.update([32.0, 20.0, 32.0]);
//! while let Some(event) = scene.wait_for_event() {
//!     match event {
//!         SceneEvent::Add(id, piece) => drop(pieces.insert(id, piece)),
//!         SceneEvent::Swap { removed, .. } => pieces.retain(|id, _| !removed.contains(id)),
//!         SceneEvent::Error(error) => eprintln!("{error}"),
//!     }
//! }
//! assert_eq!(pieces.values().filter(|&&is_ground| is_ground).count(), 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use seamkit_scene::{
    Batch, BatchKind, Body, ColliderEvent, ColliderStream, FarImages, FloatingOrigin, GroundPiece, Image, LayerPiece,
    MaterialTable, Palette, PieceId, PropInstance, Scene, SceneError, SceneEvent, ScenePiece, SceneSettings,
    WaterPiece,
};
