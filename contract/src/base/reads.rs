//! Which of the base a chunk was built from.
//!
//! A kit may read the base anywhere, so nothing but watching it can tell. On another base that has the same coefficients
//! there, the same kit gets the same answers, and so makes the same chunk.

use std::sync::{Mutex, MutexGuard, PoisonError};

use super::cache::Cache;
use super::pyramid::{OFFSET, STEP};
use super::tile::Plane;
use super::{Base, Terrain};
use crate::climate::Quantity;
use crate::fingerprint::{Fingerprint, Sink};
use crate::grid::Grid;
use crate::position::ChunkPos;
use crate::units::{CHUNK_TICKS, TICKS_PER_METRE};

/// Coefficients along a chunk's side.
const OWN: i32 = CHUNK_TICKS / STEP;
const PLANES: [Plane; 8] = [
    Plane::Height,
    Plane::Relief,
    Plane::WaterDistance,
    Plane::WaterLevel,
    Plane::Quantity(Quantity::Temperature),
    Plane::Quantity(Quantity::Moisture),
    Plane::Quantity(Quantity::Flow),
    Plane::Quantity(Quantity::CoastDistance),
];

/// For each of the base's planes, a rectangle round a chunk that holds all that was read of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BaseReads {
    /// The chunk.
    pub pos: ChunkPos,
    /// One more than the coefficients by which each passes the chunk to the west, east, north and south. They are 0 for
    /// a plane that was not read.
    pub margins: [[u8; 4]; PLANES.len()],
}

/// The reads so far, unless one lay too far off to be noted.
pub(super) struct Watch(Mutex<Option<BaseReads>>);

impl BaseReads {
    /// The most metres beyond the chunk at which anything was read.
    pub fn reach(&self) -> f32 {
        let most = self.margins.as_flattened().iter().fold(0, |most, &it| it.max(most));
        ((i32::from(most) * STEP + OFFSET) / TICKS_PER_METRE) as f32
    }

    /// What a base has in the rectangles. This works out its tiles there.
    pub fn of(self, base: &Base) -> impl Fingerprint {
        Coefficients(self, base)
    }

    fn with(mut self, plane: Plane, nodes: Grid) -> Option<BaseReads> {
        let [x, z] = [(nodes.x, self.pos.x), (nodes.z, self.pos.z)].map(|(it, own)| (it - OFFSET) / STEP - own * OWN);
        let beyond = [-x, x + nodes.width as i32 - OWN, -z, z + nodes.depth as i32 - OWN];
        for (margin, beyond) in self.margins[PLANES.iter().position(|&it| it == plane)?].iter_mut().zip(beyond) {
            *margin = u8::try_from(beyond.max(0) + 1).ok()?.max(*margin);
        }
        Some(self)
    }
}

struct Coefficients<'a>(BaseReads, &'a Base);

impl Fingerprint for Coefficients<'_> {
    fn feed(&self, sink: Sink) {
        let Coefficients(BaseReads { pos, margins }, base) = *self;
        for (plane, margins) in PLANES.into_iter().zip(margins).filter(|(_, margins)| *margins != [0; 4]) {
            let [west, east, north, south] = margins.map(|it| i32::from(it) - 1);
            let [x, z] = [pos.x * OWN - west, pos.z * OWN - north].map(|index| index * STEP + OFFSET);
            let [width, depth] = [west + east, north + south].map(|more| (OWN + more) as usize);
            let values = base.gather(plane, Grid { x, z, step: STEP, width, depth });
            sink(Vec::from_iter(values.into_iter().map(i32::to_le_bytes)).as_flattened());
        }
    }
}

impl Watch {
    pub(super) fn note(&self, plane: Plane, nodes: Grid) {
        let mut reads = self.lock();
        *reads = reads.and_then(|it| it.with(plane, nodes));
    }

    /// Notes a read that no tile answers.
    pub(super) fn lose_track(&self) {
        *self.lock() = None;
    }

    fn lock(&self) -> MutexGuard<'_, Option<BaseReads>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Base {
    /// The same base with the same tiles, which notes what is read of it for a chunk, on any thread. Contract 1 has none.
    /// Nor has wasm, where nothing keeps chunks from one world for the next.
    pub(crate) fn watched(&self, pos: ChunkPos) -> Option<Base> {
        let Terrain::Eroded(terrain) = &self.terrain else { return None };
        cfg!(not(target_family = "wasm")).then(|| Base {
            settings: self.settings.clone(),
            seed: self.seed,
            terrain: Terrain::Eroded(terrain.clone()),
            tiles: self.tiles.clone(),
            elevations: Cache::new(0),
            geographies: Cache::new(0),
            watch: Some(Watch(Some(BaseReads { pos, margins: Default::default() }).into())),
        })
    }

    /// What has been read of it, if it is [watched](Base::watched) and that is known.
    pub(crate) fn reads(&self) -> Option<BaseReads> {
        *self.watch()?.lock()
    }

    /// The test for wasm keeps a watch's code out of the ES module.
    pub(super) fn watch(&self) -> Option<&Watch> {
        self.watch.as_ref().filter(|_| cfg!(not(target_family = "wasm")))
    }
}
