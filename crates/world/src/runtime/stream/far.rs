//! A streamer's far view. It stands between the chunks' events and the game, and holds each chunk back until the tile
//! that it replaces can go.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::DVec2;
use seamkit_contract::{CHUNK_SIZE, ChunkPos, Fault};

use super::cover::{Cover, Need, Survey, Want};
use super::{Slot, StreamEvent, Streamed, StreamedTile};
use crate::far::{FarPlace, FarSettings, FarTile, ROOT, holders};
use crate::runtime::terrain::Version;

/// The samples beyond its edge that a tile reads, with those of its morph.
const APRON: u32 = 6;
/// The metres that a viewpoint must move before the cover is looked at again, unless something else has changed.
const STRIDE: f64 = 4.0;

#[derive(Default)]
pub(super) struct FarStream {
    /// Those that are shown or wanted.
    built: BTreeMap<FarPlace, Built>,
    /// The chunks that are loaded, and not yet shown.
    hidden: BTreeMap<ChunkPos, Streamed>,
    pub shown: Cover,
    /// As [`Survey::split`].
    split: BTreeSet<FarPlace>,
    /// The shown tiles that have been built anew since the last advance.
    rebuilt: BTreeSet<FarPlace>,
    /// The places whose rims have changed since then.
    changed: Vec<FarPlace>,
    /// The viewpoint of the last advance, unless a chunk, a tile or an edit has come since.
    surveyed: Option<DVec2>,
    /// The tiles that were then still to build, the most needed first.
    pub pending: Vec<Want>,
}

struct Built {
    /// None after a fault.
    tile: Option<Arc<FarTile>>,
    /// Whether an edit has touched it since.
    is_stale: bool,
    is_rough: bool,
}

impl FarStream {
    /// The tiles that are shown.
    pub(super) fn tiles(&self) -> impl Iterator<Item = &Arc<FarTile>> {
        self.shown.tiles.iter().filter_map(|place| self.built[place].tile.as_ref())
    }

    /// Passes on a chunk's event if the chunk is shown, and otherwise keeps what it brings.
    pub(super) fn filter(&mut self, event: StreamEvent) -> Option<StreamEvent> {
        let (pos, is_shown) = (event.pos(), self.shown.chunks.contains(&event.pos()));
        self.surveyed.take_if(|_| !matches!(event, StreamEvent::Switch(_)));
        match event {
            StreamEvent::Load(it) | StreamEvent::Switch(it) | StreamEvent::Reload(it) if !is_shown => {
                self.hidden.insert(pos, it);
                return None;
            }
            StreamEvent::Drop(_) if !is_shown => {
                self.hidden.remove(&pos);
                return None;
            }
            StreamEvent::Drop(_) => {
                self.shown.chunks.remove(&pos);
                self.changed.push(FarPlace::holding(pos, 0));
            }
            StreamEvent::Reload(_) => self.changed.push(FarPlace::holding(pos, 0)),
            _ => {}
        }
        Some(event)
    }

    /// Takes a tile that was built of the version `from`. One that an edit has overtaken still shows until the next is there.
    pub(super) fn take(
        &mut self,
        Want { place, is_rough, .. }: Want,
        result: Result<FarTile, Fault>,
        [from, now]: [&Version; 2],
        events: &mut Vec<StreamEvent>,
    ) {
        self.surveyed = None;
        let tile = result.map_err(|fault| events.push(StreamEvent::TileFault(place, fault))).ok().map(Arc::new);
        let is_stale = !std::ptr::eq(from, now) && now.changed_since(from).any(|pos| reads(place, pos));
        let (is_sound, old) = (tile.is_some(), self.built.insert(place, Built { tile, is_stale, is_rough }));
        if self.shown.tiles.contains(&place) {
            match (old.is_some_and(|old| old.tile.is_some()), is_sound) {
                (true, true) => self.rebuilt.extend([place]),
                (true, false) => events.push(StreamEvent::DropTile(place)),
                // It was a hole, so the next cover loads it.
                (false, true) => self.shown.tiles.retain(|&other| other != place),
                (false, false) => {}
            }
            self.changed.push(place);
        }
    }

    /// Marks the tiles that the edits between two versions have touched.
    pub(super) fn revise(&mut self, from: &Version, now: &Version) {
        self.surveyed = None;
        let changed = Vec::from_iter(now.changed_since(from));
        for (&place, built) in &mut self.built {
            built.is_stale |= changed.iter().any(|&pos| reads(place, pos));
        }
    }

    /// Whether an advance for this viewpoint could change anything that matters.
    pub(super) fn is_due(&self, eye: DVec2) -> bool {
        self.surveyed.is_none_or(|last| last.distance(eye) > STRIDE)
    }

    /// Makes the next advance due.
    pub(super) fn unsettle(&mut self) {
        self.surveyed = None;
    }

    /// Shows as much of the target as it can, and finds what is still to build.
    pub(super) fn advance(
        &mut self,
        settings: &FarSettings,
        eye: DVec2,
        chunks: impl Iterator<Item = ChunkPos>,
        slots: &BTreeMap<ChunkPos, Slot>,
        events: &mut Vec<StreamEvent>,
    ) {
        let found = Survey {
            settings,
            eye: eye.into(),
            shown: &self.shown,
            split: &self.split,
            holders: &holders(chunks.map(|pos| FarPlace::holding(pos, 0))),
            has_tile: &|place| self.built.contains_key(&place),
            has_chunk: &|pos| slots.get(&pos).is_some_and(|slot| slot.shown.is_some()),
        }
        .run();
        let loaded = found.cover().filter(|next| *next != self.shown).map(|next| self.show(next, events));
        self.mesh(&loaded.unwrap_or_default(), slots, events);

        let mut wanted = found.wanted;
        wanted.sort_unstable_by_key(|it| it.place);
        let is_wanted = |place: &FarPlace| wanted.binary_search_by_key(place, |it| it.place).is_ok();
        self.built.retain(|place, _| self.shown.tiles.contains(place) || is_wanted(place));
        wanted.retain_mut(|want| match self.built.get(&want.place) {
            Some(built) => {
                want.need = Need::Final;
                built.is_stale || (built.is_rough && !want.is_rough)
            }
            None => true,
        });
        // The finest lie nearest. Going along a curve keeps the base's coarse levels in their caches.
        wanted.sort_by_cached_key(|&Want { need, place, .. }| (need, place.level(), morton(place.corner())));
        (self.pending, self.surveyed) = (wanted, Some(eye));
    }

    /// Goes over to another cover, and gives its new tiles.
    fn show(&mut self, next: Cover, events: &mut Vec<StreamEvent>) -> BTreeSet<FarPlace> {
        let gone = self.shown.tiles.difference(&next.tiles).filter(|place| self.built[place].tile.is_some());
        events.extend(gone.map(|&place| StreamEvent::DropTile(place)));
        events.extend(self.shown.chunks.difference(&next.chunks).map(|&pos| StreamEvent::Drop(pos)));
        let chunks = next.chunks.difference(&self.shown.chunks);
        events.extend(
            chunks.map(|pos| StreamEvent::Load(self.hidden.remove(pos).expect("a loaded chunk is shown or hidden"))),
        );

        let places =
            |chunks: &mut dyn Iterator<Item = &ChunkPos>| Vec::from_iter(chunks.map(|&pos| FarPlace::holding(pos, 0)));
        self.changed.extend(self.shown.tiles.symmetric_difference(&next.tiles));
        self.changed.extend(places(&mut self.shown.chunks.symmetric_difference(&next.chunks)));
        self.split = holders(
            next.tiles
                .iter()
                .chain(&places(&mut next.chunks.iter()))
                .filter(|it| it.level() < ROOT)
                .map(|it| it.parent()),
        );
        let old = std::mem::replace(&mut self.shown, next);
        self.shown.tiles.difference(&old.tiles).copied().collect()
    }

    /// Joins each tile whose neighbours have changed.
    fn mesh(&mut self, loaded: &BTreeSet<FarPlace>, slots: &BTreeMap<ChunkPos, Slot>, events: &mut Vec<StreamEvent>) {
        let (changed, rebuilt) = (std::mem::take(&mut self.changed), std::mem::take(&mut self.rebuilt));
        let tiles = if changed.is_empty() { Vec::new() } else { Vec::from_iter(self.tiles().map(|it| (it.place, it))) };
        for &(place, tile) in tiles.iter().filter(|(place, _)| changed.iter().any(|it| it.touches(*place))) {
            let near = tiles.iter().filter(|(other, _)| other.touches(place)).map(|(_, tile)| &***tile);
            let rows = place.extent().grown(1);
            let chunks = self.shown.chunks.range(rows.at..=rows.last()).filter(|&&pos| rows.contains(pos));
            let edges = chunks.filter_map(|pos| Some((*pos, slots.get(pos)?.edges.as_ref()?)));
            let streamed = StreamedTile { tile: tile.clone(), mesh: tile.joined(near.collect(), edges.collect()) };
            events.push(match (loaded.contains(&place), rebuilt.contains(&place)) {
                (true, _) => StreamEvent::LoadTile(streamed),
                (_, true) => StreamEvent::ReloadTile(streamed),
                _ => StreamEvent::JoinTile(streamed),
            });
        }
    }
}

/// Whether a tile follows from the ground of a chunk.
fn reads(place: FarPlace, pos: ChunkPos) -> bool {
    place.extent().grown((APRON * place.pitch()).div_ceil(CHUNK_SIZE as u32)).contains(pos)
}

/// A chunk's place along a Z-order curve.
fn morton(pos: ChunkPos) -> u64 {
    let spread =
        |index: i32| (0..20).fold(0, |bits, n| bits | u64::from((index + (1 << 19)) as u32 >> n & 1) << (2 * n));
    spread(pos.x) | spread(pos.z) << 1
}
