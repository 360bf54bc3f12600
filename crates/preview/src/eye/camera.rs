//! A camera at the origin of the scene.

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::lens::Lens;

/// Samples along the side of a pixel.
pub(super) const SAMPLES: usize = 3;
/// Half of the picture's longer side, for each metre ahead, at a zoom of 1: a field of view of 70 degrees.
const SPREAD: f32 = 0.7;

pub(super) struct Camera {
    pub right: Vec3,
    pub down: Vec3,
    pub ahead: Vec3,
    /// Pixels across and down.
    pub size: [usize; 2],
    /// Pixels to a metre, one metre ahead.
    pub focal: f32,
}

impl Camera {
    /// It faces a compass bearing and looks down by `tilt`, both in degrees.
    pub(super) fn new(azimuth: f32, tilt: f32, zoom: f32, size: [usize; 2]) -> Camera {
        let Lens { right, down, back, .. } = Lens::facing(azimuth, tilt);
        Camera { right, down, ahead: -back, size, focal: zoom * size[0].max(size[1]) as f32 / (2.0 * SPREAD) }
    }

    /// A point's metres to the right, down and ahead.
    #[inline]
    pub(super) fn view(&self, point: Vec3) -> Vec3 {
        vec3(point.dot(self.right), point.dot(self.down), point.dot(self.ahead))
    }

    /// The place in pixels of a point of the [view](Camera::view) that lies ahead.
    #[inline]
    pub(super) fn place(&self, view: Vec3) -> Vec2 {
        view.truncate() * (self.focal / view.z) + self.middle()
    }

    /// The same in samples, and then its nearness: one over its metres ahead.
    #[inline]
    pub(super) fn project(&self, view: Vec3) -> Vec4 {
        (self.place(view) * SAMPLES as f32).extend(1.0 / view.z).extend(0.0)
    }

    /// The point one metre ahead that is seen at a place in pixels.
    #[inline]
    pub(super) fn ray(&self, place: Vec2) -> Vec3 {
        let across = (place - self.middle()) / self.focal;
        self.ahead + self.right * across.x + self.down * across.y
    }

    /// Whether any of a ball can show.
    pub(super) fn sees(&self, centre: Vec3, radius: f32) -> bool {
        let (view, spread) = (self.view(centre), self.middle() / self.focal);
        (0..2).all(|axis| view[axis].abs() - view.z * spread[axis] < radius * vec2(1.0, spread[axis]).length())
    }

    fn middle(&self) -> Vec2 {
        vec2(self.size[0] as f32, self.size[1] as f32) / 2.0
    }
}
