//! The sky over a landscape, and the air between the land and the camera.

use glam::{Vec3, vec2, vec3};
use seamkit_contract::math::{self, ramp};

const HORIZON: Vec3 = vec3(0.56, 0.70, 0.86);
/// The horizon on the sun's side.
const GLOW: Vec3 = vec3(0.88, 0.87, 0.82);
const ZENITH: Vec3 = vec3(0.10, 0.30, 0.72);
/// Makes up for the low sun.
const EXPOSURE: f32 = 1.16;
/// How thick the air is to each colour, over the whole reach. Blue scatters most, so far ranges turn blue before pale.
const THICKNESS: Vec3 = vec3(0.30, 0.42, 0.70);

/// The light of the sky along a unit vector. `sun` is the unit vector towards the sun.
pub(crate) fn light(ray: Vec3, sun: Vec3) -> Vec3 {
    let horizon = HORIZON.lerp(GLOW, ramp(ray.dot(sun), -0.2, 0.9));
    horizon.lerp(ZENITH, 1.0 - math::exp(-5.0 * math::max(ray.y + 0.03, 0.0)))
}

/// What reaches the camera of the light from a point, which lies at `sight` from it. From `reach` metres on, nothing does.
pub(crate) fn through_air(light: Vec3, sight: Vec3, reach: f32, sun: Vec3) -> Vec3 {
    let (out, sky) = (vec2(sight.x, sight.z).length() / reach, self::light(sight.normalize(), sun));
    let clear = Vec3::from((THICKNESS * (out * (0.25 + out))).to_array().map(|depth| math::exp(-depth)));
    sky + (light * EXPOSURE - sky) * clear * ramp(out, 1.0, 0.7)
}
