//! Ground cover: the grass, crops and pebbles of a chunk's materials, made on demand.

mod range;

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use seamkit_contract::math::{self, ramp};
use seamkit_contract::{CHUNK_SIZE, Chunk, Colour, Cover, CoverKind, MaterialWeights, Seed, TrianglePoint};

pub use self::range::CoverRange;

/// The steps of the R2 sequence in 32 bits. Any start of that sequence is an even spread.
const SEQUENCE: [u32; 2] = [0xc13f_a9a9, 0x91e1_0da5];
/// Dry ground stands at least this many metres above any water beside it.
const DRY: f32 = 0.03;
/// Cover thins out between these slopes, as rise over run.
const STEEPEST: [f32; 2] = [1.0, 1.4];

/// The clumps of one kind on one patch of a chunk.
///
/// A chunk has 4 by 4 patches of 16 m. Make those near the eye, and drop them when it has moved on: they follow from the
/// chunk alone, and come out the same each time.
///
/// ```
/// # use seamkit_contract::ChunkPos;
/// # use seamkit_world::{CoverRange, CoverPatch, Prop, World};
/// # let kits = seamkit_kits::bundled();
/// let world = World::from_toml("block = [{ kit = 'farm', at = [0, 0] }]\nsea_level = 'none'", "w.toml", &kits)?;
/// let chunk = world.chunk(ChunkPos::new(0, 0))?;
/// let share = CoverRange::default().share(30.0);
/// for cover in CoverPatch::of(&chunk, [1, 2], share) {
///     let shape = Prop::cover(cover.kind);
///     assert!(!shape.variants.is_empty() && cover.clumps.iter().all(|clump| clump.rank < share));
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CoverPatch {
    /// Its shape, which [`Prop::cover`](crate::Prop::cover) gives.
    pub kind: CoverKind,
    /// By rising rank, so any start of the list is an even thinning.
    pub clumps: Vec<Clump>,
}

/// One clump of [`CoverPatch`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Clump {
    /// `[x, y, z]` in metres, on the ground's mesh. x and z count from the chunk's origin.
    pub position: [f32; 3],
    /// A unit quaternion, `[x, y, z, w]`.
    pub rotation: [f32; 4],
    /// The factor on its shape's size.
    pub scale: f32,
    /// The colour of its blades, petals or stone.
    pub tint: Colour,
    /// From 0 up to 1. It is there at any share above this.
    pub rank: f32,
    /// Random bits, for [`Prop::variant`](crate::Prop::variant).
    pub bits: u64,
}

impl CoverPatch {
    /// The metres along a side of a patch.
    pub const PATCH: f32 = 16.0;
    /// The patches along a side of a chunk.
    pub const PATCHES: usize = CHUNK_SIZE as usize / CoverPatch::PATCH as usize;

    /// The cover of the patch in a column and a row of a chunk, with a list for each kind that it has.
    ///
    /// It has `share` (0 to 1) of the clumps, and takes time in proportion. A greater share only adds clumps.
    ///
    /// # Panics
    /// If the column or the row is not under [`CoverPatch::PATCHES`].
    pub fn of(chunk: &Chunk, patch: [usize; 2], share: f32) -> Vec<CoverPatch> {
        assert!(patch.iter().all(|&n| n < CoverPatch::PATCHES), "a chunk has no patch {patch:?}");
        let (patch, mut lists) = (Patch::new(chunk, patch), Vec::<CoverPatch>::new());
        for weights in chunk.materials().filter(|&it| !it.material().cover.is_empty() && patch.has(it)) {
            let seed = Seed::new(0).named(&weights.material().name);
            for (n, cover) in weights.material().cover.iter().enumerate() {
                let clumps = patch.clumps(cover, weights, seed.nth(n as u64), math::min(share, 1.0));
                match lists.iter_mut().find(|list| list.kind == cover.kind) {
                    Some(list) => list.clumps.extend(clumps),
                    None => lists.push(CoverPatch { kind: cover.kind, clumps }),
                }
            }
        }
        lists.retain(|list| !list.clumps.is_empty());
        lists.iter_mut().for_each(|list| list.clumps.sort_by(|a, b| a.rank.total_cmp(&b.rank)));
        lists
    }
}

struct Patch<'a> {
    chunk: &'a Chunk,
    /// Its column and row in the chunk.
    place: [usize; 2],
    /// The world's metres at the chunk's origin.
    origin: [f64; 2],
}

impl Patch<'_> {
    fn new(chunk: &Chunk, place: [usize; 2]) -> Patch<'_> {
        Patch { chunk, place, origin: chunk.pos.origin().metres() }
    }

    fn has(&self, weights: MaterialWeights) -> bool {
        let (side, cells) = (self.chunk.side(), self.chunk.pitch.cells() / CoverPatch::PATCHES);
        let [columns, mut rows] = self.place.map(|n| n * cells..=(n + 1) * cells);
        rows.any(|j| columns.clone().any(|i| weights.at(j * side + i) > 0))
    }

    fn clumps(&self, cover: &Cover, weights: MaterialWeights, seed: Seed, share: f32) -> Vec<Clump> {
        let (pos, count) = (self.chunk.pos, cover.density * CoverPatch::PATCH * CoverPatch::PATCH);
        let own = seed.at(pos.x, pos.z).at(self.place[0] as i32, self.place[1] as i32);
        let corner = vec2(self.place[0] as f32, self.place[1] as f32) * CoverPatch::PATCH;
        // The sequence is a lattice, whose rows would show without this.
        let (start, jitter) = ([own.bits() as u32, (own.bits() >> 32) as u32], 0.9 / count.sqrt());
        let clump = |(n, rank): (u32, f32)| {
            let (own, step) =
                (own.nth(n.into()), |axis: usize| start[axis].wrapping_add(SEQUENCE[axis].wrapping_mul(n)));
            let [dx, dz, luck, _] = own.units();
            let unit = vec2(step(0) as f32, step(1) as f32) / 4_294_967_296.0 + vec2(dx, dz) * jitter;
            let place = corner + unit.fract() * CoverPatch::PATCH;
            let on = self.chunk.triangle_point(place.x, place.y)?;
            let weight = between(&on, |index| f32::from(weights.at(index))) / 255.0;
            let vigour = ramp(weight, 0.15, 0.7);
            let vigour = if vigour > luck { vigour * self.drift(cover, seed, place) } else { 0.0 };
            (vigour > luck).then(|| self.stand(cover, place, &on, vigour, own.nth(0), rank)).flatten()
        };
        // The offset makes a patch with under one clump's worth have one by chance.
        let ranks = (0..).map(|n: u32| (n, (n as f32 + own.nth(u64::MAX).unit()) / count));
        ranks.take_while(|&(_, rank)| rank < share).filter_map(clump).collect()
    }

    /// From 0 to 1, how much a place lies in one of a cover's drifts.
    fn drift(&self, cover: &Cover, seed: Seed, place: Vec2) -> f32 {
        if cover.drift_share >= 1.0 {
            return 1.0;
        }
        let value =
            0.7 * self.noise(seed, place, cover.drift_size) + 0.3 * self.noise(seed, place, 0.37 * cover.drift_size);
        // That sum crowds round a half, and the ramp spreads it about evenly from 0 to 1.
        let soft = 0.4 * cover.drift_share * (1.0 - cover.drift_share);
        ramp(cover.drift_share - ramp(value, 0.135, 0.865), -soft, soft + 1e-6)
    }

    /// Value noise from 0 to 1, on a turned lattice of `size` metres.
    fn noise(&self, seed: Seed, place: Vec2, size: f32) -> f32 {
        let [x, z] = [0, 1].map(|axis| (self.origin[axis] + f64::from(place[axis])) / f64::from(size));
        let [(i, u), (j, v)] = [0.8 * x + 0.6 * z, 0.8 * z - 0.6 * x].map(|along| {
            let cell = along as i32 - i32::from(along < 0.0);
            (cell, ramp((along - f64::from(cell)) as f32, 0.0, 1.0))
        });
        let row = |j: i32| math::mix(seed.at(i, j).unit(), seed.at(i + 1, j).unit(), u);
        math::mix(row(j), row(j + 1), v)
    }

    /// The clump at a place, if the water and the slope there let it stand.
    fn stand(
        &self,
        cover: &Cover,
        place: Vec2,
        on: &TrianglePoint,
        vigour: f32,
        seed: Seed,
        rank: f32,
    ) -> Option<Clump> {
        let (chunk, [size, turn, hue, luck]) = (self.chunk, seed.units());
        let (height, [dx, dz]) = (on.metres(&chunk.heights) as f32, chunk.gradient(on.corners));
        let depth = chunk.water_level(on).map_or(f32::NEG_INFINITY, |level| level as f32 - height);
        let suits = cover.depth.as_ref().map_or(depth < -DRY, |range| range.contains(&math::max(depth, 0.0)));
        if !suits || math::length(dx, dz) > math::mix(STEEPEST[0], STEEPEST[1], luck) {
            return None;
        }
        // Neighbours grow alike, so that a sward has waves in it and is no even fuzz.
        let wave = self.noise(Seed::new(1), place, 2.3);
        let size = (0.4 * size + 0.6 * wave) * (0.35 + 0.65 * vigour);
        let tint = match cover.tint {
            Some([one, other]) => one.mix(other, hue),
            None => {
                let channel = |n: usize| between(on, |index| f32::from(chunk.colours[index].channels()[n]));
                let (light, warm) = (0.9 + 0.12 * hue + 0.1 * wave, 0.16 * (wave + luck - 1.0));
                let [r, g, b] =
                    [(0, 1.0 + warm), (1, 1.0), (2, 1.0 - warm)].map(|(n, by)| (channel(n) * light * by) as u8);
                Colour { r, g, b }
            }
        };
        let lean = if matches!(cover.kind, CoverKind::Pebbles | CoverKind::Twigs) { 1.0 } else { 0.45 };
        let tilt = Quat::from_rotation_arc(Vec3::Y, vec3(-dx * lean, 1.0, -dz * lean).normalize());
        let half = turn * std::f32::consts::PI;
        Some(Clump {
            position: [place.x, height, place.y],
            rotation: (tilt * Quat::from_xyzw(0.0, math::sin(half), 0.0, math::cos(half))).into(),
            scale: math::mix(*cover.height.start(), *cover.height.end(), size) / cover.kind.height(),
            tint,
            rank,
            bits: seed.nth(0).bits(),
        })
    }
}

fn between(on: &TrianglePoint, value: impl Fn(usize) -> f32) -> f32 {
    value(on.corners[0]) * on.weights[0] + value(on.corners[1]) * on.weights[1] + value(on.corners[2]) * on.weights[2]
}
