//! The plugin, and the order of its systems.

use bevy::asset::{AssetPath, AssetTrackingSystems};
use bevy::prelude::*;
use seamkit::Registry;
use seamkit::scene::FloatingOrigin;

use crate::asset::WorldLoader;
use crate::terrain::{LiveTerrain, Progress};
use crate::*;

/// Loads a world file from the game's assets, and keeps its terrain round the camera.
///
/// Add it after `DefaultPlugins`, or on a server after `MinimalPlugins`. The default loads no world until the game
/// inserts an [`ActiveWorld`].
#[derive(Clone, Debug)]
pub struct SeamkitPlugin {
    path: Option<AssetPath<'static>>,
    kits: Registry,
    origin: FloatingOrigin,
}

/// The plugin's systems, to order the game's own by.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SeamkitSystems {
    /// In `PreUpdate`: goes over to a world that has loaded, and spawns and despawns the pieces of the view.
    Stream,
    /// In `FixedPreUpdate`, or in `PreUpdate` while time is paused: adds and removes colliders.
    Colliders,
    /// In `RunFixedMainLoop`, after the fixed steps and so before `Update`: moves the origin.
    Origin,
    /// In `PostUpdate`: tells the shaders the viewpoint, the origin and the time.
    Shading,
}

impl SeamkitPlugin {
    /// The plugin for the world file at this asset path, such as `"world.toml"`.
    pub fn new(path: impl Into<AssetPath<'static>>) -> SeamkitPlugin {
        SeamkitPlugin { path: Some(path.into()), ..default() }
    }

    /// Sets the kits that a world file can name, such as `seamkit::kits::bundled().with(MyKit)?`.
    pub fn with_kits(self, kits: Registry) -> SeamkitPlugin {
        SeamkitPlugin { kits, ..self }
    }

    /// Starts with Bevy's zero at the chunk corner that is nearest to these world metres.
    pub fn with_origin(self, x: f64, z: f64) -> SeamkitPlugin {
        SeamkitPlugin { origin: FloatingOrigin::near([x, 0.0, z]), ..self }
    }
}

impl Default for SeamkitPlugin {
    fn default() -> SeamkitPlugin {
        SeamkitPlugin { path: None, kits: seamkit::kits::bundled(), origin: FloatingOrigin::default() }
    }
}

impl Plugin for SeamkitPlugin {
    fn build(&self, app: &mut App) {
        // `MinimalPlugins` has neither.
        if !app.is_plugin_added::<AssetPlugin>() {
            app.add_plugins(AssetPlugin::default());
        }
        if !app.is_plugin_added::<TransformPlugin>() {
            app.add_plugins(TransformPlugin);
        }
        let server = app.world().resource::<AssetServer>().clone();
        app.init_asset::<SeamkitWorld>()
            .register_asset_loader(WorldLoader::new(self.kits.clone(), server.clone()))
            .init_resource::<SeamkitSettings>()
            .init_resource::<Progress>()
            .init_resource::<chunk::ChunkEntities>()
            .insert_resource(WorldOrigin(self.origin))
            .add_message::<WorldLoaded>()
            .add_message::<TerrainError>()
            .add_message::<ChunkEvent>()
            .add_message::<OriginShifted>();
        if let Some(path) = &self.path {
            app.insert_resource(ActiveWorld(server.load(path)));
        }

        let is_new = resource_exists_and_changed::<LiveTerrain>.or_eager(resource_changed::<SeamkitSettings>);
        let with_terrain = (placement::place_on_ground, stream::reset.run_if(is_new), stream::advance);
        let streaming = (
            terrain::follow_asset.run_if(resource_exists::<ActiveWorld>),
            with_terrain.chain().run_if(resource_exists::<LiveTerrain>),
        );
        app.configure_sets(PreUpdate, SeamkitSystems::Stream.after(AssetTrackingSystems))
            .add_systems(PreUpdate, streaming.chain().in_set(SeamkitSystems::Stream))
            .configure_sets(
                RunFixedMainLoop,
                SeamkitSystems::Origin.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
            )
            .add_systems(RunFixedMainLoop, origin::follow.in_set(SeamkitSystems::Origin));

        #[cfg(feature = "avian")]
        app.add_plugins(avian::plugin);
        #[cfg(feature = "render")]
        if app.is_plugin_added::<bevy::pbr::PbrPlugin>() {
            app.add_plugins(render::plugin);
        }
    }
}
