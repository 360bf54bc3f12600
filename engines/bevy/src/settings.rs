//! What a game can tune.

use std::time::Duration;

use bevy::prelude::*;
use seamkit::scene::SceneSettings;

/// The plugin's settings. Insert the resource, or change it at any time.
#[derive(Resource, Clone, Debug)]
pub struct SeamkitSettings {
    /// How far and how finely the terrain shows. The default view is 30 km.
    pub scene: SceneSettings,
    /// The time in each frame after which no more pieces of terrain are spawned or despawned. The default is 0.5 ms.
    /// Below 30 frames a second, it grows with the frame.
    pub frame_budget: Duration,
    /// The metres that the viewpoint may go along x or z before the origin follows it. The default is 1,024, and
    /// infinity keeps the origin still.
    pub origin_shift_distance: f32,
    /// The most bytes of chunks that are kept for queries and for coming back. The default is 256 MiB.
    pub cache_limit: usize,
}

impl Default for SeamkitSettings {
    fn default() -> SeamkitSettings {
        SeamkitSettings {
            scene: SceneSettings::new(30_000.0),
            frame_budget: Duration::from_micros(500),
            origin_shift_distance: 1024.0,
            cache_limit: 256 << 20,
        }
    }
}
