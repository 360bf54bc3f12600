//! A kinematic character that walks on Avian's colliders.

use avian3d::prelude::*;
use bevy::prelude::*;
use bevy_seamkit::{NeedsGround, Seamkit};

/// The metres from its feet to its middle.
pub(crate) const HALF_HEIGHT: f32 = 0.9;
const RADIUS: f32 = 0.35;
/// The least upward part of the normal of ground that it can stand on, which is a slope of 53°.
const STEEPEST: f32 = 0.6;
/// The metres by which it follows ground that falls away.
const STEP_DOWN: f32 = 0.5;
const JUMP_SPEED: f32 = 5.0;

#[derive(Component, Default)]
#[require(NeedsGround, RigidBody::Kinematic, TranslationInterpolation)]
#[require(Collider::capsule(RADIUS, 2.0 * (HALF_HEIGHT - RADIUS)))]
pub(crate) struct Character {
    /// The metres a second at which it wants to go, on the map.
    pub stride: Vec3,
    pub wants_to_jump: bool,
    pub is_grounded: bool,
    /// Metres a second.
    pub climb: f32,
}

/// Add this to `FixedUpdate`. Since it has a `Seamkit`, it waits for the world. Characters stop at holes and edges.
pub(crate) fn move_characters(
    seamkit: Seamkit,
    (time, gravity): (Res<Time>, Res<Gravity>),
    mover: MoveAndSlide,
    mut characters: Query<(Entity, &mut Character, &Collider, &mut Transform)>,
) {
    let config = MoveAndSlideConfig::default();
    for (entity, mut it, shape, mut transform) in &mut characters {
        it.climb = match (it.is_grounded, it.wants_to_jump) {
            (true, true) => JUMP_SPEED,
            (true, false) => 0.0,
            (false, _) => it.climb + gravity.0.y * time.delta_secs(),
        };
        let start = transform.translation;
        let has_ground_ahead = seamkit.height(start + it.stride.normalize_or_zero()).is_some();
        let velocity = if has_ground_ahead { it.stride } else { Vec3::ZERO }.with_y(it.climb);
        let others = SpatialQueryFilter::from_excluded_entities([entity]);
        let accept = |_: MoveAndSlideHitData| MoveAndSlideHitResponse::Accept;
        let moved =
            mover.move_and_slide(shape, start, Quat::IDENTITY, velocity, time.delta(), &config, &others, accept);

        let down = Vec3::NEG_Y * if it.is_grounded { STEP_DOWN } else { 0.05 };
        let floor = mover.cast_move(shape, moved.position, Quat::IDENTITY, down, config.skin_width, &others);
        let floor = floor.filter(|floor| it.climb <= 0.0 && floor.normal1.y >= STEEPEST);
        transform.translation = moved.position - Vec3::Y * floor.map_or(0.0, |floor| floor.distance);
        it.is_grounded = floor.is_some();
    }
}
