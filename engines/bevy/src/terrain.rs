//! The terrain of the last good world.

use std::fmt::Display;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bevy::asset::AssetLoadFailedEvent;
use bevy::prelude::*;
use seamkit::Terrain;

use crate::SeamkitWorld;

/// How often a world is read again while a file that it names is missing.
const RETRY: Duration = Duration::from_secs(2);

/// The world to show. Give it another handle to change the level; the old world stays until that one has loaded.
#[derive(Resource, Clone, Debug)]
pub struct ActiveWorld(pub Handle<SeamkitWorld>);

/// A world has loaded or reloaded, and queries now answer for it. The edits that were made at run time are gone.
#[derive(Message, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct WorldLoaded;

/// An error that has also gone to the log: a bad file, a bad setting, or a kit that broke the contract.
#[derive(Message, Clone, Debug)]
pub struct TerrainError(pub String);

impl TerrainError {
    pub(crate) fn logged(error: impl Display) -> TerrainError {
        error!("{error}");
        TerrainError(error.to_string())
    }
}

#[derive(Resource)]
pub(crate) struct LiveTerrain(pub Arc<Terrain>);

/// What is still being built.
#[derive(Resource, Default)]
pub(crate) struct Progress {
    pub lacks_view: bool,
    pub lacks_colliders: bool,
}

/// The error of a world that names a missing file, and when that was last looked for.
type Lacking = Option<(String, Instant)>;

pub(crate) fn follow_asset(
    mut commands: Commands,
    (active, worlds, server): (Res<ActiveWorld>, Res<Assets<SeamkitWorld>>, Res<AssetServer>),
    mut changes: MessageReader<AssetEvent<SeamkitWorld>>,
    mut failures: MessageReader<AssetLoadFailedEvent<SeamkitWorld>>,
    mut errors: MessageWriter<TerrainError>,
    mut lacking: Local<Lacking>,
    mut taken: Local<Option<AssetId<SeamkitWorld>>>,
) {
    let id = active.0.id();
    // Bevy has logged these itself.
    errors.write_batch(failures.read().filter(|it| it.id == id).map(|it| TerrainError(it.error.to_string())));
    let is_modified = changes.read().filter(|change| change.is_modified(id)).count() > 0;
    if let Some(asset) = worlds.get(id).filter(|_| is_modified || *taken != Some(id)) {
        *taken = Some(id);
        let known = lacking.take().map(|(error, _)| error);
        match asset.world() {
            Ok(world) => {
                commands.insert_resource(LiveTerrain(Arc::new(Terrain::new(world.clone()))));
                commands.insert_resource(Progress { lacks_view: true, lacks_colliders: cfg!(feature = "avian") });
                commands.write_message(WorldLoaded);
            }
            Err(error) => {
                if known.as_deref() != Some(error) {
                    errors.write(TerrainError::logged(error));
                }
                *lacking = asset.lacks_a_file.then(|| (error.to_owned(), Instant::now()));
            }
        }
    }
    if let Some((_, since)) = &mut *lacking
        && since.elapsed() > RETRY
        && let Some(path) = active.0.path().filter(|_| server.watching_for_changes() && *taken == Some(id))
    {
        *since = Instant::now();
        server.reload(path);
    }
}
