//! Sunlight and sky light.

use glam::{Vec2, Vec3, vec2, vec3};
use seamkit_contract::math;

use crate::framing::SUPERSAMPLING;
use crate::layer::Layer;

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
const PATTERNS: usize = SUPERSAMPLING * SUPERSAMPLING;

/// The light that reaches any point.
pub(crate) struct Light<'a> {
    from_sun: &'a Layer,
    from_above: &'a Layer,
    /// Places spread evenly over the unit disc.
    discs: [[Vec2; TAPS]; PATTERNS],
    /// Metres to places from near to far, in which to look for what hides the sky.
    spirals: [[Vec2; TAPS]; PATTERNS],
}

impl<'a> Light<'a> {
    pub(crate) fn new(from_sun: &'a Layer, from_above: &'a Layer) -> Light<'a> {
        let near = (1.5 / from_above.lens.scale).max(0.4);
        Light { from_sun, from_above, discs: spiral(f32::sqrt), spirals: spiral(|out| near * math::pow(36.0, out)) }
    }

    /// The unit vector towards the sun.
    pub(crate) fn sun(&self) -> Vec3 {
        self.from_sun.lens.back
    }

    /// The light on a surface. `pattern` is the sample's number within its pixel.
    pub(crate) fn on(&self, point: Vec3, normal: Vec3, pattern: usize) -> Vec3 {
        let (facing, open) = (normal.dot(self.sun()), self.openness(point, normal, pattern));
        let direct = if facing > 0.0 { facing * self.sunshine(point, normal, pattern) } else { 0.0 };
        SUN * (direct * (0.7 + 0.3 * open)) + BOUNCE.lerp(SKY, 0.5 + 0.5 * normal.y) * open
    }

    /// The share of the sun that a surface sees: percentage-closer soft shadows.
    pub(crate) fn sunshine(&self, point: Vec3, normal: Vec3, pattern: usize) -> f32 {
        let lens = &self.from_sun.lens;
        let sample = 1.0 / lens.scale;
        let seen = lens.project(point + normal * (sample + 0.05));
        // Each look-up is compared with the surface's own plane, so that a slope does not shade itself.
        let slope = vec2(normal.dot(lens.right), normal.dot(lens.down)) * (-sample / normal.dot(lens.back).max(0.2));
        let place = vec2(seen.x, seen.y);
        let gap = |step: Vec2| {
            let (nearness, centre) = self.from_sun.near(place + step);
            nearness - seen.z - slope.dot(centre - place) - 0.4 * sample * step.abs().element_sum()
        };
        let disc = &self.discs[pattern];
        let search = disc.iter().step_by(2).map(|&step| step * PENUMBRA[1]).chain([Vec2::ZERO]);
        let farthest = search.map(gap).fold(0.0, math::max);
        if farthest == 0.0 {
            return 1.0;
        }
        let radius = math::clamp(farthest * SOFTNESS * lens.scale, PENUMBRA[0], PENUMBRA[1]);
        disc.iter().filter(|&&step| gap(step * radius) <= 0.0).count() as f32 / TAPS as f32
    }

    /// A map's hill shading, as a factor near 1. It exaggerates the broad slopes, which true light hardly shows from afar.
    pub(crate) fn relief(&self, point: Vec3, pattern: usize) -> f32 {
        let lens = &self.from_above.lens;
        let place = vec2(point.x, point.z) * lens.scale + lens.centre;
        let sunwards = vec2(self.sun().x, self.sun().z).normalize();
        let height = |step: Vec2| Some(self.from_above.near(place + step).0).filter(|height| height.is_finite());
        let fall = |&spread: &Vec2| {
            let [before, after] = [-1.0, 1.0].map(|way| height((sunwards * way + spread) * RELIEF_REACH));
            before.zip(after).map_or(0.0, |(before, after)| before - after)
        };
        let run = 2.0 * RELIEF_REACH / lens.scale;
        let slope = self.discs[pattern].iter().map(fall).sum::<f32>() / (TAPS as f32 * run);
        let lean = slope * (run / 8.0).min(9.0);
        // Mountains need no help, and would be black on their far side.
        1.0 + (0.75 - 0.55 * math::ramp(slope.abs() * (run / 64.0).min(1.0), 0.08, 0.4)) * lean / (1.0 + lean.abs())
    }

    /// The share of the sky that a surface sees, judged by how far its surroundings stand above its plane.
    fn openness(&self, point: Vec3, normal: Vec3, pattern: usize) -> f32 {
        let lens = &self.from_above.lens;
        let place = vec2(point.x, point.z) * lens.scale + lens.centre;
        let hidden = |&step: &Vec2| {
            let (height, centre) = self.from_above.near(place + step * lens.scale);
            let across = (centre - place) / lens.scale;
            let towards = vec3(across.x, math::max(height - point.y, -1e6), across.y);
            math::max(towards.dot(normal) / towards.length(), 0.0)
        };
        let hidden = self.spirals[pattern].iter().map(hidden).sum::<f32>() / TAPS as f32;
        1.0 / (1.0 + hidden * (3.5 + 6.0 * hidden))
    }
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
