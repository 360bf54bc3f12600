//! The steps of a streamer's update.

use std::sync::Arc;

use glam::{DVec3, Vec3Swizzles};
use seamkit_contract::{Chunk, ChunkPos, Fault, Lod, Side};

use super::cover::{Need, Want};
use super::job::{ChunkJob, Done, Job, LodMetrics, Outcome, map_distance};
use super::{Slot, StreamEvent, Streamer};
use crate::far::{FarPlace, places_near};
use crate::mesh::Edge;

impl Streamer {
    /// Adds the events of all that is finished.
    pub(super) fn advance(&mut self, viewpoint: DVec3, events: &mut Vec<StreamEvent>) {
        let mut own = self.drop_distant(viewpoint);
        self.collect(events);
        self.deliver(viewpoint, &mut own);
        let Some(settings) = self.settings.far else {
            events.extend(own);
            return;
        };
        events.extend(own.into_iter().filter_map(|event| self.far.filter(event)));
        if !self.far.is_due(viewpoint.xz()) {
            return;
        }
        let is_kept = |pos: ChunkPos| self.settings.keeps(map_distance(pos, viewpoint));
        let loaded = self.slots.iter().filter(|&(&pos, slot)| slot.shown.is_some() && is_kept(pos));
        let chunks = Vec::from_iter(loaded.map(|(&pos, _)| pos).chain(self.missing(viewpoint)));
        let mut reach = settings;
        reach.view_distance = settings.view_distance.max(self.settings.radius + self.settings.margin);
        self.far.advance(&reach, viewpoint.xz(), chunks.into_iter(), &self.slots, events);
        // The far view has told of those that it replaced.
        self.drop_distant(viewpoint);
    }

    /// Goes on to the terrain's latest version, once all that is shown is of the present one.
    pub(super) fn catch_up(&mut self) -> bool {
        let latest = self.terrain.version();
        let moves = !Arc::ptr_eq(&latest, &self.version) && self.outdated().next().is_none();
        if moves {
            self.far.revise(&self.version, &latest);
            self.version = latest;
        }
        moves
    }

    /// The chunks within the radius that it has not tried yet.
    fn missing(&self, viewpoint: DVec3) -> impl Iterator<Item = ChunkPos> {
        let near = places_near([viewpoint.xz().into(); 2], self.settings.radius, 0).map(FarPlace::corner);
        near.filter(|pos| !self.slots.contains_key(pos) && self.terrain.contains(*pos))
    }

    fn collect(&mut self, events: &mut Vec<StreamEvent>) {
        for outcome in self.pool.finished() {
            match outcome {
                Outcome::Chunk(done) if done.revision != self.version.revision(done.pos) => {}
                Outcome::Chunk(done) => self.ready.extend([(done.pos, done)]),
                Outcome::Tile(want, from, result) => self.far.take(want, result, [&from, &self.version], events),
            }
        }
    }

    /// A chunk of a far view stays until a tile has taken its place.
    fn drop_distant(&mut self, viewpoint: DVec3) -> Vec<StreamEvent> {
        let stays = |pos| self.settings.keeps(map_distance(pos, viewpoint)) || self.far.shown.chunks.contains(&pos);
        let distant = self.slots.extract_if(.., |&pos, _| !stays(pos));
        distant.filter(|(_, slot)| slot.shown.is_some()).map(|(pos, _)| StreamEvent::Drop(pos)).collect()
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
        self.ready.retain(|&pos, _| self.settings.keeps(map_distance(pos, viewpoint)) || self.slots.contains_key(&pos));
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

    /// All that is left to do: outdated chunks, which hold the others back, then a rough far view, the other chunks, and
    /// the other tiles. Each is nearest first.
    pub(super) fn plan(&self, viewpoint: DVec3) -> Vec<Job> {
        let mut wanted: Vec<_> = self.missing(viewpoint).map(|pos| (true, pos, None)).collect();
        let changing = self.slots.iter().filter(|&(&pos, slot)| self.needs_work(pos, slot, viewpoint));
        wanted.extend(changing.map(|(&pos, slot)| (slot.revision == self.version.revision(pos), pos, slot.shown)));
        wanted.retain(|(_, pos, _)| !self.ready.contains_key(pos));
        // The bits of distances sort as the distances do.
        wanted.sort_by_cached_key(|&(current, pos, _)| (current, map_distance(pos, viewpoint).to_bits()));
        let job = |(current, pos, shown): (bool, ChunkPos, Option<(Lod, LodMetrics)>)| ChunkJob {
            pos,
            version: self.version.clone(),
            viewpoint,
            settings: self.settings,
            lod: shown.map(|(lod, _)| lod),
            metrics: shown.filter(|_| current).map(|(_, metrics)| metrics),
        };
        let outdated = wanted.partition_point(|&(current, ..)| !current);
        let mut jobs = Vec::from_iter(wanted.into_iter().map(job).map(Job::Chunk));
        if let Some(far) = self.settings.far {
            let job = |&want: &Want| Job::Tile(want, self.version.clone(), far);
            let tiles = &self.far.pending;
            let (rough, rest) = tiles.split_at(tiles.partition_point(|it| it.need < Need::Final));
            jobs.splice(outdated..outdated, rough.iter().map(job));
            jobs.extend(rest.iter().map(job));
        }
        jobs
    }
}
