//! A tile's colours and normals, which are finer than its triangles.

use glam::Vec3;
use seamkit_contract::{Colour, SurfaceWeights};

use super::FarGround;

/// The look of a tile at each of its samples, row by row by rising z, to use as textures.
///
/// The outer texels lie on the tile's very edges. So a position `x` in a tile of `size` metres has the texture
/// coordinate `(0.5 + x / size * (side - 1)) / side`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FarImage {
    /// The texels along a side: one more than the cells.
    pub side: usize,
    /// sRGB, with the woods, the roads and the brooks.
    pub colours: Vec<Colour>,
    /// The x and z of the unit normal, in 32,767ths. Its y is positive.
    pub normals: Vec<[i16; 2]>,
    /// What the ground is made of.
    pub surfaces: Vec<SurfaceWeights>,
    /// The share from 0 to 255 that is a river or a pool too narrow for the water's mesh. It should shine as water does.
    pub water: Vec<u8>,
}

/// The look of one place in a [`FarImage`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FarTexel {
    /// Linear light.
    pub colour: [f32; 3],
    /// The unit normal.
    pub normal: [f32; 3],
    /// The share that is water, from 0 to 1.
    pub water: f32,
}

impl FarImage {
    pub(super) fn of(ground: &FarGround) -> FarImage {
        let side = ground.side - 2;
        let mut image = FarImage {
            side,
            colours: Vec::with_capacity(side * side),
            normals: Vec::with_capacity(side * side),
            surfaces: Vec::with_capacity(side * side),
            water: Vec::with_capacity(side * side),
        };
        for row in (0..side).map(|j| ground.index([0, j])).map(|first| first..first + side) {
            image.colours.extend_from_slice(&ground.colours[row.clone()]);
            image.surfaces.extend_from_slice(&ground.surfaces[row.clone()]);
            for at in row {
                let [x, _, z] = ground.normal(at);
                image.normals.push([(x * 32767.0) as i16, (z * 32767.0) as i16]);
                image.water.push((ground.brooks[at] * 255.0) as u8);
            }
        }
        image
    }

    /// The look between the texels, at shares from 0 to 1 of the way across the tile along x and z.
    pub fn at(&self, shares: [f32; 2]) -> FarTexel {
        let (mut colour, mut normal, mut water) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        for (at, weight) in corners(self.side, shares) {
            let [x, z] = self.normals[at].map(|part| f32::from(part) / 32767.0);
            colour += weight * Vec3::from(self.colours[at].linear());
            normal += weight * Vec3::new(x, (1.0 - x * x - z * z).max(1e-6).sqrt(), z);
            water += weight * f32::from(self.water[at]) / 255.0;
        }
        FarTexel { colour: colour.into(), normal: normal.normalize().into(), water }
    }
}

impl FarTexel {
    /// This look at `amount` 0, `other` at 1, and a mix between.
    #[must_use]
    pub fn mix(self, other: FarTexel, amount: f32) -> FarTexel {
        let mix = |a: [f32; 3], b: [f32; 3]| Vec3::from(a).lerp(b.into(), amount);
        FarTexel {
            colour: mix(self.colour, other.colour).into(),
            normal: mix(self.normal, other.normal).normalize().into(),
            water: self.water + (other.water - self.water) * amount,
        }
    }
}

/// The four samples round a place in a square grid, row by row, each with its bilinear weight.
pub(super) fn corners(side: usize, shares: [f32; 2]) -> [(usize, f32); 4] {
    let [(i, u), (j, v)] = shares.map(|share| {
        let cells = share.clamp(0.0, 1.0) * (side - 1) as f32;
        let cell = (cells as usize).min(side - 2);
        (cell, cells - cell as f32)
    });
    let at = j * side + i;
    [(at, (1.0 - u) * (1.0 - v)), (at + 1, u * (1.0 - v)), (at + side, (1.0 - u) * v), (at + side + 1, u * v)]
}
