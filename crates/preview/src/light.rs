//! Sunlight and sky light.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use multiversion::multiversion;
use seamkit_contract::math;

use crate::framing::SUPERSAMPLING;
use crate::layer::Drawn;
use crate::run::{RUN, Run, Vectors, any, each};

/// With these, level ground in the open shows about the colour that its kit painted.
const SUN: Vec3 = vec3(1.52, 1.34, 1.0);
const SKY: Vec3 = vec3(0.33, 0.42, 0.57);
/// Light thrown back by the ground, which keeps shaded cliffs warm.
const BOUNCE: Vec3 = vec3(0.46, 0.38, 0.28);
/// A shadow's edge spreads by this share of its distance from what casts it.
const SOFTNESS: f32 = 0.022;
/// How far a shadow's edge spreads at least and at most, in samples of the shadow map.
const PENUMBRA: [f32; 2] = [1.3, 9.0];
/// How far to each side a map's broad slopes are measured, in samples of the overhead view.
const RELIEF_REACH: f32 = 10.0;
/// Look-ups a sample. The samples of one pixel look in different places, so a pixel gets them all.
const TAPS: usize = 8;
pub(crate) const PATTERNS: usize = SUPERSAMPLING * SUPERSAMPLING;

/// The light that reaches any point.
pub(crate) struct Light {
    from_sun: Drawn,
    from_above: Drawn,
    /// Places spread evenly over the unit disc.
    discs: [[Vec2; TAPS]; PATTERNS],
    /// Metres to places from near to far, in which to look for what hides the sky.
    spirals: [[Vec2; TAPS]; PATTERNS],
}

impl Light {
    pub(crate) fn new(from_sun: Drawn, from_above: Drawn) -> Light {
        let near = (1.5 / from_above.lens.scale).max(0.4);
        Light { from_sun, from_above, discs: spiral(f32::sqrt), spirals: spiral(|out| near * math::pow(36.0, out)) }
    }

    /// The unit vector towards the sun.
    pub(crate) fn sun(&self) -> Vec3 {
        self.from_sun.lens.back
    }
}

/// The light on surfaces. `pattern` is their samples' number within a pixel.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn on(light: &Light, points: &Vectors, normals: &Vectors, pattern: usize) -> Vectors {
    let (sunshine, open) = (sunshine(light, points, normals, pattern), openness(light, points, normals, pattern));
    let sun = light.sun();
    Vectors::of(|n| {
        let direct = math::max(normals.at(n).dot(sun), 0.0) * sunshine[n];
        SUN * (direct * (0.7 + 0.3 * open[n])) + BOUNCE.lerp(SKY, 0.5 + 0.5 * normals.at(n).y) * open[n]
    })
}

/// The share of the sun that surfaces see: percentage-closer soft shadows.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn sunshine(light: &Light, points: &Vectors, normals: &Vectors, pattern: usize) -> Run {
    let (lens, disc) = (light.from_sun.lens, &light.discs[pattern]);
    let sample = 1.0 / lens.scale;
    let seen = Vectors::of(|n| lens.see(points.at(n) + normals.at(n) * (sample + 0.05)).0);
    let (middle, reach) = (vec2(lens.size[0] as f32, lens.size[1] as f32) / 2.0, PENUMBRA[1] + 1.0);
    if !any(|n| ((seen.at(n).truncate() - middle).abs() - middle).max_element() < reach) {
        return [1.0; RUN];
    }
    // Each look-up is compared with the surface's own plane, so that a slope does not shade itself.
    let slopes = Vectors::of(|n| {
        let normal = normals.at(n);
        vec3(normal.dot(lens.right), normal.dot(lens.down), 0.0) * (-sample / math::max(normal.dot(lens.back), 0.2))
    });
    let mut farthest = [0.0; RUN];
    for &step in disc.iter().step_by(2).chain([&Vec2::ZERO]) {
        let gaps = gaps(&light.from_sun, &seen, &slopes, step, &[PENUMBRA[1]; RUN]);
        farthest = each(|n| math::max(farthest[n], gaps[n]));
    }
    if !any(|n| farthest[n] > 0.0) {
        return [1.0; RUN];
    }
    let radii = each(|n| math::clamp(farthest[n] * SOFTNESS * lens.scale, PENUMBRA[0], PENUMBRA[1]));
    let mut lit = [0.0; RUN];
    for &step in disc {
        let gaps = gaps(&light.from_sun, &seen, &slopes, step, &radii);
        lit = each(|n| lit[n] + if gaps[n] <= 0.0 { 1.0 / TAPS as f32 } else { 0.0 });
    }
    each(|n| if farthest[n] > 0.0 { lit[n] } else { 1.0 })
}

/// How much nearer to the sun its map is than some planes, a step of so many radii from where it sees their points.
#[inline(always)]
fn gaps(from_sun: &Drawn, seen: &Vectors, slopes: &Vectors, step: Vec2, radii: &Run) -> Run {
    let found = from_sun.near_each(|n| seen.at(n).truncate() + step * radii[n]);
    let bias = 0.4 / from_sun.lens.scale * step.abs().element_sum();
    each(|n| {
        let away = found.at(n) - seen.at(n);
        away.z - slopes.at(n).truncate().dot(away.truncate()) - bias * radii[n]
    })
}

/// A map's hill shading, as a factor near 1. It exaggerates the broad slopes, which true light hardly shows from afar.
#[multiversion(targets("x86_64+avx2"))]
pub(crate) fn relief(light: &Light, points: &Vectors, pattern: usize) -> Run {
    let (lens, sunwards) = (light.from_above.lens, light.sun().xz().normalize());
    let heights = |step: Vec2| light.from_above.near_each(|n| points.at(n).xz() * lens.scale + (lens.centre + step));
    let mut falls = [0.0; RUN];
    for &spread in &light.discs[pattern] {
        let [before, after] = [-1.0, 1.0].map(|way| (sunwards * way + spread) * RELIEF_REACH);
        let (before, after) = (heights(before), heights(after));
        falls = each(|n| {
            let fall = before.at(n).z - after.at(n).z;
            falls[n] + if fall.is_finite() { fall } else { 0.0 }
        });
    }
    let run = 2.0 * RELIEF_REACH / lens.scale;
    each(|n| {
        let slope = falls[n] / (TAPS as f32 * run);
        let lean = slope * (run / 8.0).min(9.0);
        // Mountains need no help, and would be black on their far side.
        1.0 + (0.75 - 0.55 * math::ramp(slope.abs() * (run / 64.0).min(1.0), 0.08, 0.4)) * lean / (1.0 + lean.abs())
    })
}

/// The share of the sky that surfaces see, judged by how far their surroundings stand above their planes.
#[multiversion(targets("x86_64+avx2"))]
fn openness(light: &Light, points: &Vectors, normals: &Vectors, pattern: usize) -> Run {
    let lens = light.from_above.lens;
    let places = Vectors::of(|n| (points.at(n).xz() * lens.scale + lens.centre).extend(points.at(n).y));
    let (sample, mut hidden) = (1.0 / lens.scale, [0.0; RUN]);
    for &step in &light.spirals[pattern] {
        let found = light.from_above.near_each(|n| places.at(n).truncate() + step * lens.scale);
        for (n, hidden) in hidden.iter_mut().enumerate() {
            let away = found.at(n) - places.at(n);
            let towards = vec3(away.x * sample, math::max(away.z, -1e6), away.y * sample);
            *hidden += math::max(0.0, towards.dot(normals.at(n)) / towards.length()) / TAPS as f32;
        }
    }
    each(|n| 1.0 / (1.0 + hidden[n] * (3.5 + 6.0 * hidden[n])))
}

/// A sunflower spiral, dealt out among the patterns. `radius` maps the way along it, from 0 to 1, to a distance.
fn spiral(radius: impl Fn(f32) -> f32) -> [[Vec2; TAPS]; PATTERNS] {
    const GOLDEN_ANGLE: f32 = 2.399_963;
    std::array::from_fn(|pattern| {
        std::array::from_fn(|tap| {
            let angle = tap as f32 * GOLDEN_ANGLE + pattern as f32 * std::f32::consts::TAU / PATTERNS as f32;
            let out = ((tap * PATTERNS + pattern) as f32 + 0.5) / (TAPS * PATTERNS) as f32;
            vec2(math::cos(angle), math::sin(angle)) * radius(out)
        })
    })
}
