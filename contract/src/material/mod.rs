//! What the ground looks like from close by.

mod asset;
mod cover;
#[cfg(not(seamkit_slim))]
mod palette;
mod texture;

use std::ops::RangeInclusive;

pub use asset::{Asset, absent_asset, home_of};
pub use cover::{Cover, CoverKind};
#[cfg(not(seamkit_slim))]
pub(crate) use palette::{Palette, Resolved, Swatch};
pub use texture::Texture;

use crate::kit::name_flaw;
use crate::surface::Surface;

/// The most kinds of cover on one material.
const MOST_COVERS: usize = 8;

/// A kind of ground, such as ice, mud or cobbles: its textures, and what grows on it.
///
/// It stands on one of the eight [`Surface`]s, which is what physics and plain outputs see of it. Each surface has a
/// material of its own name. A kit [declares](crate::Description::material) others, and paints with them by name.
///
/// ```
/// # use seamkit_contract::prelude::*;
/// Material::new("barley", Surface::Grass)
///     .texture(Texture::Straw)
///     .cover(Cover::new(CoverKind::Wheat, 9.0).height(0.6..=0.8));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Material {
    /// What paint, queries and outputs call it.
    pub name: String,
    /// The surface that it counts as.
    pub surface: Surface,
    /// Its built-in textures. They are used if it has no images.
    pub texture: Texture,
    /// An sRGB image of its colour.
    pub colour_image: Option<Asset>,
    /// A normal map, with green pointing up the image.
    pub normal_image: Option<Asset>,
    /// A grey image, white where it is rough.
    pub roughness_image: Option<Asset>,
    /// A grey image, white where it stands high. Where two materials meet, the higher shows.
    pub height_image: Option<Asset>,
    /// The metres after which its textures repeat.
    pub scale: f32,
    /// From 0 (the texture's own colours) to 1 (the paint's colour, varied by the texture).
    pub tint: f32,
    /// What grows or lies on it.
    pub cover: Vec<Cover>,
}

/// A material, as paint names it: a [`Surface`], or the name of a [`Material`] that the kit declares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MaterialName(pub(crate) Name);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Name {
    Plain(Surface),
    Own(String),
}

impl Material {
    /// The metres that [`Material::scale`] may be.
    pub const SCALES: RangeInclusive<f32> = 0.1..=256.0;

    /// A material with the textures of its surface, and no cover.
    pub fn new(name: &str, surface: Surface) -> Material {
        let texture = Texture::ALL[surface as usize];
        Material {
            name: name.into(),
            surface,
            texture,
            colour_image: None,
            normal_image: None,
            roughness_image: None,
            height_image: None,
            scale: texture.scale(),
            tint: 1.0,
            cover: Vec::new(),
        }
    }

    /// What a surface looks like unless a kit or a world says otherwise: grass has blades, and gravel has pebbles.
    pub fn of(surface: Surface) -> Material {
        let plain = Material::new(surface.name(), surface);
        match surface {
            Surface::Grass => plain
                .cover(Cover::new(CoverKind::Grass, 10.0))
                .cover(Cover::new(CoverKind::Tussock, 0.5).drifts(9.0, 0.3)),
            Surface::Dirt => plain.cover(Cover::new(CoverKind::Pebbles, 0.3).drifts(5.0, 0.5)),
            Surface::Gravel => plain.cover(Cover::new(CoverKind::Pebbles, 1.5).in_water(0.0..=2.0)),
            _ => plain,
        }
    }

    /// Takes other built-in textures, at the scale that they were made for.
    #[inline(never)]
    pub fn texture(self, texture: Texture) -> Material {
        Material { texture, scale: texture.scale(), ..self }
    }

    /// Takes its colour from an image that tiles.
    pub fn colour_image(self, image: Asset) -> Material {
        Material { colour_image: Some(image), ..self }
    }

    /// Takes its normals from an image that tiles, with green pointing up the image.
    pub fn normal_image(self, image: Asset) -> Material {
        Material { normal_image: Some(image), ..self }
    }

    /// Takes its roughness from a grey image that tiles.
    pub fn roughness_image(self, image: Asset) -> Material {
        Material { roughness_image: Some(image), ..self }
    }

    /// Takes its height from a grey image that tiles.
    pub fn height_image(self, image: Asset) -> Material {
        Material { height_image: Some(image), ..self }
    }

    /// The metres (0.1 to 256) after which its textures repeat.
    #[inline(never)]
    pub fn scale(self, scale: f32) -> Material {
        Material { scale, ..self }
    }

    /// From 0 (the texture's own colours) to 1 (the paint's colour, varied by the texture), which is the default.
    #[inline(never)]
    pub fn tint(self, tint: f32) -> Material {
        Material { tint, ..self }
    }

    /// Adds a kind of cover, of at most eight.
    #[inline(never)]
    pub fn cover(mut self, cover: Cover) -> Material {
        self.cover.push(cover);
        self
    }

    /// Its colour, normal, roughness and height images.
    pub fn images(&self) -> [Option<&Asset>; 4] {
        [&self.colour_image, &self.normal_image, &self.roughness_image, &self.height_image].map(Option::as_ref)
    }

    /// What is wrong with it, if anything.
    pub(crate) fn flaw(&self) -> Option<String> {
        if Surface::named(&self.name).is_some_and(|surface| surface != self.surface) {
            return Some("it has the name of another surface than its own; choose another name".into());
        }
        let covers = ("number of covers", self.cover.len() as f32, 0.0..=MOST_COVERS as f32);
        out_of_range(&[("scale", self.scale, Material::SCALES), ("tint", self.tint, 0.0..=1.0), covers])
            .or_else(|| self.cover.iter().find_map(Cover::flaw))
            .or_else(|| name_flaw(&self.name))
    }
}

/// Says which of some named numbers is the first outside its range.
pub(crate) fn out_of_range(numbers: &[(&str, f32, RangeInclusive<f32>)]) -> Option<String> {
    let (name, value, range) = numbers.iter().find(|(_, value, range)| !range.contains(value))?;
    Some(format!("its {name} is {value}, and must be from {} to {}", range.start(), range.end()))
}

impl From<Surface> for MaterialName {
    fn from(surface: Surface) -> MaterialName {
        MaterialName(Name::Plain(surface))
    }
}

impl From<&str> for MaterialName {
    fn from(name: &str) -> MaterialName {
        MaterialName(Name::Own(name.into()))
    }
}
