//! What the ground is like at a point.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use seamkit::Footing;

use crate::argument::{finite, given, output, refuse, within};
use crate::error::{Error, Failure, guard};
use crate::terrain::{Terrain, live};
use crate::vector::{Double3, Float3};

/// All about one place on the ground. Its texts are the terrain's, and last until that is freed.
#[repr(C)]
#[derive(Default)]
pub struct Probe {
    /// The ground's height in metres.
    pub height: f64,
    /// The height of the sea, lake or river, if `has_water`.
    pub water_level: f64,
    /// The height of the deck of a bridge over the place, if `has_deck`.
    pub deck_height: f64,
    /// The name of the kit that made the ground.
    pub kit: *const c_char,
    /// The name of the material that has the most weight among those of `surface`.
    pub material: *const c_char,
    /// The unit normal of the triangle, which the collider has too.
    pub normal: Float3,
    /// The unit normal of smooth shading, which does not jump between triangles.
    pub smooth_normal: Float3,
    /// The surface that has the most weight.
    pub surface: Surface,
    /// Whether the ground is under water.
    pub has_water: bool,
    /// Whether a bridge is over it.
    pub has_deck: bool,
}

/// The broad kinds of ground.
#[repr(u32)]
#[derive(Clone, Copy, Default)]
#[allow(missing_docs, reason = "the names say all")]
pub enum Surface {
    #[default]
    Grass = 0,
    Dirt = 1,
    Rock = 2,
    Sand = 3,
    Snow = 4,
    Gravel = 5,
    Coral = 6,
    Lava = 7,
}

/// How many surfaces there are.
pub const SURFACE_COUNT: i32 = 8;

/// Where a ray met the ground or a bridge.
#[repr(C)]
#[derive(Default)]
pub struct RayHit {
    /// Metres along the ray.
    pub distance: f64,
    /// The place in world metres.
    pub point: Double3,
    /// The ground there, or under that point of the bridge.
    pub ground: Probe,
    /// Whether it met a bridge.
    pub is_bridge: bool,
}

/// Gives the ground's height in metres. `found` is false off the world and in a hole.
///
/// Like every query, it follows the triangles that are drawn at full detail, and builds the chunk if that is not
/// cached.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_height(
    terrain: Option<&Terrain>,
    x: f64,
    z: f64,
    height: Option<&mut MaybeUninit<f64>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> *mut Error {
    answer(height, "height", found, || {
        finite([x, z], "x, z")?;
        Ok(live(terrain)?.height(x, z)?)
    })
}

/// Gives all about a place on the ground. `found` is false off the world and in a hole.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_probe(
    terrain: Option<&Terrain>,
    x: f64,
    z: f64,
    probe: Option<&mut MaybeUninit<Probe>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> *mut Error {
    answer(probe, "probe", found, || {
        let (terrain, [x, z]) = (given(terrain, "terrain")?, finite([x, z], "x, z")?);
        terrain.live.probe(x, z)?.map(|probe| Probe::of(&probe, terrain)).transpose()
    })
}

/// Finds where a ray first meets the ground or a bridge, within `reach` metres. It passes through holes, water and
/// scatter. `direction` may have any length but 0. The chunks on the way are built, so keep `reach` short.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_cast_ray(
    terrain: Option<&Terrain>,
    from: Double3,
    direction: Double3,
    reach: f64,
    hit: Option<&mut MaybeUninit<RayHit>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> *mut Error {
    answer(hit, "hit", found, || {
        let terrain = given(terrain, "terrain")?;
        let (from, direction) = (finite(from.into(), "from")?, finite(direction.into(), "direction")?);
        if direction == [0.0; 3] {
            return Err(refuse("`direction` has a length of 0"));
        }
        let reach = within(reach, 0.0..=f64::INFINITY, "reach")?;
        let Some(hit) = terrain.live.cast_ray(from, direction, reach)? else { return Ok(None) };
        let (point, ground) = (hit.point.into(), Probe::of(&hit.ground, terrain)?);
        Ok(Some(RayHit { distance: hit.distance, point, ground, is_bridge: hit.bridge.is_some() }))
    })
}

/// Finds the nearest place to stand, within `reach` metres (up to 2,048). For `radius` metres round it (up to 32) the
/// ground is dry, clear, and no steeper than `slope`, as rise over run. A radius of 1, a slope of 0.2 and a reach of
/// 256 suit a player.
#[unsafe(no_mangle)]
pub extern "C" fn seamkit_terrain_spawn_point(
    terrain: Option<&Terrain>,
    x: f64,
    z: f64,
    radius: f32,
    slope: f32,
    reach: f32,
    place: Option<&mut MaybeUninit<Double3>>,
    found: Option<&mut MaybeUninit<bool>>,
) -> *mut Error {
    answer(place, "place", found, || {
        finite([x, z], "x, z")?;
        let mut footing = Footing::default();
        footing.radius = within(radius, 0.0..=Footing::WIDEST, "radius")?;
        footing.slope = within(slope, 0.0..=f32::INFINITY, "slope")?;
        footing.reach = within(reach, 0.0..=Footing::FURTHEST, "reach")?;
        Ok(live(terrain)?.spawn_point(x, z, footing)?.map(Into::into))
    })
}

/// Runs the body of a query that may find nothing.
fn answer<T: Default>(
    value: Option<&mut MaybeUninit<T>>,
    name: &str,
    found: Option<&mut MaybeUninit<bool>>,
    query: impl FnOnce() -> Result<Option<T>, Failure>,
) -> *mut Error {
    guard(|| {
        let (value, found) = (output(value, name), output(found, "found"));
        if let (value, found, Some(answer)) = (value?, found?, query()?) {
            (*value, *found) = (answer, true);
        }
        Ok(())
    })
}

impl Probe {
    fn of(probe: &seamkit::Probe, terrain: &Terrain) -> Result<Probe, Failure> {
        let (water, deck) = (probe.water_level(), probe.deck_height());
        Ok(Probe {
            height: probe.height(),
            water_level: water.unwrap_or_default(),
            deck_height: deck.unwrap_or_default(),
            kit: terrain.intern(probe.kit())?,
            material: terrain.intern(&probe.material().name)?,
            normal: probe.normal().into(),
            smooth_normal: probe.smooth_normal().into(),
            surface: probe.surface().into(),
            has_water: water.is_some(),
            has_deck: deck.is_some(),
        })
    }
}

impl From<seamkit::Surface> for Surface {
    fn from(surface: seamkit::Surface) -> Surface {
        use Surface::*;
        let all: [Surface; seamkit::Surface::ALL.len()] = [Grass, Dirt, Rock, Sand, Snow, Gravel, Coral, Lava];
        all[surface as usize]
    }
}
