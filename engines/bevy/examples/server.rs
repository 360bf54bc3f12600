//! A server with no window and no GPU. It drops a crate 5,000 km from zero, and says where that comes to rest.

use std::time::Duration;

use avian3d::prelude::*;
use bevy::app::ScheduleRunnerPlugin;
use bevy::log::LogPlugin;
use bevy::prelude::*;
use bevy_seamkit::{NeedsGround, PlaceOnGround, Seamkit, SeamkitPlugin};

fn main() -> AppExit {
    App::new()
        .add_plugins((
            MinimalPlugins.set(ScheduleRunnerPlugin::run_loop(Duration::from_millis(15))),
            LogPlugin::default(),
        ))
        .add_plugins((SeamkitPlugin::new("world.toml").with_origin(5e6, 0.0), PhysicsPlugins::default()))
        .add_systems(Startup, drop_crate)
        .add_systems(Update, report)
        .run()
}

fn drop_crate(mut commands: Commands) {
    commands.spawn((RigidBody::Dynamic, Collider::cuboid(1.0, 1.0, 1.0), NeedsGround::default(), PlaceOnGround(3.0)));
}

fn report(at_rest: Single<&Transform, Added<Sleeping>>, seamkit: Seamkit, mut exit: MessageWriter<AppExit>) {
    let place = at_rest.translation;
    let above = seamkit.height(place).map_or(f32::NAN, |height| place.y - height);
    info!("the crate rests at {:.1}, with its middle {above:.1} m above the ground", seamkit.origin().to_world(place));
    exit.write(AppExit::Success);
}
