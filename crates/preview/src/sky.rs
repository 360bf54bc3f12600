//! The sky over a landscape, and the air between the land and the camera.

use glam::{Vec3, vec2, vec3};
use seamkit_contract::math::{self, ramp};

const HORIZON: Vec3 = vec3(0.60, 0.71, 0.84);
/// The horizon on the sun's side.
const GLOW: Vec3 = vec3(0.86, 0.83, 0.78);
const ZENITH: Vec3 = vec3(0.15, 0.34, 0.74);
/// How thick the air is to each colour, over the whole reach. Blue scatters most, so far ranges turn blue before pale.
const THICKNESS: Vec3 = vec3(0.42, 0.56, 0.86);

/// The light of the sky along a unit vector. `sun` is the unit vector towards the sun.
pub(crate) fn light(ray: Vec3, sun: Vec3) -> Vec3 {
    let horizon = HORIZON.lerp(GLOW, ramp(ray.dot(sun), -0.2, 0.9));
    horizon.lerp(ZENITH, 1.0 - math::exp(-5.0 * math::max(ray.y + 0.03, 0.0)))
}

/// What reaches the camera of the light from a point, which lies at `sight` from it. From `reach` metres on, nothing does.
pub(crate) fn through_air(light: Vec3, sight: Vec3, reach: f32, sun: Vec3) -> Vec3 {
    let (out, sky) = (vec2(sight.x, sight.z).length() / reach, self::light(sight.normalize(), sun));
    let clear = Vec3::from((THICKNESS * (out * (0.35 + out))).to_array().map(|depth| math::exp(-depth)));
    sky + (light - sky) * clear * ramp(out, 1.0, 0.7)
}
