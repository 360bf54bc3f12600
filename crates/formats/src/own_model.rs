//! A layer's own model, as the mesh formats take it.

use std::io;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use seamkit_contract::{Colour, Layer, Scatter};
use seamkit_raster::encode;
use seamkit_world::{AssetError, Mesh, Prop, PropPart, World, srgb_code};

use crate::materials::LONGEST_NAME;
use crate::scene::{self, Look};

/// One variant of an own model in one tint, which many objects share.
pub(crate) struct Figure {
    /// It is another for any other content. It never ends in the author's words, on which importers would act.
    pub name: String,
    /// The same whatever the tint.
    stem: String,
    prop: Arc<Prop>,
    variant: usize,
    tint: Vec3,
}

/// The triangles of a [`Figure`] that have one material.
pub(crate) struct FigurePart<'a> {
    /// Its colours have the tint in them, and not the image.
    pub mesh: Mesh,
    pub source: &'a PropPart,
    /// The name of its material, where that is multiplied by the vertices' colours.
    pub material: String,
    /// That name where it is not, and so takes [`FigurePart::coloured_png`].
    pub coloured_material: String,
}

/// Reads the own model of each of a world's layers.
///
/// # Errors
/// If one cannot be used.
pub fn check_models(world: &World) -> Result<(), AssetError> {
    own_layers(world).try_for_each(|layer| Prop::of(layer).map(drop))
}

pub(crate) fn own_layers(world: &World) -> impl Iterator<Item = &Arc<Layer>> {
    world.blocks().flat_map(|(block, _)| block.layers()).filter(|layer| layer.own_model.is_some())
}

/// The name of a layer's own model, and the model, if it has one.
pub(crate) fn of(layer: &Layer) -> io::Result<Option<(&str, Arc<Prop>)>> {
    let Some(model) = &layer.own_model else { return Ok(None) };
    Ok(Some((&model.name, Prop::of(layer).map_err(io::Error::other)?)))
}

/// The figures of a layer with an own model, and the place among them of each object's.
pub(crate) fn figures(scatter: &Scatter) -> io::Result<Option<(Vec<Figure>, Vec<usize>)>> {
    let (layer, mut keys, mut figures) = (&*scatter.layer, Vec::new(), Vec::new());
    let Some(((name, prop), model)) = of(layer)?.zip(layer.own_model.as_ref()) else { return Ok(None) };
    let choices = Vec::from_iter(scatter.instances.iter().map(|instance| {
        let variant = prop.variant(instance.id);
        let is_tinted = prop.variants[variant].iter().flat_map(|level| &level.parts).any(|part| part.is_tinted);
        let tint = is_tinted.then(|| Look::nearest(layer, instance.tint).tint);
        keys.iter().position(|&key| key == (variant, tint)).unwrap_or_else(|| {
            let stem = format!("{name:.LONGEST_NAME$}_{:016x}", model.variants[variant].digest());
            let name = tint.map_or(stem.clone(), |Colour { r, g, b }| format!("{stem}_{r:02x}{g:02x}{b:02x}"));
            let light = tint.map_or(Vec3::ONE, |tint| tint.linear().into());
            figures.push(Figure { name, stem, prop: prop.clone(), variant, tint: light });
            keys.push((variant, tint));
            keys.len() - 1
        })
    }));
    Ok(Some((figures, choices)))
}

impl Figure {
    /// The parts of its finest level.
    pub(crate) fn parts(&self) -> impl Iterator<Item = FigurePart<'_>> {
        self.parts_at(0)
    }

    /// Its coarsest level as one mesh, with the images' colours in its faces.
    pub(crate) fn coarsest(&self) -> Mesh {
        let mut all = Mesh::default();
        self.parts_at(self.prop.variants[self.variant].len() - 1).for_each(|part| join(&mut all, &part.faceted()));
        all
    }

    fn parts_at(&self, level: usize) -> impl Iterator<Item = FigurePart<'_>> {
        let parts = self.prop.variants[self.variant][level].parts.iter().filter(|part| !part.indices.is_empty());
        parts.enumerate().map(|(n, source)| {
            let (tint, name) = if source.is_tinted { (self.tint, &self.name) } else { (Vec3::ONE, &self.stem) };
            let mut mesh = Mesh::default();
            (mesh.positions, mesh.normals) = (source.positions.clone(), source.normals.clone());
            mesh.colours = source.colours.iter().map(|&light| colour(Vec3::from(light) * tint)).collect();
            mesh.indices = source.indices[..].into();
            let [material, coloured_material] = [&self.stem, name].map(|name| format!("scatter_{name}_{n}"));
            FigurePart { mesh, source, material, coloured_material }
        })
    }
}

impl FigurePart<'_> {
    /// Its image times the mean colour of its vertices, with an alpha of all or nothing if it is cut out.
    pub(crate) fn coloured_png(&self) -> Option<Vec<u8>> {
        let (image, factor) = (self.source.image.as_ref()?, light(scene::mean(self.mesh.colours.iter().copied())));
        let pixel = |x: usize, y: usize| {
            let [r, g, b, alpha] = image.pixels[y * image.size[0] + x];
            (colour(light(Colour { r, g, b }) * factor).channels(), f32::from(alpha) / 255.0)
        };
        Some(match self.source.cutout {
            None => encode::srgb_png(image.size, |x, y| pixel(x, y).0),
            Some(cutout) => encode::srgb_png(image.size, |x, y| {
                let ([r, g, b], alpha) = pixel(x, y);
                [r, g, b, u8::MAX * u8::from(alpha >= cutout)]
            }),
        })
    }

    /// Its places in its image, for formats whose v runs up. Without an image they are all one.
    pub(crate) fn upward_uvs(&self) -> Vec<[f32; 2]> {
        let uv = |index| self.source.uvs.get(index).map_or([0.0; 2], |&[u, v]: &[f32; 2]| [u, 1.0 - v]);
        (0..self.mesh.positions.len()).map(uv).collect()
    }

    /// The same triangles with vertices of their own, each in its mean colour, the image's included.
    pub(crate) fn faceted(&self) -> Mesh {
        let mut flat = Mesh::default();
        for corners in self.mesh.triangles() {
            let own = light(scene::mean(corners.map(|index| self.mesh.colours[index])));
            flat.positions.extend(corners.map(|index| self.mesh.positions[index]));
            flat.normals.extend(corners.map(|index| self.mesh.normals[index]));
            flat.colours.extend([colour(own * self.image_over(corners)); 3]);
        }
        flat.indices = (0..flat.positions.len() as u32).collect();
        flat
    }

    /// The mean light of what shows of the image on a triangle, from a few samples.
    fn image_over(&self, corners: [usize; 3]) -> Vec3 {
        const STEPS: usize = 6;
        let Some(image) = &self.source.image else { return Vec3::ONE };
        let ([a, b, c], mut sum, mut shown) =
            (corners.map(|index| Vec2::from(self.source.uvs[index])), Vec3::ZERO, 0.0);
        for (i, j) in (0..STEPS).flat_map(|i| (0..STEPS - i).map(move |j| (i, j))) {
            let uv = a + ((b - a) * (i as f32 + 0.33) + (c - a) * (j as f32 + 0.33)) / STEPS as f32;
            let [x, y] =
                [0, 1].map(|n| ((uv[n].rem_euclid(1.0) * image.size[n] as f32) as usize).min(image.size[n] - 1));
            let [r, g, b, alpha] = image.pixels[y * image.size[0] + x];
            let weight = if self.source.cutout.is_some() { f32::from(alpha) + 0.01 } else { 1.0 };
            (sum, shown) = (sum + light(Colour { r, g, b }) * weight, shown + weight);
        }
        sum / shown
    }
}

/// Adds one mesh to another.
pub(crate) fn join(all: &mut Mesh, mesh: &Mesh) {
    let moved = mesh.indices.iter().map(|index| index + all.positions.len() as u32);
    all.indices = all.indices.iter().copied().chain(moved).collect();
    all.positions.extend(&mesh.positions);
    all.normals.extend(&mesh.normals);
    all.colours.extend(&mesh.colours);
}

fn light(colour: Colour) -> Vec3 {
    colour.linear().into()
}

fn colour(light: Vec3) -> Colour {
    let [r, g, b] = light.to_array().map(srgb_code);
    Colour { r, g, b }
}
