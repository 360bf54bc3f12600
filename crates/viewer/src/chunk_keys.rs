//! Which of the page's chunks a change leaves as they are.
//!
//! That is found in two steps. The page lists the cache keys, which cost little and differ wherever a chunk may. It then
//! asks for each such chunk with the [`Footing`] of the one that it has, and is told to keep that if it still holds.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use seamkit_build::{CacheKeys, Footing};
use seamkit_contract::{Chunk, ChunkPos, Contract, Pitch};
use seamkit_world::{Extent, World};
use serde_json::{Value as Json, json};

use crate::surroundings::Surroundings;

/// The most cache keys that are kept.
const MOST_KNOWN: usize = 50_000;
/// A cache key counts the land for so many metres round a chunk, unless that has been seen to read the base further off.
const SIGHT: f32 = 200.0;

pub(crate) struct ChunkKeys {
    world: Arc<World>,
    surroundings: Surroundings,
    keys: CacheKeys,
    /// The cache keys of chunks that no edit touches, while the land stays. Working them out again would hold up a brush.
    known: Arc<Mutex<HashMap<ChunkPos, u64>>>,
    /// The chunks that have read the base beyond [`SIGHT`], in any scene.
    far_sighted: Arc<Mutex<HashSet<ChunkPos>>>,
}

impl ChunkKeys {
    /// `same_land` says that the `last` world differs only in its routes and edits.
    pub(crate) fn new(
        world: Arc<World>,
        surroundings: Surroundings,
        last: Option<&ChunkKeys>,
        same_land: bool,
    ) -> Self {
        ChunkKeys {
            keys: CacheKeys::new(&world, last.map(|last| (&*last.world, &last.keys))),
            known: last.filter(|_| same_land).map_or_else(Arc::default, |last| last.known.clone()),
            far_sighted: last.map_or_else(Arc::default, |last| last.far_sighted.clone()),
            world,
            surroundings,
        }
    }

    /// Differs between two scenes if the chunk may look different in them.
    pub(crate) fn cache_key(&self, pos: ChunkPos) -> String {
        let near = || hash((self.landless(pos), self.keys.land_near(&self.world, pos, SIGHT)));
        // The coarsest pitch reads furthest beyond the chunk.
        let key = if !pos.in_range() || self.world.edits().touching(pos, Pitch::Four).next().is_some() {
            near()
        } else {
            let mut known = lock(&self.known);
            if known.len() > MOST_KNOWN {
                known.clear();
            }
            *known.entry(pos).or_insert_with(near)
        };
        format!("{:x}", if lock(&self.far_sighted).contains(&pos) { hash((key, self.keys.land())) } else { key })
    }

    /// The head of the packet of a chunk that was built, or that failed.
    pub(crate) fn head(&self, pos: ChunkPos, chunk: Option<&Chunk>) -> Json {
        self.head_on(pos, chunk.and_then(|it| Footing::of(it, &self.world, &self.keys, self.landless(pos).into())))
    }

    /// The head of a packet that tells the page to keep the chunk which has this footing, if it can.
    pub(crate) fn kept(&self, held: &Footing) -> Option<Json> {
        let pos = held.pos();
        let mut head = self.head_on(pos, Some(held.kept_in(&self.world, &self.keys, self.landless(pos).into())?));
        head["kept"] = json!(true);
        Some(head)
    }

    fn head_on(&self, pos: ChunkPos, footing: Option<Footing>) -> Json {
        // Nothing is drawn in contract 1, so there the land near a chunk is all of it.
        if self.world.base().contract() != Contract::One && footing.as_ref().is_none_or(|it| it.reach() > SIGHT) {
            lock(&self.far_sighted).insert(pos);
        }
        json!({ "cacheKey": self.cache_key(pos), "footing": footing })
    }

    /// A hash of all that a chunk's looks follow from, but for the land.
    fn landless(&self, pos: ChunkPos) -> u64 {
        let ChunkKeys { world, surroundings, keys, .. } = self;
        let ends_here = Extent::new(pos.offset(-1, -1), [3; 2]).chunks().any(|near| world.block_at(near).is_none());
        let [fade, floor] = [surroundings.open_sea.map(|_| surroundings.fade), ends_here.then_some(surroundings.floor)];
        hash((keys.landless(world, pos), fade.map(f32::to_bits), floor.map(f32::to_bits)))
    }
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
