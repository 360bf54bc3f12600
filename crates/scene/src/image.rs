//! The small images that go with each piece of ground.

use seamkit_contract::{Chunk, Surface};
use seamkit_world::{FarImage, water_flow};

/// Layers of RGBA bytes, for a texture or a texture array. A shader filters them linearly, and never as sRGB.
///
/// Their outer texels lie on the very edges of their square. So at a share `s` of the way across it, the texture
/// coordinate is `(0.5 + s * (width - 1)) / [width, height]`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// Texels along x.
    pub width: usize,
    /// Rows, by rising z.
    pub height: usize,
    /// How many layers it has.
    pub layers: usize,
    /// Layer by layer, and row by row.
    pub texels: Vec<[u8; 4]>,
}

/// A layer for every four materials, with their weights at each index of a square grid. One more row starts with a texel
/// of the bytes that name them.
pub fn weights_image(side: usize, all: impl ExactSizeIterator<Item = (u8, impl Fn(usize) -> u8)>) -> Image {
    let (layers, area) = (all.len().div_ceil(4), side * (side + 1));
    let mut texels = vec![[0; 4]; area * layers];
    for (n, (name, weight)) in all.enumerate() {
        let (grid, row) = texels[n / 4 * area..].split_at_mut(side * side);
        grid.iter_mut().enumerate().for_each(|(index, texel)| texel[n % 4] = weight(index));
        row[0][n % 4] = name;
    }
    Image { width: side, height: side + 1, layers, texels }
}

/// The image of [`WaterPiece::image`](crate::WaterPiece::image), given the depth at each vertex.
pub fn water_image(chunk: &Chunk, depth: impl Fn(usize) -> f32) -> Option<Image> {
    let texel = |index: usize| {
        let [x, z] = water_flow(chunk, index).map(|speed| (128.5 + 40.0 * speed) as u8);
        let (depth, [east, up, south]) = (((depth(index) + 1.0) * (255.0 / 4.0) + 0.5) as u8, chunk.normals[index]);
        let slope = if depth == u8::MAX { 0.0 } else { (east * east + south * south).sqrt() / up };
        [depth, x, z, (2000.0 * slope) as u8]
    };
    let (side, deep_and_still) = (chunk.side(), [255, 128, 128, 0]);
    let texels = Vec::from_iter((0..side * side).map(texel));
    texels.iter().any(|&it| it != deep_and_still).then_some(Image { width: side, height: side, layers: 1, texels })
}

/// The surfaces that show in a far tile, each with its weight at an index of the image.
pub fn far_surfaces(image: &FarImage) -> Vec<(Surface, impl Fn(usize) -> u8)> {
    let shown = Surface::ALL.iter().filter(|&&surface| image.surfaces.iter().any(|it| it.get(surface) > 0));
    shown.map(|&surface| (surface, move |index: usize| image.surfaces[index].get(surface))).collect()
}

/// The two layers of [`FarImages::own`](crate::FarImages::own).
pub fn far_image(image: &FarImage) -> Image {
    let colours = image.colours.iter().zip(&image.water).map(|(colour, &water)| [colour.r, colour.g, colour.b, water]);
    let normals = image.normals.iter().map(|&[x, z]| [(x / 258 + 128) as u8, (z / 258 + 128) as u8, 0, 0]);
    Image { width: image.side, height: image.side, layers: 2, texels: colours.chain(normals).collect() }
}
