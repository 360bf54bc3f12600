//! All that a kit can learn of the base.

use std::panic::RefUnwindSafe;

use super::Inland;
use crate::climate::Quantity;
use crate::field::Field;
use crate::grid::Grid;
use crate::position::Point;
use crate::seed::Seed;
use crate::toolbox::Noise;
use crate::units::Height;
use crate::version::Contract;

/// Where a [`Window`](super::Window) gets its values: from the [`Base`](crate::Base) itself, or in a kit file from the host.
pub(crate) trait BaseSource: Sync + RefUnwindSafe {
    fn contract(&self) -> Contract;
    fn seed(&self) -> Seed;
    fn sea_level(&self) -> Option<Height>;
    fn height_at(&self, point: Point) -> Height;
    fn water_distance_at(&self, point: Point) -> f32;
    fn heights_on(&self, grid: Grid) -> Vec<Height>;
    /// The nearest river or lake at each sample, unless all are far away.
    fn inland_on(&self, grid: Grid) -> Option<Inland>;
    fn slope_on(&self, grid: Grid) -> Field;
    fn relief_on(&self, grid: Grid) -> Field;
    /// Contract 1 has none.
    fn quantity_on(&self, quantity: Quantity, grid: Grid) -> Option<Field>;

    /// It is no part of the base. But it is most of a kit's work, and a host has wider vectors than a kit file.
    fn noise_on(&self, noise: Noise, seed: Seed, grid: Grid) -> Field {
        noise.fill(seed, grid)
    }
}

impl std::fmt::Debug for dyn BaseSource + '_ {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Base")
    }
}
