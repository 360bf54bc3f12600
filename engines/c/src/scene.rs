//! All that is drawn round a camera.

use std::collections::BTreeMap;
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::{Mutex, MutexGuard};

use seamkit::scene::{self, FloatingOrigin, PieceId, ScenePiece};

use crate::argument::{finite, given, locked, output, owner, refuse};
use crate::error::{Error, Failure, guard};
use crate::owned::Owned;
use crate::palette::MaterialTable;
use crate::scene_event::SceneEvent;
use crate::scene_settings::{self, SceneSettings};
use crate::terrain::{Terrain, live};
use crate::vector::{ChunkPos, Double3};

/// All that an engine draws of a terrain round a camera: ground, water, bridges, far tiles, scatter and ground cover.
/// Its own threads build the pieces and lay them out for a GPU. Calls on it from several threads take turns.
pub struct Scene(Mutex<State>);

struct State {
    scene: scene::Scene<(Owned<SceneEvent>, Option<scene::MaterialTable>)>,
    /// Those of the palettes that have not been removed. During a reload there are two.
    tables: BTreeMap<PieceId, scene::MaterialTable>,
}

/// Makes a scene, which shows nothing until its first update. It keeps the terrain alive for as long as it needs it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seamkit_scene_new(
    terrain: Option<&Terrain>,
    settings: Option<&SceneSettings>,
    scene: Option<&mut MaybeUninit<*mut Scene>>,
) -> *mut Error {
    guard(|| {
        // SAFETY: the header's rules.
        let (handle, settings) = (owner(scene, "scene")?, unsafe { scene_settings::read(settings) }?);
        let scene = scene::Scene::new(live(terrain)?.clone(), settings, |piece| {
            let table = if let ScenePiece::Palette(palette) = &piece { Some(palette.table.clone()) } else { None };
            (SceneEvent::add(piece), table)
        })?;
        *handle = Owned::new(|_| Scene(Mutex::new(State { scene, tables: BTreeMap::new() }))).into_raw();
        Ok(())
    })
}

/// Moves the viewpoint, in world metres, and takes note of any edits. Call it once a frame. It never waits.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_scene_update(scene: Option<&Scene>, viewpoint: Double3) -> *mut Error {
    guard(|| {
        state(scene)?.scene.update(finite(viewpoint.into(), "viewpoint")?);
        Ok(())
    })
}

/// Gives the next event, or null if none is ready. Take them until a frame's time is spent: a frame may end after any.
///
/// With `wait`, it waits for the next, and gives null only once the scene is settled, as for a loading screen.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_scene_next_event(
    scene: Option<&Scene>,
    wait: bool,
    event: Option<&mut MaybeUninit<*mut SceneEvent>>,
) -> *mut Error {
    guard(|| {
        let (event, mut state) = (owner(event, "event")?, state(scene)?);
        let next = if wait { state.scene.wait_for_event() } else { state.scene.next_event() };
        *event = next.map_or(ptr::null_mut(), |next| state.finished(next).into_raw());
        Ok(())
    })
}

/// Says whether every event that the last update calls for has been taken.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_scene_is_settled(
    scene: Option<&Scene>,
    is_settled: Option<&mut MaybeUninit<bool>>,
) -> *mut Error {
    guard(|| {
        let is_settled = output(is_settled, "is_settled")?;
        *is_settled = state(scene)?.scene.is_settled();
        Ok(())
    })
}

/// Goes over to another terrain or other settings, as when the world file has been saved. What shows now stays until
/// the new ground round the viewpoint is there. After an error, nothing has changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn seamkit_scene_reset(
    scene: Option<&Scene>,
    terrain: Option<&Terrain>,
    settings: Option<&SceneSettings>,
) -> *mut Error {
    // SAFETY: the header's rules.
    guard(|| Ok(state(scene)?.scene.reset(live(terrain)?.clone(), unsafe { scene_settings::read(settings) }?)?))
}

/// Gives the material table of the palette with this piece id. Ask again whenever the origin moves.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_scene_material_table(
    scene: Option<&Scene>,
    palette: u64,
    origin: ChunkPos,
    table: Option<&mut MaybeUninit<*mut MaterialTable>>,
) -> *mut Error {
    guard(|| {
        let (table, state) = (owner(table, "table")?, state(scene)?);
        let unknown = || refuse(format!("`palette` is {palette}, and this scene has no palette with that id"));
        *table =
            MaterialTable::of(state.tables.get(&PieceId(palette)).ok_or_else(unknown)?, FloatingOrigin(origin.into()))
                .into_raw();
        Ok(())
    })
}

fn state(scene: Option<&Scene>) -> Result<MutexGuard<'_, State>, Failure> {
    locked(&given(scene, "scene")?.0, "scene")
}

impl State {
    fn finished(
        &mut self,
        event: scene::SceneEvent<(Owned<SceneEvent>, Option<scene::MaterialTable>)>,
    ) -> Owned<SceneEvent> {
        match event {
            scene::SceneEvent::Add(id, (mut event, table)) => {
                self.tables.extend(table.map(|table| (id, table)));
                event.value().id = id.0;
                event
            }
            scene::SceneEvent::Swap { shown, removed } => {
                self.tables.retain(|id, _| !removed.contains(id));
                SceneEvent::swap(&shown, &removed)
            }
            scene::SceneEvent::Error(error) => SceneEvent::error(&error.into()),
        }
    }
}
