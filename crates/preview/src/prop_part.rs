//! What a part of a prop is like at a place on one of its triangles.

use glam::{Vec2, Vec3};
use seamkit_contract::Colour;
use seamkit_world::PropPart;

/// A prop's levels are made for pictures with about so many pixels to a radian.
pub(crate) const USUAL_FOCAL: f32 = 950.0;

/// The vertices of the triangle with this number.
#[inline]
pub(crate) fn corners(indices: &[u32], triangle: usize) -> [usize; 3] {
    [indices[3 * triangle] as usize, indices[3 * triangle + 1] as usize, indices[3 * triangle + 2] as usize]
}

/// Whether the place is not cut out.
#[inline]
pub(crate) fn is_solid(part: &PropPart, corners: [usize; 3], shares: Vec3) -> bool {
    part.cutout.is_none_or(|least| pixel(part, corners, shares).is_none_or(|it| f32::from(it[3]) >= 255.0 * least))
}

/// Its colour on an instance of this tint, both in linear light, and its normal in the prop's own frame.
pub(crate) fn look(part: &PropPart, corners: [usize; 3], shares: Vec3, tint: Vec3) -> (Vec3, Vec3) {
    let mix = |values: &[[f32; 3]]| (0..3).map(|n| Vec3::from(values[corners[n]]) * shares[n]).sum::<Vec3>();
    let image = pixel(part, corners, shares).map_or(Vec3::ONE, |[r, g, b, _]| Colour { r, g, b }.linear().into());
    (mix(&part.colours) * image * if part.is_tinted { tint } else { Vec3::ONE }, mix(&part.normals))
}

fn pixel(part: &PropPart, corners: [usize; 3], shares: Vec3) -> Option<[u8; 4]> {
    let image = part.image.as_ref()?;
    let place = (0..3).map(|n| Vec2::from(part.uvs[corners[n]]) * shares[n]).sum::<Vec2>().fract_gl();
    let [x, y] = [0, 1].map(|axis| ((place[axis] * image.size[axis] as f32) as usize).min(image.size[axis] - 1));
    Some(image.pixels[y * image.size[0] + x])
}
