//! Which chunks to show round a moving viewpoint.
//!
//! What is shown always comes from one [`Version`] of the terrain, so it has no crack even while edits arrive. The
//! streamer moves to a newer version in one step, once it has rebuilt every shown chunk that differs.

mod cover;
mod event;
mod far;
mod job;
mod pool;
mod settings;
mod steps;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::DVec3;
use seamkit_contract::{ChunkPos, Lod};

pub use self::event::{StreamEvent, Streamed, StreamedTile};
use self::far::FarStream;
use self::job::{Done, LodMetrics};
pub use self::pool::StreamJob;
use self::pool::WorkerPool;
pub use self::settings::{StreamError, StreamSettings};
use super::terrain::{Terrain, Version};
use crate::far::FarTile;
use crate::mesh::Edge;

/// Says which chunks to load, switch, reload and drop as a viewpoint moves, and builds their meshes.
///
/// With a [far view](StreamSettings::far), it does the same for the tiles beyond them.
///
/// Its memory depends on its radius, and not on how far it has come. Dropping it joins its threads.
///
/// ```
/// # use std::collections::HashMap;
/// # use std::sync::Arc;
/// # use seamkit_contract::ChunkPos;
/// # use seamkit_world::{StreamEvent, StreamSettings, Streamer, Terrain, World};
/// # let kits = seamkit_kits::bundled();
/// let world = World::from_toml("auto = { size = 'endless', kits = ['forest'] }", "world.toml", &kits)?;
/// let mut streamer = Streamer::new(Arc::new(Terrain::new(world)), StreamSettings::new(100.0))?;
/// let mut shown = HashMap::new();
///
/// // `settle` waits for all chunks, as behind a loading screen. Each frame after that calls `update` instead.
/// for event in streamer.settle([32.0, 50.0, 32.0]) {
///     let pos = event.pos();
///     match event {
///         StreamEvent::Load(it) | StreamEvent::Switch(it) | StreamEvent::Reload(it) => shown.insert(pos, it.ground),
///         _ => shown.remove(&pos),
///     };
/// }
/// assert!(shown.contains_key(&ChunkPos::new(0, 0)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Streamer {
    terrain: Arc<Terrain>,
    settings: StreamSettings,
    version: Arc<Version>,
    viewpoint: Option<DVec3>,
    /// The chunks that were loaded, or whose fault was reported.
    slots: BTreeMap<ChunkPos, Slot>,
    /// Finished work that waits for the rest of an edit's chunks.
    ready: BTreeMap<ChunkPos, Done>,
    /// Whether nothing was left to do for this viewpoint and version.
    idle: bool,
    far: FarStream,
    pool: WorkerPool,
}

struct Slot {
    revision: u64,
    /// None after a fault.
    shown: Option<(Lod, LodMetrics)>,
    /// What is shown on each side. The terrain's cache may have dropped the chunk since.
    edges: Option<[Edge; 4]>,
}

impl Streamer {
    /// A streamer with nothing loaded. It starts [`StreamSettings::workers`] threads.
    ///
    /// # Errors
    /// If a setting is out of range, or a thread cannot be started.
    pub fn new(terrain: Arc<Terrain>, settings: StreamSettings) -> Result<Streamer, StreamError> {
        settings.validate()?;
        let workers = if settings.own_threads { 0 } else { settings.workers };
        let (pool, version) = (WorkerPool::new(&terrain, workers)?, terrain.version());
        let (slots, ready) = (BTreeMap::new(), BTreeMap::new());
        Ok(Streamer {
            terrain,
            settings,
            version,
            viewpoint: None,
            slots,
            ready,
            idle: false,
            far: FarStream::default(),
            pool,
        })
    }

    /// Moves the viewpoint to `[x, y, z]` in world metres, and gives what has changed: drops, and then the rest nearest
    /// first. Call it once a frame, and apply all of its events before drawing. It never waits for a worker.
    ///
    /// A viewpoint that is not finite leaves the last one in place.
    pub fn update(&mut self, viewpoint: [f64; 3]) -> Vec<StreamEvent> {
        let given = Some(DVec3::from(viewpoint)).filter(|viewpoint| viewpoint.is_finite());
        let Some(viewpoint) = given.or(self.viewpoint) else { return Vec::new() };
        if self.viewpoint.replace(viewpoint) == Some(viewpoint) && self.is_settled() {
            return Vec::new();
        }
        let mut events = Vec::new();
        self.advance(viewpoint, &mut events);
        if self.catch_up() && self.settings.far.is_some() {
            self.advance(viewpoint, &mut events);
        }
        let jobs = self.plan(viewpoint);
        self.idle = jobs.is_empty();
        self.pool.assign(jobs);
        if self.settings.workers == 0 && !self.settings.own_threads && !self.idle {
            self.take_jobs(self.settings.chunks_per_update).into_iter().for_each(StreamJob::run);
            self.advance(viewpoint, &mut events);
        }
        events
    }

    /// Up to so many of the jobs that the last update left waiting, the most needed first. This is for a game with its
    /// [own threads](StreamSettings::own_threads). Take no more than those can start soon, since only a job that still
    /// waits can be cancelled.
    pub fn take_jobs(&mut self, most: usize) -> Vec<StreamJob> {
        self.pool.take(most)
    }

    /// Updates until all round a viewpoint is loaded, as for a loading screen. This waits for the workers.
    ///
    /// With the game's own threads it runs the jobs itself, and waits for any that were taken and are not yet run or dropped.
    pub fn settle(&mut self, viewpoint: [f64; 3]) -> Vec<StreamEvent> {
        let mut events = self.update(viewpoint);
        while !self.is_settled() && self.viewpoint.is_some() {
            if self.settings.own_threads {
                self.take_jobs(usize::MAX).into_iter().for_each(StreamJob::run);
            }
            self.pool.wait();
            events.extend(self.update(viewpoint));
        }
        events
    }

    /// Whether the last update found nothing to do, and no edit has been made since.
    pub fn is_settled(&self) -> bool {
        self.idle && Arc::ptr_eq(&self.version, &self.terrain.version())
    }

    /// The chunks that are loaded, row by row, each with its level.
    pub fn loaded(&self) -> impl Iterator<Item = (ChunkPos, Lod)> {
        let is_shown = |(pos, _): &(ChunkPos, Lod)| self.settings.far.is_none() || self.far.shown.chunks.contains(pos);
        self.slots.iter().filter_map(|(&pos, slot)| Some((pos, slot.shown?.0))).filter(is_shown)
    }

    /// The tiles of the far view that are shown, the finest first.
    pub fn tiles(&self) -> impl Iterator<Item = &Arc<FarTile>> {
        self.far.tiles()
    }

    /// Changes [`StreamSettings::radius`], from the next update on.
    ///
    /// # Errors
    /// If it is out of range. The radius is then as it was.
    pub fn set_radius(&mut self, metres: f64) -> Result<(), StreamError> {
        let settings = StreamSettings { radius: metres, ..self.settings };
        settings.validate()?;
        (self.settings, self.idle) = (settings, false);
        self.far.unsettle();
        Ok(())
    }

    /// The terrain that it streams.
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }
}

impl fmt::Debug for Streamer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Streamer");
        fields.field("settings", &self.settings).field("loaded", &self.loaded().count()).finish_non_exhaustive()
    }
}
