//! The live form of a world.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use seamkit_contract::{Chunk, ChunkPos, Edit, EditError, EditId, Fault, Side};

use super::cache::{Built, Cache};
use crate::error::ChunkError;
use crate::layout::Extent;
use crate::mesh::Edge;
use crate::world::World;

/// The size of a new [`Terrain`]'s cache: 256 MiB.
const DEFAULT_CACHE_BYTES: usize = 256 << 20;

/// A [`World`] in a running game: it keeps the chunks in use, answers queries and takes edits, from any thread.
///
/// A chunk is built by the first call that needs it, on that call's thread, and no lock is held meanwhile. One
/// that does not join a neighbour that is kept is a [`Fault`].
///
/// ```
/// # use seamkit_contract::{Brush, Edit, Point};
/// # use seamkit_world::{Terrain, World};
/// # let kits = seamkit_kits::bundled();
/// let world = World::from_toml("auto = { size = 'endless', kits = ['forest'] }", "world.toml", &kits)?;
/// let terrain = Terrain::new(world);
/// let ground = terrain.height(10.0, 20.0)?.expect("an endless world has ground everywhere");
///
/// // A ray from above meets the same ground.
/// let hit = terrain.cast_ray([10.0, 2000.0, 20.0], [0.0, -1.0, 0.0], 4000.0)?.expect("it points down");
/// assert!((hit.point[1] - f64::from(ground)).abs() < 0.001);
///
/// // Every later query sees an edit.
/// terrain.add_edit(Edit::Hole(Brush::circle(Point::new(10.0, 20.0), 3.0)))?;
/// assert_eq!(terrain.height(10.0, 20.0)?, None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Terrain {
    /// The world without its edits. No edit changes which block holds a chunk, so this needs no lock.
    pub(super) unedited: World,
    pub(super) extent: Extent,
    /// Locked while the cache gains or forgets a chunk, so the cache only ever holds chunks of this version.
    version: Mutex<Arc<Version>>,
    pub(super) cache: Cache,
}

/// A terrain between two edits.
#[derive(Clone)]
pub(super) struct Version {
    pub world: Arc<World>,
    /// Those above 0.
    revisions: BTreeMap<ChunkPos, u64>,
}

/// An edit that was added or removed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edited {
    /// Its id, by which [`Terrain::remove_edit`] takes it.
    pub id: EditId,
    /// The edit itself.
    pub edit: Edit,
    /// The chunks that it touches, row by row. The revision of each has risen by 1.
    pub chunks: Vec<ChunkPos>,
}

impl Terrain {
    /// A terrain with every revision at 0, and an empty cache of 256 MiB.
    pub fn new(world: World) -> Terrain {
        Terrain {
            unedited: world.clone().without_edits(),
            extent: world.extent(),
            version: Mutex::new(Arc::new(Version { world: Arc::new(world), revisions: BTreeMap::new() })),
            cache: Cache::new(DEFAULT_CACHE_BYTES),
        }
    }

    /// The world with the edits that it has now. Later edits do not change it.
    pub fn world(&self) -> Arc<World> {
        self.lock().world.clone()
    }

    /// Whether a chunk is in the world.
    pub fn contains(&self, pos: ChunkPos) -> bool {
        self.unedited.layout.contains(pos)
    }

    /// A chunk, from the cache or newly built.
    ///
    /// # Errors
    /// If the chunk is not in the world, or its kit breaks the contract.
    pub fn chunk(&self, pos: ChunkPos) -> Result<Arc<Chunk>, ChunkError> {
        self.chunk_and_revision(pos).map(|(chunk, _)| chunk)
    }

    /// A chunk with the revision that it shows, which two calls would not give while another thread edits.
    ///
    /// # Errors
    /// As for [`Terrain::chunk`].
    pub fn chunk_and_revision(&self, pos: ChunkPos) -> Result<(Arc<Chunk>, u64), ChunkError> {
        let built = self.built(pos)?.ok_or(ChunkError::Outside(pos))?;
        Ok((built.chunk, built.revision))
    }

    /// How many times an edit that touches a chunk has been added or removed. This builds nothing.
    ///
    /// # Errors
    /// If the chunk is not in the world.
    pub fn revision(&self, pos: ChunkPos) -> Result<u64, ChunkError> {
        self.contains(pos).then(|| self.lock().revision(pos)).ok_or(ChunkError::Outside(pos))
    }

    /// Adds an edit after the others. Every call that starts after this one returns sees it.
    ///
    /// # Errors
    /// If one of its values is out of range, or it takes the ground past the height limit. Nothing has then changed.
    pub fn add_edit(&self, edit: Edit) -> Result<Edited, EditError> {
        let mut current = self.lock();
        let version = Arc::make_mut(&mut current);
        let id = Arc::make_mut(&mut version.world).add_edit(edit.clone())?;
        let chunks = version.world.chunks_touched_by(id);
        self.revise(version, &chunks);
        Ok(Edited { id, edit, chunks })
    }

    /// Takes an edit away, if the world has it. Its chunks get back their old bits, under new revisions.
    pub fn remove_edit(&self, id: EditId) -> Option<Edited> {
        let mut current = self.lock();
        let version = Arc::make_mut(&mut current);
        let chunks = version.world.chunks_touched_by(id);
        let edit = Arc::make_mut(&mut version.world).remove_edit(id)?;
        self.revise(version, &chunks);
        Some(Edited { id, edit, chunks })
    }

    /// Sets the most bytes of chunks to keep, and drops what no longer fits. No result depends on it.
    pub fn set_cache_limit(&self, bytes: usize) {
        self.cache.set_limit(bytes);
    }

    /// The bytes of the chunks that are kept now.
    pub fn cached_bytes(&self) -> usize {
        self.cache.bytes()
    }

    pub(super) fn version(&self) -> Arc<Version> {
        self.lock().clone()
    }

    /// A chunk as it is now, unless it is outside the world.
    pub(super) fn built(&self, pos: ChunkPos) -> Result<Option<Built>, Fault> {
        match self.cache.read(pos, Built::clone) {
            None if self.contains(pos) => self.built_in(&self.version(), pos).map(Some),
            kept => Ok(kept),
        }
    }

    /// A chunk of the world as it is in one version. If an edit has touched it since, it is not kept.
    pub(super) fn built_in(&self, version: &Version, pos: ChunkPos) -> Result<Built, Fault> {
        let revision = version.revision(pos);
        if let Some(kept) = self.cache.read(pos, Built::clone).filter(|kept| kept.revision == revision) {
            return Ok(kept);
        }
        let built = match version.world.chunk(pos) {
            Ok(chunk) => Built::new(chunk, revision),
            Err(ChunkError::Kit(fault)) => return Err(fault),
            Err(ChunkError::Outside(_)) => unreachable!("callers ask only for chunks of the world"),
        };
        let current = self.lock();
        if current.revision(pos) != revision {
            return Ok(built);
        }
        for side in Side::ALL {
            let edge = self.cache.peek(side.neighbour(pos), |kept| Edge::of(kept, side.opposite()));
            edge.map_or(Ok(()), |edge| edge.admit(&built.chunk, side, self.unedited.blend()))?;
        }
        Ok(self.cache.keep(built))
    }

    fn revise(&self, version: &mut Version, chunks: &[ChunkPos]) {
        chunks.iter().for_each(|&pos| *version.revisions.entry(pos).or_default() += 1);
        self.cache.forget(chunks);
    }

    fn lock(&self) -> MutexGuard<'_, Arc<Version>> {
        self.version.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Version {
    pub(super) fn revision(&self, pos: ChunkPos) -> u64 {
        self.revisions.get(&pos).copied().unwrap_or(0)
    }

    /// The chunks that edits have touched since an earlier version.
    pub(super) fn changed_since<'a>(&'a self, earlier: &'a Version) -> impl Iterator<Item = ChunkPos> {
        self.revisions.iter().filter(|&(&pos, &revision)| revision != earlier.revision(pos)).map(|(&pos, _)| pos)
    }
}

impl From<World> for Terrain {
    fn from(world: World) -> Terrain {
        Terrain::new(world)
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Terrain");
        fields.field("extent", &self.extent).field("cached_bytes", &self.cached_bytes());
        fields.finish_non_exhaustive()
    }
}
