//! The look of water. It is chosen to read well, and is clearer than any real sea.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use multiversion::multiversion;
use seamkit_contract::math::{self, ramp};

use crate::run::{RUN, Run, Vectors, any, choose, each, round};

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
/// The metres across ripples of a few sizes, and their steepness.
const RIPPLES: [(f32, f32); 4] = [(1.6, 0.07), (5.0, 0.06), (17.0, 0.04), (60.0, 0.03)];

/// A run of samples of a water surface.
pub(crate) struct Water {
    /// Where they are.
    pub points: Vectors,
    /// The unit vectors along which they are seen.
    pub rays: Vectors,
    /// Metres across a pixel there.
    pub pixel: Run,
    /// 0 for the sea, and 1 for a river or a lake.
    pub inland: Run,
    /// The share of the sun that reaches them.
    pub sunshine: Run,
}

/// The ground that is seen through them.
pub(crate) struct Bed<'a> {
    /// The light that leaves it.
    pub light: &'a Vectors,
    /// Metres below the surface, or NaN where there is none.
    pub depth: Run,
    /// Its rise over run.
    pub slope: Run,
    /// 1, falling to 0 where it gives way to the open sea.
    pub shown: Run,
}

/// The light that leaves the surface. `sun` is the unit vector towards the sun.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn light(water: &Water, bed: Option<&Bed>, sun: Vec3) -> Vectors {
    let (shade, lean) = (each(|n| 0.68 + 0.32 * water.sunshine[n]), lean(water));
    let (body, foam) = match bed {
        Some(bed) => (through(water, bed, &shade), foam(water, bed)),
        None => (Vectors::of(|n| DEEP * shade[n]), [0.0; RUN]),
    };
    Vectors::of(|n| {
        let normal = vec3(-0.6 * lean[n], 1.0, 0.8 * lean[n]).normalize();
        let grazing = 1.0 - math::max(-water.rays.at(n).dot(normal), 0.0);
        let fresnel = 0.01 + 0.5 * (grazing * grazing) * (grazing * grazing) * grazing;
        let glitter = 1.0 + 0.45 * (normal - Vec3::Y).dot(sun);
        (body.at(n) * glitter).lerp(REFLECTED_SKY, fresnel).lerp(FOAM * shade[n], foam[n])
    })
}

#[multiversion(targets("x86_64+avx2"))]
fn through(water: &Water, bed: &Bed, shade: &Run) -> Vectors {
    let caustics = caustics(water, bed);
    Vectors::of(|n| {
        let (light, lost, pixel, shade) = (bed.light.at(n), 1.0 - bed.shown[n], water.pixel[n], shade[n]);
        let depth = math::mix(bed.depth[n], math::max(bed.depth[n], ABYSS), lost * (0.25 + 0.75 * lost));
        let own = SHALLOW.lerp(SHELF, rise(depth, 4.0)).lerp(DEEP, ramp(depth, 6.0, ABYSS));
        let own = own.lerp(OCEAN, bed.shown[n] * ramp(depth, ABYSS, OCEAN_DEPTH).sqrt()) * shade;
        // Warm, vivid colours are let through nearly whole, so that sand turns turquoise while coral stays coral.
        let vivid = ramp(1.0 - light.min_element() / (light.max_element() + 0.01), 0.67, 0.86);
        let warm = vivid * ramp(light.x / (light.y + 0.01), 0.8, 1.6);
        let tint = Vec3::ONE.lerp(TINTS[0], rise(depth, 0.45)).lerp(TINTS[1], rise(depth, 11.0));
        let floor = light * tint.lerp(Vec3::ONE, 0.85 * warm) * caustics[n];
        let clear = (1.0 - (0.13 - 0.08 * warm) * rise(depth, 0.4)) * ramp(depth, ABYSS, 0.0);
        // From afar the coast must read as a line, however shallow the sea is.
        let sea = own.lerp(floor, clear * (1.0 - 0.5 * ramp(pixel, 3.0, 16.0)));
        let fresh = INLAND[0].lerp(INLAND[1], rise(bed.depth[n], 3.0));
        let fresh = fresh.lerp(FAR_INLAND, 0.7 * ramp(pixel, 1.0, 4.0)) * shade;
        choose(depth.is_nan(), DEEP * shade, sea.lerp(light.lerp(fresh, rise(bed.depth[n], 0.15)), water.inland[n]))
    })
}

/// The net of light that ripples throw on a shallow floor, as a factor near 1.
#[multiversion(targets("x86_64+avx2"))]
fn caustics(water: &Water, bed: &Bed) -> Run {
    let strength =
        each(|n| ramp(water.pixel[n], 0.7, 0.1) * ramp(bed.depth[n], 0.1, 1.0) * ramp(bed.depth[n], 18.0, 3.0));
    if !any(|n| strength[n] > 0.0) {
        return [1.0; RUN];
    }
    each(|n| {
        let place = water.points.at(n).xz() / 2.1;
        let turned = vec2(0.8, 0.6).rotate(place);
        let thread = ramp((swell(place) + swell(turned * 1.3)).abs(), 0.3, 0.0);
        1.0 + 0.14 * strength[n] * water.sunshine[n] * (thread - 0.25)
    })
}

/// A line along the shore, about a metre or a pixel wide.
#[multiversion(targets("x86_64+avx2"))]
fn foam(water: &Water, bed: &Bed) -> Run {
    let out = each(|n| {
        // From afar, a shelf of any slope would otherwise be white for many pixels.
        let gentlest = 0.04 * ramp(water.pixel[n], 12.0, 2.0) + 0.002;
        bed.depth[n] / (math::clamp(bed.slope[n], gentlest, 0.2) * math::max(water.pixel[n], 0.8))
    });
    if !any(|n| out[n] <= 4.0) {
        return [0.0; RUN];
    }
    each(|n| {
        let (out, pixel, wander) = (out[n], water.pixel[n], swell(water.points.at(n).xz() / 4.0));
        let (edge, wash) = (ramp(out, 1.4 + 0.5 * wander, 0.4), ramp((out - 2.6 - 0.8 * wander).abs(), 0.5, 0.0));
        let foam = (0.6 * edge + 0.16 * wash * ramp(pixel, 0.8, 0.3))
            * (1.0 - 0.85 * water.inland[n])
            * (1.0 - 0.6 * ramp(pixel, 4.0, 30.0))
            * bed.shown[n];
        if out <= 4.0 { foam } else { 0.0 }
    })
}

/// How far ripples tilt the surface. Each size is left out where it is too small for the pixels.
#[multiversion(targets("x86_64+avx2"))]
fn lean(water: &Water) -> Run {
    let mut lean = [0.0; RUN];
    for (metres, steepness) in RIPPLES {
        let pixels = each(|n| metres / water.pixel[n]);
        let strength = each(|n| steepness * ramp(pixels[n], 3.0, 9.0) * ramp(pixels[n], 240.0, 30.0));
        if any(|n| strength[n] > 0.0) {
            for (n, lean) in lean.iter_mut().enumerate() {
                let Vec3 { x, z, .. } = water.points.at(n);
                *lean += strength[n] * swell(vec2(0.8 * x + 0.6 * z, 2.2 * (0.8 * z - 0.6 * x)) * (1.0 / metres));
            }
        }
    }
    lean
}

/// 0 at no depth, a half at `half`, and on towards 1.
#[inline(always)]
fn rise(depth: f32, half: f32) -> f32 {
    let x = depth * (1.0 / half);
    1.0 - 1.0 / (1.0 + x * (0.7 + 0.3 * x))
}

/// Smooth value noise between -1 and 1, with a bump to each unit.
#[inline(always)]
pub(crate) fn swell(place: Vec2) -> f32 {
    let cell = place.floor();
    let (x, y, within) = (round(cell.x), round(cell.y), place - cell);
    let value = |dx: u32, dy: u32| {
        let hash = x.wrapping_add(dx).wrapping_mul(0x9e37_79b1) ^ y.wrapping_add(dy).wrapping_mul(0x85eb_ca77);
        (hash ^ hash >> 15).wrapping_mul(0x2c1b_3c6d) as i32 as f32 / i32::MAX as f32
    };
    let ease = within * within * (3.0 - 2.0 * within);
    math::mix(math::mix(value(0, 0), value(1, 0), ease.x), math::mix(value(0, 1), value(1, 1), ease.x), ease.y)
}
