//! Colliders round the bodies that ask for them.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec3;
use seamkit_contract::{ChunkPos, Fault};
use seamkit_world::colliders::Colliders;
use seamkit_world::{ChunkError, Terrain, chunks_near};

use crate::SceneError;
use crate::scene::Joined;

/// A chunk this near to a body cannot wait. It is how far an obstacle reaches out of its chunk, and a body falls in a frame.
const URGENT: f64 = 4.0;
/// The least and the most metres of a body's radius.
const RADII: [f64; 2] = [16.0, 1024.0];
/// A chunk is dropped only when it is this much further than the radius.
const MARGIN: f64 = 16.0;
/// The most chunks that the thread has been asked for and that have not been handed over.
const AHEAD: usize = 2;

/// Something that must not fall through the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Body {
    /// `[x, y, z]` in world metres. A body whose place is not finite gets no colliders.
    pub position: [f64; 3],
    /// The metres on the map within which all is solid. It is held to between 16 and 1,024.
    pub radius: f64,
}

impl Body {
    /// A body at a [position](Body::position), round which all is solid to a [radius](Body::radius).
    pub fn new(position: [f64; 3], radius: f64) -> Body {
        Body { position, radius }
    }
}

/// One change to what is solid.
///
/// There will be no other kind.
#[derive(Debug)]
pub enum ColliderEvent<T> {
    /// Put these colliders at the chunk's corner, in the place of any that it has. Wake the bodies that lay on those.
    Load {
        /// The chunk.
        pos: ChunkPos,
        /// What `prepare` made of its [`Colliders`].
        colliders: T,
        /// Whether a body is on it or beside it, so that it must be there before the next step of physics.
        is_urgent: bool,
    },
    /// Remove the chunk's colliders.
    Drop(ChunkPos),
    /// A kit broke the contract in this chunk, which has no colliders. It comes once.
    Fault(ChunkPos, Fault),
}

/// Says which chunks' colliders to load, replace and drop as bodies move and the terrain is edited.
///
/// A thread builds them ahead, and an update hands over one of those. Only where a body would else fall, as just after it
/// has jumped or the ground under it was edited, does the update build them itself. Dropping it joins the thread.
///
/// ```
/// # use seamkit_scene::{Body, ColliderEvent, ColliderStream};
/// # fn play(terrain: std::sync::Arc<seamkit_world::Terrain>) -> Result<(), seamkit_scene::SceneError> {
/// let mut stream = ColliderStream::new(terrain, |colliders| colliders.ground.map(|ground| ground.trimesh()))?;
/// let mut solid = std::collections::HashMap::new();
///
/// // Before each step of physics:
/// for event in stream.update(&[Body::new([32.0, 20.0, 32.0], 48.0)]) {
///     match event {
///         ColliderEvent::Load { pos, colliders, .. } => drop(solid.insert(pos, colliders)),
///         ColliderEvent::Drop(pos) => drop(solid.remove(&pos)),
///         ColliderEvent::Fault(pos, fault) => eprintln!("chunk {pos}: {fault}"),
///     }
/// }
/// # Ok(())
/// # }
/// ```
pub struct ColliderStream<T> {
    // These two are dropped before the thread is joined, which ends it.
    requests: Sender<(Arc<Terrain>, u64, ChunkPos)>,
    /// The lock only lets threads share it, as an engine's resources must.
    results: Mutex<Receiver<Made<T>>>,
    _thread: Joined,
    prepare: Arc<dyn Fn(Colliders) -> T + Send + Sync>,
    terrain: Arc<Terrain>,
    /// How many times the terrain has been replaced.
    generation: u64,
    /// Each chunk's version, and whether it has colliders or else a fault.
    loaded: BTreeMap<ChunkPos, (Version, bool)>,
    asked: Vec<ChunkPos>,
    is_settled: bool,
}

/// A terrain's generation, and a chunk's revision in it.
type Version = (u64, u64);

struct Made<T> {
    pos: ChunkPos,
    version: Version,
    result: Result<T, Fault>,
}

impl<T: Send + 'static> ColliderStream<T> {
    /// A stream with nothing loaded. `prepare` makes the engine's shapes, on the thread that has built the chunk.
    ///
    /// # Errors
    /// If its thread cannot be started.
    pub fn new(
        terrain: Arc<Terrain>,
        prepare: impl Fn(Colliders) -> T + Send + Sync + 'static,
    ) -> Result<ColliderStream<T>, SceneError> {
        let ((requests, inbox), (outbox, results)) = (mpsc::channel::<(Arc<Terrain>, _, _)>(), mpsc::channel());
        let prepare = Arc::new(prepare);
        let own = prepare.clone();
        let _thread = Joined::spawn("seamkit-colliders", move || {
            let mut all = inbox.iter().map(|(terrain, generation, pos)| make(&terrain, generation, pos, &*own));
            all.all(|made| outbox.send(made).is_ok());
        })?;
        let (results, loaded, asked) = (Mutex::new(results), BTreeMap::new(), Vec::new());
        Ok(ColliderStream {
            requests,
            results,
            _thread,
            prepare,
            terrain,
            generation: 0,
            loaded,
            asked,
            is_settled: true,
        })
    }
}

impl<T> ColliderStream<T> {
    /// Gives what has changed for these bodies. Call it before each step of physics.
    pub fn update(&mut self, bodies: &[Body]) -> Vec<ColliderEvent<T>> {
        self.advance(bodies, URGENT)
    }

    /// As [`ColliderStream::update`], but builds all that is missing on this thread, as for a loading screen.
    pub fn settle(&mut self, bodies: &[Body]) -> Vec<ColliderEvent<T>> {
        self.advance(bodies, f64::INFINITY)
    }

    /// Whether the last update left every body with all of its colliders.
    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// Goes over to another terrain, as when the world file has been saved. Each collider stays until its successor is there.
    pub fn reset(&mut self, terrain: Arc<Terrain>) {
        (self.terrain, self.generation, self.is_settled) = (terrain, self.generation + 1, false);
    }

    /// The chunks that have colliders, row by row.
    pub fn loaded(&self) -> impl Iterator<Item = ChunkPos> {
        self.loaded.iter().filter(|(_, (_, is_solid))| *is_solid).map(|(&pos, _)| pos)
    }

    fn advance(&mut self, bodies: &[Body], urgent: f64) -> Vec<ColliderEvent<T>> {
        let near = self.near(bodies);
        let gone = self.loaded.extract_if(.., |pos, _| !near.contains_key(pos));
        let mut events = Vec::from_iter(gone.filter(|(_, it)| it.1).map(|(pos, _)| ColliderEvent::Drop(pos)));
        if let Ok(made) = self.results.get_mut().unwrap_or_else(PoisonError::into_inner).try_recv() {
            self.asked.retain(|&pos| pos != made.pos);
            let is_newer = self.loaded.get(&made.pos).is_none_or(|&(version, _)| version < made.version);
            if let Some(near) = near.get(&made.pos).filter(|_| is_newer && made.version.0 == self.generation) {
                self.load(made, near.distance <= urgent, &mut events);
            }
        }
        let is_lacking = |(pos, near): &(ChunkPos, Near)| match self.loaded.get(pos) {
            Some(&(version, _)) => {
                Ok(version) != self.terrain.revision(*pos).map(|it| (self.generation, it)).map_err(drop)
            }
            None => near.is_wanted,
        };
        let mut lacking = Vec::from_iter(near.into_iter().filter(is_lacking));
        lacking.sort_by(|a, b| a.1.distance.total_cmp(&b.1.distance));
        self.is_settled = lacking.iter().all(|(_, near)| near.distance <= urgent);
        for (pos, near) in lacking {
            if near.distance <= urgent {
                self.load(make(&self.terrain, self.generation, pos, &*self.prepare), true, &mut events);
            } else if self.asked.len() < AHEAD && !self.asked.contains(&pos) {
                self.asked.push(pos);
                // If the thread has panicked, each chunk is built here once a body comes near it.
                drop(self.requests.send((self.terrain.clone(), self.generation, pos)));
            }
        }
        events
    }

    fn load(&mut self, Made { pos, version, result }: Made<T>, is_urgent: bool, events: &mut Vec<ColliderEvent<T>>) {
        let was_solid = self.loaded.insert(pos, (version, result.is_ok())).is_some_and(|(_, is_solid)| is_solid);
        match result {
            Ok(colliders) => events.push(ColliderEvent::Load { pos, colliders, is_urgent }),
            Err(fault) => {
                events.extend(was_solid.then_some(ColliderEvent::Drop(pos)));
                events.push(ColliderEvent::Fault(pos, fault));
            }
        }
    }

    /// The world's chunks that any body wants or keeps.
    fn near(&self, bodies: &[Body]) -> BTreeMap<ChunkPos, Near> {
        let mut all = BTreeMap::<_, Near>::new();
        for &Body { position, radius } in bodies.iter().filter(|body| DVec3::from(body.position).is_finite()) {
            let radius = if radius.is_nan() { RADII[0] } else { radius.clamp(RADII[0], RADII[1]) };
            for (pos, distance) in chunks_near(&self.terrain, [position[0], position[2]], radius + MARGIN) {
                let near = all.entry(pos).or_insert(Near { distance, is_wanted: false });
                near.distance = near.distance.min(distance);
                near.is_wanted |= distance <= radius;
            }
        }
        all
    }
}

struct Near {
    /// The metres on the map to the nearest body.
    distance: f64,
    /// Whether it is within a body's radius, and not only within the margin.
    is_wanted: bool,
}

fn make<T>(terrain: &Terrain, generation: u64, pos: ChunkPos, prepare: &dyn Fn(Colliders) -> T) -> Made<T> {
    let before = terrain.revision(pos).unwrap_or_default();
    let (revision, result) = match terrain.chunk_and_revision(pos) {
        Ok((chunk, revision)) => (revision, Ok(prepare(Colliders::of(&chunk)))),
        Err(ChunkError::Kit(fault)) => (before, Err(fault)),
        Err(_) => unreachable!("only chunks of the world are asked for"),
    };
    Made { pos, version: (generation, revision), result }
}

impl<T> fmt::Debug for ColliderStream<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ColliderStream").field("loaded", &self.loaded().count()).finish_non_exhaustive()
    }
}
