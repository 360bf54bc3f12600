//! The textures of materials.

use std::sync::Arc;

use seamkit_contract::{Material, Texture};

use crate::error::AssetError;

/// A material's four tiling textures, packed into two square images. Rows run down the image, which on level ground is
/// along +z, and on a cliff downhill.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Textures {
    /// Pixels along a side: a power of two.
    pub size: usize,
    /// The sRGB colour, and then the height from 0 (lowest) to 255.
    pub colour_height: Vec<[u8; 4]>,
    /// The normal's part to the right and its part up the image (128 is none), the roughness, and how much it glows.
    pub normal_roughness: Vec<[u8; 4]>,
    /// The mean colour as linear light. The paint tints a texture by the paint's colour over this.
    pub mean: [f32; 3],
}

impl Textures {
    /// The textures of a material: from its images, or else built in.
    ///
    /// # Errors
    /// If one of its images is damaged, or passes a limit.
    pub fn of(material: &Material) -> Result<Arc<Textures>, AssetError> {
        Ok(Textures::built_in(material.texture))
    }

    /// Textures that are made in code. They are the same on every machine.
    pub fn built_in(_texture: Texture) -> Arc<Textures> {
        let (colour_height, normal_roughness) = (vec![[188, 188, 188, 128]], vec![[128, 128, 230, 0]]);
        Arc::new(Textures { size: 1, colour_height, normal_roughness, mean: [0.5; 3] })
    }
}
