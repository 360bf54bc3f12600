//! Projections between space and a grid of samples.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};
use seamkit_contract::math;

/// A camera, parallel or in perspective.
///
/// A projected point is `(x, y, nearness)`: x and y count samples from the top left, and nearness grows towards the
/// camera. Nearness is linear across a projected triangle, and is in metres if the projection is parallel.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lens {
    pub right: Vec3,
    pub down: Vec3,
    /// The unit vector towards the camera.
    pub back: Vec3,
    /// The point that it aims at.
    pub target: Vec3,
    /// One over the metres from the target to the camera, so 0 for a parallel projection.
    pub convergence: f32,
    /// Samples to a metre, at the target.
    pub scale: f32,
    /// Where the target falls on the grid.
    pub centre: Vec2,
    /// Samples across and down.
    pub size: [usize; 2],
}

impl Lens {
    /// A parallel lens that faces a compass bearing and looks down by `tilt`, both in degrees. It has no grid yet.
    pub(crate) fn facing(azimuth: f32, tilt: f32) -> Lens {
        let [azimuth, tilt] = [azimuth, tilt].map(|degrees| degrees * std::f32::consts::PI / 180.0);
        let ahead = vec3(math::sin(azimuth), 0.0, -math::cos(azimuth));
        let (right, back) = (ahead.cross(Vec3::Y), Vec3::Y * math::sin(tilt) - ahead * math::cos(tilt));
        let down = right.cross(back);
        Lens { right, down, back, target: Vec3::ZERO, convergence: 0.0, scale: 1.0, centre: Vec2::ZERO, size: [0; 2] }
    }

    /// This lens with a grid of `size`, of which the points just fill the share `fill`.
    pub(crate) fn framing(self, points: impl Iterator<Item = Vec3>, size: [usize; 2], fill: f32) -> Lens {
        let [least, most] = Lens { scale: 1.0, centre: Vec2::ZERO, ..self }.bounds(points);
        let room = vec2(size[0] as f32, size[1] as f32);
        let scale = fill * (room / (most - least)).min_element();
        Lens { scale, centre: (room - (least + most) * scale) / 2.0, size, ..self }
    }

    /// This lens with a grid of about `samples` in all, shaped to hold the points.
    pub(crate) fn covering(self, points: impl Iterator<Item = Vec3> + Clone, samples: usize) -> Lens {
        let [least, most] = self.bounds(points.clone());
        let span = (most - least).max(Vec2::splat((most - least).max_element() / 64.0));
        let size = span * (samples as f32 / span.element_product()).sqrt();
        self.framing(points, [size.x as usize + 2, size.y as usize + 2], 0.99)
    }

    /// Where a camera in perspective stands.
    pub(crate) fn eye(&self) -> Vec3 {
        self.target + self.back / self.convergence
    }

    /// The projected point, and last the weight that corrects interpolation for perspective.
    #[inline]
    pub(crate) fn project(&self, point: Vec3) -> Vec4 {
        Vec4::from(self.see(point))
    }

    /// The same apart, which a loop can vectorise.
    #[inline(always)]
    pub(crate) fn see(&self, point: Vec3) -> (Vec3, f32) {
        let offset = point - self.target;
        let towards = offset.dot(self.back);
        let weight = 1.0 / math::max(0.01, 1.0 - towards * self.convergence);
        let place = vec2(offset.dot(self.right), offset.dot(self.down)) * (weight * self.scale) + self.centre;
        (place.extend(towards * weight), weight)
    }

    /// The point that projects to `place` with this nearness.
    #[inline(always)]
    pub(crate) fn unproject(&self, place: Vec2, nearness: f32) -> Vec3 {
        let across = (place - self.centre) * (1.0 / self.scale);
        let offset = self.right * across.x + self.down * across.y + self.back * nearness;
        self.target + offset * (1.0 / (1.0 + nearness * self.convergence))
    }

    /// The unit vector along which the camera sees `place`.
    #[inline(always)]
    pub(crate) fn ray(&self, place: Vec2) -> Vec3 {
        let across = (place - self.centre) * (self.convergence / self.scale);
        (self.right * across.x + self.down * across.y - self.back).normalize()
    }

    /// The nearness at `place` of the level plane at `height`. Above the horizon there is none.
    #[inline]
    pub(crate) fn nearness_of_level(&self, place: Vec2, height: f32) -> Option<f32> {
        let (rise, down) = (height - self.target.y, (place.y - self.centre.y) / self.scale);
        let nearness = (rise - self.down.y * down) / (self.back.y - rise * self.convergence);
        (1.0 + nearness * self.convergence > 0.001).then_some(nearness)
    }

    /// Whether any of the box round these points can fall on the grid.
    pub(crate) fn sees(&self, points: impl Iterator<Item = Vec3>) -> bool {
        let [least, most] = self.bounds(points);
        most.min_element() >= 0.0 && least.x <= self.size[0] as f32 && least.y <= self.size[1] as f32
    }

    fn bounds(&self, points: impl Iterator<Item = Vec3>) -> [Vec2; 2] {
        let places = points.map(|point| self.project(point).truncate().truncate());
        places.fold([Vec2::INFINITY, Vec2::NEG_INFINITY], |[least, most], at| [least.min(at), most.max(at)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_is_found_again_from_its_projection_and_from_its_level() {
        let lens = Lens { convergence: 0.002, scale: 3.0, target: vec3(5.0, 9.0, -7.0), ..Lens::facing(40.0, 30.0) };
        let point = vec3(80.0, 25.0, 60.0);
        let [x, y, nearness, _] = lens.project(point).to_array();
        assert!(lens.unproject(vec2(x, y), nearness).distance(point) < 0.001);
        assert!((lens.nearness_of_level(vec2(x, y), point.y).unwrap() - nearness).abs() < 0.001);
        assert_eq!(lens.nearness_of_level(vec2(0.0, -5000.0), 0.0), None);
    }
}
