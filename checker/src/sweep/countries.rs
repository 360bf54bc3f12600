//! Places of contract 2.
//!
//! Each of its bases, and each far part of one, takes as long to make as hundreds of chunks, and its land moves with the
//! sea. So all kits share a few *countries*, and each takes the spots there whose geography suits it best.

use seamkit_contract::{ChunkPos, Contract, Description, Seed};
use seamkit_world::suitability;

use super::atlas::{Atlas, FARTHEST, Land, Place};

/// The spots of a country that are looked at, along each axis.
const SPOTS: i32 = 24;
/// A kit takes turns among so many of them. Few, so that cases share the base's tiles.
const FAVOURITES: usize = 2;
/// The side, in chunks, of the square in which a river is looked for.
pub(super) const RIVER_SEARCH: u32 = 12;

/// A square of one base.
#[derive(Clone, Copy)]
pub(super) struct Country {
    seed: u64,
    has_sea: bool,
    land: Land,
    /// The signs of the corner of the world that it lies in, or zeros for the origin.
    corner: [i32; 2],
}

/// The third is dry, as that of `SEA` is.
pub(super) const COUNTRIES: [Country; 5] = [
    Country { seed: 1, has_sea: true, land: Land::Noise, corner: [0, 0] },
    Country { seed: 1, has_sea: true, land: Land::Noise, corner: [-1, 1] },
    Country { seed: 0, has_sea: false, land: Land::Noise, corner: [0, 0] },
    Country { seed: 1234, has_sea: true, land: Land::Vast, corner: [0, 0] },
    Country { seed: u64::MAX, has_sea: true, land: Land::Noise, corner: [1, -1] },
];

impl Country {
    /// This country with the seed that it has in a round of the sweep.
    pub(super) fn in_round(self, round: usize) -> Country {
        Country { seed: self.seed.wrapping_add(4 * round as u64), ..self }
    }

    /// The spot that suits a kit `rank`th best, from 0.
    pub(super) fn spot(self, kit: &Description, rank: usize, atlas: &Atlas) -> Place {
        let Country { seed, has_sea, land, corner } = self;
        let origin = Place { contract: Contract::Two, seed, sea: has_sea.then_some(0), at: ChunkPos::default(), land };
        let spots = atlas.ranked(origin, corner, kit, || {
            // 4.6 km of small land, or 18 km.
            let (base, stride) = (atlas.base(origin), if land == Land::Vast { 12 } else { 3 });
            let along =
                |n: i32, sign: i32| if sign == 0 { stride * (n - SPOTS / 2) } else { sign * (FARTHEST - stride * n) };
            let spots =
                (0..SPOTS * SPOTS).map(|n| ChunkPos::new(along(n % SPOTS, corner[0]), along(n / SPOTS, corner[1])));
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
    COUNTRIES[step % COUNTRIES.len()].in_round(round).spot(kit, step / COUNTRIES.len() % FAVOURITES, atlas)
}
