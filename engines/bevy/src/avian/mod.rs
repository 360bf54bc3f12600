//! Colliders for Avian, round the entities that ask for them.

mod origin;
mod shapes;

use std::sync::Arc;

use avian3d::prelude::*;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy_transform_interpolation::TransformEasingSystems;
pub(crate) use origin::{forget_last_place, middle_of_bodies, shift};
use seamkit::scene::{Body, ColliderEvent, ColliderStream};
use seamkit::{ChunkPos, Terrain};
use shapes::Shape;

use crate::terrain::{LiveTerrain, Progress};
use crate::{SeamkitSystems, TerrainError, WorldOrigin};

/// Keeps the ground, the trees, the rocks and the bridges solid round this entity.
///
/// If it is a rigid body, it has no gravity until the first world has loaded, so that it does not fall meanwhile.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
pub struct NeedsGround {
    /// The metres on the map within which all is solid, from 16 to 1,024. The default is 64.
    pub radius: f32,
}

impl Default for NeedsGround {
    fn default() -> NeedsGround {
        NeedsGround { radius: 64.0 }
    }
}

/// Marks a static body of the terrain. Observe its adding to give it `CollisionLayers` or another `Friction`.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TerrainCollider {
    /// The chunk that it is part of.
    pub chunk: ChunkPos,
    /// Which part.
    pub part: ColliderPart,
}

/// What a [`TerrainCollider`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ColliderPart {
    /// The triangles that are drawn at full detail, without those of holes.
    Ground,
    /// All of the chunk's trees and rocks, as one compound shape.
    Obstacles,
    /// The decks, parapets and piers over the chunk.
    Bridges,
}

/// A body that the plugin has made weightless, with the gravity to give back to it.
#[derive(Component)]
struct AwaitsWorld(GravityScale);

#[derive(Resource)]
struct Solids {
    terrain: Arc<Terrain>,
    stream: ColliderStream<Vec<Shape>>,
    entities: HashMap<ChunkPos, Vec<Entity>>,
}

pub(crate) fn plugin(app: &mut App) {
    let systems = || {
        let follow = follow_terrain.run_if(resource_exists_and_changed::<LiveTerrain>);
        let update = (update_colliders, release_bodies).run_if(resource_exists::<Solids>);
        (hold_bodies.run_if(not(resource_exists::<Solids>)), follow, update).chain().in_set(SeamkitSystems::Colliders)
    };
    // A loading screen may stop the fixed steps, and wait for the colliders.
    let is_paused = |time: Res<Time<Virtual>>| time.effective_speed() == 0.0;
    // Between these two, the interpolation does not take the shift for a teleport.
    let easing = SeamkitSystems::Origin.after(TransformEasingSystems::Ease);
    app.add_systems(FixedPreUpdate, systems())
        .add_systems(PreUpdate, systems().after(SeamkitSystems::Stream).run_if(is_paused))
        .configure_sets(RunFixedMainLoop, easing.before(TransformEasingSystems::UpdateEasingTick));
}

/// `RigidBodyDisabled` would be plainer, but Avian 0.7 panics when a body that had it first touches many triangles.
fn hold_bodies(
    mut commands: Commands,
    bodies: Query<(Entity, Option<&GravityScale>), (With<NeedsGround>, With<RigidBody>, Without<AwaitsWorld>)>,
) {
    for (body, own) in &bodies {
        commands.entity(body).insert((AwaitsWorld(own.copied().unwrap_or_default()), GravityScale(0.0)));
    }
}

fn release_bodies(mut commands: Commands, bodies: Query<(Entity, &AwaitsWorld)>) {
    for (body, &AwaitsWorld(own)) in &bodies {
        commands.entity(body).insert(own).remove::<AwaitsWorld>();
    }
}

fn follow_terrain(mut commands: Commands, terrain: Res<LiveTerrain>, solids: Option<ResMut<Solids>>) {
    match solids {
        Some(solids) if Arc::ptr_eq(&solids.terrain, &terrain.0) => {}
        Some(mut solids) => {
            solids.terrain = terrain.0.clone();
            solids.stream.reset(terrain.0.clone());
        }
        None => match ColliderStream::new(terrain.0.clone(), shapes::of) {
            Ok(stream) => commands.insert_resource(Solids { terrain: terrain.0.clone(), stream, entities: default() }),
            Err(error) => drop(commands.write_message(TerrainError::logged(error))),
        },
    }
}

fn update_colliders(
    mut commands: Commands,
    (mut solids, mut progress): (ResMut<Solids>, ResMut<Progress>),
    origin: Res<WorldOrigin>,
    askers: Query<(Entity, &NeedsGround)>,
    transforms: TransformHelper,
) {
    let bodies = Vec::from_iter(askers.iter().filter_map(|(entity, needs)| {
        let place = transforms.compute_global_transform(entity).ok()?.translation();
        Some(Body::new(origin.to_world(place).into(), needs.radius.into()))
    }));
    for event in solids.stream.update(&bodies) {
        let old = match event {
            ColliderEvent::Load { pos, colliders, .. } => {
                let corner = origin.corner_of(pos);
                let new = Vec::from_iter(colliders.into_iter().map(|it| commands.spawn(it.body(pos, corner)).id()));
                let old = solids.entities.insert(pos, new.clone());
                if let Some(old) = &old {
                    commands.run_system_cached_with(resettle_bodies, (corner, [old.clone(), new]));
                }
                old
            }
            ColliderEvent::Drop(pos) => solids.entities.remove(&pos),
            ColliderEvent::Fault(pos, fault) => {
                commands.write_message(TerrainError::logged(format_args!("chunk {pos} has no colliders: {fault}")));
                None
            }
        };
        old.into_iter().flatten().for_each(|entity| commands.entity(entity).try_despawn());
    }
    progress.lacks_colliders = !solids.stream.is_settled();
}

/// Wakes the bodies over a chunk whose colliders are replaced, and lifts those that the ground has risen past.
fn resettle_bodies(
    In((corner, old_and_new)): In<(Vec3, [Vec<Entity>; 2])>,
    mut commands: Commands,
    terrain: Query<(&TerrainCollider, &Collider, &Position)>,
    mut bodies: Query<(Entity, &RigidBody, &mut Transform, &GlobalTransform, Has<Sleeping>)>,
    extents: (Query<&RigidBodyColliders>, Query<&ColliderAabb>),
) {
    /// Metres: how far a body may reach from its middle, and from how far above that the ground is looked for.
    const REACH: f32 = 16.0;
    const ABOVE: f32 = 1000.0;
    let area = Rect::from_corners(corner.xz(), corner.xz() + seamkit::CHUNK_SIZE as f32).inflate(REACH);
    for (entity, kind, mut transform, global, is_asleep) in &mut bodies {
        let place = global.translation();
        if kind.is_static() || !area.contains(place.xz()) {
            continue;
        }
        if is_asleep {
            commands.queue_silenced(WakeBody(entity));
        }
        let heights = old_and_new.each_ref().map(|entities| {
            let (_, ground, position) = terrain.iter_many(entities).find(|it| it.0.part == ColliderPart::Ground)?;
            let start = place + Vec3::Y * ABOVE;
            let (distance, _) = ground.cast_ray(*position, Quat::IDENTITY, start, Vec3::NEG_Y, f32::MAX, false)?;
            Some(start.y - distance)
        });
        // One that was under the old ground is in the game's own cave.
        if let [Some(old), Some(new)] = heights
            && place.y > old - 0.5
        {
            let boxes = extents.0.get(entity).into_iter().flat_map(|it| extents.1.iter_many(it.iter()));
            let bottom = boxes.map(|it| it.min.y).fold(place.y, f32::min);
            if new > bottom.max(old) {
                transform.translation.y += new - bottom.max(old);
            }
        }
    }
}
