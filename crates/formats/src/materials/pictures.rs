//! The textures of materials, as ordinary PNGs.

use rayon::prelude::*;
use seamkit_contract::Texture;
use seamkit_raster::encode;
use seamkit_world::{AssetError, TextureSet};

use super::{Catalogue, Listed};
use crate::files::TEXTURES;

#[derive(Clone, Copy)]
pub(super) enum Picture {
    Colour,
    Normal,
    Roughness,
    Height,
    Glow,
}

impl Picture {
    pub(super) fn name(self) -> &'static str {
        ["colour", "normal", "roughness", "height", "glow"][self as usize]
    }

    fn png(self, textures: &TextureSet) -> Vec<u8> {
        let size = [textures.size; 2];
        let first = |x: usize, y: usize| textures.colour_height[y * textures.size + x];
        let second = |x: usize, y: usize| textures.normal_roughness[y * textures.size + x];
        match self {
            Picture::Colour => encode::srgb_png(size, |x, y| [first(x, y)[0], first(x, y)[1], first(x, y)[2]]),
            Picture::Normal => encode::png8(size, |x, y| {
                let [right, up, ..] = second(x, y);
                let [across, along] = [right, up].map(|part| f32::from(part) - 128.0);
                [right, up, (128.5 + (127.0 * 127.0 - across * across - along * along).max(0.0).sqrt()) as u8]
            }),
            Picture::Roughness => encode::png8(size, |x, y| [second(x, y)[2]]),
            Picture::Height => encode::png8(size, |x, y| [first(x, y)[3]]),
            Picture::Glow => encode::png8(size, |x, y| [second(x, y)[3]]),
        }
    }
}

impl Catalogue {
    /// The names of all textures' files.
    pub fn picture_names(&self) -> impl Iterator<Item = String> {
        self.distinct().flat_map(|listed| self.pictures_of(listed)).map(|(_, name)| name)
    }

    /// Hands `save`, on any thread, the name and the bytes of each of those.
    pub fn encode_pictures<T: Send, E: Send + From<AssetError>>(
        &self,
        save: impl Fn(String, &[u8]) -> Result<T, E> + Sync,
    ) -> Result<Vec<T>, E> {
        let encode = |listed: &Listed| -> Result<Vec<T>, E> {
            let textures = TextureSet::of(&listed.material)?;
            self.pictures_of(listed).map(|(picture, name)| save(name, &picture.png(&textures))).collect()
        };
        let saved = Vec::from_par_iter(Vec::from_iter(self.distinct()).into_par_iter().map(encode));
        Ok(saved.into_iter().collect::<Result<Vec<_>, E>>()?.into_iter().flatten().collect())
    }

    /// A material's pictures and their files, which it shares with all that have the same textures.
    pub(super) fn pictures_of(&self, listed: &Listed) -> impl Iterator<Item = (Picture, String)> + use<> {
        let (first, texture) = (self.first_like(listed), listed.material.texture);
        let stem = if listed.has_images() { format!("own_{}", first.label) } else { texture.name().into() };
        let glow = (!listed.has_images() && texture == Texture::Lava).then_some(Picture::Glow);
        let pictures = [Picture::Colour, Picture::Normal, Picture::Roughness, Picture::Height].into_iter().chain(glow);
        pictures.map(move |picture| (picture, format!("{TEXTURES}/{stem}_{}.png", picture.name())))
    }

    fn distinct(&self) -> impl Iterator<Item = &Listed> {
        self.0.iter().filter(|listed| self.first_like(listed).id == listed.id)
    }

    fn first_like<'a>(&'a self, listed: &'a Listed) -> &'a Listed {
        let is_like = |other: &&Listed| {
            other.material.images() == listed.material.images()
                && (listed.has_images() || other.material.texture == listed.material.texture)
        };
        self.0.iter().find(is_like).unwrap_or(listed)
    }
}
