//! What can be known of a world's shape before any chunk is built.

use std::collections::BTreeMap;

use glam::{Vec3, vec3};
use rayon::prelude::*;
use seamkit_contract::{CHUNK_SIZE, ChunkPos, Contract, Habitat, Point, Side};
use seamkit_world::World;

/// The side of a chunk, in metres.
pub(crate) const CHUNK: f32 = CHUNK_SIZE as f32;
/// About how many chunks are measured. The base is costly, so in a larger world each stands for its neighbours too.
const PROBES: usize = 400;
/// How steeply the base is taken to rise and fall away from where it was measured.
const STEEPEST: f32 = 0.5;
/// A world of contract 2 with more chunks than this is measured by its geography, as exact heights cost too much there.
const MOST_EXACT: usize = 256;
/// The metres by which the base of a chunk may differ from its geography.
const ROUGHNESS: f32 = 60.0;

/// The base's heights under a spread of a world's chunks. Its points count from `origin`, so they stay exact far out.
pub(crate) struct BaseHeights<'a> {
    pub world: &'a World,
    pub origin: Point,
    pub sea_level: Option<f32>,
    /// The side, in chunks, of the squares that share a probe.
    stride: i32,
    /// For each square, the chunk that was measured and the lowest and highest base found in it.
    probes: BTreeMap<ChunkPos, (ChunkPos, [f32; 2])>,
    /// Points on the base along the world's border.
    pub border: Vec<Vec3>,
    /// If the base is measured roughly, the most metres that any kit lowers it and lifts it. No kit need then be picked.
    rough_reach: Option<[f32; 2]>,
    /// The lowest and highest of the real ground, for the chunks where it is known.
    ground: BTreeMap<ChunkPos, [f32; 2]>,
}

impl<'a> BaseHeights<'a> {
    /// With no probes, which only the frame round a whole world needs.
    pub(crate) fn unmeasured(world: &'a World, origin: Point) -> BaseHeights<'a> {
        let stride = (world.chunks().len().div_ceil(PROBES) - 1).isqrt() as i32 + 1;
        let sea_level = world.base().sea_level().map(|level| level.to_num());
        let kits = world.blocks().map(|(block, _)| block.recipe().description());
        let reach = kits.fold([0.0_f32; 2], |[drop, rise], kit| [drop.max(kit.drop), rise.max(kit.rise)]);
        let is_rough = world.base().contract() > Contract::One && world.chunks().len() > MOST_EXACT;
        let (probes, border, ground) = Default::default();
        BaseHeights { world, origin, sea_level, stride, probes, border, rough_reach: is_rough.then_some(reach), ground }
    }

    pub(crate) fn new(world: &'a World, origin: Point, ground: &[(ChunkPos, [f32; 2])]) -> BaseHeights<'a> {
        let mut base =
            BaseHeights { ground: ground.iter().copied().collect(), ..BaseHeights::unmeasured(world, origin) };
        let mut chosen = BTreeMap::new();
        chosen.extend(world.chunks().map(|pos| (base.square(pos), pos)));
        base.probes = chosen.into_par_iter().map(|(square, pos)| (square, (pos, base.measure(pos)))).collect();
        let outer = |pos: ChunkPos| Side::ALL.into_iter().filter(move |&side| is_border(world, pos, side));
        let border: Vec<Point> = world.chunks().flat_map(|pos| outer(pos).map(move |side| start(pos, side))).collect();
        let step = border.len().div_ceil(4 * PROBES);
        base.border = border.into_par_iter().step_by(step).map(|point| base.near_base(point)).collect();
        base
    }

    /// The point of the base above or below `point`.
    pub(crate) fn on_base(&self, point: Point) -> Vec3 {
        let [x, z] = point.relative_to(self.origin);
        vec3(x, self.world.base().height_at(point).to_num(), z)
    }

    /// The same, or in a large world of contract 2 a point near it.
    pub(crate) fn near_base(&self, point: Point) -> Vec3 {
        if self.rough_reach.is_none() {
            return self.on_base(point);
        }
        let [x, z] = point.relative_to(self.origin);
        vec3(x, self.world.base().rough_altitude(point.chunk()) + self.sea_level.unwrap_or(0.0), z)
    }

    /// Where a chunk's mesh has its origin.
    pub(crate) fn offset(&self, pos: ChunkPos) -> Vec3 {
        let [x, z] = pos.origin().relative_to(self.origin);
        vec3(x, 0.0, z)
    }

    /// The middle of each measured chunk, as high as its ground is, or else as its kit may lift it.
    pub(crate) fn summits(&self) -> impl Iterator<Item = Vec3> + Clone {
        let top = |pos, base| self.ground.get(&pos).map_or_else(|| self.reach(pos, base)[1], |ground| ground[1]);
        let summit = move |&(pos, base)| self.offset(pos) + vec3(CHUNK / 2.0, top(pos, base), CHUNK / 2.0);
        self.probes.values().map(summit)
    }

    /// The lowest that the base was found to be.
    pub(crate) fn lowest(&self) -> f32 {
        let inside = self.probes.values().map(|(_, [low, _])| *low).chain(self.ground.values().map(|it| it[0]));
        inside.chain(self.border.iter().map(|point| point.y)).fold(f32::INFINITY, f32::min)
    }

    /// The lowest and highest that a chunk's ground may be, judged from the nearest probe.
    pub(crate) fn roughly(&self, pos: ChunkPos) -> [f32; 2] {
        let (probe, [low, high]) = self.probes[&self.square(pos)];
        let slack = STEEPEST * (CHUNK / 4.0 + self.offset(pos).distance(self.offset(probe)));
        self.reach(pos, [low - slack, high + slack])
    }

    /// The same, judged from the chunk's own base.
    pub(crate) fn closely(&self, pos: ChunkPos) -> [f32; 2] {
        let ([low, high], slack) = (self.measure(pos), STEEPEST * CHUNK / 4.0);
        self.reach(pos, [low - slack, high + slack])
    }

    /// The corners of the box over a chunk between two heights.
    pub(crate) fn corners(&self, pos: ChunkPos, heights: [f32; 2]) -> impl Iterator<Item = Vec3> + Clone + use<> {
        let offset = self.offset(pos);
        (0..8).map(move |n| offset + vec3((n & 1) as f32 * CHUNK, heights[n >> 2], (n >> 1 & 1) as f32 * CHUNK))
    }

    fn square(&self, pos: ChunkPos) -> ChunkPos {
        ChunkPos::new(pos.x.div_euclid(self.stride), pos.z.div_euclid(self.stride))
    }

    fn measure(&self, pos: ChunkPos) -> [f32; 2] {
        if self.rough_reach.is_some() {
            return [-ROUGHNESS, ROUGHNESS].map(|off| self.near_base(pos.centre()).y + off);
        }
        let places = (0..9).map(|n| pos.origin().offset(2.0 + (n % 3) as f32 * 30.0, 2.0 + (n / 3) as f32 * 30.0));
        let heights = places.map(|point| self.on_base(point).y);
        heights.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], height| [low.min(height), high.max(height)])
    }

    /// Widens a range of the base by what the chunk's kit declares, and up to the sea's surface.
    fn reach(&self, pos: ChunkPos, [low, high]: [f32; 2]) -> [f32; 2] {
        if let Some([drop, rise]) = self.rough_reach {
            return [low - drop, (high + rise).max(self.sea_level.unwrap_or(high))];
        }
        let Some(kit) = self.world.block_at(pos).map(|block| block.recipe().description()) else { return [low, high] };
        let top = match self.sea_level {
            Some(sea) if kit.habitat == Habitat::Sea => high.max(sea),
            Some(sea) => (high + kit.rise).max(sea),
            None => high + kit.rise,
        };
        [low - kit.drop, top]
    }
}

/// Whether the world ends at this side of a chunk.
pub(crate) fn is_border(world: &World, pos: ChunkPos, side: Side) -> bool {
    !world.contains(side.neighbour(pos))
}

/// The corner at which a side starts, going clockwise on a map.
fn start(pos: ChunkPos, side: Side) -> Point {
    let (dx, dz) = [(0.0, 0.0), (CHUNK, 0.0), (CHUNK, CHUNK), (0.0, CHUNK)][side as usize];
    pos.origin().offset(dx, dz)
}
