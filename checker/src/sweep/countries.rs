//! Places of contract 2.
//!
//! Each of its bases, and each far part of one, takes as long to make as hundreds of chunks, and its land moves with the
//! sea. So all kits share a few *countries*, and each takes the spots there whose geography suits it best.

use seamkit_contract::{ChunkPos, Contract, Description, Seed};
use seamkit_world::suitability;

use super::atlas::{Atlas, FARTHEST, Land, Place};

/// The spots of a country that are looked at, along each axis.
const SPOTS: i32 = 12;
/// The side, in chunks, of the square in which a river is looked for.
pub(super) const RIVER_SEARCH: u32 = 12;

/// A square of one base.
#[derive(Clone, Copy)]
pub(super) struct Country {
    seed: u64,
    land: Land,
    /// Whether it is dry, and lies in a corner of the world. The others have a sea, and lie round the origin.
    is_far: bool,
}

pub(super) const COUNTRIES: [Country; 3] = [
    Country { seed: 1, land: Land::Noise, is_far: false },
    Country { seed: 1234, land: Land::Vast, is_far: false },
    Country { seed: u64::MAX, land: Land::Noise, is_far: true },
];
/// How many places a kit has. Few, so that its cases share the base's tiles.
const PLACES: usize = 5;

impl Country {
    /// This country with the seed that it has in a round of the sweep.
    fn in_round(self, round: usize) -> Country {
        Country { seed: self.seed.wrapping_add(4 * round as u64), ..self }
    }

    /// The spot that suits a kit `rank`th best, from 0.
    pub(super) fn spot(self, kit: &Description, rank: usize, atlas: &Atlas) -> Place {
        let Country { seed, land, is_far } = self;
        let origin =
            Place { contract: Contract::Two, seed, sea: (!is_far).then_some(0), at: ChunkPos::default(), land };
        let spots = atlas.ranked(origin, kit, || {
            // 3 km of small land, or 6 km.
            let (base, stride) = (atlas.base(origin), if land == Land::Vast { 8 } else { 4 });
            let along =
                |n: i32, sign: i32| if is_far { sign * (FARTHEST - stride * n) } else { stride * (n - SPOTS / 2) };
            let spots = (0..SPOTS * SPOTS).map(|n| ChunkPos::new(along(n % SPOTS, -1), along(n / SPOTS, 1)));
            // Among spots that suit it, chance decides.
            let merit = |at: ChunkPos| suitability(&base, kit, at) + 0.5 * Seed::new(seed).at(at.x, at.z).unit();
            let mut spots = Vec::from_iter(spots.map(|at| (merit(at), at)));
            spots.sort_by(|a, b| b.0.total_cmp(&a.0));
            spots.into_iter().map(|(_, at)| at).collect()
        });
        Place { at: spots[rank % spots.len()], ..origin }
    }
}

/// The place of a step of the sweep.
pub(super) fn place(kit: &Description, round: usize, step: usize, atlas: &Atlas) -> Place {
    let n = step % PLACES;
    COUNTRIES[n % COUNTRIES.len()].in_round(round).spot(kit, n / COUNTRIES.len(), atlas)
}
