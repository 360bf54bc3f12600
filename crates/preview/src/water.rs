//! The look of water. It is chosen to read well, and is clearer than any real sea.

use glam::{Vec2, Vec3, vec2, vec3};
use seamkit_contract::math::{self, ramp};

/// The colours of the water itself, in linear light.
const SHALLOW: Vec3 = vec3(0.03, 0.52, 0.56);
const SHELF: Vec3 = vec3(0.008, 0.24, 0.44);
const DEEP: Vec3 = vec3(0.008, 0.105, 0.29);
/// The open ocean, from [`OCEAN_DEPTH`] metres down.
const OCEAN: Vec3 = vec3(0.004, 0.045, 0.17);
const OCEAN_DEPTH: f32 = 500.0;
const INLAND: [Vec3; 2] = [vec3(0.06, 0.32, 0.64), vec3(0.02, 0.17, 0.44)];
/// Rivers and lakes from afar, where a brighter blue would look painted on.
const FAR_INLAND: Vec3 = vec3(0.025, 0.14, 0.30);
const FOAM: Vec3 = vec3(1.5, 1.6, 1.6);
const REFLECTED_SKY: Vec3 = vec3(0.42, 0.62, 0.86);
/// What shallow and deep water leave of the light from a pale floor.
const TINTS: [Vec3; 2] = [vec3(0.17, 1.0, 1.5), vec3(0.02, 0.42, 1.15)];
/// The depth in metres at which the floor is lost to sight.
const ABYSS: f32 = 34.0;

/// One sample of a water surface.
pub(crate) struct Water {
    /// Where it is.
    pub point: Vec3,
    /// The unit vector along which it is seen.
    pub ray: Vec3,
    /// Metres across a pixel there.
    pub pixel: f32,
    /// 0 for the sea, and 1 for a river or a lake.
    pub inland: f32,
    /// The share of the sun that reaches it.
    pub sunshine: f32,
}

/// The ground that is seen through a sample of water.
pub(crate) struct Bed {
    /// The light that leaves it.
    pub light: Vec3,
    /// Metres below the surface.
    pub depth: f32,
    /// Its rise over run.
    pub slope: f32,
    /// 1, falling to 0 where it gives way to the open sea.
    pub shown: f32,
}

impl Water {
    /// The light that leaves the surface. `sun` is the unit vector towards the sun.
    pub(crate) fn light(&self, bed: Option<Bed>, sun: Vec3) -> Vec3 {
        let shade = 0.68 + 0.32 * self.sunshine;
        let body = bed.as_ref().map_or(DEEP * shade, |bed| self.through(bed, shade));
        let normal = self.normal();
        let grazing = 1.0 - math::max(-self.ray.dot(normal), 0.0);
        let fresnel = 0.01 + 0.5 * (grazing * grazing) * (grazing * grazing) * grazing;
        let glitter = 1.0 + 0.45 * (normal - Vec3::Y).dot(sun);
        let foam = bed.map_or(0.0, |bed| self.foam(&bed));
        (body * glitter).lerp(REFLECTED_SKY, fresnel).lerp(FOAM * shade, foam)
    }

    fn through(&self, bed: &Bed, shade: f32) -> Vec3 {
        let lost = 1.0 - bed.shown;
        let depth = math::mix(bed.depth, bed.depth.max(ABYSS), lost * (0.25 + 0.75 * lost));
        let own = SHALLOW.lerp(SHELF, rise(depth, 4.0)).lerp(DEEP, ramp(depth, 6.0, ABYSS));
        let own = own.lerp(OCEAN, bed.shown * ramp(depth, ABYSS, OCEAN_DEPTH).sqrt()) * shade;
        // Warm, vivid colours are let through nearly whole, so that sand turns turquoise while coral stays coral.
        let vivid = ramp(1.0 - bed.light.min_element() / (bed.light.max_element() + 0.01), 0.67, 0.86);
        let warm = vivid * ramp(bed.light.x / (bed.light.y + 0.01), 0.8, 1.6);
        let tint = Vec3::ONE.lerp(TINTS[0], rise(depth, 0.45)).lerp(TINTS[1], rise(depth, 11.0));
        let floor = bed.light * tint.lerp(Vec3::ONE, 0.85 * warm) * self.caustics(bed);
        let clear = (1.0 - (0.13 - 0.08 * warm) * rise(depth, 0.4)) * ramp(depth, ABYSS, 0.0);
        // From afar the coast must read as a line, however shallow the sea is.
        let clear = clear * (1.0 - 0.5 * ramp(self.pixel, 3.0, 16.0));
        let sea = own.lerp(floor, clear);
        let fresh = INLAND[0].lerp(INLAND[1], rise(bed.depth, 3.0));
        let fresh = fresh.lerp(FAR_INLAND, 0.7 * ramp(self.pixel, 1.0, 4.0)) * shade;
        sea.lerp(bed.light.lerp(fresh, rise(bed.depth, 0.15)), self.inland)
    }

    /// The net of light that ripples throw on a shallow floor, as a factor near 1.
    fn caustics(&self, bed: &Bed) -> f32 {
        let strength = ramp(self.pixel, 0.7, 0.1) * ramp(bed.depth, 0.1, 1.0) * ramp(bed.depth, 18.0, 3.0);
        if strength == 0.0 {
            return 1.0;
        }
        let place = vec2(self.point.x, self.point.z) / 2.1;
        let turned = vec2(0.8, 0.6).rotate(place);
        let thread = ramp((swell(place) + swell(turned * 1.3)).abs(), 0.3, 0.0);
        1.0 + 0.14 * strength * self.sunshine * (thread - 0.25)
    }

    /// A line along the shore, about a metre or a pixel wide.
    fn foam(&self, bed: &Bed) -> f32 {
        // From afar, a shelf of any slope would otherwise be white for many pixels.
        let gentlest = 0.04 * ramp(self.pixel, 12.0, 2.0) + 0.002;
        let out = bed.depth / bed.slope.clamp(gentlest, 0.2) / self.pixel.max(0.8);
        if out > 4.0 {
            return 0.0;
        }
        let wander = swell(vec2(self.point.x, self.point.z) / 4.0);
        let (edge, wash) = (ramp(out, 1.4 + 0.5 * wander, 0.4), ramp((out - 2.6 - 0.8 * wander).abs(), 0.5, 0.0));
        (0.6 * edge + 0.16 * wash * ramp(self.pixel, 0.8, 0.3))
            * (1.0 - 0.85 * self.inland)
            * (1.0 - 0.6 * ramp(self.pixel, 4.0, 30.0))
            * bed.shown
    }

    /// Ripples of a few sizes, each left out where it is too small for the pixels.
    fn normal(&self) -> Vec3 {
        let place = vec2(0.8 * self.point.x + 0.6 * self.point.z, 2.2 * (0.8 * self.point.z - 0.6 * self.point.x));
        let ripple = |(metres, steepness): (f32, f32)| {
            let strength = steepness * ramp(metres / self.pixel, 3.0, 9.0) * ramp(metres / self.pixel, 240.0, 30.0);
            if strength > 0.0 { strength * swell(place / metres) } else { 0.0 }
        };
        let lean: f32 = [(1.6, 0.07), (5.0, 0.06), (17.0, 0.04), (60.0, 0.03)].into_iter().map(ripple).sum();
        vec3(-0.6 * lean, 1.0, 0.8 * lean).normalize()
    }
}

/// 0 at no depth, a half at `half`, and on towards 1.
fn rise(depth: f32, half: f32) -> f32 {
    let x = depth / half;
    1.0 - 1.0 / (1.0 + x * (0.7 + 0.3 * x))
}

/// Smooth value noise between -1 and 1, with a bump to each unit.
pub(crate) fn swell(place: Vec2) -> f32 {
    let cell = place.floor();
    let (x, y, within) = (cell.x as i32 as u32, cell.y as i32 as u32, place - cell);
    let value = |dx: u32, dy: u32| {
        let hash = x.wrapping_add(dx).wrapping_mul(0x9e37_79b1) ^ y.wrapping_add(dy).wrapping_mul(0x85eb_ca77);
        (hash ^ hash >> 15).wrapping_mul(0x2c1b_3c6d) as i32 as f32 / i32::MAX as f32
    };
    let ease = within * within * (3.0 - 2.0 * within);
    math::mix(math::mix(value(0, 0), value(1, 0), ease.x), math::mix(value(0, 1), value(1, 1), ease.x), ease.y)
}
