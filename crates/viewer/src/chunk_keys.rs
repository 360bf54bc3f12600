//! Which of the page's chunks a change leaves as they are.
//!
//! That is found in two steps. The page lists the cache keys, which cost little and differ wherever a chunk may. It
//! then asks for each such chunk with the [`Foundation`] of the one that it has, and is told to keep that if it holds.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use seamkit_build::{CacheKeys, Foundation};
use seamkit_contract::{Chunk, ChunkPos, Contract, EditId};
use seamkit_output::Digest;
use seamkit_world::{Extent, World};
use serde_json::{Value as Json, json};

use crate::surroundings::Surroundings;

/// The most chunks whose keys are kept.
const MOST_KNOWN: usize = 50_000;
/// A cache key counts the land for so many metres round a chunk, unless that has read the base further off.
const SIGHT: f32 = 200.0;

pub(crate) struct ChunkKeys {
    world: Arc<World>,
    surroundings: Surroundings,
    keys: CacheKeys,
    /// Scenes share these while only routes and edits change. Working them out again would hold up a brush.
    known: Arc<Mutex<HashMap<ChunkPos, Unedited>>>,
    /// They share the key of all the rest too.
    unedited_world: Arc<OnceLock<u128>>,
    /// The chunks that have read the base beyond [`SIGHT`], in any scene.
    far_sighted: Arc<Mutex<HashSet<ChunkPos>>>,
}

/// The parts of a chunk's cache key that no edit changes.
#[derive(Clone, Copy)]
struct Unedited {
    /// Of its kits, and of how the world's rim is shown there.
    looks: u128,
    land_near: u128,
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
            unedited_world: last.filter(|_| same_land).map_or_else(Arc::default, |last| last.unedited_world.clone()),
            far_sighted: last.map_or_else(Arc::default, |last| last.far_sighted.clone()),
            world,
            surroundings,
        }
    }

    /// Differs between two scenes if the chunk may look different in them.
    pub(crate) fn cache_key(&self, pos: ChunkPos) -> String {
        let Unedited { looks, land_near } = self.unedited(pos);
        let land = if lock(&self.far_sighted).contains(&pos) { self.keys.land() } else { land_near };
        format!("{:x}", hash((looks, land, self.keys.edits(&self.world, pos))))
    }

    /// A hash of all of the world but its routes and edits.
    pub(crate) fn unedited_world(&self) -> u128 {
        *self.unedited_world.get_or_init(|| self.keys.unedited(&self.world))
    }

    /// A hash of each site, route and edit, in order.
    pub(crate) fn edit_digests(&self) -> impl Iterator<Item = (EditId, Digest)> {
        self.keys.each_edit()
    }

    /// The head of the packet of a chunk that was built, or that failed.
    pub(crate) fn head(&self, pos: ChunkPos, chunk: Option<&Chunk>) -> Json {
        self.head_on(pos, chunk.and_then(|it| Foundation::of(it, &self.world, &self.keys, self.landless(pos))))
    }

    /// The head of a packet that tells the page to keep the chunk which has this foundation, if it can.
    pub(crate) fn kept(&self, held: &Foundation) -> Option<Json> {
        let pos = held.pos();
        let mut head = self.head_on(pos, Some(held.kept_in(&self.world, &self.keys, self.landless(pos))?));
        head["kept"] = json!(true);
        Some(head)
    }

    fn head_on(&self, pos: ChunkPos, foundation: Option<Foundation>) -> Json {
        // Nothing is drawn in contract 1, so there the land near a chunk is all of it.
        if self.world.base().contract() != Contract::One && foundation.as_ref().is_none_or(|it| it.reach() > SIGHT) {
            lock(&self.far_sighted).insert(pos);
        }
        json!({ "cacheKey": self.cache_key(pos), "foundation": foundation })
    }

    /// A hash of all that a chunk's looks follow from, but for the land.
    fn landless(&self, pos: ChunkPos) -> u128 {
        self.unedited(pos).looks ^ self.keys.edits(&self.world, pos)
    }

    fn unedited(&self, pos: ChunkPos) -> Unedited {
        let ChunkKeys { world, surroundings, keys, known, .. } = self;
        let mut known = lock(known);
        if known.len() > MOST_KNOWN {
            known.clear();
        }
        *known.entry(pos).or_insert_with(|| {
            let ends_here = Extent::new(pos.offset(-1, -1), [3; 2]).chunks().any(|near| world.block_at(near).is_none());
            let floor = (ends_here && surroundings.whole).then_some(surroundings.floor);
            let rim = [surroundings.open_sea.map(|_| surroundings.fade), floor];
            let looks = keys.kits(world, pos) ^ u128::from(hash(rim.map(|it| it.map(f32::to_bits))));
            Unedited { looks, land_near: keys.land_near(world, pos, SIGHT) }
        })
    }
}

pub(crate) fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
