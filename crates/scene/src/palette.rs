//! The textures of a world's materials, as the layers of two arrays.

use std::sync::Arc;

use seamkit_contract::{Material, Surface};
use seamkit_world::{AssetError, TextureSet, World};

use crate::FloatingOrigin;

/// A piece of ground names a material in a byte. Any further ones show as their plain surface.
const MOST_MATERIALS: usize = 256;
/// From afar, a texture is laid again at so many times its scale.
const ENLARGED: f64 = 6.3;
/// The repeats of a texture after which the noise that shuffles it repeats too.
const PERIOD: f64 = 512.0;

/// Two texture arrays that repeat, and the table that says how each material uses them.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Palette {
    /// Pixels along a layer: a power of two.
    pub size: usize,
    /// Each layer's [`TextureSet::colour_height`], as sRGB with alpha: all of its mip levels, from the largest to one pixel.
    pub colour_height: Vec<Vec<[u8; 4]>>,
    /// The same of [`TextureSet::normal_roughness`], which is not sRGB.
    pub normal_roughness: Vec<Vec<[u8; 4]>>,
    /// Keep this, since its texels change with the origin.
    pub table: MaterialTable,
}

/// A row for each material of a [`Palette`].
#[derive(Clone, Debug)]
pub struct MaterialTable(Arc<[Row]>);

#[derive(Debug)]
struct Row {
    id: u64,
    material: Arc<Material>,
    layer: usize,
    mean: [f32; 3],
}

impl Palette {
    /// The plain surfaces, which far tiles show, and then the world's other materials.
    pub(crate) fn materials_of(world: &World) -> Vec<Arc<Material>> {
        let plain = Vec::from_iter(Surface::ALL.iter().map(|&surface| Arc::new(Material::of(surface))));
        let named = world.materials().into_iter().filter(|it| !plain.contains(it));
        plain.iter().cloned().chain(named).take(MOST_MATERIALS).collect()
    }

    /// Materials that have the same textures share a layer.
    pub(crate) fn new(materials: &[Arc<Material>], size: usize, mut failed: impl FnMut(AssetError)) -> Palette {
        let (mut colour_height, mut normal_roughness) = (Vec::<Vec<_>>::new(), Vec::<Vec<_>>::new());
        let mut layers = Vec::<Arc<TextureSet>>::new();
        let row = |material: &Arc<Material>| {
            let textures = TextureSet::of(material).map_err(&mut failed);
            let textures = textures.unwrap_or_else(|()| TextureSet::built_in(material.texture));
            let layer = layers.iter().position(|it| Arc::ptr_eq(it, &textures)).unwrap_or_else(|| {
                let mips = Vec::from_iter(std::iter::successors(Some(textures.resized(size)), TextureSet::halved));
                colour_height.push(mips.iter().flat_map(|it| &it.colour_height).copied().collect());
                normal_roughness.push(mips.iter().flat_map(|it| &it.normal_roughness).copied().collect());
                layers.push(textures.clone());
                layers.len() - 1
            });
            Row { id: material.id(), material: material.clone(), layer, mean: textures.mean }
        };
        let table = MaterialTable(materials.iter().map(row).collect());
        Palette { size: size.next_power_of_two(), colour_height, normal_roughness, table }
    }
}

impl MaterialTable {
    /// The material of each row.
    pub fn materials(&self) -> impl ExactSizeIterator<Item = &Arc<Material>> {
        self.0.iter().map(|row| &row.material)
    }

    /// Four RGBA texels of floats for each row. Make them again whenever the origin moves.
    ///
    /// | texel | holds |
    /// | --- | --- |
    /// | 0 | the mean colour of its texture as linear light, and its tint |
    /// | 1 | its scale in metres, 1 if it is rock, and the origin's x and z in repeats of its texture |
    /// | 2 | that x and z for a copy 6.3 times as large, and for one 6.3² times as large |
    /// | 3 | that x and z for a copy 6.3 times as small, its layer in the palette's arrays, and 0 |
    ///
    /// The repeats are taken modulo 512, so textures are as sharp 5,000 km out as at zero.
    pub fn texels(&self, origin: FloatingOrigin) -> Vec<[f32; 4]> {
        let [x, _, z] = origin.metres();
        let row = |Row { material, layer, mean: [r, g, b], .. }: &Row| {
            let repeats = |times: f64| [x, z].map(|it| (it / (f64::from(material.scale) * times) % PERIOD) as f32);
            let [own, large, largest, small] = [1.0, ENLARGED, ENLARGED * ENLARGED, 1.0 / ENLARGED].map(repeats);
            [
                [*r, *g, *b, material.tint],
                [material.scale, f32::from(material.surface == Surface::Rock), own[0], own[1]],
                [large[0], large[1], largest[0], largest[1]],
                [small[0], small[1], *layer as f32, 0.0],
            ]
        };
        self.0.iter().flat_map(row).collect()
    }

    /// The row of the material with this id, or else that of its plain surface.
    pub(crate) fn row(&self, id: u64, surface: Surface) -> u8 {
        self.0.iter().position(|row| row.id == id).map_or(MaterialTable::plain(surface), |row| row as u8)
    }

    pub(crate) fn plain(surface: Surface) -> u8 {
        Surface::ALL.iter().position(|&it| it == surface).unwrap_or_default() as u8
    }
}
