//! The textures of materials.

#[cfg_attr(not(feature = "images"), path = "no_images.rs")]
mod images;
mod made;
mod resample;
mod shade;
mod texel;

use std::sync::{Arc, OnceLock};

use glam::Vec4;
use seamkit_contract::deferred::in_the_decoders;
use seamkit_contract::{Material, Texture};

use self::resample::resample;
pub use self::shade::{GroundLook, GroundPoint, GroundShader};
pub use self::texel::srgb_code;
use self::texel::{byte, lights, normal_bytes, normal_of};
use crate::error::AssetError;

/// A material's four tiling textures, packed into two square images. Rows run down the image, which on level ground is
/// along +z, and on a cliff downhill.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureSet {
    /// Pixels along a side: a power of two.
    pub size: usize,
    /// The sRGB colour, and then the height from 0 (lowest) to 255.
    pub colour_height: Vec<[u8; 4]>,
    /// The normal's part to the right and its part up the image (128 is none), the roughness, and how much it glows.
    pub normal_roughness: Vec<[u8; 4]>,
    /// The mean colour as linear light. The paint tints a texture by the paint's colour over this.
    pub mean: [f32; 3],
}

impl TextureSet {
    /// The most pixels along a side. Larger images are scaled down to it.
    pub const MOST_SIZE: usize = 2048;
    /// The most pixels that a material's image may have, which is 4,096 by 4,096.
    pub const MOST_IMAGE_PIXELS: u64 = 4096 * 4096;

    /// The textures of a material: from its images if it has any, or else built in.
    ///
    /// The images are stretched to one square, and their alpha is ignored. Without a height image the colour's
    /// brightness stands for it, and without a normal map the heights give the normals. Heights are spread over the
    /// whole range. The last 128 MB of results are kept, so a second call is cheap.
    ///
    /// # Errors
    /// If one of its images is damaged or has over [`TextureSet::MOST_IMAGE_PIXELS`], or without the feature `images`.
    pub fn of(material: &Material) -> Result<Arc<TextureSet>, AssetError> {
        if material.images().iter().all(Option::is_none) {
            return Ok(TextureSet::built_in(material.texture));
        }
        in_the_decoders(|| images::textures(material))
    }

    /// Textures of 512 pixels that are made in code on first use. They are the same on every machine.
    pub fn built_in(texture: Texture) -> Arc<TextureSet> {
        static MADE: [OnceLock<Arc<TextureSet>>; Texture::ALL.len()] = [const { OnceLock::new() }; Texture::ALL.len()];
        MADE[texture as usize].get_or_init(|| in_the_decoders(|| Arc::new(made::make(texture)))).clone()
    }

    /// The next level of a mip chain, which is half as wide. There is none after one pixel.
    pub fn halved(&self) -> Option<TextureSet> {
        (self.size > 1).then(|| self.resized(self.size / 2))
    }

    /// The same at another size, as the layers of a texture array need. It still tiles, and colours are mixed as light.
    ///
    /// `size` is rounded up to a power of two, of at most [`TextureSet::MOST_SIZE`].
    pub fn resized(&self, size: usize) -> TextureSet {
        let size = size.min(TextureSet::MOST_SIZE).next_power_of_two();
        if size == self.size {
            return self.clone();
        }
        let lights = lights();
        let colours = resample([self.size; 2], size, |at| {
            let [r, g, b, height] = self.colour_height[at];
            Vec4::new(lights[usize::from(r)], lights[usize::from(g)], lights[usize::from(b)], height.into())
        });
        let colour_height = colours.iter().map(|it| [srgb_code(it.x), srgb_code(it.y), srgb_code(it.z), byte(it.w)]);
        let normals = resample([self.size; 2], size, |at| {
            let [right, up, roughness, _] = self.normal_roughness[at];
            normal_of([right, up]).extend(roughness.into())
        });
        let glows = resample([self.size; 2], size, |at| Vec4::splat(self.normal_roughness[at][3].into()));
        let normal_roughness = normals.iter().zip(glows).map(|(normal, glow)| {
            let [right, up] = normal_bytes(normal.truncate());
            [right, up, byte(normal.w), byte(glow.x)]
        });
        TextureSet {
            size,
            colour_height: colour_height.collect(),
            normal_roughness: normal_roughness.collect(),
            ..*self
        }
    }

    fn new(size: usize, colour_height: Vec<[u8; 4]>, normal_roughness: Vec<[u8; 4]>) -> TextureSet {
        let lights = lights();
        let mean = [0, 1, 2].map(|channel| {
            let sum: f64 = colour_height.iter().map(|pixel| f64::from(lights[usize::from(pixel[channel])])).sum();
            // Shaders divide by it.
            ((sum / colour_height.len() as f64) as f32).max(lights[1])
        });
        TextureSet { size, colour_height, normal_roughness, mean }
    }
}

/// What is wrong with an image of so many pixels across and down, if it is longer than any GPU takes.
#[cfg(any(feature = "images", feature = "models"))]
pub(crate) fn side_flaw([width, height]: [u32; 2]) -> Option<String> {
    const LONGEST: u32 = 16_384;
    (width.max(height) > LONGEST)
        .then(|| format!("it is {width} by {height} pixels, and a side may have {LONGEST}; scale it down"))
}
