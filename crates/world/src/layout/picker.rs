//! Which candidate an automatic layout gives a chunk: a pure function of the base and the chunk.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use seamkit_contract::{Base, ChunkPos, Contract, FarNodes, Habitat, Noise, Seed, Side, math};

use super::Candidate;
use super::biomes::{self, gap};
use crate::layout::Extent;

/// A pick is kept in a byte.
pub(crate) const MOST_CANDIDATES: usize = 256;
/// Chunks along the side of a tile of picks, in contract 1 and in contract 2, where a pick reads further round it.
const TILES: [i32; 2] = [8, 16];
/// Tiles kept along x and along z: a band across the widest square world that is gone through row by row, and
/// as deep as the part of a far view that has exact picks.
const KEPT: [i32; 2] = [256, 16];
/// The fine octaves here and below keep a border from running along one chunk line for long.
const CLIMATE: Noise = Noise::new(1100.0).octaves(4).gain(0.42).warp(250.0);
/// How strongly a candidate claims ground that others suit too. Tuned for regions of 4 to 12 chunks.
const CLAIM: Noise = Noise::new(520.0).octaves(3).gain(0.36).warp(120.0);

pub(super) struct Picker {
    /// Sorted by the kits' own names.
    candidates: Vec<Candidate>,
    /// A tile takes the slot of its indices modulo [`KEPT`].
    slots: Vec<Mutex<Option<PickedSquare>>>,
}

struct PickedSquare {
    extent: Extent,
    picks: Vec<u8>,
}

impl Picker {
    pub(super) fn new(candidates: Vec<Candidate>) -> Picker {
        Picker { candidates, slots: (0..KEPT[0] * KEPT[1]).map(|_| Mutex::default()).collect() }
    }

    pub(super) fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// The index of a chunk's candidate. One picker must always be passed the same base.
    pub(super) fn pick(&self, base: &Base, pos: ChunkPos) -> usize {
        let by_biome = base.contract() != Contract::One;
        let side = TILES[usize::from(by_biome)];
        let [i, j] = [pos.x, pos.z].map(|index| index.div_euclid(side));
        let extent = Extent::new(ChunkPos::new(i * side, j * side), [side as u32; 2]);
        let slot = &self.slots[(j.rem_euclid(KEPT[1]) * KEPT[0] + i.rem_euclid(KEPT[0])) as usize];
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        slot.take_if(|tile| tile.extent != extent);
        let tile = slot.get_or_insert_with(|| PickedSquare {
            extent,
            picks: if by_biome { biomes::picks(&self.candidates, base, extent) } else { self.tile(base, extent) },
        });
        tile.picks[extent.index_of(pos).expect("a tile holds its chunks")].into()
    }

    /// About the picks at some nodes, at a cost that goes by their number. They are exact where the nodes are neighbours.
    pub(super) fn picks_afar(&self, base: &Base, nodes: FarNodes) -> Vec<usize> {
        if nodes.stride == 1 {
            nodes.chunks().map(|pos| self.pick(base, pos)).collect()
        } else if base.contract() == Contract::One {
            nodes.chunks().map(|pos| self.fittest(base, pos)).collect()
        } else {
            biomes::rough_picks(&self.candidates, base, nodes).into_iter().map(usize::from).collect()
        }
    }

    /// The picks of contract 1: the fittest, except that a lone chunk joins its neighbours on its side of the sea.
    fn tile(&self, base: &Base, extent: Extent) -> Vec<u8> {
        let wide = extent.grown(1);
        let fittest: Vec<usize> = wide.chunks().map(|pos| self.fittest(base, pos)).collect();
        let at = |pos| fittest[wide.index_of(pos).expect("the ring holds every neighbour")];
        let settled = |pos: ChunkPos| {
            let (own, around) = (at(pos), Side::ALL.map(|side| at(side.neighbour(pos))));
            if around.contains(&own) {
                return own;
            }
            let fit = around.into_iter().filter(|&other| !is_astray(&self.candidates[other], base, pos));
            fit.max_by_key(|other| around.iter().filter(|&next| next == other).count()).unwrap_or(own)
        };
        extent.chunks().map(|pos| settled(pos) as u8).collect()
    }

    /// The candidate on the right side of the sea, then nearest in elevation, then in climate, then with most claim.
    fn fittest(&self, base: &Base, pos: ChunkPos) -> usize {
        let seed = Seed::new(base.settings().seed).named("layout");
        let (altitude, climate) = (base.rough_altitude(pos), even(CLIMATE, seed.named("climate"), pos));
        let misfit = |candidate: &Candidate| {
            (is_astray(candidate, base, pos), gap(&candidate.elevation, altitude), gap(&candidate.climate, climate))
        };
        let least = self.candidates.iter().map(misfit).reduce(|least, next| if next < least { next } else { least });
        let rivals = (0..self.candidates.len()).filter(|&index| Some(misfit(&self.candidates[index])) == least);
        let claims = rivals.map(|index| (index, self.claim(seed, index, pos)));
        claims.max_by(|a, b| a.1.total_cmp(&b.1)).expect("some candidate is the fittest").0
    }

    /// The greatest of ln(u) / weight, for even u, falls to each in proportion to its weight (Efraimidis and Spirakis).
    fn claim(&self, seed: Seed, index: usize, pos: ChunkPos) -> f32 {
        math::ln(even(CLAIM, claim_seed(seed, &self.candidates, index), pos)) / self.candidates[index].weight
    }
}

impl fmt::Debug for Picker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Picker").field(&self.candidates).finish()
    }
}

/// Whether a chunk is outside the candidate's elevations, and across the sea's surface from its habitat too.
fn is_astray(candidate: &Candidate, base: &Base, pos: ChunkPos) -> bool {
    let altitude = base.rough_altitude(pos);
    let wet = base.sea_level().is_some() && altitude < 0.0;
    let wrong = if wet { Habitat::Land } else { Habitat::Sea };
    candidate.recipe.description().habitat == wrong && !candidate.elevation.contains(&altitude)
}

/// A candidate is seeded by its kit's own name, so that neither a knob nor another kit in the list moves its regions.
pub(super) fn claim_seed(seed: Seed, candidates: &[Candidate], index: usize) -> Seed {
    let name = &candidates[index].recipe.description().name;
    let namesakes = candidates[..index].iter().filter(|other| other.recipe.description().name == *name).count();
    seed.named(name).nth(namesakes as u64)
}

/// A noise at a chunk, spread evenly from 0 to 1.
fn even(noise: Noise, seed: Seed, pos: ChunkPos) -> f32 {
    evened(noise.at(seed, pos.centre()))
}

/// A value of a noise, spread evenly from 0 to 1.
pub(super) fn evened(value: f32) -> f32 {
    /// Fits the logistic curve to the noise's own distribution.
    const STEEPNESS: f32 = 4.0;
    1.0 / (1.0 + math::exp(-STEEPNESS * value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_climate_is_about_as_common() {
        let mut fifths = [0; 5];
        for n in 0..5000 {
            fifths[(even(CLIMATE, Seed::new(1), ChunkPos::new(n % 70 * 37, n / 70 * 41)) * 5.0) as usize] += 1;
        }
        assert!(fifths.iter().all(|count| (850..1150).contains(count)), "{fifths:?}");
    }
}
