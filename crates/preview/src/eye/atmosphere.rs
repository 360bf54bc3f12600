//! The sun, the sky, and the air or the water that the eye looks through. The colours are chosen, not measured.

use glam::{Vec2, Vec3, vec3};
use seamkit_contract::math::{self, ramp};
use seamkit_contract::{Contract, Seed};
use seamkit_world::World;

use super::clouds::Clouds;
use crate::Sky;

/// The metres to the horizon, in land of the usual size.
const HORIZON: f32 = 36_000.0;
/// How thick clear air is to each colour at the sea's level, for each kilometre, and the metres over which it thins.
const HAZE: (Vec3, f32) = (vec3(0.026, 0.038, 0.066), 2600.0);
/// The same for the mist of the valleys, and the most of it that a look passes through.
const MIST: (f32, f32) = (0.42, 240.0);
const THICKEST_MIST: f32 = 0.26;
/// What a metre of water takes of each colour, for an eye that is under it.
const MURK: Vec3 = vec3(0.085, 0.034, 0.028);

pub(super) struct Atmosphere {
    /// The unit vector towards the sun.
    pub sun: Vec3,
    pub sunlight: Vec3,
    pub skylight: Vec3,
    clouds: Option<Clouds>,
    pub has_air: bool,
    /// The metres of water over the eye, if it is under any.
    pub depth: Option<f32>,
    /// The metres beyond which nothing shows.
    pub horizon: f32,
    /// The eye's metres above the sea, and above the valleys' floors.
    altitude: [f32; 2],
    /// From 0 at dusk to 1 in full day.
    day: f32,
}

/// The metres to a world's horizon. Smaller land has as much in it, and so takes as long, within a nearer one.
pub(super) fn horizon(world: &World) -> f32 {
    let scale = if world.base().contract() == Contract::One { 1.0 } else { world.base().settings().land.scale };
    HORIZON * scale.clamp(0.08, 1.0)
}

impl Atmosphere {
    /// Each `variety` has other clouds.
    pub(super) fn new(
        sky: Sky,
        variety: Vec2,
        sun: Vec3,
        horizon: f32,
        altitude: [f32; 2],
        depth: Option<f32>,
    ) -> Atmosphere {
        if sky == Sky::Space {
            let (sunlight, skylight) = (vec3(3.0, 2.9, 2.75), vec3(0.03, 0.045, 0.08));
            return Atmosphere {
                sun,
                sunlight,
                skylight,
                clouds: None,
                has_air: false,
                depth,
                horizon,
                altitude,
                day: 1.0,
            };
        }
        let (day, clouds) = (ramp(sun.y, -0.05, 0.5), (sky == Sky::Clouds).then(|| Clouds::new(variety, sun)));
        let sunlight = vec3(3.9, 1.9, 0.7).lerp(vec3(2.7, 2.25, 1.6), day);
        let skylight = vec3(0.36, 0.42, 0.62).lerp(vec3(0.40, 0.54, 0.76), day);
        Atmosphere { sun, sunlight, skylight, clouds, has_air: true, depth, horizon, altitude, day }
    }

    /// The share of the sun that the clouds leave a point.
    pub(super) fn sunshine(&self, point: Vec3) -> f32 {
        self.clouds.as_ref().map_or(1.0, |clouds| clouds.sunshine(point))
    }

    /// The light of the clear sky along a unit vector.
    pub(super) fn clear_sky(&self, ray: Vec3) -> Vec3 {
        if !self.has_air {
            return vec3(0.002, 0.003, 0.008);
        }
        let (towards, up) = (0.5 + 0.5 * ray.dot(self.sun), math::max(ray.y, 0.0));
        let (wide, narrow) = (towards * towards * towards, 0.006 / (1.006 - towards));
        let away = vec3(0.46, 0.52, 0.62).lerp(vec3(0.46, 0.74, 1.0), self.day);
        let horizon = away.lerp(vec3(1.6, 0.80, 0.22).lerp(vec3(1.12, 1.08, 0.98), self.day), wide);
        let middle = vec3(0.10, 0.30, 0.50).lerp(vec3(0.09, 0.38, 0.86), self.day) + horizon * (0.1 * wide);
        let zenith = vec3(0.02, 0.11, 0.32).lerp(vec3(0.02, 0.17, 0.62), self.day);
        let low = 1.0 / (1.0 + up * (5.0 + 30.0 * up));
        middle.lerp(zenith, ramp(up, 0.0, 0.8)).lerp(horizon, low) + self.sunlight * vec3(0.22, 0.24, 0.16) * narrow
    }

    /// The light of the sky with its clouds, which are sampled so many times. `jitter` is from 0 to 1.
    pub(super) fn sky(&self, ray: Vec3, steps: usize, jitter: f32) -> Vec3 {
        let clear = self.clear_sky(ray);
        let Some((hidden, lit, distance)) = self.clouds.as_ref().and_then(|it| it.along(ray, steps, jitter)) else {
            return clear;
        };
        let shaded = vec3(0.26, 0.27, 0.42).lerp(vec3(0.29, 0.41, 0.60), self.day);
        let cloud = shaded + self.sunlight * lit * (0.5 + 0.4 * ramp(ray.dot(self.sun), 0.5, 1.0));
        clear.lerp(cloud, hidden * math::exp(-distance / 42_000.0))
    }

    /// What the eye sees where nothing was drawn.
    pub(super) fn background(&self, ray: Vec3, jitter: f32) -> Vec3 {
        if self.depth.is_some() {
            return self.deep(ray);
        }
        let stars = if self.has_air { 0.0 } else { stars(ray) };
        self.sky(ray, 32, jitter) + stars + self.sunlight * (12.0 * ramp(ray.dot(self.sun), 0.999_84, 0.999_9))
    }

    /// The share of each colour that reaches the eye from a point, and the light that is added on the way.
    pub(super) fn between(&self, point: Vec3) -> (Vec3, Vec3) {
        let (distance, ray) = (point.length(), point.normalize());
        if self.depth.is_some() {
            let clear = decay(MURK * distance);
            return (clear, self.deep(ray) * (1.0 - clear));
        }
        if !self.has_air {
            return (Vec3::splat(ramp(distance, self.horizon, 0.62 * self.horizon)), Vec3::ZERO);
        }
        // The mean of a density that falls off with height, along a straight line.
        let mean = |from: f32, scale: f32| {
            let [one, other] = [from, from + point.y].map(|up| math::max(up, 0.0) / scale);
            if (one - other).abs() < 0.01 {
                math::exp(-one)
            } else {
                (math::exp(-one) - math::exp(-other)) / (other - one)
            }
        };
        let mist = MIST.0 * mean(self.altitude[1], MIST.1) * distance / 1000.0;
        let thickness = HAZE.0 * (mean(self.altitude[0], HAZE.1) * distance / 1000.0 * (HORIZON / self.horizon).sqrt())
            + mist / (1.0 + mist / THICKEST_MIST);
        let clear = decay(thickness) * ramp(distance, self.horizon, 0.62 * self.horizon);
        // Near air is lit by the whole sky, and so is bluer than the horizon.
        let air = self.clear_sky(ray).lerp(self.clear_sky(ray.with_y(0.14).normalize()) * 0.86, 0.7 * clear.y);
        (clear, air * (1.0 - clear))
    }

    /// The colour of endless water along a unit vector.
    fn deep(&self, ray: Vec3) -> Vec3 {
        let dim = 1.0 / (1.0 + 0.025 * self.depth.unwrap_or(0.0));
        vec3(0.004, 0.13, 0.26).lerp(vec3(0.05, 0.56, 0.72), ramp(ray.y + 0.2 * ray.dot(self.sun), -0.4, 0.8)) * dim
    }
}

/// The light of the stars along a unit vector.
fn stars(ray: Vec3) -> f32 {
    let cell = (ray * 700.0).floor().as_ivec3();
    let rarity = ramp(Seed::new(cell.y as u64).at(cell.x, cell.z).unit(), 0.997, 1.0);
    1.5 * rarity * rarity * rarity * rarity
}

/// What is left of each colour behind so much thickness.
pub(super) fn decay(thickness: Vec3) -> Vec3 {
    vec3(math::exp(-thickness.x), math::exp(-thickness.y), math::exp(-thickness.z))
}
