//! From the light of each pixel to a picture: exposure, bloom, a film's curve, and a slight vignette.

use glam::{Vec3, vec2, vec3};
use seamkit_raster::Picture;

use crate::tone;

/// The exposure is set as if to bring the picture's mean to this, but only goes half of the way.
const GREY: f32 = 0.27;
/// The share of bright light that spreads round it.
const BLOOM: f32 = 0.1;
const SATURATION: f32 = 1.04;
const LUMA: Vec3 = vec3(0.2126, 0.7152, 0.0722);

pub(super) fn develop(light: &[Vec3], size: [usize; 2]) -> Picture {
    let bright = light.iter().map(|&light| (light - 0.6).clamp(Vec3::ZERO, Vec3::splat(12.0))).collect();
    let bloom = (0..3).fold(bright, |light, _| blurred(light, size, size[0].max(size[1]) / 70 + 1));
    let mean = light.iter().map(|light| f64::from(light.dot(LUMA).min(1.5).sqrt())).sum::<f64>() / light.len() as f64;
    let exposure = 1.2 * (GREY.sqrt() / mean as f32).clamp(0.8, 1.7);
    let pixel = |index: usize| {
        let (x, y) = (index % size[0], index / size[0]);
        let out = (vec2(x as f32 / size[0] as f32, y as f32 / size[1] as f32) - 0.5).length_squared();
        let light = (light[index] + BLOOM * bloom[index]) * (exposure * (1.0 - 0.36 * out));
        tone::encode(curve(light), x, y)
    };
    Picture::new(size[0] as u32, size[1] as u32, (0..light.len()).map(pixel).collect())
}

/// A gentle toe, and a shoulder that turns the brightest colours white.
fn curve(light: Vec3) -> Vec3 {
    let grey = Vec3::splat(light.dot(LUMA));
    let light = grey.lerp(light, SATURATION).max(Vec3::ZERO);
    let toe = light * 1.12 * (light + 0.04) / (light + 0.1);
    toe / (1.0 + toe * toe).map(f32::sqrt)
}

/// The mean within so many pixels along each axis.
pub(super) fn blurred(mut light: Vec<Vec3>, [width, height]: [usize; 2], reach: usize) -> Vec<Vec3> {
    for (lines, apart, count, stride) in [(height, width, width, 1), (width, 1, height, width)] {
        let mut sums = vec![glam::DVec3::ZERO; count + 1];
        for first in (0..lines).map(|line| line * apart) {
            (0..count).for_each(|n| sums[n + 1] = sums[n] + light[first + n * stride].as_dvec3());
            for n in 0..count {
                let (from, to) = (n.saturating_sub(reach), (n + reach + 1).min(count));
                light[first + n * stride] = ((sums[to] - sums[from]) / (to - from) as f64).as_vec3();
            }
        }
    }
    light
}
