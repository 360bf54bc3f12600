//! Keeps Bevy's entities in step with the scene, within each frame's budget.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use bevy::ecs::system::SystemState;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use seamkit::Chunk;
use seamkit::scene::{PieceId, Scene, SceneError, SceneEvent, ScenePiece, SceneSettings};

use crate::piece::{self, Prepared, Spawner};
use crate::terrain::{LiveTerrain, Progress};
use crate::viewpoint::Eye;
use crate::{SeamkitSettings, TerrainError, WorldOrigin, chunk};

/// The frames until the GPU has a piece: one for its assets to arrive, and one for a material that came before its images.
const UPLOAD_FRAMES: u64 = 2;
/// The seconds of a frame beyond which its budget grows, so that a slow machine does not also stream ever more slowly.
const SLOW_FRAME: f32 = 1.0 / 30.0;

#[derive(Resource)]
pub(crate) struct Stream {
    scene: Scene<Prepared>,
    frame: u64,
    pieces: HashMap<PieceId, Spawned>,
    swaps: VecDeque<Swap>,
    /// Hidden, and to be despawned when there is time.
    spent: Vec<Entity>,
}

struct Spawned {
    chunk: Option<Arc<Chunk>>,
    entities: Vec<Entity>,
    is_shown: bool,
}

struct Swap {
    due: u64,
    shown: Vec<PieceId>,
    removed: Vec<PieceId>,
}

/// Makes the scene, or takes it over to a new terrain or new settings.
pub(crate) fn reset(world: &mut World) {
    let (terrain, settings) = (world.resource::<LiveTerrain>().0.clone(), world.resource::<SeamkitSettings>());
    terrain.set_cache_limit(settings.cache_limit);
    let (settings, draw) = drawing(world, settings.scene.clone());
    let result = match world.get_resource_mut::<Stream>() {
        Some(mut stream) => stream.reset(terrain, settings),
        None => Scene::new(terrain, settings, move |it| piece::prepare(it, &draw)).map_err(Box::new).map(|scene| {
            world.insert_resource(Stream { scene, frame: 0, pieces: default(), swaps: default(), spent: default() });
        }),
    };
    if let Err(error) = result {
        world.write_message(TerrainError::logged(format_args!("SeamkitSettings: {error}")));
    }
}

/// Where nothing is drawn, only the chunks and the game's own layers are wanted.
#[cfg_attr(not(feature = "render"), expect(unused_variables))]
fn drawing(
    world: &World,
    mut settings: SceneSettings,
) -> (SceneSettings, Box<dyn Fn(ScenePiece) -> Vec<Spawner> + Send>) {
    #[cfg(feature = "render")]
    if let Some(draw) = crate::render::drawer(world) {
        return (settings, Box::new(draw));
    }
    (settings.view_distance, settings.cover_distance, settings.texture_size) = (0.0, 0.0, 16);
    (settings, Box::new(|_| Vec::new()))
}

pub(crate) fn advance(world: &mut World, eye: &mut SystemState<Eye>) {
    let (start, frame) = (Instant::now(), world.resource::<Time<Real>>().delta_secs());
    let budget = world.resource::<SeamkitSettings>().frame_budget.as_secs_f32() * (frame / SLOW_FRAME).max(1.0);
    let (origin, place) = (*world.resource::<WorldOrigin>(), eye.get(world).ok().and_then(|eye| eye.place()));
    world.try_resource_scope(|world, mut stream: Mut<Stream>| {
        stream.frame += 1;
        if let Some(place) = place {
            stream.scene.update(origin.to_world(place).into());
        }
        while stream.step(world, origin) && start.elapsed().as_secs_f32() < budget {}
        let is_settled = stream.scene.is_settled() && stream.swaps.is_empty() && stream.spent.is_empty();
        world.resource_mut::<Progress>().lacks_view = place.is_some() && !is_settled;
    });
}

impl Stream {
    pub(crate) fn settings(&self) -> &SceneSettings {
        self.scene.settings()
    }

    /// A new terrain shows even if the settings are bad, with the last good ones.
    fn reset(&mut self, terrain: Arc<seamkit::Terrain>, settings: SceneSettings) -> Result<(), Box<SceneError>> {
        let verdict = settings.validate();
        let settings = if verdict.is_ok() { settings } else { self.settings().clone() };
        if !Arc::ptr_eq(&terrain, self.scene.terrain()) || settings != *self.settings() {
            self.scene.reset(terrain, settings)?;
        }
        Ok(verdict?)
    }

    /// Does one small thing, if there is any to do. Clearing up comes before spawning, so that entities never pile up.
    fn step(&mut self, world: &mut World, origin: WorldOrigin) -> bool {
        let frame = self.frame;
        if let Some(swap) = self.swaps.pop_front_if(|swap| swap.due <= frame) {
            self.swap(world, swap);
        } else if let Some(entity) = self.spent.pop() {
            world.try_despawn(entity).ok();
        } else {
            match self.scene.next_event() {
                Some(SceneEvent::Add(id, Prepared { corner, chunk, spawners })) => {
                    let entities = spawners.into_iter().map(|spawn| spawn(world, origin.corner_of(corner))).collect();
                    self.pieces.insert(id, Spawned { chunk, entities, is_shown: false });
                }
                Some(SceneEvent::Swap { shown, removed }) => {
                    self.swaps.push_back(Swap { due: frame + UPLOAD_FRAMES, shown, removed });
                }
                Some(SceneEvent::Error(error)) => drop(world.write_message(TerrainError::logged(error))),
                None => return false,
            }
        }
        true
    }

    fn swap(&mut self, world: &mut World, Swap { shown, removed, .. }: Swap) {
        let mut vacated = Vec::new();
        for piece in removed.iter().filter_map(|id| self.pieces.remove(id)) {
            vacated.extend(piece.chunk.filter(|_| piece.is_shown).map(|chunk| chunk.pos));
            #[cfg(feature = "render")]
            set_visibility(world, &piece.entities, Visibility::Hidden);
            self.spent.extend(piece.entities);
        }
        for id in shown {
            let Some(piece) = self.pieces.get_mut(&id) else { continue };
            piece.is_shown = true;
            #[cfg(feature = "render")]
            set_visibility(world, &piece.entities, Visibility::Inherited);
            let Some(chunk) = &piece.chunk else { continue };
            vacated.retain(|&pos| pos != chunk.pos);
            let parent = chunk::show(world, chunk.clone());
            for &entity in &piece.entities {
                if let Ok(mut entity) = world.get_entity_mut(entity) {
                    entity.insert((ChildOf(parent), Transform::IDENTITY));
                }
            }
        }
        vacated.into_iter().for_each(|pos| chunk::remove(world, pos));
    }
}

#[cfg(feature = "render")]
fn set_visibility(world: &mut World, entities: &[Entity], visibility: Visibility) {
    for &entity in entities {
        if let Some(mut own) = world.get_mut::<Visibility>(entity) {
            *own = visibility;
        }
    }
}
