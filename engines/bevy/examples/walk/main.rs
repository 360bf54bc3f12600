//! Walks on `assets/world.toml`. Click to look round, and press Escape to get the pointer back.
//!
//! W, A, S and D walk, Shift runs, Space jumps, and C digs a crater where you look.

mod character;

use avian3d::prelude::*;
use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use bevy_seamkit::seamkit::{Brush, Edit};
use bevy_seamkit::{DaylightPlugin, PlaceOnGround, Seamkit, SeamkitPlugin};
use character::{Character, HALF_HEIGHT, move_characters};

/// Radians for each step of the mouse.
const SENSITIVITY: f32 = 0.002;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, PhysicsPlugins::default()))
        .add_plugins((SeamkitPlugin::new("world.toml"), DaylightPlugin::default()))
        .add_systems(Startup, spawn_player)
        .add_systems(FixedUpdate, move_characters)
        .add_systems(Update, (look, steer, dig, show_place))
        .run()
}

fn spawn_player(mut commands: Commands) {
    let eyes = (Camera3d::default(), Transform::from_xyz(0.0, 0.8, 0.0));
    commands.spawn((Character::default(), PlaceOnGround(HALF_HEIGHT + 0.1), Visibility::default(), children![eyes]));
}

fn look(
    (keys, buttons): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    motion: Res<AccumulatedMouseMotion>,
    mut cursor: Single<&mut CursorOptions>,
    mut eyes: Single<&mut Transform, With<Camera3d>>,
) {
    if buttons.just_pressed(MouseButton::Left) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::Locked, false);
    } else if keys.just_pressed(KeyCode::Escape) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::None, true);
    } else if !cursor.visible {
        let ((yaw, pitch, _), turn) = (eyes.rotation.to_euler(EulerRot::YXZ), SENSITIVITY * motion.delta);
        eyes.rotation = Quat::from_euler(EulerRot::YXZ, yaw - turn.x, (pitch - turn.y).clamp(-1.5, 1.5), 0.0);
    }
}

fn steer(keys: Res<ButtonInput<KeyCode>>, eyes: Single<&Transform, With<Camera3d>>, mut it: Single<&mut Character>) {
    let axis = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let (right, ahead) = (*eyes.right(), Vec3::Y.cross(*eyes.right()));
    let way = right * axis(KeyCode::KeyD, KeyCode::KeyA) + ahead * axis(KeyCode::KeyW, KeyCode::KeyS);
    it.stride = way.normalize_or_zero() * if keys.pressed(KeyCode::ShiftLeft) { 12.0 } else { 4.0 };
    it.wants_to_jump = keys.pressed(KeyCode::Space);
}

fn dig(keys: Res<ButtonInput<KeyCode>>, eyes: Single<&GlobalTransform, With<Camera3d>>, seamkit: Seamkit) -> Result {
    let ray = Ray3d::new(eyes.translation(), eyes.forward());
    if keys.just_pressed(KeyCode::KeyC)
        && let Some(hit) = seamkit.cast_ray(ray, 200.0)
    {
        let middle = seamkit.point(ray.get_point(hit.distance as f32));
        seamkit.add_edit(Edit::Raise { brush: Brush::circle(middle, 6.0), height: -2.5 })?;
    }
    Ok(())
}

fn show_place(player: Single<&Transform, With<Character>>, seamkit: Seamkit, mut window: Single<&mut Window>) {
    let Some(ground) = seamkit.probe(player.translation) else { return };
    let feet = seamkit.origin().to_world(player.translation - Vec3::Y * HALF_HEIGHT);
    let title = format!("{} at {:.0}, {:.1} m above the ground", ground.kit(), feet.xz(), feet.y - ground.height());
    if window.title != title {
        window.title = title;
    }
}
