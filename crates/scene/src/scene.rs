//! The engine's side of a scene.

use std::fmt;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use glam::DVec3;
use seamkit_world::{StreamError, Streamer, Terrain, World};

use crate::director::{self, Request, View};
use crate::outbox::{Message, Outbox};
use crate::{SceneError, SceneEvent, ScenePiece, SceneSettings};

/// The most events that wait for the engine. It is more than a frame takes.
const WAITING: usize = 256;
/// The metres that the viewpoint must move to count, so that a camera which only sways lets the scene settle.
const STRIDE: f64 = 1.0;

/// All that an engine draws of a terrain round a camera: ground, water, bridges, scatter and ground cover.
///
/// Its own threads build the [`ScenePiece`]s, and turn each into a `T` of the engine's. The engine's thread only takes
/// [events](SceneEvent), for as long as a frame can spare. Dropping the scene joins its threads.
pub struct Scene<T> {
    // These two are dropped before the thread is joined, which ends it.
    requests: Sender<Request>,
    /// The lock only lets threads share a scene, as an engine's resources must.
    messages: Mutex<Option<Receiver<Message<T>>>>,
    _thread: Joined,
    terrain: Arc<Terrain>,
    settings: SceneSettings,
    /// The viewpoint of the last request, and the terrain's world as it then was.
    asked: Option<(DVec3, Arc<World>)>,
    /// The number of the last request, and of the last whose events have all been taken.
    sent: u64,
    settled: u64,
}

/// A thread that is waited for when this is dropped, so that an engine can then unload the plugin's code.
pub(crate) struct Joined(Option<JoinHandle<()>>);

impl<T: Send + 'static> Scene<T> {
    /// A scene that shows nothing until its first [update](Scene::update). It calls `prepare` on its own thread.
    ///
    /// # Errors
    /// If a setting is out of range, or a thread cannot be started.
    pub fn new(
        terrain: Arc<Terrain>,
        settings: SceneSettings,
        prepare: impl Fn(ScenePiece) -> T + Send + 'static,
    ) -> Result<Scene<T>, SceneError> {
        let view = view_of(&terrain, &settings)?;
        let ((requests, inbox), (sender, messages)) = (mpsc::channel(), mpsc::sync_channel(WAITING));
        let outbox = Outbox::new(sender, Box::new(prepare));
        let _thread = Joined::spawn("seamkit-scene", move || director::run(&inbox, view, outbox))?;
        let messages = Mutex::new(Some(messages));
        Ok(Scene { requests, messages, _thread, terrain, settings, asked: None, sent: 0, settled: 0 })
    }
}

impl<T> Scene<T> {
    /// Moves the viewpoint to `[x, y, z]` in world metres, and takes note of any edits. Call it once a frame.
    ///
    /// A viewpoint that is not finite leaves the last one in place.
    pub fn update(&mut self, viewpoint: [f64; 3]) {
        let (world, last) = (self.terrain.world(), self.asked.as_ref());
        let given = Some(DVec3::from(viewpoint)).filter(|it| it.is_finite());
        let Some(viewpoint) = given.or(last.map(|it| it.0)) else { return };
        if last.is_none_or(|(from, old)| from.distance(viewpoint) >= STRIDE || !Arc::ptr_eq(old, &world)) {
            self.asked = Some((viewpoint, world));
            self.ask(Request::Look(viewpoint));
        }
    }

    /// The next event, if one is ready. This never waits.
    pub fn next_event(&mut self) -> Option<SceneEvent<T>> {
        self.take(false)
    }

    /// The next event, or none once the scene is [settled](Scene::is_settled). This waits, as for a loading screen.
    pub fn wait_for_event(&mut self) -> Option<SceneEvent<T>> {
        self.take(true)
    }

    /// Whether every event that the last update calls for has been taken.
    pub fn is_settled(&self) -> bool {
        self.asked.is_some() && self.settled == self.sent
    }

    /// Goes over to another terrain or other settings, as when the world file has been saved. What shows now stays until
    /// the new ground round the viewpoint is there.
    ///
    /// # Errors
    /// As [`Scene::new`]. Nothing has then changed.
    pub fn reset(&mut self, terrain: Arc<Terrain>, settings: SceneSettings) -> Result<(), SceneError> {
        self.ask(Request::Reset(view_of(&terrain, &settings)?.into()));
        (self.terrain, self.settings) = (terrain, settings);
        Ok(())
    }

    /// The terrain that it shows.
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    /// Its settings.
    pub fn settings(&self) -> &SceneSettings {
        &self.settings
    }

    fn ask(&mut self, request: Request) {
        self.sent += 1;
        // If the thread has ended, the next event says so.
        drop(self.requests.send(request));
    }

    fn take(&mut self, waits: bool) -> Option<SceneEvent<T>> {
        let messages = self.messages.get_mut().unwrap_or_else(PoisonError::into_inner);
        loop {
            let message = match messages.as_ref()? {
                messages if waits && self.settled < self.sent => messages.recv().map_err(TryRecvError::from),
                messages => messages.try_recv(),
            };
            match message {
                Ok(Message::Event(event)) => return Some(event),
                Ok(Message::Settled(request)) => self.settled = request,
                Err(TryRecvError::Empty) => return None,
                Err(TryRecvError::Disconnected) => {
                    return messages.take().map(|_| SceneEvent::Error(SceneError::Stopped));
                }
            }
        }
    }
}

fn view_of(terrain: &Arc<Terrain>, settings: &SceneSettings) -> Result<View, SceneError> {
    settings.validate()?;
    let streamer = Streamer::new(terrain.clone(), settings.stream()).map_err(SceneError::Stream)?;
    Ok(View::new(streamer, settings.clone()))
}

impl<T> fmt::Debug for Scene<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scene").field("settings", &self.settings).finish_non_exhaustive()
    }
}

impl Joined {
    pub(crate) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> Result<Joined, SceneError> {
        let thread = thread::Builder::new().name(name.into()).spawn(work);
        Ok(Joined(Some(thread.map_err(|cause| SceneError::Stream(StreamError::Thread(cause)))?)))
    }
}

impl Drop for Joined {
    fn drop(&mut self) {
        drop(self.0.take().map(JoinHandle::join));
    }
}
