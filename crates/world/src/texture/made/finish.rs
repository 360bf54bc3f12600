//! From a painted canvas to textures: the light that is baked in, and the normals.

use glam::Vec3;
use seamkit_contract::math::{clamp, max, min};

use super::canvas::Canvas;
use super::plane::Plane;
use super::{SIZE, TextureSet, wrapped};
use crate::texture::texel::{byte, normal_bytes, spread_heights};

/// Hollows lose more red than blue, and edges gain more, as under a blue sky and a yellow sun.
const SHADE: Vec3 = Vec3::new(1.0, 0.97, 0.86);
const SHINE: Vec3 = Vec3::new(1.0, 0.97, 0.86);

pub(super) struct Light {
    /// The depth under its surroundings at which a hollow has half its shade.
    pub depth: f32,
    /// The share of its colour that the deepest hollow loses.
    pub shade: f32,
    /// The share that the sharpest edge gains.
    pub edges: f32,
    /// The share that a face gains if it looks up the image, which on a cliff is at the sky.
    pub sky: f32,
    /// What slopes are multiplied by in the normals.
    pub relief: f32,
}

impl Light {
    pub(super) const USUAL: Light = Light { depth: 2.5, shade: 0.5, edges: 0.2, sky: 0.0, relief: 0.8 };
}

impl Canvas {
    pub(super) fn finish(mut self, light: Light) -> TextureSet {
        let heights = Plane(self.texels.iter().map(|texel| texel.height).collect());
        let near = heights.blurred(2);
        let far = near.blurred(7);
        let mut normal_roughness = Vec::with_capacity(SIZE * SIZE);
        self.each(|at, texel| {
            let (x, y) = ((at % SIZE) as i32, (at / SIZE) as i32);
            let right = 0.5 * (heights[wrapped(x - 1, y)] - heights[wrapped(x + 1, y)]);
            let up = 0.5 * (heights[wrapped(x, y + 1)] - heights[wrapped(x, y - 1)]);
            // A step of any height leans no further than about 55 degrees, or it would glitter.
            let lean = light.relief / (1.0 + 0.5 * light.relief * light.relief * (right * right + up * up)).sqrt();
            let [right, up] = normal_bytes(Vec3::new(right * lean, up * lean, 1.0));
            normal_roughness.push([right, up, byte(texel.roughness * 255.0), byte(texel.glow * 255.0)]);

            let hollow = max(near[at] - texel.height, 0.0) + 0.7 * max(far[at] - texel.height, 0.0);
            let edge = max(texel.height - near[at], 0.0) * 4.0;
            let shade = light.shade * hollow / (hollow + light.depth) * (1.0 - min(texel.glow * 3.0, 1.0));
            let shine = light.edges * edge / (edge + light.depth) + light.sky * (f32::from(up) - 128.0) / 127.0;
            texel.colour *= Vec3::ONE - SHADE * shade + SHINE * shine;
        });
        // Broad patches of light and dark are what gives a repeat away.
        let tones = Plane(self.texels.iter().map(|texel| texel.colour.x + texel.colour.y + texel.colour.z).collect())
            .blurred(40)
            .blurred(40);
        let mean = (tones.iter().map(|&tone| f64::from(tone)).sum::<f64>() / tones.len() as f64) as f32;
        let levels = spread_heights(&heights);
        let pack = |at: usize| {
            let colour = self.texels[at].colour * clamp(mean / tones[at], 0.8, 1.25);
            [byte(colour.x), byte(colour.y), byte(colour.z), levels[at]]
        };
        TextureSet::new(SIZE, (0..SIZE * SIZE).map(pack).collect(), normal_roughness)
    }
}
