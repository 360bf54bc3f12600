//! Placing a layer's instances.
//!
//! Each cell of a world lattice has one candidate, and of two that are too close the one with the lower hash loses.
//! That needs no ground, so the spacing holds across chunk edges. Only then does the ground filter what is left.

use std::sync::Arc;

use super::{Chunk, ChunkSettings};
use crate::block::Block;
use crate::colour::Colour;
use crate::edit::Nearby;
use crate::field::Field;
use crate::grid::Grid;
use crate::kit::{Layer, Recipe};
use crate::seed::Seed;
use crate::toolbox::math;
use crate::units::{CHUNK_SIZE, TICKS_PER_METRE};
use crate::version::Contract;

/// The share of the candidates that have no stronger one within the spacing.
pub(super) const SURVIVAL: f32 = 0.39;
/// Candidates lie on this many steps a metre, so that their places are exact in a chunk's `f32` coordinates.
pub(super) const STEPS: i64 = 256;
/// The steps along a chunk's side.
const SPAN: i64 = CHUNK_SIZE as i64 * STEPS;
/// Dry ground stands at least this many metres above any water beside it.
const DRY: f32 = 0.1;

/// The instances of one layer that one chunk owns.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Scatter {
    /// The kit that declares the layer. Near a seam, that can be the neighbour's.
    pub kit: String,
    /// The layer's rules.
    pub layer: Arc<Layer>,
    /// They are ranked: every 4th, or every 16th, is an even thinning for distance.
    pub instances: Vec<Instance>,
}

/// One scattered object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Instance {
    /// The same in every build of the world at any pitch, and another for every instance.
    pub id: u64,
    /// `[x, y, z]` in metres, on the ground's mesh. x and z count from the chunk's origin, from 0 up to 64.
    pub position: [f32; 3],
    /// A unit quaternion, `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// The factor on the model's size.
    pub scale: f32,
    /// The colour of its leaves, petals or stone.
    pub tint: Colour,
}

/// The finished ground that layers are placed on.
pub(super) struct Placing<'a> {
    pub chunk: &'a Chunk,
    pub own: &'a Block,
    pub contract: Contract,
    pub seed: Seed,
    /// The height that altitudes count from.
    pub datum: f32,
    /// The blend's weights of each block that shows in the chunk.
    pub weights: Vec<&'a Field>,
    /// The samples of those weights.
    pub painted: Grid,
    /// The samples of the layers' masks.
    pub masks: Grid,
    pub settings: &'a ChunkSettings,
    pub edits: &'a Nearby<'a>,
}

impl Placing<'_> {
    /// Places a layer of the block with the `painter`th weights. `mask` scales its density at each sample.
    pub(super) fn place(&self, recipe: &Recipe, layer: &Arc<Layer>, painter: usize, mask: Option<&[f32]>) -> Scatter {
        let (kit, lattice) = (recipe.name(), Candidates::of(self.seed, recipe, layer, self.settings));
        let (candidates, chosen) = self.choose(kit, layer, &lattice, mask);
        let rank = |index: usize| {
            let [x, z] = self.local(&candidates[index]);
            u64::from(hilbert(x as u32, z as u32)) << 32 | index as u64
        };
        let mut ranked = Vec::from_iter(chosen.into_iter().map(rank));
        ranked.sort_unstable();
        let (mut instances, vertices) =
            (Vec::with_capacity(ranked.len()), Grid::of_chunk(self.chunk.pos, self.chunk.pitch));
        for candidate in ranked.into_iter().map(|rank| &candidates[rank as u32 as usize]) {
            let at = self.local(candidate);
            if self.painter_at(nearest(self.painted, at), candidate) == painter {
                let instance = self.stand(layer, candidate.seed, in_metres(at), nearest(vertices, at));
                instances.extend(instance.map(|it| Instance { id: it.id ^ lattice.salt, ..it }));
            }
        }
        instances.shrink_to_fit();
        Scatter { kit: kit.into(), layer: layer.clone(), instances }
    }

    /// The candidates in and round the chunk, and the indices of those in it that the density and the spacing leave.
    fn choose(
        &self,
        kit: &str,
        layer: &Layer,
        lattice: &Candidates,
        mask: Option<&[f32]>,
    ) -> (Vec<Candidate>, Vec<usize>) {
        let share = layer.density * layer.spacing * layer.spacing / (10_000.0 * SURVIVAL);
        let [columns, rows] = self
            .corner()
            .map(|start| start.div_euclid(lattice.cell) - 1..(start + SPAN - 1).div_euclid(lattice.cell) + 2);
        // With a ring of cells more, for the rivals of the outermost.
        let width = columns.clone().count();
        let mut candidates = Vec::with_capacity(width * rows.clone().count());
        for j in rows {
            candidates.extend(columns.clone().map(|i| lattice.at([i, j])));
        }

        let maps: Vec<_> = self.settings.densities.iter().filter(|map| map.applies_to(kit, &layer.name)).collect();
        let is_brushed = self.edits.scales(&layer.name);
        let masked =
            |share: f32, at: [i64; 2]| share * mask.map_or(1.0, |it| math::min(it[nearest(self.masks, at)], 1.0));
        let is_painted = is_brushed || !maps.is_empty();
        let mut chosen = Vec::from_iter(0..candidates.len());
        keep(&mut chosen, |index| {
            let [x, z] = self.local(&candidates[index]);
            (0..SPAN).contains(&(x | z)) & (is_painted | (candidates[index].roll < share))
        });
        keep(&mut chosen, |index| {
            let (at, mut share) = (self.local(&candidates[index]), math::min(share, 1.0));
            if is_painted {
                let [x, z] = in_metres(at);
                let point = self.chunk.pos.origin().offset(x, z);
                let brushed = if is_brushed { self.edits.density(&layer.name, point) } else { 1.0 };
                share =
                    math::min(share * (maps.iter().map(|map| map.factor_at(point)).product::<f32>() * brushed), 1.0);
            }
            candidates[index].roll < masked(share, at)
        });
        keep(&mut chosen, |index| {
            let rivals = |row: usize| &candidates[row - 1..row + 2];
            let is_beaten =
                |row: usize| rivals(row).iter().fold(false, |any, it| any | lattice.beats(it, &candidates[index]));
            !(is_beaten(index - width) | is_beaten(index) | is_beaten(index + width))
        });
        (candidates, chosen)
    }

    /// The chunk's origin, in [`STEPS`].
    fn corner(&self) -> [i64; 2] {
        [self.chunk.pos.x, self.chunk.pos.z].map(|index| i64::from(index) * SPAN)
    }

    /// A candidate's place, in [`STEPS`] from the chunk's origin.
    fn local(&self, candidate: &Candidate) -> [i64; 2] {
        let [x, z] = self.corner();
        [candidate.place[0] - x, candidate.place[1] - z]
    }

    /// Draws one block by the blend's weights. Two blocks of a kit share candidates, and only one may take each.
    fn painter_at(&self, sample: usize, candidate: &Candidate) -> usize {
        if self.weights.len() == 1 {
            return 0;
        }
        let [draw, ..] = candidate.seed.nth(0).units();
        let mut left = draw * self.weights.iter().map(|weights| weights[sample]).sum::<f32>();
        let drawn = self.weights.iter().position(|weights| {
            left -= weights[sample];
            left < 0.0
        });
        drawn.unwrap_or(usize::MAX)
    }

    /// The instance at a place, if the ground there suits the layer.
    fn stand(&self, layer: &Layer, seed: Seed, [x, z]: [f32; 2], vertex: usize) -> Option<Instance> {
        let triangle_point = self.chunk.triangle_point(x, z)?;
        let (height, [dx, dz]) =
            (triangle_point.metres(&self.chunk.heights) as f32, self.chunk.gradient(triangle_point.corners));
        let depth = self.chunk.water_level(&triangle_point).map_or(f32::NEG_INFINITY, |level| level as f32 - height);
        let point = self.chunk.pos.origin().offset(x, z);
        let [.., luck] = seed.nth(1).units();
        let suits = layer.slope.contains(&math::length(dx, dz))
            && layer.altitude.contains(&(height - self.datum))
            && (self.contract > Contract::One || height - self.datum <= layer.ceiling)
            && (layer.surfaces.is_empty() || layer.surfaces.contains(&self.chunk.surfaces[vertex].dominant()))
            && layer.depth.as_ref().map_or(depth < -DRY, |range| range.contains(&math::max(depth, 0.0)))
            // None stand on a clearing, and they thin out over the outer half of its rim.
            && self.own.clearing().is_none_or(|clearing| 2.0 * clearing.weight_at(point) <= luck)
            && !self.edits.is_built_on(point);
        suits.then(|| instance(layer, seed, [x, height, z], [dx, dz]))
    }
}

/// The instance of the candidate with this seed, on ground that rises by `[dx, dz]`.
pub(super) fn instance(layer: &Layer, seed: Seed, position: [f32; 3], [dx, dz]: [f32; 2]) -> Instance {
    let [size, turn, hue, _] = seed.nth(1).units();
    Instance {
        id: seed.bits(),
        position,
        rotation: rotation([-dx * layer.lean, -dz * layer.lean], (2.0 * turn - 1.0) * layer.yaw),
        scale: math::mix(*layer.scale.start(), *layer.scale.end(), size),
        tint: layer.tint[0].mix(layer.tint[1], hue),
    }
}

/// [`Vec::retain`] with no branch, since which are kept is random.
#[inline(always)]
fn keep(indices: &mut Vec<usize>, is_kept: impl Fn(usize) -> bool) {
    let mut count = 0;
    for n in 0..indices.len() {
        let index = indices[n];
        indices[count] = index;
        count += usize::from(is_kept(index));
    }
    indices.truncate(count);
}

fn in_metres(steps: [i64; 2]) -> [f32; 2] {
    steps.map(|steps| steps as f32 / STEPS as f32)
}

/// The sample of a grid over the chunk that is nearest to a place, in [`STEPS`] from the chunk's origin.
#[inline]
fn nearest(grid: Grid, [x, z]: [i64; 2]) -> usize {
    let apart = i64::from(grid.step) * STEPS / i64::from(TICKS_PER_METRE);
    let index = |steps: i64| ((steps + apart / 2) >> apart.ilog2()) as usize;
    index(z) * grid.width + index(x)
}

/// One layer's candidates, in cells as wide as its spacing.
#[derive(Debug)]
pub(super) struct Candidates {
    seed: Seed,
    /// In [`STEPS`].
    pub cell: i64,
    /// What tells its ids from those of a layer with the same name and another spacing.
    pub salt: u64,
}

pub(super) struct Candidate {
    pub seed: Seed,
    /// In [`STEPS`] from the world's origin.
    pub place: [i64; 2],
    /// It is kept where the density's share of the most is above this, so more density only ever adds instances.
    pub roll: f32,
}

impl Candidates {
    pub(super) fn of(world: Seed, recipe: &Recipe, layer: &Layer, settings: &ChunkSettings) -> Candidates {
        let own_name = if layer.is_seeded_by_world { "" } else { &recipe.description().name };
        let seed = world.named("scatter").named(own_name).named(&layer.name);
        let cell = (layer.spacing * STEPS as f32).ceil() as i64;
        let has_namesake = settings.namesakes.iter().any(|[kit, name]| kit == own_name && *name == layer.name);
        Candidates { seed, cell, salt: if has_namesake { seed.nth(cell as u64).bits() } else { 0 } }
    }

    #[inline(always)]
    pub(super) fn at(&self, [i, j]: [i64; 2]) -> Candidate {
        let seed = self.seed.at(i as i32, j as i32);
        let within = |shift: u32| (i64::from((seed.bits() >> shift) as u16) * self.cell) >> 16;
        Candidate { seed, place: [i * self.cell + within(0), j * self.cell + within(16)], roll: seed.units()[2] }
    }

    #[inline]
    pub(super) fn survives(&self, [i, j]: [i64; 2], candidate: &Candidate) -> bool {
        (0..9).filter(|&n| n != 4).all(|n| !self.beats(&self.at([i + n % 3 - 1, j + n / 3 - 1]), candidate))
    }

    /// Whether `rival` is too close to `candidate`, and stronger.
    #[inline(always)]
    fn beats(&self, rival: &Candidate, candidate: &Candidate) -> bool {
        let (dx, dz) = (rival.place[0] - candidate.place[0], rival.place[1] - candidate.place[1]);
        (rival.seed.bits() > candidate.seed.bits()) & (dx * dx + dz * dz < self.cell * self.cell)
    }
}

/// A turn of `yaw` degrees about the up axis, and then a tilt of that axis towards `(x, 1, z)`.
fn rotation([x, z]: [f32; 2], yaw: f32) -> [f32; 4] {
    let half = yaw * (std::f32::consts::PI / 360.0);
    let (sin, cos) = (math::sin(half), math::cos(half));
    let w = 1.0 + (1.0 + x * x + z * z).sqrt();
    let scale = 1.0 / (w * w + x * x + z * z).sqrt();
    [z * cos + x * sin, w * sin, z * sin - x * cos, w * cos].map(|part| part * scale)
}

/// The place of a point of a chunk along a Hilbert curve. Neighbours on the curve are neighbours on the ground, so
/// taking every nth along it thins evenly.
fn hilbert(mut x: u32, mut z: u32) -> u32 {
    let (mut half, mut place) = (CHUNK_SIZE as u32 * STEPS as u32 / 2, 0);
    while half > 0 {
        let (right, far) = (x & half != 0, z & half != 0);
        place = 4 * place + ((3 * u32::from(right)) ^ u32::from(far));
        // Random places would defeat a branch predictor, so the turns are made with masks.
        let flip = 0_u32.wrapping_sub(u32::from(right & !far));
        let swap = (x ^ z) & 0_u32.wrapping_sub(u32::from(!far));
        (x, z) = (x ^ swap ^ flip, z ^ swap ^ flip);
        half /= 2;
    }
    place
}
