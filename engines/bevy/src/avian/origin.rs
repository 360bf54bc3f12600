//! Moves Avian's own positions along with the origin.

use avian3d::collider_tree::{ColliderTrees, update_moved_collider_aabbs};
use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_transform_interpolation::TranslationEasingState;

use super::NeedsGround;

/// What the origin follows where there is no viewpoint, as on a server.
pub(crate) fn middle_of_bodies(askers: Query<Entity, With<NeedsGround>>, transforms: TransformHelper) -> Option<Vec3> {
    let places = askers.iter().filter_map(|entity| transforms.compute_global_transform(entity).ok());
    let corners = places.map(|it| it.translation()).filter(|it| it.is_finite()).map(|it| (it, it));
    corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).map(|(least, most)| least.midpoint(most))
}

/// The interpolation would else put a body's `Transform` back to where the last step left it.
pub(crate) fn forget_last_place(mut entity: EntityWorldMut, place: Vec3) {
    if let Some(mut position) = entity.get_mut::<Position>() {
        position.0 = place;
    }
    if let Some(mut easing) = entity.get_mut::<TranslationEasingState>() {
        *easing = default();
    }
}

pub(crate) fn shift(world: &mut World, moved: &[Entity], shift: Vec3) {
    let mut ticks = Vec::new();
    for &entity in moved {
        if let Some(mut position) = world.get_mut::<Position>(entity) {
            ticks.push((entity, position.last_changed()));
            position.0 += shift;
        }
        if !world.entity(entity).contains::<ChildOf>()
            && let Some(mut easing) = world.get_mut::<TranslationEasingState>(entity)
        {
            (easing.start, easing.end) = (easing.start.map(|it| it + shift), easing.end.map(|it| it + shift));
        }
    }
    // Rays and characters read the trees before the next step would update them.
    if world.contains_resource::<ColliderTrees>()
        && let Err(error) = world.run_system_cached(update_moved_collider_aabbs::<Collider>)
    {
        error!("Avian's colliders did not follow the origin: {error}");
    }
    // A changed position would wake its body, and overrule a `Transform` that the game has set since the last step.
    for (entity, tick) in ticks {
        if let Some(mut position) = world.get_mut::<Position>(entity) {
            position.set_last_changed(tick);
        }
    }
}
