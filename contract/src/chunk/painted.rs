//! What paint leaves at each vertex.

use super::materials::Materials;
use super::{composite, interpolate};
use crate::colour::{Colour, rgb};
use crate::field::Field;
use crate::grid::Grid;
use crate::material::{Material, Resolved, Swatch};
use crate::surface::{Surface, SurfaceWeights};

pub(super) struct Painted {
    pub colours: Vec<Colour>,
    pub surfaces: Vec<SurfaceWeights>,
    pub materials: Materials,
}

impl Painted {
    /// Each block's paint, mixed by its weights.
    pub(super) fn of(layers: &[(Resolved, &Field)], len: usize) -> Painted {
        let (colours, surfaces) = composite::mix(layers, len);
        Painted { colours, materials: Materials::of(layers, &surfaces), surfaces }
    }

    /// Grey rock, in the place of paint that was not asked for.
    pub(super) fn blank(len: usize) -> Painted {
        let rock = SurfaceWeights((255_u64 << (8 * Surface::Rock as u32)).to_le_bytes());
        let materials = Materials::only(Swatch::of(Material::of(Surface::Rock)));
        Painted { colours: vec![rgb(0x808080); len], surfaces: vec![rock; len], materials }
    }

    /// This paint of `grid`, with a vertex more between each two.
    pub(super) fn doubled(self, grid: Grid) -> Painted {
        let channels = Vec::from_iter(self.colours.iter().map(|colour| colour.channels()));
        // The means of running totals differ by weights that still sum to 255.
        let running =
            |weights: &SurfaceWeights| u64::from_le_bytes(weights.0).wrapping_mul(u64::MAX / 255).to_le_bytes();
        let totals = Vec::from_iter(self.surfaces.iter().map(running));
        Painted {
            colours: interpolate::doubled(&channels, grid, |[r, g, b]| Colour { r, g, b }),
            surfaces: interpolate::doubled(&totals, grid, |totals| {
                SurfaceWeights::of_totals(u64::from_le_bytes(totals))
            }),
            materials: self.materials.doubled(&totals, grid),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kit::Paint;
    use crate::material::Palette;

    #[test]
    fn between_vertices_the_materials_still_make_up_their_surfaces() {
        let grid = Grid { x: 0, z: 0, step: 2, width: 23, depth: 19 };
        let mask = |n: usize| Field::from_fn(grid, |at| (at * at * n % 37) as f32 / 18.0 - 0.7);
        let palette = Palette::new([Material::new("moss", Surface::Grass), Material::new("scree", Surface::Gravel)]);
        let paint = Paint::new(Surface::Grass, rgb(0)).swap("moss", mask(1)).over(Surface::Gravel, rgb(9), mask(2));
        let paint = paint.over("scree", rgb(0), mask(3)).over(Surface::Sand, rgb(0), mask(5));
        let fine = Painted::of(&[(palette.resolve(paint).unwrap(), &mask(1))], grid.len()).doubled(grid);
        assert_eq!((fine.colours.len(), fine.materials.over(&fine.surfaces).len()), (45 * 37, 5));
        for (at, surfaces) in fine.surfaces.iter().enumerate() {
            assert_eq!(surfaces.0.iter().map(|&weight| u32::from(weight)).sum::<u32>(), 255);
            for &surface in Surface::ALL {
                let own = fine.materials.over(&fine.surfaces).filter(|it| it.material().surface == surface);
                assert_eq!(own.map(|it| u32::from(it.at(at))).sum::<u32>(), u32::from(surfaces.get(surface)));
            }
        }
    }
}
