//! Whom the terrain and the origin follow.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

/// Marks the entity that the terrain is streamed round. Without one, that is the active 3D camera of the lowest order.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct Viewpoint;

#[derive(SystemParam)]
pub(crate) struct Eye<'w, 's> {
    marked: Query<'w, 's, Entity, With<Viewpoint>>,
    #[cfg(feature = "render")]
    cameras: Query<'w, 's, (Entity, &'static Camera), With<Camera3d>>,
    /// A `GlobalTransform` is a frame old, and is at zero for an entity that is new.
    transforms: TransformHelper<'w, 's>,
}

impl Eye<'_, '_> {
    /// The viewpoint's local place.
    pub(crate) fn place(&self) -> Option<Vec3> {
        let entity = self.marked.iter().next();
        #[cfg(feature = "render")]
        let entity = entity.or_else(|| {
            let active = self.cameras.iter().filter(|(_, camera)| camera.is_active);
            active.min_by_key(|(_, camera)| camera.order).map(|(entity, _)| entity)
        });
        Some(self.transforms.compute_global_transform(entity?).ok()?.translation())
    }
}
