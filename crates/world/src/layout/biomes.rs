//! The picks of contract 2: regions kilometres wide, which follow the lie of the land and its climate.
//!
//! Each candidate bids for a chunk. Its bid is a broad noise of its own, less how badly the land there misses its biome,
//! plus how well that land is its landform. The highest bid wins, and then the borders are rid of specks.

use std::ops::RangeInclusive;

use seamkit_contract::math::{self, ramp};
use seamkit_contract::{
    Base, BaseSettings, Biome, ChunkPos, Description, Elevation, FarNodes, Field, Geography, Habitat, Landform, Noise,
    Seed, Side,
};

use super::picker::{claim_seed, evened};
use super::{Candidate, Extent};

/// Metres across a candidate's claims at a scale of 1. Tuned so that a kit lasts a kilometre about 7 times in 10.
const CLAIM_SIZE: f32 = 7000.0;
/// Land kits go by the mean of the land within so many chunks at a scale of 1, so that no knoll starts a region.
const SMOOTHING: f32 = 8.0;
/// How many times each chunk takes the commonest kit round it.
const VOTES: u32 = 2;
/// What a bid gains on the candidate's landform, and loses away from it. Claims differ by at most 5.4.
const LANDFORM_BID: f32 = 7.0;
/// The share of that which is at stake for a kit of plains.
const PLAIN_SHARE: f32 = 0.15;
/// What a shore kit's bid gains, since it has only a strip to bid for.
const SHORE_BID: f32 = 1.5;
/// A shore kit that names no distances from the coast keeps within so many metres of it.
const SHORE_WIDTH: f32 = 200.0;

/// The index of each chunk's candidate, row by row. No pick depends on the extent.
pub(super) fn picks(candidates: &[Candidate], base: &Base, extent: Extent) -> Vec<u8> {
    let (smoothing, bidden) = (smoothing(base), extent.grown(VOTES + 2));
    let surveyed = bidden.grown(smoothing);
    let lands = Vec::from_iter(surveyed.chunks().map(|pos| base.geography(pos).expect("contract 2 has a geography")));
    let square = Square::new(candidates, base, surveyed, lands);
    let mut picks = square.highest_bids(candidates, base, smoothing, &|noise, seed| bidden.noise(noise, seed));
    for ring in (2..VOTES + 2).rev() {
        picks = square.voted(&picks, extent.grown(ring));
    }
    square.without_specks(&picks, extent)
}

/// The highest bid at each of some nodes that lie several chunks apart.
pub(super) fn rough_picks(candidates: &[Candidate], base: &Base, nodes: FarNodes) -> Vec<u8> {
    let smoothing = smoothing(base) / nodes.stride as u32;
    let surveyed = nodes.grown(smoothing as usize);
    let lands = surveyed.geography(base).expect("contract 2 has a geography");
    let square = Square::new(candidates, base, Extent::new(nodes.first, surveyed.size.map(|it| it as u32)), lands);
    square.highest_bids(candidates, base, smoothing, &|noise, seed| nodes.noise(noise, seed))
}

fn smoothing(base: &Base) -> u32 {
    (SMOOTHING * base.settings().land.scale).clamp(2.0, SMOOTHING) as u32
}

/// How well the land round a chunk suits a kit in contract 2. Higher is better. Within its biome and on its landform it is
/// about 0 or more, and on the wrong side of the sea's surface it is under -1,000.
///
/// # Panics
/// In contract 1.
pub fn suitability(base: &Base, kit: &Description, pos: ChunkPos) -> f32 {
    let land = base.geography(pos).expect("contract 2 has a geography");
    let bidder = Bidder::new(kit, kit.effective_biome(), kit.landform, base.settings());
    bidder.fitness(&land) - 1000.0 * f32::from(bidder.strays(&land, base.sea_level().is_some()))
}

/// The most that [`suitability`] gives a kit anywhere.
pub(super) fn best_suitability(kit: &Description) -> f32 {
    match (kit.habitat, kit.landform) {
        (Habitat::Shore, _) => SHORE_BID,
        (Habitat::Land, Landform::Range | Landform::Plateau | Landform::Marsh) => LANDFORM_BID,
        (Habitat::Land, Landform::Plain) => PLAIN_SHARE * LANDFORM_BID,
        _ => 0.0,
    }
}

/// The elevations of a kit's own biome on a base. The heights of noise go with `land.scale`, and so do those of land
/// kits, but for the first metres.
pub(super) fn own_elevations(kit: &Description, base: &BaseSettings) -> RangeInclusive<f32> {
    const COASTAL: f32 = 16.0;
    let scale = if kit.habitat == Habitat::Land && base.elevation == Elevation::Noise { base.land.scale } else { 1.0 };
    let scaled = |metres: f32| if metres > COASTAL { COASTAL + (metres - COASTAL) * scale } else { metres };
    let (low, high) = kit.effective_biome().elevation.into_inner();
    scaled(low)..=scaled(high)
}

/// The land of a rectangle of chunks, and who bids for it.
struct Square {
    extent: Extent,
    lands: Vec<Geography>,
    has_sea: bool,
    bidders: Vec<Bidder>,
}

struct Bidder {
    habitat: Habitat,
    biome: Biome,
    landform: Landform,
}

impl Square {
    fn new(candidates: &[Candidate], base: &Base, extent: Extent, lands: Vec<Geography>) -> Square {
        let bidder =
            |it: &Candidate| Bidder::new(it.recipe.description(), it.effective_biome(), it.landform, base.settings());
        Square { extent, lands, has_sea: base.sea_level().is_some(), bidders: candidates.iter().map(bidder).collect() }
    }

    /// The land of each chunk of a part.
    fn within(&self, part: Extent) -> impl Iterator<Item = &Geography> {
        part.chunks().map(|pos| &self.lands[self.extent.index_of(pos).expect("the part was surveyed")])
    }

    fn strays(&self, pick: u8, land: &Geography) -> u8 {
        self.bidders[usize::from(pick)].strays(land, self.has_sea)
    }

    /// For each chunk at least `smoothing` inside the square. `fill` gives a noise at those.
    fn highest_bids(
        &self,
        candidates: &[Candidate],
        base: &Base,
        smoothing: u32,
        fill: &dyn Fn(Noise, Seed) -> Field,
    ) -> Vec<u8> {
        let (seed, scale) = (Seed::new(base.settings().seed).named("layout"), base.settings().land.scale);
        let size = math::max(CLAIM_SIZE * scale, 400.0);
        let noise = Noise::new(size).octaves(6).gain(0.45).warp(0.2 * size);
        let (lands, smooth) = (Vec::from_iter(self.within(self.extent.shrunk(smoothing))), self.smoothed(smoothing));
        let mut best = vec![(u8::MAX, 0.0, 0); lands.len()];
        for (index, (bidder, candidate)) in self.bidders.iter().zip(candidates).enumerate() {
            let (claims, weight) = (fill(noise, claim_seed(seed, candidates, index)), math::ln(candidate.weight));
            for (((best, land), smooth), &claim) in best.iter_mut().zip(&lands).zip(&smooth).zip(&*claims) {
                let strays = self.strays(index as u8, land);
                if strays > best.0 {
                    continue;
                }
                // Of such bids, the highest falls to each in proportion to its weight (the Gumbel-max trick).
                let claim = weight - math::ln(-math::ln(evened(claim)));
                let bid = claim + bidder.fitness(if bidder.habitat == Habitat::Land { smooth } else { land });
                if strays < best.0 || bid > best.1 {
                    *best = (strays, bid, index as u8);
                }
            }
        }
        best.into_iter().map(|(.., pick)| pick).collect()
    }

    /// The mean of the land within `rings` of each chunk that is so far inside the square. The sea hardly counts.
    fn smoothed(&self, rings: u32) -> Vec<Geography> {
        let parts = |land: &Geography| {
            let Geography { altitude, slope, temperature, moisture, wetness, plateau, .. } = *land;
            let weight = if self.has_sea && land.altitude < 0.0 { 0.001 } else { 1.0 };
            [1.0, altitude, slope, temperature, moisture, wetness, plateau, 0.0].map(|value| weight * value)
        };
        let sums = self.extent.blurred(&Vec::from_iter(self.lands.iter().map(parts)), rings);
        let mean = |(land, sums): (&Geography, [f32; 8])| {
            let mut it = *land;
            [_, it.altitude, it.slope, it.temperature, it.moisture, it.wetness, it.plateau, _] =
                sums.map(|sum| sum / sums[0]);
            it
        };
        self.within(self.extent.shrunk(rings)).zip(sums).map(mean).collect()
    }

    /// For each chunk of `part`, the commonest kit of the 3x3 chunks that may stand there. `picks` has a ring more.
    fn voted(&self, picks: &[u8], part: Extent) -> Vec<u8> {
        let (wide, stride) = (part.grown(1), part.size[0] as usize + 2);
        let vote = |(pos, land): (_, &Geography)| {
            let at = wide.index_of(pos).expect("it is inside");
            let around: [u8; 9] = std::array::from_fn(|n| picks[at + n / 3 * stride + n % 3 - stride - 1]);
            let (own, votes) = (picks[at], |pick: u8| around.iter().filter(|&&other| other == pick).count());
            if votes(own) >= 4 {
                return own;
            }
            let rivals = around.into_iter().filter(|&pick| self.strays(pick, land) <= self.strays(own, land));
            rivals.max_by_key(|&pick| (votes(pick), pick == own)).unwrap_or(own)
        };
        part.chunks().zip(self.within(part)).map(vote).collect()
    }

    /// A chunk that is alone joins a neighbour that is not, on its side of the sea. `picks` has two rings more.
    fn without_specks(&self, picks: &[u8], part: Extent) -> Vec<u8> {
        let wide = part.grown(2);
        let at = |pos| picks[wide.index_of(pos).expect("the rings hold every neighbour")];
        let is_alone = |pos| Side::ALL.iter().all(|side| at(side.neighbour(pos)) != at(pos));
        let settled = |(pos, land): (_, &Geography)| {
            let around = Side::ALL.into_iter().filter(|_| is_alone(pos)).map(|side| side.neighbour(pos));
            let hosts = around.filter(|&near| !is_alone(near)).map(at);
            let host = hosts.min_by_key(|&pick| self.strays(pick, land));
            host.filter(|&pick| self.strays(pick, land) <= self.strays(at(pos), land).max(1)).unwrap_or(at(pos))
        };
        part.chunks().zip(self.within(part)).map(settled).collect()
    }
}

impl Bidder {
    fn new(kit: &Description, mut biome: Biome, landform: Landform, base: &BaseSettings) -> Bidder {
        if biome.elevation == kit.effective_biome().elevation {
            biome.elevation = own_elevations(kit, base);
        }
        if kit.habitat == Habitat::Shore && biome.coast_distance == Biome::new().coast_distance {
            biome.coast_distance = -SHORE_WIDTH..=SHORE_WIDTH;
        }
        Bidder { habitat: kit.habitat, biome, landform }
    }

    /// 0 where it may stand, 1 for a shore kit away from the shore, and 2 on the wrong side of the sea's surface.
    fn strays(&self, land: &Geography, has_sea: bool) -> u8 {
        let is_sea = has_sea && land.altitude < 0.0;
        match self.habitat {
            Habitat::Land => 2 * u8::from(is_sea),
            Habitat::Sea => 2 * u8::from(!is_sea),
            _ => u8::from(!has_sea || gap(&self.biome.coast_distance, land.coast_distance) > 0.0),
        }
    }

    /// What the land adds to its bid.
    fn fitness(&self, land: &Geography) -> f32 {
        let bonus = match self.habitat {
            Habitat::Land => landform_bid(self.landform, land),
            Habitat::Shore => SHORE_BID,
            _ => 0.0,
        };
        bonus - misfit(&self.biome, land)
    }
}

/// How far land lies outside a biome: 0 within it. Each divisor is a miss that counts as much as the others.
fn misfit(biome: &Biome, land: &Geography) -> f32 {
    gap(&biome.elevation, land.altitude) / (1.5 + 0.06 * land.altitude.abs())
        + gap(&biome.temperature, land.temperature) / 0.5
        + gap(&biome.moisture, land.moisture) / 0.02
        + gap(&biome.slope, land.slope) / 0.025
        + gap(&biome.wetness, land.wetness) / 0.06
        + gap(&biome.coast_distance, land.coast_distance) / 60.0
}

/// What a bid gains or loses by the kit's landform. Hills are at home anywhere.
fn landform_bid(landform: Landform, land: &Geography) -> f32 {
    let either_way = |presence: f32| LANDFORM_BID * (2.0 * presence - 1.0);
    match landform {
        Landform::Range => either_way(ramp(land.slope, 0.18, 0.5) * (1.0 - land.plateau)),
        Landform::Plateau => either_way(ramp(land.plateau, 0.02, 0.3)),
        Landform::Marsh => either_way(ramp(land.wetness, 0.1, 0.6)),
        Landform::Plain => PLAIN_SHARE * either_way(ramp(land.slope, 0.2, 0.04)),
        _ => 0.0,
    }
}

/// How far a value lies outside a range.
pub(super) fn gap(range: &RangeInclusive<f32>, value: f32) -> f32 {
    (range.start() - value).max(value - range.end()).max(0.0)
}
