//! A seamkit world as an engine draws it and collides with it. Use it through `seamkit::scene`.

mod batch;
mod cells;
mod colliders;
mod director;
mod event;
mod ground;
mod image;
mod origin;
mod outbox;
mod palette;
mod scene;
mod settings;

pub use batch::{Batch, BatchKind, DRY_FOOT, PropInstance, depth_over};
pub use colliders::{Body, ColliderEvent, ColliderStream};
pub use event::{LayerPiece, PieceId, SceneError, SceneEvent, ScenePiece};
pub use ground::{DRY, FarImages, GroundPiece, WaterPiece, far_morphs};
pub use image::{Image, far_image, far_surfaces, water_image, weights_image};
pub use origin::FloatingOrigin;
pub use palette::{MaterialTable, Palette};
pub use scene::Scene;
pub use settings::SceneSettings;
