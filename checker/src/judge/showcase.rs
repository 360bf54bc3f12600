//! The world in which a kit is judged.

use seamkit_contract::{Base, BaseSettings, Blend, ChunkPos, Contract, Description, Pitch, Recipe};
use seamkit_world::{Extent, Placement, World, suitability};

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

/// The `land.scale` of contract 2. At it, the places that are tried hold every landform.
const SCALE: f32 = 0.25;
/// Those places along each axis, which touch.
const SPOTS: i32 = 20;

/// Six blocks of one kit, 2 to 4 chunks a side, that meet under the organic blend at a pitch of 1 m. They stand where
/// the elevation suits the kit; if it does so nowhere near, the sea is moved. It has the lowest contract that the kit
/// works in.
///
/// # Errors
/// If the kit panics.
pub fn showcase(recipe: &Recipe, seed: u64) -> Result<World, JudgeError> {
    showcase_in(recipe, recipe.description().contract, seed)
}

/// [`showcase`] in this contract. In contract 2, the blocks stand where the geography suits the kit best. All but the
/// first have a number after the kit's name, since blocks of one name would have no seams.
///
/// # Errors
/// If the kit panics, or does not work in the contract.
pub fn showcase_in(recipe: &Recipe, contract: Contract, seed: u64) -> Result<World, JudgeError> {
    let (kit, mut settings) = (recipe.description(), BaseSettings::new(seed));
    if contract < kit.contract {
        return Err(JudgeError::Contract { kit: recipe.name().into(), needs: kit.contract });
    }
    let (at, base) = if contract == Contract::One {
        let (at, sea) = place(&Base::from_seed(seed), kit);
        settings.sea_level = Some(sea);
        (at, Base::new(settings).expect("the sea is within its limit"))
    } else {
        (settings.contract, settings.land.scale) = (contract, SCALE);
        let base = Base::new(settings).expect("the scale is within its limits");
        (best_spot(&base, kit), base)
    };
    let block = |(n, ([x, z], size)): (usize, ([i32; 2], [u32; 2]))| {
        let name = if n == 0 || contract == Contract::One {
            recipe.name().into()
        } else {
            format!("{}-{}", recipe.name(), n + 1)
        };
        let recipe = recipe.clone().named(&name).expect("a name may end in a number");
        Placement::new(recipe, Extent::new(at.offset(x, z), size), Pitch::One)
    };
    Ok(World::from_blocks(base, BLOCKS.into_iter().enumerate().map(block).collect())?.with_blend(Blend::Organic))
}

/// The lowest chunk of the square whose geography suits the kit best.
fn best_spot(base: &Base, kit: &Description) -> ChunkPos {
    let along = |n: i32| SIDE as i32 * (n - SPOTS / 2);
    let spots = (0..SPOTS * SPOTS).map(|n| ChunkPos::new(along(n % SPOTS), along(n / SPOTS)));
    let merit =
        |at: ChunkPos| (0..9).map(|n| suitability(base, kit, at.offset(1 + n % 3 * 2, 1 + n / 3 * 2))).sum::<f32>();
    spots.map(|at| (merit(at), at)).max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are spots").1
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
