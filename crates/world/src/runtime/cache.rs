//! Built chunks, kept within a number of bytes.

use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockWriteGuard};

use seamkit_contract::{Chunk, ChunkPos, Height};

use super::bridge_ray::Masonry;

/// The chunks of any square of this side lie on different shelves.
const SHELF_SIDE: i32 = 8;

/// A reader locks one shelf only, so threads that read different chunks share no lock.
pub(super) struct Cache {
    shelves: Box<[Shelf; (SHELF_SIDE * SHELF_SIDE) as usize]>,
    /// Locked before any shelf is written.
    eviction: Mutex<EvictionQueue>,
}

/// Aligned so that no two locks share a cache line.
#[derive(Default)]
#[repr(align(128))]
struct Shelf(RwLock<Entries>);

type Entries = HashMap<ChunkPos, Entry, BuildHasherDefault<PosHasher>>;

struct Entry {
    built: Built,
    bytes: usize,
    /// Whether it was read since it last came up for eviction.
    used: AtomicBool,
}

struct EvictionQueue {
    /// Every kept chunk, with the next to come up for eviction first.
    queue: VecDeque<ChunkPos>,
    bytes: usize,
    limit: usize,
}

/// A chunk at one revision.
#[derive(Clone)]
pub(super) struct Built {
    pub chunk: Arc<Chunk>,
    pub revision: u64,
    /// Its lowest and highest ground, in metres.
    pub span: [f64; 2],
    pub bridges: Arc<[Masonry]>,
}

impl Built {
    pub(super) fn new(chunk: Chunk, revision: u64) -> Built {
        let widen = |[low, high]: [Height; 2], &height: &Height| [low.min(height), high.max(height)];
        let span = chunk.heights.iter().fold([Height::MAX, Height::MIN], widen).map(Height::to_num);
        Built { bridges: Masonry::all_of(&chunk), chunk: Arc::new(chunk), revision, span }
    }
}

impl Cache {
    pub(super) fn new(limit: usize) -> Cache {
        Cache {
            shelves: Box::new(std::array::from_fn(|_| Shelf::default())),
            eviction: Mutex::new(EvictionQueue { queue: VecDeque::new(), bytes: 0, limit }),
        }
    }

    /// What `read` makes of a chunk, if that is kept.
    #[inline]
    pub(super) fn read<T>(&self, pos: ChunkPos, read: impl FnOnce(&Built) -> T) -> Option<T> {
        let entries = self.shelf(pos).read().unwrap_or_else(PoisonError::into_inner);
        let entry = entries.get(&pos)?;
        if !entry.used.load(Relaxed) {
            entry.used.store(true, Relaxed);
        }
        Some(read(&entry.built))
    }

    /// As [`Cache::read`], but it does not count as a use.
    pub(super) fn peek<T>(&self, pos: ChunkPos, read: impl FnOnce(&Chunk) -> T) -> Option<T> {
        Some(read(&self.shelf(pos).read().unwrap_or_else(PoisonError::into_inner).get(&pos)?.built.chunk))
    }

    /// Keeps a chunk if it fits. Of two threads that built the same chunk, both get the first one's.
    pub(super) fn keep(&self, built: Built) -> Built {
        let (pos, bytes, mut eviction) = (built.chunk.pos, bytes_of(&built.chunk), self.eviction());
        if let Some(first) = self.read(pos, Built::clone) {
            return first;
        }
        if let Some(room) = eviction.limit.checked_sub(bytes) {
            self.shrink(&mut eviction, room);
            self.write(pos).insert(pos, Entry { built: built.clone(), bytes, used: AtomicBool::new(false) });
            eviction.queue.push_back(pos);
            eviction.bytes += bytes;
        }
        built
    }

    /// Drops these chunks, which are sorted.
    pub(super) fn forget(&self, chunks: &[ChunkPos]) {
        let mut eviction = self.eviction();
        eviction.bytes -=
            chunks.iter().filter_map(|pos| self.write(*pos).remove(pos)).map(|it| it.bytes).sum::<usize>();
        eviction.queue.retain(|pos| chunks.binary_search(pos).is_err());
    }

    pub(super) fn bytes(&self) -> usize {
        self.eviction().bytes
    }

    pub(super) fn set_limit(&self, limit: usize) {
        let mut eviction = self.eviction();
        eviction.limit = limit;
        self.shrink(&mut eviction, limit);
    }

    /// Evicts the oldest first, but gives each chunk that was read a second chance.
    fn shrink(&self, eviction: &mut EvictionQueue, bytes: usize) {
        let mut chances = eviction.queue.len();
        while eviction.bytes > bytes {
            let pos = eviction.queue.pop_front().expect("only queued chunks have bytes");
            let mut entries = self.write(pos);
            if chances > 0 && entries[&pos].used.swap(false, Relaxed) {
                chances -= 1;
                eviction.queue.push_back(pos);
            } else {
                eviction.bytes -= entries.remove(&pos).map_or(0, |entry| entry.bytes);
            }
        }
    }

    #[inline]
    fn shelf(&self, pos: ChunkPos) -> &RwLock<Entries> {
        &self.shelves[(pos.z.rem_euclid(SHELF_SIDE) * SHELF_SIDE + pos.x.rem_euclid(SHELF_SIDE)) as usize].0
    }

    fn write(&self, pos: ChunkPos) -> RwLockWriteGuard<'_, Entries> {
        self.shelf(pos).write().unwrap_or_else(PoisonError::into_inner)
    }

    fn eviction(&self) -> MutexGuard<'_, EvictionQueue> {
        self.eviction.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The memory that a chunk's lists take.
fn bytes_of(chunk: &Chunk) -> usize {
    fn list<T>(values: &Vec<T>) -> usize {
        values.capacity() * size_of::<T>()
    }
    let heights = list(&chunk.heights) + list(&chunk.base) + list(&chunk.water);
    let looks =
        list(&chunk.normals) + list(&chunk.colours) + list(&chunk.surfaces) + seamkit_contract::material_bytes(chunk);
    let scatter = list(&chunk.scatter) + chunk.scatter.iter().map(|layer| list(&layer.instances)).sum::<usize>();
    let holes = if chunk.has_holes() { chunk.pitch.cells().pow(2) } else { 0 };
    size_of::<Chunk>() + heights + looks + scatter + holes
}

/// One multiplication an index. The standard hasher would cost as much as the rest of a query.
#[derive(Default)]
struct PosHasher(u64);

impl Hasher for PosHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_i32(byte.into()));
    }

    #[inline]
    fn write_i32(&mut self, index: i32) {
        self.0 = (self.0 ^ u64::from(index as u32)).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(26);
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
