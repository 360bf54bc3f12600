//! The world that is shown, as the file and the page's controls change it.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use seamkit_contract::Registry;
use seamkit_world::{FileError, Files, Folder, World, WorldText};
use serde_json::{Value as Json, json};

use super::change::{Change, refusal};
use super::scene::Scene;

pub(super) struct Session {
    pub name: String,
    pub registry: Registry,
    path: Option<PathBuf>,
    live: Mutex<Live>,
    /// Held by a request that builds many chunks.
    busy: Mutex<()>,
}

struct Live {
    /// Rises whenever the page has something new to show.
    revision: u64,
    /// The last good world.
    scene: Arc<Scene>,
    /// A text that could not be shown, to try again when an image is saved.
    failed: Option<WorldText>,
    /// What is wrong with the files on disk.
    error: Option<String>,
    file: Option<Watched>,
    /// The images that the last try at loading asked for, found or not.
    images: Vec<Watched>,
}

/// A file, and what it was like just before it was last read.
struct Watched(PathBuf, Option<(SystemTime, u64)>);

impl Watched {
    fn new(path: &Path) -> Watched {
        Watched(path.into(), fs::metadata(path).and_then(|it| Ok((it.modified()?, it.len()))).ok())
    }

    fn has_changed(&self) -> bool {
        Watched::new(&self.0).1 != self.1
    }
}

impl Session {
    pub(super) fn of_file(path: &Path, registry: &Registry) -> Result<Session, FileError> {
        let file = Watched::new(path);
        Session::new(WorldText::load(path, registry)?, &path.to_string_lossy(), Some(file), registry)
    }

    pub(super) fn of_text(text: WorldText, name: &str, registry: &Registry) -> Result<Session, FileError> {
        Session::new(text, name, None, registry)
    }

    fn new(text: WorldText, name: &str, file: Option<Watched>, registry: &Registry) -> Result<Session, FileError> {
        let (path, mut images) = (file.as_ref().map(|file| file.0.clone()), Vec::new());
        let world = read(&text, name, path.as_deref(), registry, &mut images)?;
        let live =
            Live { revision: 1, failed: None, scene: Scene::new(text, world, None).into(), error: None, file, images };
        Ok(Session { name: name.into(), registry: registry.clone(), path, live: live.into(), busy: Mutex::default() })
    }

    pub(super) fn scene(&self) -> Arc<Scene> {
        self.live().scene.clone()
    }

    /// Reloads what was saved, and gives the state unless it is still the revision that the page has `seen`.
    pub(super) fn state_unless(&self, seen: u64) -> Option<Json> {
        let mut live = self.live();
        let saved = live.file.as_ref().is_some_and(Watched::has_changed);
        if saved || live.images.iter().any(Watched::has_changed) {
            let text = match (&self.path, live.failed.take()) {
                (_, Some(failed)) if !saved => Ok(failed),
                (Some(path), _) if saved || live.error.is_some() => {
                    live.file = Some(Watched::new(path));
                    WorldText::load(path, &self.registry)
                }
                // A saved image alone keeps what the controls have changed.
                _ => Ok(live.scene.text.clone()),
            };
            let tried = text.as_ref().ok().cloned();
            live.images.clear();
            live.error = text.and_then(|text| self.show(&mut live, text)).err().map(|error| error.to_string());
            live.failed = tried.filter(|_| live.error.is_some());
            live.revision += 1;
        }
        (live.revision != seen).then(|| self.state(&live, None))
    }

    /// Makes a change, and gives the state. A change that is refused leaves the world as it was, and says why there.
    pub(super) fn change(&self, change: Change) -> Json {
        let mut live = self.live();
        let text = change.applied_to(&live.scene);
        let error = text.and_then(|text| self.show(&mut live, text).map_err(|error| refusal(&error))).err();
        live.revision += 1;
        self.state(&live, error)
    }

    /// Runs heavy work, after any other has ended.
    pub(super) fn one_at_a_time<T>(&self, work: impl FnOnce() -> T) -> T {
        let _turn = self.busy.lock().unwrap_or_else(PoisonError::into_inner);
        work()
    }

    fn show(&self, live: &mut Live, text: WorldText) -> Result<(), FileError> {
        let world = read(&text, &self.name, self.path.as_deref(), &self.registry, &mut live.images)?;
        live.scene = Scene::new(text, world, Some(&live.scene)).into();
        Ok(())
    }

    fn state(&self, live: &Live, refused: Option<String>) -> Json {
        let mut state = live.scene.describe();
        state["revision"] = json!(live.revision);
        state["name"] = json!(self.name);
        state["error"] = json!(refused.as_ref().or(live.error.as_ref()));
        state
    }

    fn live(&self) -> MutexGuard<'_, Live> {
        self.live.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The world of a text. It adds the images that it asks for to those that are `watched`.
fn read(
    text: &WorldText,
    name: &str,
    path: Option<&Path>,
    registry: &Registry,
    watched: &mut Vec<Watched>,
) -> Result<World, FileError> {
    let (folder, watched) = (Folder::of(path.unwrap_or(Path::new(""))), RefCell::new(watched));
    let files = |image: &str| {
        let (path, mut watched) = (folder.path_of(image), watched.borrow_mut());
        watched.retain(|known| known.0 != path);
        watched.push(Watched::new(&path));
        folder.read(image)
    };
    World::from_toml_with(text.text(), name, registry, &files)
}
