//! Places at which a kit has something to do, and the bases that they lie on.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use seamkit_contract::{
    Base, BaseSettings, CHUNK_SIZE, ChunkPos, Contract, Description, Elevation, ElevationGrid, Habitat, Point,
    RiverPoint, Rivers, with_sea_level,
};
use seamkit_world::Extent;

use super::countries;

/// No block of a case reaches more than this many chunks from its place.
pub(super) const LARGEST: u32 = 4;
/// The largest index of a place on either axis.
pub(super) const FARTHEST: i32 = ChunkPos::LIMIT - LARGEST as i32;
/// The highest and lowest sea that a place may have, in metres.
pub(super) const SEA_LIMIT: i32 = 10_000;
/// How many spots of a region are looked at, and the chunks between them along x and z.
const SPOTS: i32 = 6;
const STRIDE: [i32; 2] = [14, 10];
/// The side, in chunks, of the square in which a river is looked for.
const RIVER_SEARCH: u32 = 24;
/// The height of [`Land::Cliff`], and the metres between its heights.
const CLIFF: f32 = 60.0;
const CLIFF_STRIDE: f32 = 8.0;
/// The `land.scale` of [`Land::Noise`] in contract 2.
const SMALL: f32 = 0.1;
/// Bases kept for their caches.
const KEPT_BASES: usize = 256;

/// The origin, each quadrant near it, and each quadrant 10,000 km out.
pub(super) const REGIONS: [Region; 9] = [
    Region::Origin,
    Region::Near([1, 1]),
    Region::Far([-1, -1]),
    Region::Near([-1, 1]),
    Region::Far([1, -1]),
    Region::Near([-1, -1]),
    Region::Far([1, 1]),
    Region::Near([1, -1]),
    Region::Far([-1, 1]),
];

/// A part of the world. A quadrant is given by the signs of x and z.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Region {
    Origin,
    Near([i32; 2]),
    Far([i32; 2]),
}

/// A spot in a world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub contract: Contract,
    pub seed: u64,
    /// The sea's level in whole metres, or `None` in a dry world.
    pub sea: Option<i32>,
    /// The chunk at whose origin the blocks of a case meet.
    pub at: ChunkPos,
    pub land: Land,
}

/// What a world's base is made from. Designers draw and import ground that noise never gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Land {
    /// In contract 2, at a scale of [`SMALL`], which brings every landform near.
    Noise,
    /// Noise at a scale of 1, which in contract 1 is all that there is.
    Vast,
    /// At 0 m everywhere, with no slope and no river.
    Level,
    /// At 0 m in the west, and [`CLIFF`] metres higher in the east, with the step at x = 0.
    Cliff,
}

/// Finds places, and shares bases between cases. What it remembers changes no result.
#[derive(Default)]
pub(crate) struct Atlas {
    bases: Memory<Place, Arc<Base>>,
    heights: Memory<(u64, ChunkPos), f32>,
    /// The spots of a base, best first, for each kit that has asked.
    rankings: Memory<Place, Vec<Ranking>>,
}

type Ranking = (Description, Arc<[ChunkPos]>);
type Memory<K, V> = Mutex<BTreeMap<K, V>>;

impl Atlas {
    /// The spot of a region that suits a kit best. If even that does not suit it, the sea is moved so that it does.
    pub(super) fn suiting(&self, kit: &Description, seed: u64, region: Region) -> Place {
        let (at, height) = self.nearest(seed, region, altitude(kit, 0.5));
        let suits = (altitude(kit, 0.1)..=altitude(kit, 0.9)).contains(&height);
        Place::first(seed, if suits { 0 } else { sea_for(height, altitude(kit, 0.5)) }, at)
    }

    /// A spot of a region, with the sea moved to put it this `share` of the way up the kit's elevations.
    pub(super) fn at_share(&self, kit: &Description, seed: u64, region: Region, share: f32) -> Place {
        let (at, height) = self.nearest(seed, region, altitude(kit, share));
        Place::first(seed, sea_for(height, altitude(kit, share)), at)
    }

    /// The origin of such land, with the sea moved to put its low ground in the middle of the kit's elevations.
    ///
    /// In contract 2, whose bases cost more, all kits of one habitat share one.
    pub(super) fn on(kit: &Description, land: Land, contract: Contract, seed: u64) -> Place {
        let (seed, sea) = match kit.habitat {
            _ if contract == Contract::One => (seed, sea_for(0.0, altitude(kit, 0.5))),
            Habitat::Sea => (1, 10),
            Habitat::Shore => (1, -2),
            _ => (1, -40),
        };
        Place { contract, seed, sea: Some(sea), at: ChunkPos::default(), land }
    }

    /// The same spot with another seed, and as far above the sea.
    pub(super) fn reseeded(&self, place: Place, seed: u64) -> Place {
        if place.contract != Contract::One {
            return Place { seed, ..place };
        }
        let altitude = |sea: i32| self.height(place.seed, place.at) - sea as f32;
        Place { seed, sea: place.sea.map(|sea| sea_for(self.height(seed, place.at), altitude(sea))), ..place }
    }

    /// A place near this one that suits the kit, and where a river crosses the seam of two blocks that lie along this
    /// axis: 0 for x, and 1 for z.
    pub(super) fn river_near(&self, kit: &Description, place: Place, axis: usize) -> Option<Place> {
        let (base, is_first) = (self.base(place), place.contract == Contract::One);
        let side = if is_first { RIVER_SEARCH } else { countries::RIVER_SEARCH };
        let first = |index: i32| (index - side as i32 / 2).clamp(-FARTHEST, FARTHEST - side as i32);
        let square = Extent::new(ChunkPos::new(first(place.at.x), first(place.at.z)), [side; 2]);
        let suits = |altitude: f32| if is_first { kit.elevation.contains(&altitude) } else { altitude > -2.0 };
        let mut spots = square.chunks().filter(|&at| suits(base.rough_altitude(at)) && river_crosses(&base, at, axis));
        let at = spots.find(|at| suits(base.height_at(at.origin()).to_num::<f32>() - place.sea.unwrap_or(0) as f32))?;
        Some(Place { at, ..place })
    }

    pub(super) fn base(&self, place: Place) -> Arc<Base> {
        let Place { contract, seed, sea, land, .. } = place;
        // The noise of contract 1 is the same under every sea, and most places have a sea of their own.
        let is_moved = contract == Contract::One && land == Land::Noise && sea != Some(0);
        let unmoved = is_moved.then(|| self.base(Place { sea: Some(0), ..place }));
        let mut bases = lock(&self.bases);
        if bases.len() >= KEPT_BASES {
            bases.clear();
        }
        let make = || {
            let mut settings = BaseSettings::new(seed);
            (settings.contract, settings.sea_level) = (contract, sea.map(|metres| metres as f32));
            if contract != Contract::One && land == Land::Noise {
                settings.land.scale = SMALL;
            }
            let heights = if land == Land::Cliff { vec![0.0, CLIFF] } else { vec![0.0] };
            let grid =
                ElevationGrid::new(Point::default(), CLIFF_STRIDE, heights.len(), heights).expect("it is one row");
            if matches!(land, Land::Level | Land::Cliff) {
                (settings.elevation, settings.rivers) = (Elevation::Grid(grid.surveyed(0.0)), Rivers::NONE);
                settings.relief = if land == Land::Level { 0.0 } else { settings.relief };
            }
            let base = match unmoved {
                Some(unmoved) => with_sea_level(&unmoved, settings.sea_level),
                None => Base::new(settings),
            };
            Arc::new(base.expect("a place's sea is within the limit"))
        };
        bases.entry(Place { at: ChunkPos::default(), ..place }).or_insert_with(make).clone()
    }

    /// What `rank` gives for a kit on a place's base.
    pub(super) fn ranked(
        &self,
        place: Place,
        kit: &Description,
        rank: impl FnOnce() -> Arc<[ChunkPos]>,
    ) -> Arc<[ChunkPos]> {
        let of_kit = |all: &Vec<Ranking>| all.iter().find(|(other, _)| other == kit).map(|(_, spots)| spots.clone());
        let known = lock(&self.rankings).get(&place).and_then(of_kit);
        known.unwrap_or_else(|| {
            let spots = rank();
            lock(&self.rankings).entry(place).or_default().push((kit.clone(), spots.clone()));
            spots
        })
    }

    /// The spot of a region whose height is nearest to `wanted`, and that height.
    fn nearest(&self, seed: u64, region: Region, wanted: f32) -> (ChunkPos, f32) {
        let spots = (0..SPOTS).map(|n| region.spot(n)).map(|at| (at, self.height(seed, at)));
        spots.min_by(|a, b| (a.1 - wanted).abs().total_cmp(&(b.1 - wanted).abs())).expect("a region has spots")
    }

    fn height(&self, seed: u64, at: ChunkPos) -> f32 {
        let known = lock(&self.heights).get(&(seed, at)).copied();
        known.unwrap_or_else(|| {
            let height = self.base(Place::first(seed, 0, at)).height_at(at.origin()).to_num();
            lock(&self.heights).insert((seed, at), height);
            height
        })
    }
}

impl Place {
    /// A spot on the noise of contract 1.
    fn first(seed: u64, sea: i32, at: ChunkPos) -> Place {
        Place { contract: Contract::One, seed, sea: Some(sea), at, land: Land::Noise }
    }
}

impl Region {
    fn spot(self, n: i32) -> ChunkPos {
        let [x, z] = match self {
            Region::Origin => [0, 0],
            Region::Near(signs) => [0, 1].map(|axis| signs[axis] * (1 + LARGEST as i32 + n * STRIDE[axis])),
            // These keep to the very end of the world on one axis, and search along the other.
            Region::Far([x, z]) if x == z => [x * FARTHEST, z * (FARTHEST - n * STRIDE[0])],
            Region::Far([x, z]) => [x * (FARTHEST - n * STRIDE[0]), z * FARTHEST],
        };
        ChunkPos::new(x, z)
    }
}

/// Whether a river of full width, above the sea, crosses the chunk's western side (axis 0) or its northern one.
fn river_crosses(base: &Base, at: ChunkPos, axis: usize) -> bool {
    let crosses = |pair: &[RiverPoint]| {
        let [from, to] = [0, 1].map(|n| pair[n].point.relative_to(at.origin()));
        let flows = pair[0].half_width > 3.0 && base.settings().sea_level.is_none_or(|sea| pair[1].level > sea + 0.5);
        flows && from[axis] * to[axis] < 0.0 && (8.0..CHUNK_SIZE as f32 - 8.0).contains(&from[1 - axis])
    };
    base.rivers(at).iter().any(|line| line.windows(2).any(crosses))
}

/// The metres above the sea that lie this `share` of the way up a kit's elevations.
fn altitude(kit: &Description, share: f32) -> f32 {
    kit.elevation.start() * (1.0 - share) + kit.elevation.end() * share
}

fn sea_for(height: f32, altitude: f32) -> i32 {
    ((height - altitude).round() as i32).clamp(-SEA_LIMIT, SEA_LIMIT)
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
