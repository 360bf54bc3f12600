//! The textures of a world's materials.

use std::ffi::c_char;

use seamkit::scene::{self, FloatingOrigin};

use crate::owned::{Owned, Storage};
use crate::vector::Float4;

/// Two texture arrays that repeat. `seamkit_scene_material_table` says how each material uses them.
#[repr(C)]
pub struct Palette {
    /// Pixels along a layer: a power of two.
    pub size: u32,
    /// How many layers each array has.
    pub layer_count: u32,
    /// The bytes of one layer: RGBA, with all of its mip levels, from the largest to one pixel.
    pub layer_bytes: usize,
    /// Layer after layer: the sRGB colour, and the height as alpha.
    pub colour_height: *const u8,
    /// Layer after layer, and not sRGB: the normal's parts to the right and up the image, the roughness, and the glow.
    pub normal_roughness: *const u8,
}

/// A row for each material of a palette, for a texture of floats that is 4 texels wide.
#[repr(C)]
pub struct MaterialTable {
    /// How many materials there are.
    pub row_count: usize,
    /// The name of each.
    pub names: *const *const c_char,
    /// Four texels for each row:
    ///
    /// 0. the mean colour of its texture as linear light, and its tint;
    /// 1. its scale in metres, 1 if it is rock, and the origin's x and z in repeats of its texture;
    /// 2. that x and z for a copy 6.3 times as large, and for one 6.3 times as large again;
    /// 3. that x and z for a copy 6.3 times as small, its layer in the palette, and 0.
    pub texels: *const Float4,
}

impl Palette {
    pub(crate) fn of(palette: scene::Palette, storage: &mut Storage) -> Palette {
        Palette {
            size: palette.size as u32,
            layer_count: palette.colour_height.len() as u32,
            layer_bytes: palette.colour_height.first().map_or(0, |layer| size_of_val(&layer[..])),
            colour_height: storage.list(palette.colour_height.concat()).cast(),
            normal_roughness: storage.list(palette.normal_roughness.concat()).cast(),
        }
    }
}

impl MaterialTable {
    pub(crate) fn of(table: &scene::MaterialTable, origin: FloatingOrigin) -> Owned<MaterialTable> {
        Owned::new(|storage| MaterialTable {
            row_count: table.materials().len(),
            names: storage.each(table.materials(), |material, storage| storage.text(&material.name)),
            texels: storage.list(table.texels(origin)).cast(),
        })
    }
}
