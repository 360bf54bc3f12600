//! Shows `assets/world.toml` from 20 m above the ground.

use bevy::prelude::*;
use bevy_seamkit::{DaylightPlugin, PlaceOnGround, SeamkitPlugin};

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, SeamkitPlugin::new("world.toml"), DaylightPlugin::default()))
        .add_systems(Startup, spawn_camera)
        .run()
}

fn spawn_camera(mut commands: Commands) {
    commands.spawn((Camera3d::default(), PlaceOnGround(20.0)));
}
