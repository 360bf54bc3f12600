//! Which chunks to show round a moving viewpoint.
//!
//! What is shown always comes from one [`Version`] of the terrain, so it has no crack even while edits arrive. The
//! streamer moves to a newer version in one step, once it has rebuilt every shown chunk that differs.

mod event;
mod job;
mod pool;
mod settings;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use glam::DVec3;
use seamkit_contract::{CHUNK_SIZE, Chunk, ChunkPos, Fault, Lod, Point, Side};

pub use self::event::{StreamEvent, Streamed};
use self::job::{Done, Job, LodMetrics, map_distance};
use self::pool::WorkerPool;
pub use self::settings::{StreamError, StreamSettings};
use super::terrain::{Terrain, Version};
use crate::mesh::Edge;

/// Says which chunks to load, switch, reload and drop as a viewpoint moves, and builds their meshes.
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
        let (pool, version) = (WorkerPool::new(&terrain, settings.workers)?, terrain.version());
        let (slots, ready) = (BTreeMap::new(), BTreeMap::new());
        Ok(Streamer { terrain, settings, version, viewpoint: None, slots, ready, idle: false, pool })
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
        let mut events = self.drop_far(viewpoint);
        self.deliver(viewpoint, &mut events);
        if self.outdated().next().is_none() {
            self.version = self.terrain.version();
        }
        let jobs = self.plan(viewpoint);
        self.idle = jobs.is_empty();
        self.pool.assign(jobs);
        if self.settings.workers == 0 {
            self.pool.work(&self.terrain, self.settings.chunks_per_update);
            self.deliver(viewpoint, &mut events);
        }
        events
    }

    /// Updates until all round a viewpoint is loaded, as for a loading screen. This waits for the workers.
    pub fn settle(&mut self, viewpoint: [f64; 3]) -> Vec<StreamEvent> {
        let mut events = self.update(viewpoint);
        while !self.is_settled() && self.viewpoint.is_some() {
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
        self.slots.iter().filter_map(|(&pos, slot)| Some((pos, slot.shown?.0)))
    }

    /// Changes [`StreamSettings::radius`], from the next update on.
    ///
    /// # Errors
    /// If it is out of range. The radius is then as it was.
    pub fn set_radius(&mut self, metres: f64) -> Result<(), StreamError> {
        let settings = StreamSettings { radius: metres, ..self.settings };
        settings.validate()?;
        (self.settings, self.idle) = (settings, false);
        Ok(())
    }

    /// The terrain that it streams.
    pub fn terrain(&self) -> &Arc<Terrain> {
        &self.terrain
    }

    fn drop_far(&mut self, viewpoint: DVec3) -> Vec<StreamEvent> {
        let far = self.slots.extract_if(.., |&pos, _| !self.settings.keeps(map_distance(pos, viewpoint)));
        far.filter(|(_, slot)| slot.shown.is_some()).map(|(pos, _)| StreamEvent::Drop(pos)).collect()
    }

    /// The slots that an edit has touched, up to the version that is being built.
    fn outdated(&self) -> impl Iterator<Item = ChunkPos> {
        self.slots.iter().filter(|&(&pos, slot)| slot.revision != self.version.revision(pos)).map(|(&pos, _)| pos)
    }

    fn needs_work(&self, pos: ChunkPos, slot: &Slot, viewpoint: DVec3) -> bool {
        let switches = |(lod, metrics): (Lod, LodMetrics)| metrics.level(viewpoint, Some(lod), &self.settings) != lod;
        slot.revision != self.version.revision(pos) || slot.shown.is_some_and(switches)
    }

    /// Turns finished work into events, unless an outdated chunk is still to come.
    fn deliver(&mut self, viewpoint: DVec3, events: &mut Vec<StreamEvent>) {
        let current = |done: &Done| done.revision == self.version.revision(done.pos);
        self.ready.extend(self.pool.finished().into_iter().filter(current).map(|done| (done.pos, done)));
        self.ready.retain(|&pos, _| self.settings.keeps(map_distance(pos, viewpoint)));
        if !self.outdated().all(|pos| self.ready.contains_key(&pos)) {
            return;
        }
        let mut ready: Vec<Done> = std::mem::take(&mut self.ready).into_values().collect();
        ready.sort_by(|a, b| map_distance(a.pos, viewpoint).total_cmp(&map_distance(b.pos, viewpoint)));
        for Done { pos, revision, result } in ready {
            // The viewpoint can come back while a switch is being built.
            if self.slots.get(&pos).is_some_and(|slot| !self.needs_work(pos, slot, viewpoint)) {
                continue;
            }
            let result = result.and_then(|done| self.joins(&done.0.chunk).map(|()| done));
            let edges = result.as_ref().ok().map(|(streamed, _)| Side::ALL.map(|side| Edge::of(&streamed.chunk, side)));
            let shown = result.as_ref().ok().map(|(streamed, metrics)| (streamed.lod, *metrics));
            let before = self.slots.insert(pos, Slot { revision, shown, edges });
            match (result, before.and_then(|slot| Some((slot.revision, slot.shown?.0)))) {
                (Ok((new, _)), None) => events.push(StreamEvent::Load(new)),
                (Ok((new, _)), Some((old, _))) if old != revision => events.push(StreamEvent::Reload(new)),
                (Ok((new, _)), Some((_, lod))) => events.extend((lod != new.lod).then_some(StreamEvent::Switch(new))),
                (Err(fault), before) => {
                    events.extend(before.map(|_| StreamEvent::Drop(pos)));
                    events.push(StreamEvent::Fault(pos, fault));
                }
            }
        }
    }

    /// Refuses a chunk that would show a crack beside one that is loaded, and is of the same version.
    fn joins(&self, chunk: &Chunk) -> Result<(), Fault> {
        Side::ALL.into_iter().try_for_each(|side| {
            let pos = side.neighbour(chunk.pos);
            let slot = self.slots.get(&pos).filter(|slot| slot.revision == self.version.revision(pos));
            let Some(edges) = slot.and_then(|slot| slot.edges.as_ref()) else { return Ok(()) };
            edges[side.opposite() as usize].admit(chunk, side, self.terrain.unedited.blend())
        })
    }

    /// All that is left to do: outdated chunks, which hold the others back, and then the rest. Each is nearest first.
    fn plan(&self, viewpoint: DVec3) -> Vec<Job> {
        let (middle, radius) = (Point::new(viewpoint.x, viewpoint.z).chunk(), self.settings.radius);
        let rings = (radius / f64::from(CHUNK_SIZE)) as i32 + 1;
        let missing =
            (-rings..=rings).flat_map(|dz| (-rings..=rings).map(move |dx| middle.offset(dx, dz))).filter(|&pos| {
                map_distance(pos, viewpoint) <= radius && !self.slots.contains_key(&pos) && self.terrain.contains(pos)
            });
        let mut wanted: Vec<_> = missing.map(|pos| (true, pos, None)).collect();
        let changing = self.slots.iter().filter(|&(&pos, slot)| self.needs_work(pos, slot, viewpoint));
        wanted.extend(changing.map(|(&pos, slot)| (slot.revision == self.version.revision(pos), pos, slot.shown)));
        wanted.retain(|(_, pos, _)| !self.ready.contains_key(pos));
        // The bits of distances sort as the distances do.
        wanted.sort_by_cached_key(|&(current, pos, _)| (current, map_distance(pos, viewpoint).to_bits()));
        let job = |(current, pos, shown): (bool, ChunkPos, Option<(Lod, LodMetrics)>)| Job {
            pos,
            version: self.version.clone(),
            viewpoint,
            settings: self.settings,
            lod: shown.map(|(lod, _)| lod),
            metrics: shown.filter(|_| current).map(|(_, metrics)| metrics),
        };
        wanted.into_iter().map(job).collect()
    }
}

impl fmt::Debug for Streamer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Streamer");
        fields.field("settings", &self.settings).field("loaded", &self.loaded().count()).finish_non_exhaustive()
    }
}
