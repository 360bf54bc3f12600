//! Where a block that stands alone goes in contract 2: by the lie of the land and its climate.

use seamkit_contract::math::{self, ramp};
use seamkit_contract::{Base, CHUNK_SIZE, ChunkPos, Description, Habitat, Landform, SNOW_LINE, TREE_LINE, sort};

use crate::layout::Extent;
use crate::layout::biomes::{best_suitability, suitability};

/// The chunks from the origin that are searched in turn, at a `land.scale` of 1. The last is 16 km.
const RADII: [f32; 4] = [32.0, 64.0, 128.0, 256.0];
/// Places that are tried on each side of the origin, at each radius.
const STEPS: i32 = 24;
/// A place that falls no further short of the best there can be ends the search.
const GOOD: f32 = 1.0;
/// So many of the best places are tried for one where at most so many of 25 points are in a river or a lake.
const MOST_PROBED: usize = 24;
const MOST_WET: usize = 3;
/// A place that falls so far short is on the wrong side of the shore.
const ASTRAY: f32 = 500.0;

/// The lowest chunks of squares that lie on the kit's side of the shore, the one that suits it best first.
pub(super) fn places(base: &Base, kit: &Description, size: u32) -> Vec<ChunkPos> {
    let mut found = Vec::new();
    for radius in RADII.map(|chunks| (chunks * math::clamp(2.0 * base.settings().land.scale, 0.5, 1.0)) as i32) {
        let along = |step: i32| step * radius / STEPS - size as i32 / 2;
        let steps = Extent::new(ChunkPos::new(-STEPS, -STEPS), [2 * STEPS as u32 + 1; 2]).chunks();
        found.extend(steps.filter_map(|step| {
            let at = ChunkPos::new(along(step.x), along(step.z));
            let shortfall = shortfall(base, kit, Extent::new(at, [size; 2]));
            // Of places that suit alike, the nearest comes first.
            (shortfall < ASTRAY).then(|| ((8.0 * shortfall) as i32, at.x * at.x + at.z * at.z, at))
        }));
        sort::by_key(&mut found, |&place| place);
        if found.first().is_some_and(|best| best.0 <= (8.0 * GOOD) as i32) {
            break;
        }
    }
    let mut places = Vec::from_iter(found.into_iter().map(|(.., at)| at));
    places.dedup();
    if kit.habitat == Habitat::Land {
        places.drain(..first_dry(base, &places, size));
    }
    places
}

/// The index of the first place that is mostly clear of rivers and lakes, or else of the clearest that was tried.
///
/// The geography does not know of them, and the exact base costs too much to ask everywhere.
fn first_dry(base: &Base, places: &[ChunkPos], size: u32) -> usize {
    let (mut tried, mut driest) = (Vec::<ChunkPos>::new(), (usize::MAX, 0));
    for (index, &at) in places.iter().enumerate() {
        if tried.iter().any(|other| other.x.abs_diff(at.x).max(other.z.abs_diff(at.z)) < size) {
            continue;
        }
        let along = |n: i32| (n as f32 + 0.5) * (size as i32 * CHUNK_SIZE) as f32 / 5.0;
        let wet = (0..25).filter(|n| base.water_distance_at(at.origin().offset(along(n % 5), along(n / 5))) < 0.0);
        driest = driest.min((wet.count(), index));
        tried.push(at);
        if driest.0 <= MOST_WET || tried.len() == MOST_PROBED {
            break;
        }
    }
    driest.1
}

/// The chunks at a square's corners, in the middles of its sides, and in its own.
fn probes(square: Extent) -> impl Iterator<Item = ChunkPos> {
    let last = square.size[0] as i32 - 1;
    (0..9).map(move |n| square.at.offset(n % 3 * last / 2, n / 3 * last / 2))
}

/// 0 where a square suits a kit throughout and shows what the kit is for, and more the less it does.
fn shortfall(base: &Base, kit: &Description, square: Extent) -> f32 {
    let (mut sum, mut coldest, mut steepest, mut dry) = (0.0, f32::INFINITY, 0.0, 0.0);
    for pos in probes(square) {
        let land = base.geography(pos).expect("contract 2 has a geography");
        let short = best_suitability(kit) - suitability(base, kit, pos);
        // A shore kit's strip is narrower than a large block, and one stray corner spoils any other kit's.
        sum += if kit.habitat == Habitat::Shore {
            math::min(short, 9.0)
        } else if short > ASTRAY {
            9.0 * short
        } else {
            short
        } / 9.0;
        (coldest, steepest) = (math::min(coldest, land.temperature), math::max(steepest, land.slope));
        dry += f32::from(land.altitude > 0.0) / 9.0;
    }
    sum + match (kit.habitat, kit.landform) {
        (Habitat::Shore, _) if square.count() > 1 => 8.0 * ramp((dry - 0.55).abs(), 0.15, 0.5),
        (Habitat::Land, Landform::Range) => 3.0 * ramp(coldest, SNOW_LINE - 1.5, TREE_LINE),
        (Habitat::Land, Landform::Plateau) => 3.0 * ramp(steepest, 0.5, 0.0),
        _ => 0.0,
    }
}
