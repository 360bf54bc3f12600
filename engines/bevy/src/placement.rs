//! Putting an entity on ground whose height is not known until the world has loaded.

use bevy::prelude::*;
use seamkit::Footing;

use crate::Seamkit;

/// Moves an entity to the nearest dry, level and clear place once a world has loaded, and then removes itself. The number
/// is the metres above the ground at which to put it. The entity has no parent.
#[derive(Component, Clone, Copy, Debug, Default)]
#[require(Transform)]
pub struct PlaceOnGround(pub f32);

pub(crate) fn place_on_ground(
    mut commands: Commands,
    seamkit: Seamkit,
    entities: Query<(Entity, &Transform, &PlaceOnGround)>,
) {
    for (entity, transform, &PlaceOnGround(above)) in &entities {
        let (start, footing) = (transform.translation, Footing::default());
        let place = seamkit.spawn_point(start, footing).or_else(|| {
            let [x, z] = seamkit.point(start).metres();
            warn!(
                "{entity} has no dry, level ground within {} m of x = {x}, z = {z}; start it elsewhere",
                footing.reach
            );
            let probe = seamkit.probe(start)?;
            Some(start.with_y(probe.water_level().unwrap_or(probe.height()) as f32))
        });
        let place = place.map_or(start, |place| place + Vec3::Y * above);
        commands.entity(entity).remove::<PlaceOnGround>().queue(move |it: EntityWorldMut| put(it, place));
    }
}

/// Moves an entity that has no parent to a local place.
pub(crate) fn put(mut entity: EntityWorldMut, place: Vec3) {
    if let Some(mut transform) = entity.get_mut::<Transform>() {
        transform.translation = place;
    }
    #[cfg(feature = "avian")]
    crate::avian::forget_last_place(entity, place);
}
