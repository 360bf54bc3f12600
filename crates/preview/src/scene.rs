//! The colour of each sample of a drawn canvas.

use glam::{Vec2, Vec3, vec2, vec3};
use rayon::prelude::*;
use seamkit_contract::math::ramp;
use seamkit_raster::Picture;

use crate::canvas::Canvas;
use crate::framing::{SUPERSAMPLING, Surround};
use crate::layer::Fragment;
use crate::lens::Lens;
use crate::light::Light;
use crate::open_sea::Fade;
use crate::water::{Bed, Water};
use crate::{View, sky, tone};

const HAZE: Vec3 = vec3(0.50, 0.66, 0.86);
const ZENITH: Vec3 = vec3(0.20, 0.42, 0.80);
/// The backdrop at the top of the picture and at the bottom.
const BACKDROP: [Vec3; 2] = [vec3(0.36, 0.52, 0.72), vec3(0.74, 0.76, 0.76)];
/// What a shadow leaves of the backdrop.
const SHADOW: Vec3 = vec3(0.62, 0.66, 0.76);

/// A canvas with all its chunks drawn, ready to be lit.
pub(crate) struct Scene<'a> {
    canvas: &'a Canvas<'a>,
    camera: &'a Lens,
    light: Light<'a>,
    /// The level of the open sea, and the fade into it.
    open_sea: Option<(f32, Fade)>,
}

/// One sample of the picture.
#[derive(Clone, Copy)]
struct Subpixel {
    index: usize,
    place: Vec2,
    /// Its number within its pixel.
    pattern: usize,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(canvas: &'a Canvas<'a>) -> Scene<'a> {
        let open_sea = match canvas.framing.surround {
            Surround::Sea(level) => Some((level, Fade::new(&canvas.framing))),
            Surround::Table | Surround::Land(_) => None,
        };
        let light = Light::new(&canvas.from_sun, &canvas.from_above);
        Scene { canvas, camera: &canvas.solids.lens, light, open_sea }
    }

    pub(crate) fn picture(&self) -> Picture {
        let [width, height] = self.camera.size.map(|samples| samples / SUPERSAMPLING);
        let mut pixels = vec![[0; 3]; width * height];
        pixels.par_chunks_mut(width).enumerate().for_each(|(y, row)| {
            row.iter_mut().enumerate().for_each(|(x, pixel)| *pixel = self.pixel(x, y));
        });
        Picture::new(width as u32, height as u32, pixels)
    }

    fn pixel(&self, x: usize, y: usize) -> [u8; 3] {
        let count = SUPERSAMPLING * SUPERSAMPLING;
        let samples = (0..count).map(|pattern| {
            let (x, y) = (x * SUPERSAMPLING + pattern % SUPERSAMPLING, y * SUPERSAMPLING + pattern / SUPERSAMPLING);
            let place = vec2(x as f32, y as f32) + 0.5;
            tone::compress(self.sample(Subpixel { index: y * self.camera.size[0] + x, place, pattern }))
        });
        tone::encode(samples.sum::<Vec3>() / count as f32, x, y)
    }

    fn sample(&self, sample: Subpixel) -> Vec3 {
        let solid = self.canvas.solids.at(sample.index);
        let open_sea =
            self.open_sea.as_ref().and_then(|(level, _)| self.camera.nearness_of_level(sample.place, *level));
        let water = self.canvas.water.at(sample.index).max(open_sea.unwrap_or(f32::NEG_INFINITY));
        match solid {
            Some(solid) if solid.nearness >= water => self.hazed(self.solid(sample, &solid), sample, solid.nearness),
            _ if water.is_finite() => self.hazed(self.water(sample, water, solid), sample, water),
            _ => self.backdrop(sample),
        }
    }

    fn solid(&self, sample: Subpixel, solid: &Fragment) -> Vec3 {
        let point = self.camera.unproject(sample.place, solid.nearness);
        let relief = if self.canvas.framing.view == View::Map { self.light.relief(point, sample.pattern) } else { 1.0 };
        solid.colour * self.light.on(point, solid.normal, sample.pattern) * relief
    }

    fn water(&self, sample: Subpixel, nearness: f32, bed: Option<Fragment>) -> Vec3 {
        let point = self.camera.unproject(sample.place, nearness);
        let pixel = SUPERSAMPLING as f32 / (self.camera.scale * (1.0 + nearness * self.camera.convergence));
        let above_sea = |sea: f32| ramp(point.y - sea - 0.05 * pixel, 0.0, 0.6);
        let inland = self.canvas.framing.base.sea_level.map_or(1.0, above_sea);
        let bed = bed.map(|bed| {
            let below = self.camera.unproject(sample.place, bed.nearness);
            let slope = vec2(bed.normal.x, bed.normal.z).length() / bed.normal.y.max(0.3);
            let shown = self.open_sea.as_ref().map_or(1.0, |(_, fade)| fade.at(below));
            Bed { light: self.solid(sample, &bed), depth: (point.y - below.y).max(0.0), slope, shown }
        });
        let sunshine = self.light.sunshine(point, Vec3::Y, sample.pattern);
        Water { point, ray: self.camera.ray(sample.place), pixel, inland, sunshine }.light(bed, self.light.sun())
    }

    /// Haze grows with distance as a share of the camera's, so it is as light on a large world as on a small one.
    fn hazed(&self, light: Vec3, sample: Subpixel, nearness: f32) -> Vec3 {
        if let Surround::Land(reach) = self.canvas.framing.surround {
            let sight = self.camera.unproject(sample.place, nearness) - self.camera.eye();
            return sky::through_air(light, sight, reach, self.light.sun());
        }
        if self.canvas.framing.view == View::Map {
            return light;
        }
        let far = (0.2 - nearness * self.camera.convergence).max(0.0) / 1.2;
        light.lerp(HAZE, far * far * (0.22 + 0.78 * far * far))
    }

    /// The sky over the open sea, or else the table with the world's shadow on it.
    fn backdrop(&self, sample: Subpixel) -> Vec3 {
        if self.canvas.framing.is_landscape() {
            return sky::light(self.camera.ray(sample.place), self.light.sun());
        }
        if self.open_sea.is_some() {
            return HAZE.lerp(ZENITH, (4.0 * self.camera.ray(sample.place).y).clamp(0.0, 1.0));
        }
        let plain = BACKDROP[0].lerp(BACKDROP[1], sample.place.y / self.camera.size[1] as f32);
        let table = self.camera.nearness_of_level(sample.place, self.canvas.framing.floor);
        let sunshine = table.filter(|_| self.canvas.framing.view == View::Oblique).map_or(1.0, |nearness| {
            self.light.sunshine(self.camera.unproject(sample.place, nearness), Vec3::Y, sample.pattern)
        });
        plain * SHADOW.lerp(Vec3::ONE, sunshine)
    }
}
