//! The world in which a kit is judged.

use seamkit_contract::{Base, BaseSettings, Blend, ChunkPos, Description, Pitch, Recipe};
use seamkit_world::{Extent, Placement, World};

use super::JudgeError;

/// Chunks a side.
const SIDE: u32 = 7;
/// The blocks that fill it, each as its lowest chunk and its size.
const BLOCKS: [([i32; 2], [u32; 2]); 6] =
    [([0, 0], [4, 4]), ([4, 0], [3, 2]), ([4, 2], [3, 3]), ([4, 5], [3, 2]), ([0, 4], [2, 3]), ([2, 4], [2, 3])];
/// Places that are tried along each axis, and the chunks between them: 8 km in all.
const PLACES: i32 = 8;
const STRIDE: i32 = 16;
/// The sea stays at 0 if this many chunks suit the kit there: four in five.
const ENOUGH: usize = 40;
/// The highest and lowest sea that a base takes, in metres.
const SEA_LIMIT: f32 = 10_000.0;

/// Six blocks of one kit, 2 to 4 chunks a side, that meet under the organic blend at a pitch of 1 m. They stand where
/// the elevation suits the kit; if it does so nowhere near, the sea is moved.
///
/// # Errors
/// If the kit panics.
pub fn showcase(recipe: &Recipe, seed: u64) -> Result<World, JudgeError> {
    let (at, sea) = place(&Base::from_seed(seed), recipe.description());
    let mut settings = BaseSettings::new(seed);
    settings.sea_level = Some(sea);
    let base = Base::new(settings).expect("the sea is within its limit");
    let blocks =
        BLOCKS.map(|([x, z], size)| Placement::new(recipe.clone(), Extent::new(at.offset(x, z), size), Pitch::One));
    Ok(World::from_blocks(base, blocks.into())?.with_blend(Blend::Organic))
}

/// The lowest chunk, and the sea's level.
fn place(base: &Base, kit: &Description) -> (ChunkPos, f32) {
    let corner = |n: i32| ChunkPos::new(STRIDE * (n % PLACES - PLACES / 2), STRIDE * (n / PLACES - PLACES / 2));
    let mut places: Vec<ChunkPos> = (0..PLACES * PLACES).map(corner).collect();
    places.sort_by_key(|at| -(at.x * at.x + at.z * at.z));
    let altitudes = |at| Extent::new(at, [SIDE; 2]).chunks().map(|pos| base.rough_altitude(pos));
    let suited = |&(at, sea): &(ChunkPos, f32)| altitudes(at).filter(|it| kit.elevation.contains(&(it - sea))).count();
    // Of equals the last is taken, which is the nearest to the origin.
    let best = |sea_at: &dyn Fn(ChunkPos) -> f32| places.iter().map(|&at| (at, sea_at(at))).max_by_key(suited);
    let centring = |at| {
        let mean = altitudes(at).sum::<f32>() / (SIDE * SIDE) as f32;
        (mean - kit.elevation.start().midpoint(*kit.elevation.end())).round().clamp(-SEA_LIMIT, SEA_LIMIT)
    };
    let natural = best(&|_| 0.0).filter(|place| suited(place) >= ENOUGH);
    natural.or_else(|| best(&centring)).expect("there are places")
}
