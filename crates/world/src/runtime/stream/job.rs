//! The work on one streamed chunk or tile, and the choice of a chunk's level.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};
use seamkit_contract::{CHUNK_SIZE, ChunkPos, Fault, Lod};

use super::cover::Want;
use super::{StreamSettings, Streamed};
use crate::far::{FarPlace, FarSettings, FarTile};
use crate::mesh::{Levels, Mesh};
use crate::runtime::terrain::{Terrain, Version};

/// A chunk turns coarser only at this many times the level's distance, so that it does not flicker between two.
const HYSTERESIS: f64 = 1.1;

pub(super) enum Job {
    Chunk(ChunkJob),
    Tile(Want, Arc<Version>, FarSettings),
}

pub(super) enum Outcome {
    Chunk(Done),
    Tile(Want, Arc<Version>, Result<FarTile, Fault>),
}

/// What a job makes. No two for the same run at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Subject {
    Chunk(ChunkPos),
    Tile(FarPlace),
}

/// A chunk to build and mesh.
pub(super) struct ChunkJob {
    pub pos: ChunkPos,
    pub version: Arc<Version>,
    pub viewpoint: DVec3,
    pub settings: StreamSettings,
    /// The level that it is shown at.
    pub lod: Option<Lod>,
    /// If this revision has been measured.
    pub metrics: Option<LodMetrics>,
}

pub(super) struct Done {
    pub pos: ChunkPos,
    pub revision: u64,
    pub result: Result<(Streamed, LodMetrics), Fault>,
}

/// All that choosing a chunk's level needs of it.
#[derive(Clone, Copy)]
pub(super) struct LodMetrics {
    pos: ChunkPos,
    span: [f64; 2],
    levels: Levels,
}

impl Job {
    pub(super) fn subject(&self) -> Subject {
        match self {
            Job::Chunk(job) => Subject::Chunk(job.pos),
            Job::Tile(want, ..) => Subject::Tile(want.place),
        }
    }

    pub(super) fn run(self, terrain: &Terrain) -> Outcome {
        match self {
            Job::Chunk(job) => Outcome::Chunk(job.run(terrain)),
            Job::Tile(want, version, settings) => {
                let build = if want.is_rough { FarTile::rough } else { FarTile::build };
                let tile = build(&version.world, want.place, &settings);
                Outcome::Tile(want, version, tile)
            }
        }
    }
}

impl ChunkJob {
    fn run(self, terrain: &Terrain) -> Done {
        let (pos, revision) = (self.pos, self.version.revision(self.pos));
        let result = terrain.built_in(&self.version, pos).map(|built| {
            let metrics =
                self.metrics.unwrap_or_else(|| LodMetrics { pos, span: built.span, levels: Levels::of(&built.chunk) });
            let lod = metrics.level(self.viewpoint, self.lod, &self.settings);
            let (ground, water) = (Mesh::lod(&built.chunk, lod, self.settings.shading), Mesh::water(&built.chunk));
            (
                Streamed { bridges: Mesh::bridges(&built.chunk), chunk: built.chunk, revision, lod, ground, water },
                metrics,
            )
        });
        Done { pos, revision, result }
    }
}

impl LodMetrics {
    /// The level to show, by the distance to the box round the chunk. It is never coarser than [`Levels::at`] allows.
    pub(super) fn level(&self, viewpoint: DVec3, shown: Option<Lod>, settings: &StreamSettings) -> Lod {
        let above = viewpoint.y - viewpoint.y.clamp(self.span[0], self.span[1]);
        let distance = DVec2::new(map_distance(self.pos, viewpoint), above).length();
        let at = |metres: f64| if metres < settings.full_detail { Lod::Full } else { self.levels.at(metres as f32) };
        shown.map_or(at(distance), |shown| shown.max(at(distance / HYSTERESIS)).min(at(distance)))
    }
}

/// The metres on the map from a viewpoint to the nearest part of a chunk.
pub(super) fn map_distance(pos: ChunkPos, viewpoint: DVec3) -> f64 {
    let corner = DVec2::new(pos.x.into(), pos.z.into()) * f64::from(CHUNK_SIZE);
    viewpoint.xz().distance(viewpoint.xz().clamp(corner, corner + f64::from(CHUNK_SIZE)))
}
