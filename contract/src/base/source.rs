//! All that a kit can learn of the base.

use std::panic::RefUnwindSafe;

use super::Base;
use super::tile::Plane;
use super::window::Inland;
use crate::field::Field;
use crate::grid::Grid;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::math;
use crate::units::{Height, metres};

/// Where a [`Window`](super::Window) gets its values: from the [`Base`] itself, or in a kit file from the host.
pub(crate) trait BaseSource: Sync + RefUnwindSafe {
    fn seed(&self) -> Seed;
    fn sea_level(&self) -> Option<Height>;
    fn height_at(&self, point: Point) -> Height;
    fn water_distance_at(&self, point: Point) -> f32;
    fn heights_on(&self, grid: Grid) -> Vec<Height>;
    /// The nearest river or lake at each sample, unless all are far away.
    fn inland_on(&self, grid: Grid) -> Option<Inland>;
    fn slope_on(&self, grid: Grid) -> Field;
    fn relief_on(&self, grid: Grid) -> Field;
}

impl BaseSource for Base {
    fn seed(&self) -> Seed {
        self.seed
    }

    fn sea_level(&self) -> Option<Height> {
        Base::sea_level(self)
    }

    fn height_at(&self, point: Point) -> Height {
        Base::height_at(self, point)
    }

    fn water_distance_at(&self, point: Point) -> f32 {
        Base::water_distance_at(self, point)
    }

    fn heights_on(&self, grid: Grid) -> Vec<Height> {
        self.values(Plane::Height, grid)
    }

    fn inland_on(&self, grid: Grid) -> Option<Inland> {
        self.inland_water(grid).map(|[distance, levels]| Inland { distance: Field::of(&distance, metres), levels })
    }

    fn slope_on(&self, grid: Grid) -> Field {
        let [dx, dz] = self.gradient(grid, |_, heights| heights);
        dx.zip(&dz, math::length)
    }

    fn relief_on(&self, grid: Grid) -> Field {
        Field::of(&self.values(Plane::Relief, grid), metres)
    }
}

impl std::fmt::Debug for dyn BaseSource + '_ {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Base")
    }
}
