//! Fair-weather clouds, and their shadows.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use seamkit_contract::math::{self, ramp};

use crate::water::swell;

/// The metres of the clouds' base above the eye, and from there to their highest tops.
const BASE: f32 = 1700.0;
const THICKNESS: f32 = 1100.0;
/// The map of the clouds has so many samples along a side, of so many metres each, with the eye under its middle.
const SIDE: usize = 1024;
const SAMPLE: f32 = 70.0;

pub(super) struct Clouds {
    /// The share of the thickness that the cloud fills over each place. Where there is none it is negative.
    tops: Vec<f32>,
    sun: Vec3,
}

impl Clouds {
    /// Each `variety` is another sky. `sun` is the unit vector towards the sun, which no cloud hides from the eye.
    pub(super) fn new(variety: Vec2, sun: Vec3) -> Clouds {
        let gap = sun.xz() * ((BASE + 0.25 * THICKNESS) / sun.y);
        let top = |index: usize| {
            let place = (vec2((index % SIDE) as f32, (index / SIDE) as f32) - SIDE as f32 / 2.0) * SAMPLE;
            let (mut at, mut sum) = ((place + variety) / 2300.0, 0.4 * swell((place + variety) / 9000.0));
            for (weight, is_billow) in [(0.62, false), (0.34, false), (0.26, true), (0.14, true)] {
                sum += weight * if is_billow { swell(at).abs() - 0.4 } else { swell(at) };
                at = vec2(1.7, 1.2).rotate(at);
            }
            1.2 * (sum - 0.22) - ramp(place.distance(gap), 3000.0, 1200.0)
        };
        Clouds { tops: (0..SIDE * SIDE).map(top).collect(), sun }
    }

    /// The share of the sun that they leave a point.
    pub(super) fn sunshine(&self, point: Vec3) -> f32 {
        let rise = BASE + 0.25 * THICKNESS - point.y;
        if rise > 0.0 {
            1.0 - 0.7 * ramp(self.top(point.xz() + self.sun.xz() * (rise / self.sun.y)), 0.0, 0.3)
        } else {
            1.0
        }
    }

    /// Along a unit vector from the eye: the share of the sky that they hide, how much of the sun their faces get, and
    /// the metres to them. `jitter` is from 0 to 1.
    pub(super) fn along(&self, ray: Vec3, steps: usize, jitter: f32) -> Option<(f32, f32, f32)> {
        let (from, end) = (BASE / ray.y, 0.48 * SIDE as f32 * SAMPLE);
        if ray.y <= 0.0 || from > end {
            return None;
        }
        let step = (math::min((BASE + THICKNESS) / ray.y, end) - from) / steps as f32;
        let (mut clear, mut lit, mut distance) = (1.0, 0.0, 0.0);
        for n in 0..steps {
            let away = from + step * (n as f32 + jitter);
            let point = ray * away;
            let inside = self.inside(point);
            if inside < -0.12 {
                continue;
            }
            let puffs =
                0.6 * swell((point.xz() + point.y) / 190.0).abs() + 0.4 * swell((point.xz() - point.y) / 75.0).abs();
            let density = ramp(inside + 0.2 * (puffs - 0.45), 0.0, 0.1);
            let hidden = clear * (1.0 - 1.0 / (1.0 + density * step / 60.0));
            let shade = [140.0, 420.0].map(|metres| math::max(self.inside(point + self.sun * metres) + 0.04, 0.0));
            let sunny = (0.35 + 0.65 * ramp(point.y - BASE, 0.0, 320.0)) / (1.0 + 9.0 * (shade[0] + shade[1]));
            (clear, lit, distance) =
                (clear - hidden, lit + hidden * sunny * (0.75 + 0.6 * puffs), distance + hidden * away);
            if clear < 0.02 {
                break;
            }
        }
        let hidden = 1.0 - clear;
        (hidden > 0.0).then(|| (hidden * ramp(distance / hidden, end, 0.6 * end), lit / hidden, distance / hidden))
    }

    /// About how far inside a cloud a point lies, as a share of the thickness.
    fn inside(&self, point: Vec3) -> f32 {
        let up = (point.y - BASE) / THICKNESS;
        math::min(self.top(point.xz()) - up * (0.45 + 0.6 * up), 4.0 * up)
    }

    fn top(&self, place: Vec2) -> f32 {
        let place = (place / SAMPLE + SIDE as f32 / 2.0).clamp(Vec2::ZERO, Vec2::splat(SIDE as f32 - 1.01));
        let (i, j) = (place.x as usize, place.y as usize);
        let row = |j: usize| math::mix(self.tops[j * SIDE + i], self.tops[j * SIDE + i + 1], place.x - i as f32);
        math::mix(row(j), row(j + 1), place.y - j as f32)
    }
}
