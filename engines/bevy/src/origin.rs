//! The floating origin.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemState;
use bevy::math::DVec3;
use bevy::prelude::*;
use seamkit::ChunkPos;
use seamkit::scene::FloatingOrigin;

use crate::SeamkitSettings;
use crate::placement::put;
use crate::viewpoint::Eye;

/// Where Bevy's zero lies in the world. It follows the viewpoint, so that an `f32` is as fine 5,000 km out as at zero.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct WorldOrigin(pub(crate) FloatingOrigin);

impl WorldOrigin {
    /// The world's metres of a local place. Save these, or send them to other players.
    pub fn to_world(&self, local: Vec3) -> DVec3 {
        self.0.to_world(local.into()).into()
    }

    /// The local place of the world's metres.
    pub fn to_local(&self, world: DVec3) -> Vec3 {
        self.0.to_local(world.into()).into()
    }

    /// The local place of a chunk's corner, at a height of zero.
    pub fn corner_of(&self, chunk: ChunkPos) -> Vec3 {
        self.0.place(chunk).into()
    }
}

/// The origin has moved, and so has every entity that has a `Transform` and no parent.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OriginShifted {
    /// Add this to any local place that the game keeps elsewhere.
    pub shift: Vec3,
}

/// Keeps an entity that has no parent, with its descendants, at its local place when the origin moves.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct IgnoresOrigin;

/// A command that moves the origin to these world metres, and puts an entity there: `commands.entity(player).queue(..)`.
///
/// The entity has no parent, and carries the viewpoint or is followed by it.
pub fn teleport(world_place: DVec3) -> impl EntityCommand<Out = ()> {
    move |mut entity: EntityWorldMut| {
        if !world_place.is_finite() {
            return error!("cannot teleport {} to {world_place}, which is not finite", entity.id());
        }
        let origin = WorldOrigin(FloatingOrigin::near(world_place.into()));
        entity.world_scope(|world| move_to(world, origin.0));
        put(entity, origin.to_local(world_place));
    }
}

pub(crate) fn follow(world: &mut World, eye: &mut SystemState<Eye>) {
    let place = eye.get(world).ok().and_then(|eye| eye.place());
    #[cfg(feature = "avian")]
    let place = place.or_else(|| world.run_system_cached(crate::avian::middle_of_bodies).ok()?);
    let (origin, reach) =
        (world.resource::<WorldOrigin>().0, world.resource::<SeamkitSettings>().origin_shift_distance);
    if let Some(next) = place.and_then(|place| origin.following(place.into(), reach)) {
        move_to(world, next);
    }
}

fn move_to(world: &mut World, next: FloatingOrigin) {
    let last = std::mem::replace(&mut world.resource_mut::<WorldOrigin>().0, next);
    let shift = Vec3::from(last.shift_to(next));
    let moved = world.run_system_cached_with(shift_transforms, shift).expect("its queries are always valid");
    #[cfg(feature = "avian")]
    crate::avian::shift(world, &moved, shift);
    debug!("the origin moved to {:?}, with {} entities", next.metres(), moved.len());
    world.write_message(OriginShifted { shift });
}

/// Gives all that have moved, descendants too.
fn shift_transforms(
    In(shift): In<Vec3>,
    mut roots: Query<(Entity, &mut Transform), (Without<ChildOf>, Without<IgnoresOrigin>, Allow<Disabled>)>,
    children: Query<&Children, Allow<Disabled>>,
    mut globals: Query<&mut GlobalTransform, Allow<Disabled>>,
) -> Vec<Entity> {
    let mut moved = Vec::new();
    for (root, mut transform) in &mut roots {
        transform.translation += shift;
        moved.push(root);
        moved.extend(children.iter_descendants(root));
    }
    // Systems read these before they are next propagated.
    let mut globals = globals.iter_many_mut(&moved);
    while let Some(mut global) = globals.fetch_next() {
        *global = GlobalTransform::from_translation(shift) * *global;
    }
    moved
}
