//! The base, as a window reads it.

use super::Base;
use super::tile::Plane;
use crate::climate::Quantity;
use crate::field::Field;
use crate::grid::Grid;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::math;
use crate::units::{Height, metres};
use crate::version::Contract;
use crate::window::{BaseSource, Inland};

impl BaseSource for Base {
    fn contract(&self) -> Contract {
        Base::contract(self)
    }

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

    fn quantity_on(&self, quantity: Quantity, grid: Grid) -> Option<Field> {
        self.quantity(quantity, grid, super::Sight::Near)
    }
}
